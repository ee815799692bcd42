"""Unique pairs by scipy's cKDTree, with its fastest build and output. job.go describes the file and the replies."""

import sys
import time

import numpy as np
from scipy.spatial import cKDTree

path = sys.argv[2]
dims, n = np.fromfile(path, "<i4", count=2)
columns = np.fromfile(path, "<f4", offset=24).reshape(dims, n)
points = np.ascontiguousarray(columns.T, dtype=np.float64)
total = None

for line in sys.stdin:
    start = time.perf_counter()
    for _ in range(int(line)):
        tree = cKDTree(points, leafsize=16, balanced_tree=False, compact_nodes=False)
        pairs = tree.query_pairs(1.0, output_type="ndarray")
    spent = time.perf_counter() - start
    if total is None:
        total = sum(np.square(c[pairs[:, 0]] - c[pairs[:, 1]]).sum(dtype=np.float64) for c in columns)
    print(spent, len(pairs), total, flush=True)
