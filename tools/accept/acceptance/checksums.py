"""The steps that compare the GPU's batches with the CPU's."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from typing import Any

from acceptance import machine
from acceptance.cases import Case, all_cases
from acceptance.processes import Command
from acceptance.results import Result, StepFailed
from acceptance.run import Run, in_parallel

Verdicts = dict[str, str | None]
"""What is wrong with each load, if anything."""

_LISTED_PROBLEMS = 4


def in_the_jvm(run: Run) -> Result:
    return _with_size(run, judge(compare_loads(run, _dense_cases(run), run.ask)))


def in_python(run: Run) -> Result:
    cases, count = _dense_cases(run), machine.parallel_loads()
    shares = [cases[first::count] for first in range(count)]
    verdicts: Verdicts = {}
    for share in in_parallel(lambda share: _compare_in_python(run, share, ["prompt"]), shares):
        verdicts |= share
    return _with_size(run, judge(verdicts))


def with_late_readers(run: Run) -> Result:
    """One process, since others would take turns with it on the GPU and hide a race."""
    uniform = all_cases(run, run.workload.dense, every_combination=True)[0]
    chosen = ["GPU memory", "a GPU cache", "mapped files"]
    case = replace(uniform, placements={name: uniform.placements[name] for name in chosen})
    consumers = ["slow", "busy stream", "side stream"]
    return _with_size(run, judge(_compare_in_python(run, [case], consumers)))


def compare_loads(run: Run, cases: Sequence[Case], ask_gpu: Callable[[Command], Any]) -> Verdicts:
    def load(case: Case, **options: Any) -> Command:
        return run.graphfeed(
            "load", case.dataset, "--checksum", "--json", **case.options, **options
        )

    def reference(case: Case) -> Any:
        try:
            return run.ask(load(case, device="cpu"))
        except StepFailed as failure:
            return failure

    def verdict(case: Case, place: str, on_cpu: Any) -> str | None:
        if isinstance(on_cpu, StepFailed):
            return f"on the CPU, {on_cpu}"
        try:
            return _difference(ask_gpu(load(case, device="cuda", **case.placements[place])), on_cpu)
        except StepFailed as failure:
            return str(failure)

    loads = {
        f"{case.name}, {place}": (case, place, on_cpu)
        for case, on_cpu in zip(cases, in_parallel(reference, cases), strict=True)
        for place in case.placements
    }
    verdicts = in_parallel(lambda load: verdict(*load), list(loads.values()))
    return dict(zip(loads, verdicts, strict=True))


def judge(verdicts: Verdicts) -> str:
    problems = [f"{name} ({problem})" for name, problem in verdicts.items() if problem]
    if problems:
        listed = "; ".join(problems[:_LISTED_PROBLEMS])
        more = "; and others" if len(problems) > _LISTED_PROBLEMS else ""
        raise StepFailed(f"{len(problems)} of {len(verdicts)} loads failed: {listed}{more}")
    return f"all {len(verdicts)} loads give the CPU's batches"


def _difference(on_gpu: Any, on_cpu: Any) -> str | None:
    if on_gpu["device"] != "cuda":
        return f"it ran on the device {on_gpu['device']}"
    if on_gpu["checksum"] != on_cpu["checksum"]:
        return f"checksum {on_gpu['checksum']}, but the CPU's is {on_cpu['checksum']}"
    return None if on_gpu["epochs"][0]["edges_per_batch"] else "it sampled nothing"


def _dense_cases(run: Run) -> list[Case]:
    return all_cases(run, run.workload.dense, run.workload.every_combination)


def _compare_in_python(run: Run, cases: Sequence[Case], consumers: Sequence[str]) -> Verdicts:
    verdicts: Verdicts = run.probe(
        "batches",
        cases=[asdict(case) for case in cases],
        consumers=consumers,
        delay_matrix_width=run.workload.delay_matrix_width,
        simulated=run.simulated,
    )
    return verdicts


def _with_size(run: Run, summary: str) -> Result:
    dense = run.workload.dense
    return Result(f"{summary}, {dense.batches} each on a graph of {dense.nodes:,} nodes")
