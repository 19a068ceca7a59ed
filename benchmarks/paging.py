"""Samples a graph under a memory limit that it does not fit. It needs root and cgroup v1."""

import os
import sys
from pathlib import Path

import hosts
import sides
from pipelines import Work

# The JVM takes about half of it.
LIMIT_BYTES = 240 << 20


def topology_files(dataset: Path) -> list[Path]:
    topology = sides.manifest(dataset)["topology"]
    return [dataset / topology[name]["path"] for name in ("indptr", "indices")]


def can_exceed_ram(dataset: Path) -> bool:
    if sum(file.stat().st_size for file in topology_files(dataset)) < LIMIT_BYTES:
        return False
    try:
        return hosts.own_cgroup().exists()
    except RuntimeError as reason:
        print(f"No graph is sampled from disk: {reason}", file=sys.stderr)
        return False


def time(dataset: Path, work: Work) -> sides.JvmRates:
    # Pages that are in memory already would not count against the limit.
    for path in topology_files(dataset):
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    group = hosts.own_cgroup() / f"graphfeed-{os.getpid()}"
    group.mkdir()
    try:
        (group / "memory.limit_in_bytes").write_text(str(LIMIT_BYTES))
        prefix = ["sh", "-c", 'echo $$ >"$0" && exec "$@"', f"{group}/cgroup.procs"]
        return sides.Jvm(dataset, work, 0, prefix)()
    finally:
        group.rmdir()
