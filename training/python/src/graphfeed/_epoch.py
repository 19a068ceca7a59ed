"""The iterator over one epoch's batches."""

from collections.abc import Callable, Iterator
from typing import Any

from graphfeed._errors import GraphFeedError


class Epoch(Iterator[Any]):
    """Unlike a generator, it does not look finished after an error, so no batch is skipped."""

    def __init__(self, steps: int, take: Callable[[], Any]) -> None:
        self._steps = steps
        self._take = take
        self._broken = False

    def __next__(self) -> Any:
        if self._broken:
            raise GraphFeedError(
                "this iterator failed or was interrupted; resume with epoch(e, start_batch=n)"
            )
        if self._steps == 0:
            raise StopIteration
        self._broken = True
        batch = self._take()
        self._steps -= 1
        self._broken = False
        return batch
