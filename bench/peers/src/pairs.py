"""Unique pairs by scipy's cKDTree, with its fastest build and output. job.go describes the file and the replies."""

import sys
import time

import numpy as np
from scipy.spatial import cKDTree

path = sys.argv[2]
dims, n, _, _, sets = np.fromfile(path, "<i4", count=5)
columns = np.fromfile(path, "<f4", offset=28).reshape(dims, n)
each_set = np.split(np.ascontiguousarray(columns.T, dtype=np.float64), sets)
last = columns[:, -(n // sets):]
total = None

for line in sys.stdin:
    start = time.perf_counter()
    for _ in range(int(line)):
        for points in each_set:
            tree = cKDTree(points, leafsize=16, balanced_tree=False, compact_nodes=False)
            pairs = tree.query_pairs(1.0, output_type="ndarray")
    spent = time.perf_counter() - start
    if total is None:
        total = sum(np.square(c[pairs[:, 0]] - c[pairs[:, 1]]).sum(dtype=np.float64) for c in last)
    print(spent, len(pairs), total, flush=True)
