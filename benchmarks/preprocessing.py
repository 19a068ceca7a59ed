"""Preprocessing beside DGL's and DuckDB's, as whole processes."""

import os
import shutil
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import limits
import page
import processes
import startup
from setting import Setting

HEAD = [
    "Job",
    "Seconds",
    "Of the peer's (range)",
    "Peak RSS, GB",
    "Written, GB",
    "Share of the limit",
]
DGL = "import sys, dgl.graphbolt as gb; gb.OnDiskDataset(sys.argv[1], force_preprocess=True)"


@dataclass(frozen=True)
class Job:
    """One that is not graphfeed's is the peer of those that follow it."""

    title: str
    command: list[str | Path]
    inputs: list[Path]
    output: Path
    env: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int
    written_bytes: int


def measure(job: Job) -> Cost:
    """The input is in the page cache, and no run pays for flushing another's files."""
    shutil.rmtree(job.output, ignore_errors=True)
    for file in (file for folder in job.inputs for file in folder.iterdir()):
        with file.open("rb") as source, open(os.devnull, "wb") as nowhere:
            shutil.copyfileobj(source, nowhere)
    os.sync()
    done = processes.run(job.command, job.env)
    written = sum(file.stat().st_size for file in job.output.rglob("*") if file.is_file())
    shutil.rmtree(job.output)
    return Cost(done.seconds, done.peak_bytes, written)


def jobs(setting: Setting) -> list[Job]:
    raw, edges, nodes = (setting.inputs() / name for name in ("raw", "edges", "nodes"))
    out, dtype = setting.folder / "out", setting.shape.dtype
    ours: list[str | Path] = [processes.LAUNCHER, "preprocess", "--out", out]
    from_raw = [*ours, raw / "metadata.yaml"]
    from_tables = [*ours, "--edges", edges, "--nodes", nodes, "--features=feat", "--label=label"]
    from_tables += [f"--feature-dtype={dtype}", "--memory=1g"]
    duckdb: list[str | Path] = [setting.duckdb_python, processes.HERE / "with_duckdb.py"]
    return [
        Job("DGL", [sys.executable, "-c", DGL, raw], [raw], raw / "preprocessed"),
        Job("graphfeed", from_raw, [raw], out),
        Job("graphfeed, as a first command", from_raw, [raw], out, startup.unarchived()),
        Job("DuckDB", [*duckdb, setting.inputs(), out, dtype], [edges, nodes], out),
        Job("graphfeed, from Parquet with text ids", from_tables, [edges, nodes], out),
    ]


def rows(setting: Setting) -> Iterator[list[str]]:
    listed = jobs(setting)
    rounds, disk = [], []
    for _ in range(setting.runs):
        rounds.append([measure(job) for job in listed])
        disk.append(limits.disk_write_bytes_per_second(setting.folder, rounds[-1][1].written_bytes))
    peer: tuple[Cost, ...] = ()
    for job, costs in zip(listed, zip(*rounds, strict=True), strict=True):
        peer = peer if job.command[0] == processes.LAUNCHER else costs
        times = [(cost.seconds, other.seconds) for cost, other in zip(costs, peer, strict=True)]
        rates = [cost.written_bytes / cost.seconds for cost in costs]
        yield [
            job.title,
            page.rate(cost.seconds for cost in costs),
            "" if costs is peer else page.ratio(times),
            page.rate(cost.peak_bytes / 1e9 for cost in costs),
            page.rate(cost.written_bytes / 1e9 for cost in costs),
            page.share(
                zip(rates, disk, strict=True), f"disk, {page.rate(d / 1e6 for d in disk)} MB/s"
            ),
        ]
