"""The step that profiles one batch's kernels with ``ncu``."""

import csv
import re
from collections import defaultdict

from acceptance.cases import IN_GPU_MEMORY, batch_options
from acceptance.results import Result, StepFailed, StepSkipped, Table
from acceptance.run import Run

Launch = dict[str, float]

_NANOSECONDS = "gpu__time_duration.sum"
_BYTES_READ = "dram__bytes_read.sum"
_BYTES_WRITTEN = "dram__bytes_write.sum"
_REGISTERS = "launch__registers_per_thread"
_METRICS = (_NANOSECONDS, _BYTES_READ, _BYTES_WRITTEN, _REGISTERS)
_FLAGS = (
    # By default it would change the card's clocks, and empty its caches before each kernel.
    *("--clock-control", "none"),
    *("--cache-control", "none"),
    *("--graph-profiling", "node"),
    *("--target-processes", "all"),
    *("--metrics", ",".join(_METRICS)),
    *("--page", "raw"),
    *("--print-units", "base"),
    "--csv",
)
_REFUSALS = ("ERR_NVGPUCTRPERM", "Failed to initialize the profiler")


def profile(run: Run) -> Result:
    ncu, dense = run.nvidia_tool("ncu"), run.workload.dense
    # The first epoch's batch may grow the buffers and be made again.
    options = {**batch_options(dense), **IN_GPU_MEMORY, "epochs": 3, "max_batches": 1}
    load = run.graphfeed("load", run.graph(dense), device="cuda", **options)
    finished = run.execute([ncu, *_FLAGS, *load], LC_ALL="C")
    for refusal in _REFUSALS:
        if refusal in finished.stdout + finished.stderr:
            raise StepSkipped(f"`ncu` cannot read this GPU's counters: {refusal}")
    if error := re.search(r"^==ERROR== (.*)", finished.stdout, re.MULTILINE):
        raise StepFailed(f"`ncu` says: {error[1]}")
    launches = _last_batch(read_launches(finished.checked().stdout))
    return Result(f"a batch has {len(launches)} kernel launches", table=_table(launches))


def read_launches(printed: str) -> list[tuple[str, Launch]]:
    """The CSV is among the program's own lines. A row of units, with no ID, follows its header."""
    rows = csv.DictReader(line for line in printed.splitlines() if line.startswith('"'))
    return [
        (row["Kernel Name"], {metric: _number(row[metric]) for metric in _METRICS})
        for row in rows
        if row["ID"]
    ]


def _number(text: str) -> float:
    return float(text.replace(",", "").replace("n/a", "nan"))


def _last_batch(launches: list[tuple[str, Launch]]) -> list[tuple[str, Launch]]:
    """Every batch launches the same kernels, so the list ends in repeats of one batch's."""
    names = [name for name, _ in launches]
    repeats = [n for n in range(1, len(names) // 2 + 1) if names[-n:] == names[-2 * n : -n]]
    if not repeats:
        raise StepFailed(f"no batch repeats among {len(launches)} launches")
    # The longest repeat may be of several batches, and a short one may be of a hop.
    whole = names[-repeats[-1] :]
    length = next(n for n in repeats if whole == whole[-n:] * (len(whole) // n))
    return launches[-length:]


def _table(launches: list[tuple[str, Launch]]) -> Table:
    by_kernel = defaultdict(list)
    for name, launch in launches:
        by_kernel[name].append(launch)

    def total(name: str, metric: str) -> float:
        return sum(launch[metric] for launch in by_kernel[name])

    whole = sum(total(name, _NANOSECONDS) for name in by_kernel)
    return Table(
        "One batch's kernels",
        "`ncu` runs the kernels one at a time, so nothing overlaps. With all data in GPU memory,"
        f" they add up to {whole / 1e3:,.0f} microseconds.",
        ["Kernel", "Launches", "Microseconds", "Share", "MB read", "MB written", "Registers"],
        [
            [
                f"`{name}`",
                str(len(by_kernel[name])),
                f"{total(name, _NANOSECONDS) / 1e3:,.1f}",
                f"{total(name, _NANOSECONDS) / whole:.0%}",
                f"{total(name, _BYTES_READ) / 1e6:,.1f}",
                f"{total(name, _BYTES_WRITTEN) / 1e6:,.1f}",
                f"{by_kernel[name][0][_REGISTERS]:.0f}",
            ]
            for name in sorted(by_kernel, key=lambda name: -total(name, _NANOSECONDS))
        ],
    )
