#!/usr/bin/env python3
"""Time graphfeed's preprocessing beside DGL GraphBolt's, as whole processes, in alternating runs.

Run it with a Python that has DGL and pyarrow. RAW is a raw GraphBolt dataset, and TABLES the same
graph as Parquet with text ids. With --export, both are first written from a graphfeed dataset.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

LAUNCHER = Path(__file__).resolve().parents[1] / "graphfeed"
DGL = "import sys, dgl.graphbolt as gb; gb.OnDiskDataset(sys.argv[1], force_preprocess=True)"
EDGES_PER_FILE = 4_000_000
NODES_PER_FILE = 200_000
CLASSES = 47


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int


def export(dataset: Path, raw: Path, tables: Path) -> None:
    """Rows come in random order, and text ids have no relation to the rows' order."""
    import numpy as np
    import pyarrow as pa
    import pyarrow.compute
    import pyarrow.csv
    import pyarrow.parquet

    manifest = json.loads((dataset / "graphfeed.json").read_text())
    indptr, indices = (
        np.load(dataset / manifest["topology"][k]["path"]) for k in ("indptr", "indices")
    )
    feat = np.load(dataset / manifest["features"][0]["array"]["path"])
    rng = np.random.default_rng(0)
    keys = (np.arange(len(feat), dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(20)
    names = pa.compute.binary_join_element_wise("n", pa.array(keys).cast(pa.string()), "")
    for folder in (raw, tables / "edges", tables / "nodes"):
        folder.mkdir(parents=True)

    def parts(count: int, size: int) -> Any:
        return enumerate(np.array_split(rng.permutation(count), max(1, count // size)))

    targets = np.repeat(np.arange(len(feat), dtype=indices.dtype), np.diff(indptr))
    with (raw / "edges.csv").open("wb") as csv:
        for part, own in parts(len(indices), EDGES_PER_FILE):
            ends = {"src": indices[own], "dst": targets[own]}
            pa.csv.write_csv(pa.table(ends), csv, pa.csv.WriteOptions(include_header=False))
            named = pa.table({end: names.take(rows) for end, rows in ends.items()})
            pa.parquet.write_table(named, tables / "edges" / f"{part:05}.parquet")
    for part, own in parts(len(feat), NODES_PER_FILE):
        rows = pa.FixedSizeListArray.from_arrays(feat[own].ravel(), feat.shape[1])
        nodes = pa.table({"id": names.take(own), "feat": rows, "label": own % CLASSES})
        pa.parquet.write_table(nodes, tables / "nodes" / f"{part:05}.parquet")
    np.save(raw / "feat.npy", feat)
    metadata = {
        "dataset_name": "raw",
        "graph": {"nodes": [{"num": len(feat)}], "edges": [{"format": "csv", "path": "edges.csv"}]},
        "feature_data": [{"domain": "node", "name": "feat", "format": "numpy", "path": "feat.npy"}],
    }
    (raw / "metadata.yaml").write_text(json.dumps(metadata))


def measure(command: list[str | Path], output: Path) -> Cost:
    """No run pays for flushing or deleting another's files."""
    shutil.rmtree(output, ignore_errors=True)
    os.sync()
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        environment = os.environ | {"DGLBACKEND": "pytorch"}
        process = subprocess.Popen(command, stdout=log, stderr=log, env=environment)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status != 0:
            log.seek(0)
            sys.exit(log.read())
    shutil.rmtree(output)
    return Cost(seconds, 1024 * usage.ru_maxrss)


def table_row(name: str, costs: list[Cost], peers: list[Cost]) -> str:
    times = [cost.seconds / peer.seconds for cost, peer in zip(costs, peers, strict=True)]
    peaks = [cost.peak_bytes / peer.peak_bytes for cost, peer in zip(costs, peers, strict=True)]
    cells = [
        name,
        f"{statistics.median(cost.seconds for cost in costs):.1f}",
        f"{statistics.median(times):.2f}x ({min(times):.2f} to {max(times):.2f})",
        f"{statistics.median(cost.peak_bytes for cost in costs) / 1e9:.2f}",
        f"{statistics.median(peaks):.2f}x",
    ]
    return "| " + " | ".join(cells) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("raw", type=Path, help="DGL's preprocessed/ in it is deleted")
    parser.add_argument("tables", type=Path)
    parser.add_argument("--export", type=Path, metavar="DATASET")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    if args.export:
        # In another process, because a child starts with its parent's peak memory.
        with ProcessPoolExecutor(1) as pool:
            pool.submit(export, args.export, args.raw, args.tables).result()
    subprocess.run([LAUNCHER, "--help"], check=True, stdout=subprocess.DEVNULL)
    with tempfile.TemporaryDirectory(dir=args.raw.parent) as folder:
        out = Path(folder) / "out"
        ours: list[str | Path] = [LAUNCHER, "preprocess", "--out", out, "--memory=1g"]
        tables = ["--edges", args.tables / "edges", "--src=src", "--dst=dst"]
        tables += ["--nodes", args.tables / "nodes", "--id=id", "--features=feat", "--label=label"]
        jobs: dict[str, tuple[list[str | Path], Path]] = {
            "DGL, from `metadata.yaml`": (
                [sys.executable, "-c", DGL, args.raw],
                args.raw / "preprocessed",
            ),
            "graphfeed, from `metadata.yaml`": ([*ours, args.raw / "metadata.yaml"], out),
            "graphfeed, from Parquet with text ids": ([*ours, *tables], out),
        }
        runs = [[measure(*job) for job in jobs.values()] for _ in range(args.runs)]
    print("| Job | Seconds | Ratio (range) | Peak RSS, GB | Ratio |")
    print("|---|---|---|---|---|")
    for column, name in enumerate(jobs):
        print(table_row(name, [run[column] for run in runs], [run[0] for run in runs]))


if __name__ == "__main__":
    main()
