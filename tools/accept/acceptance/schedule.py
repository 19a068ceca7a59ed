"""Runs a part's steps in order, within the part's time."""

import enum
import time
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from acceptance.results import Result, StepFailed, StepSkipped
from acceptance.run import Run

# For killing the last step and deleting its files.
_CLEAN_UP_SHARE = 0.04


@dataclass(frozen=True)
class Step:
    name: str
    share: int
    """Its claim on the part's time, beside the other steps' shares."""
    action: Callable[[Run], Result]
    may_be_skipped: bool = False


class Status(enum.StrEnum):
    PASSED = "Passed"
    FAILED = "Failed"
    SKIPPED = "Skipped"


@dataclass(frozen=True)
class Outcome:
    step: Step
    status: Status
    seconds: float
    result: Result

    def is_acceptable(self, simulated: bool) -> bool:
        if self.status is Status.SKIPPED:
            return simulated or self.step.may_be_skipped
        return self.status is Status.PASSED


def run_steps(run: Run, steps: Sequence[Step], seconds: float) -> Iterator[Outcome]:
    """A step may use the time that earlier ones left, but not the shares of later ones."""
    usable = seconds * (1 - _CLEAN_UP_SHARE)
    seconds_per_share = usable / sum(step.share for step in steps)
    run.processes.deadline = time.monotonic()
    for step in steps:
        run.processes.deadline += step.share * seconds_per_share
        run.processes.log(f"== {step.name}\n")
        start = time.monotonic()
        status, result = _attempt(run, step)
        yield Outcome(step, status, time.monotonic() - start, result)


def _attempt(run: Run, step: Step) -> tuple[Status, Result]:
    try:
        return Status.PASSED, step.action(run)
    except StepSkipped as reason:
        return Status.SKIPPED, Result(str(reason))
    except StepFailed as reason:
        return Status.FAILED, Result(str(reason))
    except Exception as error:
        run.processes.log(traceback.format_exc())
        return Status.FAILED, Result(f"{type(error).__name__}: {error}")
