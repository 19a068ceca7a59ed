"""The threads that call Java.

The program's own threads never do. So Ctrl-C ends their waits at once and never lands in a call
from Java, and the JVM leaves their stacks alone.
"""

import queue
import threading
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from graphfeed._errors import GraphFeedError

_T = TypeVar("_T")

_local = threading.local()


class _Job(NamedTuple):
    function: Callable[[], Any]
    outcome: "queue.SimpleQueue[tuple[Any, BaseException | None]]"
    is_last: bool = False


def mark_as_serving() -> None:
    """Says that loaders may be waiting for this thread, so that it must not wait for them."""
    _local.serving = True


def is_serving() -> bool:
    return hasattr(_local, "serving")


class JobThread:
    """Runs jobs in order. Unlike an executor, it takes them from finalizers and at exit."""

    def __init__(self, name: str) -> None:
        self._jobs: queue.SimpleQueue[_Job] = queue.SimpleQueue()
        self._ended = threading.Event()
        self.is_ending = False
        self._thread = threading.Thread(target=self._work, name=name, daemon=True)
        self._thread.start()

    def _work(self) -> None:
        mark_as_serving()
        while self._do(self._jobs.get()):
            pass
        self._ended.set()

    # A method of its own, so that no result is held while the thread is idle.
    def _do(self, job: _Job) -> bool:
        try:
            job.outcome.put((job.function(), None))
        except BaseException as failure:
            job.outcome.put((None, failure))
        return not job.is_last

    def submit(self, function: Callable[[], object]) -> None:
        """Nobody learns the outcome."""
        self._jobs.put(_Job(function, queue.SimpleQueue()))

    def run(self, function: Callable[[], _T]) -> _T:
        if is_serving():
            raise GraphFeedError("a loader cannot be used by a finalizer, other than to close it")
        job = _Job(function, queue.SimpleQueue())
        self._jobs.put(job)
        # Checked afterwards: if it is not ending now, the job is ahead of the end.
        if self.is_ending:
            raise GraphFeedError("the loader is closed")
        result: _T
        result, failure = job.outcome.get()
        if failure is not None:
            raise failure
        return result

    def end_with(self, function: Callable[[], object]) -> None:
        """No job runs after it, though another thread may be adding one."""
        self.is_ending = True
        self._jobs.put(_Job(function, queue.SimpleQueue(), is_last=True))

    def await_end(self) -> bool:
        """Gives whether it has ended, since a serving thread does not wait."""
        if is_serving():
            return False
        # After Ctrl-C in a join, Python 3.11 takes the thread for ended.
        self._ended.wait()
        self._thread.join()
        return True
