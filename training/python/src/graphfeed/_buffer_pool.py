"""Host memory that is reused once no array views it: fresh pages cost more than filling them."""

import collections
import functools
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np
import numpy.typing as npt

_KEPT_OF_EACH_SIZE = 8
_SMALLEST_BITS = 12


class BufferPool:
    def __init__(self, new_buffer: Callable[[int], Any]) -> None:
        self._new_buffer = new_buffer
        self._by_size: dict[int, collections.deque[Any]] = collections.defaultdict(
            functools.partial(collections.deque, maxlen=_KEPT_OF_EACH_SIZE)
        )

    def take(self, size: int) -> npt.NDArray[np.uint8]:
        capacity = 1 << max(_SMALLEST_BITS, (size - 1).bit_length())
        idle = self._by_size[capacity]
        try:
            buffer = idle.pop()
        except IndexError:
            buffer = self._new_buffer(capacity)
        # Every view of this array refers to it, and not to the buffer.
        owner = np.frombuffer(buffer, np.uint8, size)
        weakref.finalize(owner, _give_back, weakref.ref(idle), buffer)
        return owner


def _give_back(idle: Callable[[], collections.deque[Any] | None], buffer: Any) -> None:
    if (found := idle()) is not None:
        found.append(buffer)
