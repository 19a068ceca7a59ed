"""The CUDA simulator's counts, and a ``torch.cuda`` on it, since torch's own cannot run there.

The allocator follows the rules of torch's: a freed block is at once given out again on its own
stream, unless ``record_stream`` named another, which must then be synchronised first.
"""

import contextlib
import ctypes
import functools
import json
import math
import os
import threading
import weakref
from collections import defaultdict
from ctypes import byref, c_size_t, c_uint64, c_void_p

import torch
from graphfeed import _memory, _pinned

NON_BLOCKING, OUT_OF_MEMORY = 1, 2


def call(name, *arguments):
    with _pinned._entered(0):
        _pinned._call(name, *arguments)


@contextlib.contextmanager
def counting():
    counts = {}
    _pinned._call("cuInit", 0)
    call("cuProfilerStart")
    yield counts
    call("cuProfilerStop")
    with open(os.environ["CUDASIM_STATS"].replace("%p", str(os.getpid()))) as stats:
        counts.update(json.load(stats))


class Stream:
    def __init__(self, device=None, priority=0):
        self.handle = c_void_p()
        call("cuStreamCreate", byref(self.handle), NON_BLOCKING)
        self.cuda_stream = self.handle.value

    def wait_stream(self, other):
        event = c_void_p()
        call("cuEventCreate", byref(event), 0)
        call("cuEventRecord", event, other.handle)
        call("cuStreamWaitEvent", self.handle, event, 0)
        call("cuEventDestroy_v2", event)


class SimulatedCuda:
    """Its tensors say that they are on the CPU, but point to the GPU. ``to_host`` reads them."""

    Stream = Stream

    def __init__(self, monkeypatch):
        _pinned._call("cuInit", 0)
        self._local = threading.local()
        self._default = Stream()
        self._live = {}
        self._free = defaultdict(list)
        self._waiting = []
        self._host = _pinned.PinnedMemory(0)
        for name in ("Stream", "set_stream", "current_stream", "empty_cache", "stream"):
            monkeypatch.setattr(torch.cuda, name, getattr(self, name))
        monkeypatch.setattr(torch.cuda, "synchronize", self.synchronize)
        monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
        monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
        monkeypatch.setattr(torch.cuda, "set_device", lambda device: None)
        monkeypatch.setattr(torch, "empty", functools.partial(self._empty, torch.empty))
        monkeypatch.setattr(torch.Tensor, "record_stream", lambda *both: self._record(*both))
        monkeypatch.setattr(_memory, "_loading_stream", functools.cache(Stream))

    def current_stream(self, device=None):
        return getattr(self._local, "stream", self._default)

    def set_stream(self, stream):
        self._local.stream = stream

    @contextlib.contextmanager
    def stream(self, stream):
        previous = self.current_stream()
        self.set_stream(stream)
        yield
        self.set_stream(previous)

    def synchronize(self):
        call("cuCtxSynchronize")
        while self._waiting:
            key, address = self._waiting.pop()
            self._free[key].append(address)

    def empty_cache(self):
        self.synchronize()
        for blocks in list(self._free.values()):
            while blocks:
                call("cuMemFree_v2", c_uint64(blocks.pop()))

    def _empty(self, on_host, shape, *, dtype=None, device=None):
        if device is None or torch.device(device).type != "cuda" or 0 in shape:
            return on_host(shape, dtype=dtype)
        size = math.prod(shape) * dtype.itemsize
        key = (self.current_stream(), 1 << max(9, (size - 1).bit_length()))
        address = self._free[key].pop() if self._free[key] else self._allocate(key[1])
        memory = (ctypes.c_ubyte * size).from_address(address)
        self._live[address] = set()
        weakref.finalize(memory, self._release, key, address).atexit = False
        return torch.frombuffer(memory, dtype=dtype).view(shape)

    def _allocate(self, size):
        address = c_uint64()
        for _ in range(2):
            with _pinned._entered(0):
                if _pinned._driver().cuMemAlloc_v2(byref(address), c_size_t(size)) != OUT_OF_MEMORY:
                    return address.value
            self.empty_cache()
        raise torch.cuda.OutOfMemoryError(f"no room for {size} bytes")

    def _record(self, tensor, stream):
        if tensor.numel():
            self._live[tensor.untyped_storage().data_ptr()].add(stream)

    def _release(self, key, address):
        if self._live.pop(address) - {key[0]}:
            self._waiting.append((key, address))
        else:
            self._free[key].append(address)

    def free_bytes(self):
        free = c_size_t()
        call("cuMemGetInfo_v2", byref(free), byref(c_size_t()))
        return free.value

    def owns(self, tensor):
        return tensor.untyped_storage().data_ptr() in self._live

    def to_host(self, tensor):
        """Only queues the copy, on the current stream. Until it runs, the result is zeros."""
        copy = self._host.empty(tuple(tensor.shape), tensor.dtype).zero_()
        if tensor.numel():
            ends = c_void_p(copy.data_ptr()), c_uint64(tensor.data_ptr())
            call("cuMemcpyDtoHAsync_v2", *ends, c_size_t(copy.nbytes), self.current_stream().handle)
        return copy

    def occupy_stream(self):
        """Queues work on the current stream, and gives a function that says whether it has run."""
        mark = self._host.empty((1,), torch.uint8).zero_()
        address = c_uint64(mark.data_ptr())
        call("cuMemsetD8Async", address, 1, c_size_t(1), self.current_stream().handle)
        self.marks = [*getattr(self, "marks", []), mark]
        return lambda: bool(mark.item())
