import time
from pathlib import Path

from acceptance.results import Result, StepSkipped
from acceptance.run import Run
from acceptance.schedule import Status, Step, run_steps


def shell(script: str) -> Step:
    return Step("shell", 1, lambda run: Result(run.execute(["sh", "-c", script]).checked().stdout))


def is_alive(process: str) -> bool:
    try:
        return Path(f"/proc/{process}/stat").read_text().split()[2] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


def test_a_hanging_step_dies_with_its_children_and_the_others_run(run: Run) -> None:
    hang = shell("trap '' TERM; sleep 600 & echo $! >child; echo so far; wait")
    hung, after = run_steps(run, [hang, shell("echo done")], seconds=4)
    assert (hung.status, hung.result.summary) == (Status.FAILED, "timed out")
    assert not hung.is_acceptable(simulated=True)
    assert (after.status, after.result.summary) == (Status.PASSED, "done\n")
    assert not is_alive((run.scratch / "child").read_text().strip())
    assert "\nso far\n" in (run.scratch / "log").read_text()


def test_the_limit_holds_over_all_steps(run: Run) -> None:
    start = time.monotonic()
    outcomes = list(run_steps(run, [shell("sleep 600")] * 4, seconds=2))
    assert [outcome.result.summary for outcome in outcomes] == ["timed out"] * 4
    assert time.monotonic() - start < 4


def test_a_step_gets_the_time_that_earlier_ones_left(run: Run) -> None:
    outcomes = run_steps(run, [shell("true")] * 9 + [shell("sleep 1.5")], seconds=10)
    assert {outcome.status for outcome in outcomes} == {Status.PASSED}


def test_failing_steps_leave_the_others_running(run: Run) -> None:
    broken = Step("broken", 1, lambda run: Result(run.facts["absent"]))
    outcomes = run_steps(run, [shell("echo why >&2; exit 3"), broken, shell("true")], seconds=60)
    assert [(outcome.status, outcome.result.summary) for outcome in outcomes] == [
        (Status.FAILED, "exit status 3: why"),
        (Status.FAILED, "KeyError: 'absent'"),
        (Status.PASSED, ""),
    ]


def test_on_a_real_gpu_only_optional_steps_may_be_skipped(run: Run) -> None:
    def skip(run: Run) -> Result:
        raise StepSkipped("no tool")

    needed, optional = run_steps(run, [Step("a", 1, skip), Step("b", 1, skip, True)], seconds=60)
    assert not needed.is_acceptable(simulated=False)
    assert needed.is_acceptable(simulated=True)
    assert optional.is_acceptable(simulated=False)
