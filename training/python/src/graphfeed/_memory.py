"""Where a batch's tensors are: in RAM, or in GPU memory from torch's allocator."""

import contextlib
import functools
import math
import mmap
from collections.abc import Iterable
from typing import Any, Protocol

import numpy as np
import numpy.typing as npt
import torch

from graphfeed._buffer_pool import BufferPool

# From this size on, the C library would map fresh pages for a tensor.
_SMALLEST_REUSED = 1 << 17
_HIGH_PRIORITY = -1


class Memory(Protocol):
    """The loader's threads call all its methods but the last."""

    device: torch.device

    def block(self, size: int) -> tuple[int, Any] | None:
        """New memory for the loader, and its address. None if there is no room."""

    def view(self, block: Any, offset: int, size: int) -> tuple[torch.Tensor, object]:
        """Bytes of a block, and an object that lives exactly as long as their storage."""

    def empty(self, shape: tuple[int, ...], dtype: torch.dtype) -> torch.Tensor: ...

    def hand_over(self, tensors: Iterable[torch.Tensor]) -> None:
        """On the consumer's thread: makes them safe for it to use."""


class GpuMemory(Memory, Protocol):
    stream: int
    """The CUDA stream on which tensors are allocated and index arrays are written."""

    def trim(self) -> None:
        """Gives idle memory back to the driver."""


def _map(size: int) -> mmap.mmap:
    # Private, so that a forked child keeps what it inherited.
    pages = mmap.mmap(-1, size, mmap.MAP_PRIVATE)
    with contextlib.suppress(OSError):
        pages.madvise(mmap.MADV_HUGEPAGE)
    return pages


class HostMemory:
    device = torch.device("cpu")

    def __init__(self) -> None:
        self._pool = BufferPool(_map)

    def block(self, size: int) -> tuple[int, npt.NDArray[np.uint8]]:
        block = np.frombuffer(_map(size), np.uint8)
        return block.ctypes.data, block

    def view(self, block: Any, offset: int, size: int) -> tuple[torch.Tensor, object]:
        part = block[offset : offset + size]
        return torch.from_numpy(part), part

    def empty(self, shape: tuple[int, ...], dtype: torch.dtype) -> torch.Tensor:
        size = math.prod(shape) * dtype.itemsize
        if size < _SMALLEST_REUSED:
            return torch.empty(shape, dtype=dtype, device=self.device)
        return torch.from_numpy(self._pool.take(size)).view(dtype).view(shape)

    def hand_over(self, tensors: Iterable[torch.Tensor]) -> None:
        pass


# One for all loaders, since torch keeps a pool of memory for each stream.
@functools.cache
def _loading_stream(device: torch.device) -> torch.cuda.Stream:
    return torch.cuda.Stream(device, priority=_HIGH_PRIORITY)


class TorchGpuMemory:
    """Allocates on a stream of its own, so that the loader never queues behind the model."""

    def __init__(self, device: torch.device) -> None:
        self.device = device
        # Also so that torch makes no context on GPU 0 for a rank that has another.
        torch.cuda.set_device(device)
        self._stream = _loading_stream(device)
        self.stream: int = self._stream.cuda_stream

    def block(self, size: int) -> tuple[int, torch.Tensor] | None:
        try:
            block = self.empty((size,), torch.uint8)
        except torch.cuda.OutOfMemoryError:
            return None
        return block.data_ptr(), block

    def view(self, block: Any, offset: int, size: int) -> tuple[torch.Tensor, object]:
        return block[offset : offset + size], block.untyped_storage()

    def empty(self, shape: tuple[int, ...], dtype: torch.dtype) -> torch.Tensor:
        # The thread is the loader's, so its stream need not be restored.
        torch.cuda.set_stream(self._stream)
        return torch.empty(shape, dtype=dtype, device=self.device)

    def hand_over(self, tensors: Iterable[torch.Tensor]) -> None:
        consumer = torch.cuda.current_stream(self.device)
        consumer.wait_stream(self._stream)
        for tensor in tensors:
            tensor.record_stream(consumer)

    def trim(self) -> None:
        torch.cuda.set_stream(self._stream)
        torch.cuda.empty_cache()
