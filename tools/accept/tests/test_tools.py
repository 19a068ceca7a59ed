"""The steps that need a real GPU or much memory, with scripts that print what their tools do."""

from collections.abc import Callable
from dataclasses import replace

import pytest
from acceptance import kernel_times, sanitizers, speed, suites
from acceptance.cases import IN_GPU_MEMORY, Case
from acceptance.processes import Finished
from acceptance.results import StepFailed, StepSkipped
from acceptance.run import Run

Install = Callable[[str, str], None]

RUN_THE_PROGRAM = 'while [ "${1#--}" != "$1" ]; do shift 2; done; "$@"'


@pytest.fixture
def one_load(run: Run, monkeypatch: pytest.MonkeyPatch) -> None:
    dataset = str(run.bundle / "datasets/format-1/dataset")
    case = Case("uniform", dataset, {"fanout": 2}, {"GPU memory": IN_GPU_MEMORY})
    monkeypatch.setattr(sanitizers, "all_cases", lambda *_, **__: [case])


@pytest.mark.usefixtures("one_load")
def test_a_load_without_findings_passes(run: Run, install: Install) -> None:
    install("compute-sanitizer", f"{RUN_THE_PROGRAM}; echo '========= ERROR SUMMARY: 0 errors'")
    assert sanitizers.check("memcheck", run).summary.startswith("no findings")


@pytest.mark.usefixtures("one_load")
@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("echo '========= ERROR SUMMARY: 2 errors'; exit 86", "2 errors"),
        ("echo '========= RACECHECK SUMMARY: 1 hazard displayed (0 errors, 1 warning)'", "hazard"),
        ("echo '========= Error: the process died'; exit 255", "the process died"),
        ("true", "no summary"),
    ],
)
def test_a_finding_or_silence_fails(run: Run, install: Install, script: str, reason: str) -> None:
    install("compute-sanitizer", script)
    with pytest.raises(StepFailed, match=reason):
        sanitizers.check("racecheck", run)


def test_only_the_last_batchs_kernels_are_added_up(run: Run, install: Install) -> None:
    lines = [
        "==PROF== Connected to process 1",
        '"ID","Kernel Name","dram__bytes_read.sum","dram__bytes_write.sum",'
        '"gpu__time_duration.sum","launch__registers_per_thread"',
        '"","","byte","byte","ns","register/thread"',
    ]
    for number, kernel in enumerate(["warm"] + ["pick", "gather", "gather"] * 4):
        lines.append(f'"{number}","{kernel}","1,500,000","0","{number},000","64"')
    install("ncu", "\n".join(["cat <<END", *lines, "END"]))
    table = kernel_times.profile(run).table
    assert table is not None
    assert table.rows == [
        ["`gather`", "2", "23.0", "70%", "3.0", "0.0", "64"],
        ["`pick`", "1", "10.0", "30%", "1.5", "0.0", "64"],
    ]


def test_a_table_that_does_not_fit_is_skipped(run: Run) -> None:
    run.workload = replace(run.workload, large_table=replace(run.workload.dense, scale=1e6))
    with pytest.raises(StepSkipped, match="GB of RAM"):
        speed.large_table(run)


@pytest.mark.parametrize(
    ("status", "content", "reason"),
    [(0, "<skipped/>", "no test ran"), (1, "<error/>", "`B.c`"), (139, "", "exit status 139")],
)
def test_a_suite_must_run_and_end_well(run: Run, status: int, content: str, reason: str) -> None:
    report = run.scratch / "tests.xml"
    report.write_text(f'<suite><testcase classname="a.B" name="c">{content}</testcase></suite>')
    with pytest.raises(StepFailed, match=reason):
        suites.judge([Finished(status, "", "")], [report])
