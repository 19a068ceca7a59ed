#!/usr/bin/env python3
"""Time a loader whose features are on disk beside fio, in alternating runs, and check its memory.

The RAM cache gets a quarter of the feature's size. fio reads the same file at random, with direct
I/O and the loader's mean request size, in the fastest of several settings.
"""

import argparse
import itertools
import json
import os
import statistics
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

LAUNCHER = Path(__file__).resolve().parents[1] / "graphfeed"
SECTOR = 512
MB = 1e6


@dataclass(frozen=True)
class Run:
    bytes_per_second: float
    request_bytes: int
    nodes_per_batch: float
    peak_rss: int


def time_graphfeed(dataset: Path, budget: int, flags: list[str]) -> Run:
    command = [str(LAUNCHER), "load", str(dataset), "--device=cpu", "--features=feat", "--json"]
    command += [f"--cpu-cache-bytes={budget}", "--epochs=2", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        assert process.stdout is not None
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit("graphfeed failed")
    epoch = json.loads(output)["epochs"][1]
    return Run(
        epoch["disk_bytes_read"] / epoch["seconds"],
        round(epoch["disk_bytes_read"] / epoch["disk_requests"] / SECTOR) * SECTOR,
        epoch["nodes_per_batch"],
        usage.ru_maxrss * 1024,
    )


def time_fio(file: Path, request_bytes: int, engine: str, jobs: int) -> float:
    name = str(file).replace(":", r"\:")
    options = (
        f"--name=peer --readonly --invalidate=0 --direct=1 --rw=randread --bs={request_bytes} "
        f"--blockalign={SECTOR} --norandommap --ioengine={engine} --iodepth=256 "
        f"--iodepth_batch_submit=32 --iodepth_batch_complete_max=256 --numjobs={jobs} "
        "--group_reporting --gtod_reduce=1 --time_based --runtime=4 --output-format=json"
    )
    report = json.loads(subprocess.check_output(["fio", *options.split(), f"--filename={name}"]))
    return float(report["jobs"][0]["read"]["bw_bytes"])


def best_of_fio(file: Path, request_bytes: int) -> float:
    settings = itertools.product(("libaio", "io_uring"), (1, os.cpu_count() or 1))
    return max(time_fio(file, request_bytes, engine, jobs) for engine, jobs in settings)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path, help="a graphfeed dataset with the feature 'feat'")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--fanout", default="6,6")
    parser.add_argument("--max-batches", type=int, default=60)
    args = parser.parse_args()
    manifest: dict[str, Any] = json.loads((args.dataset / "graphfeed.json").read_text())
    array = next(one["array"] for one in manifest["features"] if one["name"] == "feat")
    file = args.dataset / array["path"]
    budget = file.stat().st_size // 4
    topology = sum(
        manifest["files"][manifest["topology"][name]["path"]]["bytes"]
        for name in ("indptr", "indices")
    )

    flags = [f"--fanout={args.fanout}", f"--max-batches={args.max_batches}"]
    runs, peer = [], []
    for _ in range(args.runs):
        runs.append(time_graphfeed(args.dataset, budget, flags))
        peer.append(best_of_fio(file, runs[-1].request_bytes))
    ratios = [run.bytes_per_second / rate for run, rate in zip(runs, peer, strict=True)]
    spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
    peak = max(run.peak_rss for run in runs)
    rows = {
        "Rows in a batch": f"{runs[0].nodes_per_batch / array['shape'][0]:.1%}",
        "Mean request, bytes": f"{runs[0].request_bytes:,}",
        "graphfeed, MB/s": f"{statistics.median(run.bytes_per_second for run in runs) / MB:,.0f}",
        "fio, MB/s": f"{statistics.median(peer) / MB:,.0f}",
        "Ratio (range)": f"{statistics.median(ratios):.2f} ({spread})",
        "Cache budget, MB": f"{budget / MB:,.0f}",
        "Topology, MB": f"{topology / MB:,.0f}",
        "Peak RSS beyond those two, MB": f"{(peak - budget - topology) / MB:,.0f}",
    }
    print("| Measure | Value |\n|---|---|")
    for name, value in rows.items():
        print(f"| {name} | {value} |")


if __name__ == "__main__":
    main()
