"""For a torch with no CUDA: the GPU's kernels write its CPU tensors, which are in pinned RAM."""

import contextlib
import ctypes
import functools
import math
import os
import weakref
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import numpy.typing as npt
import torch

from graphfeed._buffer_pool import BufferPool
from graphfeed._errors import GraphFeedError
from graphfeed._memory import HostMemory

_DEVICE_MAP = 2


@functools.cache
def _driver() -> ctypes.CDLL:
    return ctypes.CDLL("libcuda.so.1")


def _call(name: str, *arguments: object) -> None:
    if status := getattr(_driver(), name)(*arguments):
        raise GraphFeedError(f"{name} failed with CUDA's status {status}")


# Never released, since kept tensors would go with it.
@functools.cache
def _context(gpu: int) -> ctypes.c_void_p:
    device, context = ctypes.c_int(), ctypes.c_void_p()
    _call("cuDeviceGet", ctypes.byref(device), gpu)
    _call("cuDevicePrimaryCtxRetain", ctypes.byref(context), device)
    return context


@contextlib.contextmanager
def _entered(gpu: int) -> Iterator[None]:
    _call("cuCtxPushCurrent_v2", _context(gpu))
    try:
        yield
    finally:
        _call("cuCtxPopCurrent_v2", ctypes.byref(ctypes.c_void_p()))


def _allocate(gpu: int, size: int) -> Any:
    address = ctypes.c_void_p()
    with _entered(gpu):
        _call("cuMemHostAlloc", ctypes.byref(address), ctypes.c_size_t(size), _DEVICE_MAP)
    buffer = (ctypes.c_ubyte * size).from_address(address.value or 0)
    finalizer = weakref.finalize(buffer, _free, os.getpid(), gpu, address)
    # Other exit handlers may still read its tensors.
    finalizer.atexit = False  # type: ignore[misc]
    return buffer


def _free(owner: int, gpu: int, address: ctypes.c_void_p) -> None:
    if owner == os.getpid():
        with _entered(gpu):
            _driver().cuMemFreeHost(address)


class PinnedMemory(HostMemory):
    stream = 0

    def __init__(self, gpu: int) -> None:
        self._gpu = gpu
        self._pool = BufferPool(functools.partial(_allocate, gpu))

    def block(self, size: int) -> tuple[int, npt.NDArray[np.uint8]]:
        block = self._pool.take(size)
        return block.ctypes.data, block

    def empty(self, shape: tuple[int, ...], dtype: torch.dtype) -> torch.Tensor:
        if (size := math.prod(shape) * dtype.itemsize) == 0:
            return super().empty(shape, dtype)
        return torch.from_numpy(self._pool.take(size)).view(dtype).view(shape)

    def hand_over(self, tensors: Iterable[torch.Tensor]) -> None:
        with _entered(self._gpu):
            _call("cuStreamSynchronize", ctypes.c_void_p(self.stream))

    def trim(self) -> None:
        pass
