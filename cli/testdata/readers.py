"""Reads the files of TestPandasAndASEReadTheFilesUnaided with no options, and checks what comes out."""

import json

import ase.io
import numpy
import pandas

with open("summary.json") as f:
    summary = json.load(f)

record = pandas.read_csv("record.csv")
assert list(record.tick) == [0, 2, 4, 6]
assert record.alive.dtype == "int64" and record.alive.iloc[-1] == summary["metrics"]["alive"]
assert numpy.isclose(record.mean_x.iloc[-1], summary["metrics"]["mean_x"], rtol=1e-14)
assert list(pandas.read_csv("extinct.csv").mean_x.isna()) == [False, True, True]

results = pandas.read_csv("sweep/results.csv")
assert list(results.groupby("stride").mean_x.count()) == [9, 9]
assert list(results[results.error.notna()].seed) == [3, 3]

agents = pandas.read_csv("agents.csv")
walkers = agents[agents.population == "walkers"]
frames = ase.io.read("frames.xyz", ":")
assert [frame.info["tick"] for frame in frames] == [0, 2, 4, 6]
assert [len(frame) - 3 for frame in frames] == list(record.alive)
last = frames[-1]
assert numpy.allclose(last.positions[: len(walkers), :2], walkers[["x", "y"]], rtol=1e-14)
assert list(last.arrays["population"]) == list(agents.population)
assert list(last.arrays["age"][: len(walkers)]) == list(walkers.age)

pandas.read_csv("agents.csv", float_precision="round_trip").to_csv("pandas.csv")
ase.io.write("ase.xyz", last)
