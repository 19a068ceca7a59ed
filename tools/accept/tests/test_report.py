from acceptance.report import Part, markdown
from acceptance.results import Aim, Figure, Result, Table
from acceptance.run import Run
from acceptance.schedule import Outcome, Status, Step

MEASURED = Result(
    "done",
    [
        Figure("Rate", "batches/s", [900, 2400, 3000], "peer", [100, 300, 1000], Aim(2500, False)),
        Figure("Time", "ms", [11], "peer", [10], Aim(1.15, at_most=True)),
    ],
    Table("Kernels", "A caption.", ["Microseconds"], [["182"]]),
)
STEP = Step("step", 1, lambda run: MEASURED)


def report(run: Run, status: Status, result: Result, steps: int = 1) -> str:
    part = Part("speed", [STEP] * steps, [Outcome(STEP, status, 1, result)])
    return markdown(run, [part], "accept OUT")


def test_ratios_are_by_round_and_a_missed_aim_is_no_failure(run: Run) -> None:
    text = report(run, Status.PASSED, MEASURED)
    assert "2,400 batches/s | Peer | 300 | 8.00x (3.00 to 9.00) |" in text
    assert "| At least 2,500 batches/s | **No** |" in text
    assert "| 1.10x | At most 1.15x | Yes |" in text
    assert "| 182 |" in text
    assert "The run passed" in text


def test_the_simulators_report_gives_no_speed(run: Run) -> None:
    run.simulated = True
    text = report(run, Status.PASSED, MEASURED)
    assert "not on a GPU" in text
    assert "batches/s" not in text and "182" not in text


def test_a_skipped_or_missing_step_is_no_pass(run: Run) -> None:
    assert "failed**, because of `step` (skipped)" in report(run, Status.SKIPPED, Result("why"))
    assert "The run is incomplete" in report(run, Status.PASSED, MEASURED, steps=2)


def test_a_message_stays_in_its_cell_and_loses_its_folders(run: Run) -> None:
    text = report(run, Status.FAILED, Result("a|b\ncannot read /tmp/x-1/indices.npy"))
    assert r"| A\|b cannot read indices.npy. |" in text
