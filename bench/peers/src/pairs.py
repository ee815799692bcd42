"""Unique pairs by scipy's cKDTree, with a sliding-midpoint build and array output. job.go and process.go describe the input."""

import sys
import time

import numpy as np
from scipy.spatial import cKDTree

path = sys.argv[2]
dims, n, _, _, sets = np.fromfile(path, "<i4", count=5)
columns = np.fromfile(path, "<f4", offset=28).reshape(dims, n)
each_set = np.split(np.ascontiguousarray(columns.T, dtype=np.float64), sets)
last = columns[:, -(n // sets):]

for times in map(int, sys.stdin):
    if times == 0:
        total = sum(np.square(c[pairs[:, 0]] - c[pairs[:, 1]]).sum(dtype=np.float64) for c in last)
        print(len(pairs), total, flush=True)
        continue
    start = time.perf_counter()
    for points in each_set * times:
        tree = cKDTree(points, leafsize=16, balanced_tree=False, compact_nodes=False)
        pairs = tree.query_pairs(1.0, output_type="ndarray")
    print(time.perf_counter() - start, flush=True)
