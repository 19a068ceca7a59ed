"""What a step gives back, or raises."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass


class StepFailed(Exception):
    pass


class StepSkipped(Exception):
    """The host lacks something that the step needs."""


@dataclass(frozen=True)
class Aim:
    bound: float
    of_ratio: bool = True
    at_most: bool = False


@dataclass(frozen=True)
class Figure:
    """A measure and its peer's, with a value for each round."""

    name: str
    unit: str
    rounds: Sequence[float]
    peer: str
    peer_rounds: Sequence[float]
    aim: Aim | None = None

    @property
    def ratios(self) -> list[float]:
        return [own / peer for own, peer in zip(self.rounds, self.peer_rounds, strict=True)]

    def meets(self, aim: Aim) -> bool:
        value = statistics.median(self.ratios if aim.of_ratio else self.rounds)
        return value <= aim.bound if aim.at_most else value >= aim.bound


@dataclass(frozen=True)
class Table:
    title: str
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]


@dataclass(frozen=True)
class Result:
    """Speeds belong in the figures and the table, which a simulator's report leaves out."""

    summary: str
    figures: Sequence[Figure] = ()
    table: Table | None = None
