#!/usr/bin/env python3
"""Time sampling on one and on two Spark executors beside plain load, in alternating runs.

Plain load and each executor are pinned to one core. The executors are those of a standalone
cluster that this starts. A run's rate is the median of its epochs after the first, and includes
scheduling the tasks and building their loaders.
"""

import argparse
import json
import os
import statistics
import tempfile
from pathlib import Path

import processes
import standalone

TARGETS = {1: 0.9, 2: 1.8}


def rate(command: list[str], env: dict[str, str] | None, executors: int) -> float:
    report = json.loads(processes.run(command, env).stdout)
    if len({share["executor"] for share in report.get("shares", [])}) != executors:
        raise SystemExit(f"wanted {executors} executors, but the shares are {report['shares']}")
    return float(statistics.median(e["batches_per_second"] for e in report["epochs"][1:]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path)
    parser.add_argument("spark_home", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--epochs", type=int, default=4)
    options = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))[:2]
    if len(cores) < 2 or options.epochs < 2 or options.runs < 1:
        parser.error("this needs two cores, two epochs and one run, or more")
    pins = [["taskset", "-c", str(core)] for core in cores]
    load = ["load", str(options.dataset.resolve()), "--fanout=10,10,10", "--features-on=none"]
    load += ["--device=cpu", "--threads=1", f"--epochs={options.epochs}", "--json"]

    ratios: dict[int, list[float]] = {count: [] for count in TARGETS}
    with (
        tempfile.TemporaryDirectory() as folder,
        standalone.start(options.spark_home.resolve(), Path(folder), pins, 1, {}) as cluster,
    ):
        for run in range(options.runs):
            plain = rate([*pins[0], str(processes.LAUNCHER), *load], None, 0)
            line = f"run {run}: plain {plain:.1f} batches/s"
            for count in TARGETS:
                command = cluster.submit({"cores.max": count}, *load, f"--executors={count}")
                found = rate(command, cluster.env, count)
                ratios[count].append(found / plain)
                line += f", on {count}: {found:.1f}"
            print(line, flush=True)
    for count, values in ratios.items():
        print(
            f"on {count}: {statistics.median(values):.2f}x plain load"
            f" ({min(values):.2f} to {max(values):.2f}); the target is {TARGETS[count]}x"
        )


if __name__ == "__main__":
    main()
