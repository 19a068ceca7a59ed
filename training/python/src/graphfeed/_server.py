"""The one JVM behind this process's loaders, so that they share a dataset's copies and caches."""

import contextlib
import itertools
import os
import threading
import weakref
from collections.abc import Iterator
from typing import Any

import torch

from graphfeed._errors import GraphFeedError, OptionError
from graphfeed._ipc import Inbox
from graphfeed._process import Process
from graphfeed._regions import Regions


class Server:
    """The JVM ends when nothing refers to this any more."""

    def __init__(self) -> None:
        self.process = Process()
        self.regions = Regions()
        self._inboxes: dict[torch.device, Inbox] = {}
        self._users: dict[int, weakref.ref[Any]] = {}
        self._numbers = itertools.count()
        self._lock = threading.RLock()
        self._end = weakref.finalize(self, _end, self.process, self.regions, self._inboxes)
        self._busy = False

    @contextlib.contextmanager
    def turn(self) -> Iterator[None]:
        """Keeps other threads out, from a request until its batch's tensors exist."""
        if self.process.owner != os.getpid():
            raise GraphFeedError(
                f"this loader belongs to process {self.process.owner}; make one in each process,"
                " and use no DataLoader workers, since it has threads of its own"
            )
        with self._lock:
            if self._busy:
                raise GraphFeedError("a loader cannot be used by a signal handler or a finalizer")
            try:
                self._busy = True
                yield
            finally:
                self._busy = False

    def enrol(self, user: object) -> int | None:
        """A number for a loader, which closes once its user is collected. None after the end."""
        with self.turn():
            if not self._end.alive:
                return None
            number = next(self._numbers)
            self._users[number] = weakref.ref(user)
            return number

    def inbox(self, gpu: torch.device) -> Inbox:
        with self.turn():
            if gpu not in self._inboxes:
                self._inboxes[gpu] = Inbox(gpu)
            return self._inboxes[gpu]

    def leave(self, number: int) -> None:
        self._users.pop(number, None)
        if self.process.owner != os.getpid():
            return
        with self._lock:
            # The garbage collector can close a loader within a request. The next one says so.
            if self._busy:
                return
            with self.turn():
                # Tensors on a GPU need the JVM that owns their memory, and refer to this object.
                if not self._loaders() and not (self._inboxes and self.regions.held()):
                    self._end()
                elif self.process.is_usable():
                    self.request("tidy")

    def _loaders(self) -> list[int]:
        return [number for number, user in self._users.copy().items() if user() is not None]

    def request(self, action: str, **arguments: object) -> Any:
        """Within a turn."""
        held = self.regions.held()
        # After that list is made, so that the events follow the last use of all that it lacks.
        for inbox in self._inboxes.values():
            inbox.mark_consumed()
        reply = self.process.exchange(
            {
                "loaders": self._loaders(),
                "mapped": self.regions.mapped(),
                "held": held,
                "call": {"do": action, **arguments},
            }
        )
        if "error" in reply:
            raise _error(reply["error"], reply["usage"])
        self.regions.drop(reply["gone"])
        return reply["result"]


def _error(message: str, usage: bool) -> GraphFeedError:
    if "Spark's jars" in message:
        message += ". For those jars, install pyspark, or set SPARK_HOME"
    return (OptionError if usage else GraphFeedError)(message)


def _end(process: Process, regions: Regions, inboxes: dict[torch.device, Inbox]) -> None:
    try:
        if process.owner == os.getpid():
            regions.drop(regions.mapped())
            # The JVM's events must not be used once it has ended.
            inboxes.clear()
    finally:
        process.close()


_choosing = threading.RLock()
_shared: "weakref.ref[Server] | None" = None


def join(user: object) -> tuple[Server, int]:
    """The running server or a new one, and the user's number there."""
    global _shared
    with _choosing:
        server = _shared() if _shared else None
        if server and server.process.is_usable() and (number := server.enrol(user)) is not None:
            return server, number
        server = Server()
        _shared = weakref.ref(server)
        number = server.enrol(user)
        assert number is not None
        return server, number


def _unlock_in_child() -> None:
    global _choosing
    _choosing = threading.RLock()


os.register_at_fork(after_in_child=_unlock_in_child)
