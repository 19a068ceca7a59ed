"""What this machine can do at best, on all its cores."""

import itertools
import json
import os
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import processes

CORES = len(os.sched_getaffinity(0))
COPY_BYTES = 512 << 20
RANDOM_READS = 1 << 24
SECTOR = 512


def least_seconds(work: Callable[[int], object]) -> float:
    """Each core does its share, which NumPy runs without the interpreter's lock."""
    times = []
    with ThreadPoolExecutor(CORES) as pool:
        for _ in range(5):
            start = time.perf_counter()
            list(pool.map(work, range(CORES)))
            times.append(time.perf_counter() - start)
    return min(times)


def copied_bytes_per_second() -> float:
    source, target = np.ones((2, CORES, COPY_BYTES // CORES), np.uint8)
    return float(source.size / least_seconds(lambda core: np.copyto(target[core], source[core])))


def random_reads_per_second(entries: int) -> float:
    """Reads of 4 bytes, none of which waits for another."""
    array = np.ones(entries, np.int32)
    places = np.random.default_rng(0).integers(0, entries, (CORES, RANDOM_READS // CORES))
    out = np.empty(places.shape, np.int32)
    seconds = least_seconds(lambda core: array.take(places[core], out=out[core], mode="clip"))
    return float(places.size / seconds)


def gathered_rows_per_second(file: Path, count: int) -> float:
    """NumPy's bare loop in C, which copies that many random rows, between arrays in huge pages."""
    rows = np.load(file)
    rows = rows.view(np.dtype((np.void, rows[0].nbytes))).ravel()
    chosen = np.random.default_rng(0).integers(0, len(rows), (CORES, count))
    out = np.empty(chosen.shape, rows.dtype)
    seconds = least_seconds(lambda core: rows.take(chosen[core], out=out[core], mode="clip"))
    return float(chosen.size / seconds)


def fio(file: Path, options: str) -> Any:
    name = str(file).replace(":", r"\:")
    command = ["fio", "--name=limit", "--output-format=json", *options.split()]
    return json.loads(processes.run([*command, f"--filename={name}"]).stdout)["jobs"][0]


def disk_read_bytes_per_second(file: Path, request_bytes: float, seconds: float) -> float:
    """Direct reads at random, in the fastest of several settings."""
    options = (
        f"--readonly --invalidate=0 --direct=1 --rw=randread --norandommap --blockalign={SECTOR} "
        f"--bs={round(request_bytes / SECTOR) * SECTOR} --iodepth=256 --iodepth_batch_submit=32 "
        "--iodepth_batch_complete_max=256 --group_reporting --gtod_reduce=1 --time_based "
        f"--runtime={round(1000 * seconds)}ms"
    )
    return max(
        float(fio(file, f"{options} --ioengine={engine} --numjobs={jobs}")["read"]["bw_bytes"])
        for engine, jobs in itertools.product(("libaio", "io_uring"), {1, CORES})
    )


def disk_write_bytes_per_second(folder: Path, size: int) -> float:
    """One file in order, until it is flushed."""
    with tempfile.TemporaryDirectory(dir=folder) as scratch:
        options = f"--rw=write --bs=2m --size={max(size, 2 << 20)} --end_fsync=1"
        return float(fio(Path(scratch, "file"), options)["write"]["bw_bytes"])


@cache
def gpu(scale: float) -> Any:
    """The GPU's name and copy rates, or None. `graphfeed bench` sizes its copies by the scale."""

    def bench(size: float) -> Any:
        command = [str(processes.LAUNCHER), "bench", "--seconds=0", f"--scale={size}", "--json"]
        return json.loads(processes.run(command).stdout)["gpu"]

    return bench(0.0001) and bench(min(1, scale))
