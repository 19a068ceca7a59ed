"""The threads that call Java.

The program's own threads never do. So Ctrl-C ends their waits at once and never lands in a call
from Java, and the JVM leaves their stacks alone.
"""

import queue
import threading
from collections.abc import Callable
from typing import Any, TypeVar

from graphfeed._errors import GraphFeedError

_T = TypeVar("_T")
_Job = tuple[Callable[[], Any], "queue.SimpleQueue[tuple[Any, BaseException | None]]"]

_local = threading.local()


def mark_as_serving() -> None:
    """Says that loaders may be waiting for this thread, so that it must not wait for them."""
    _local.serving = True


def is_serving() -> bool:
    return hasattr(_local, "serving")


class JobThread:
    """Runs jobs in order. Unlike an executor, it takes them from finalizers and at exit."""

    def __init__(self, name: str) -> None:
        self._jobs: queue.SimpleQueue[_Job | None] = queue.SimpleQueue()
        self._ended = threading.Event()
        self.is_ending = False
        threading.Thread(target=self._work, name=name, daemon=True).start()

    def _work(self) -> None:
        mark_as_serving()
        while self._do(self._jobs.get()):
            pass
        self._ended.set()

    # A method of its own, so that no result is held while the thread is idle.
    def _do(self, job: _Job | None) -> bool:
        if job is None:
            return False
        function, outcome = job
        try:
            outcome.put((function(), None))
        except BaseException as failure:
            outcome.put((None, failure))
        return True

    def submit(self, function: Callable[[], object]) -> None:
        """Nobody learns the outcome."""
        self._jobs.put((function, queue.SimpleQueue()))

    def run(self, function: Callable[[], _T]) -> _T:
        if is_serving():
            raise GraphFeedError("a loader cannot be used by a finalizer, other than to close it")
        job: _Job = (function, queue.SimpleQueue())
        self._jobs.put(job)
        # Checked afterwards: if it is not ending now, the job is ahead of the end.
        if self.is_ending:
            raise GraphFeedError("the loader is closed")
        result: _T
        result, failure = job[1].get()
        if failure is not None:
            raise failure
        return result

    def end_with(self, function: Callable[[], object]) -> None:
        if not self.is_ending:
            self.is_ending = True
            self.submit(function)
            self._jobs.put(None)

    def await_end(self) -> None:
        if not is_serving():
            self._ended.wait()
