"""Lets any number of iterators and calls share one loader, which makes batches in order."""

import contextlib
import threading
import weakref
from collections import deque
from dataclasses import dataclass
from typing import Any

from graphfeed._errors import GraphFeedError
from graphfeed._feed import Feed

AT_ONCE = 6
"""The most batches that are taken from the loader together."""


@dataclass(eq=False)
class Ticket:
    """A batch that was asked for. Dropping it cancels the batch."""

    seeds: int
    request: dict[str, Any]
    """``Request.Wanted``."""
    batch: Any = None


class BatchQueue:
    """A batch depends only on its request, so after any upset the rest are asked for again."""

    def __init__(self, feed: Feed, capacity: int) -> None:
        self.feed = feed
        self.depth = feed.restart(capacity) + AT_ONCE
        """How many tickets an iterator should hold to keep the loader busy."""
        self._capacity = capacity
        self._waiting: deque[weakref.ref[Ticket]] = deque()
        # How many of those the loader knows of, or None if it must start again.
        self._sent: int | None = 0
        self._lock = threading.Lock()

    def add(self, ticket: Ticket) -> None:
        with self._lock:
            self._waiting.append(weakref.ref(ticket))
            if ticket.seeds > self._capacity:
                self._capacity = max(ticket.seeds, 2 * self._capacity)
                self._sent = None

    def take(self, ticket: Ticket) -> Any:
        with self._lock:
            while ticket.batch is None:
                tickets = self._live_tickets()
                sent, self._sent = self._sent, None
                wanted = [one.request for one in tickets[sent:]]
                batches = self.feed.take(wanted, min(len(tickets), AT_ONCE))
                for own, batch in zip(tickets, batches, strict=False):
                    own.batch = batch
                    self._waiting.popleft()
                self._sent = len(tickets) - len(batches)
        return ticket.batch

    def _live_tickets(self) -> list[Ticket]:
        """Starts again if the loader is working on any others."""
        tickets = [one for ref in self._waiting if (one := ref()) and one.batch is None]
        if self._sent is None or len(tickets) < len(self._waiting):
            self._sent = None
            self._waiting = deque(map(weakref.ref, tickets))
            self.depth = self.feed.restart(self._capacity) + AT_ONCE
            self._sent = 0
        return tickets

    def cancel_dropped(self) -> None:
        """Stops the work on dropped tickets, if it can now. A finalizer may call it."""
        if self._lock.acquire(blocking=False):
            try:
                with contextlib.suppress(GraphFeedError):
                    self._live_tickets()
            finally:
                self._lock.release()

    def replace(self, feed: Feed) -> None:
        """Closes the loader, and leaves its batches to another."""
        with self._lock:
            old, self.feed, self._sent = self.feed, feed, None
            old.close()
