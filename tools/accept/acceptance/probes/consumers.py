"""Ways of reading batches. All but the first read late, when a buffer could have been reused."""

import time
from collections import deque
from collections.abc import Iterable, Mapping

import torch

from acceptance.probes.digests import Digest, digest

Batches = Iterable[Mapping[str, torch.Tensor]]

_HELD_BATCHES = 3
_PAUSE_SECONDS = 0.02
_DELAY_PRODUCTS = 4


class Delay:
    """Keeps the current stream busy for longer than the loader takes to make a batch."""

    def __init__(self, width: int, device: torch.device) -> None:
        self.device = device
        self._matrix = torch.rand(width, width, device=device)

    def __call__(self) -> None:
        for _ in range(_DELAY_PRODUCTS):
            torch.mm(self._matrix, self._matrix)


def prompt(batches: Batches, delay: Delay) -> list[Digest]:
    return [digest(batch) for batch in batches]


def slow(batches: Batches, delay: Delay) -> list[Digest]:
    """The loader runs as far ahead as it can, and a batch is read after later ones were taken."""
    digests = []
    held: deque[Mapping[str, torch.Tensor]] = deque()
    for batch in batches:
        held.append(batch)
        time.sleep(_PAUSE_SECONDS)
        if len(held) > _HELD_BATCHES:
            digests.append(digest(held.popleft()))
    return digests + prompt(held, delay)


def busy_stream(batches: Batches, delay: Delay) -> list[Digest]:
    """The host drops a batch before the GPU has read it."""
    digests = []
    for batch in batches:
        delay()
        digests.append(digest(batch))
    return digests


def side_stream(batches: Batches, delay: Delay) -> list[Digest]:
    """The same on another stream, with only the calls that PyTorch asks for."""
    streams = torch.cuda if delay.device.type == "cuda" else torch.cpu
    side = streams.Stream()
    digests = []
    for batch in batches:
        side.wait_stream(streams.current_stream())
        with streams.stream(side):
            delay()
            digests.append(digest(batch))
        for tensor in batch.values():
            if tensor.is_cuda:
                tensor.record_stream(side)
    streams.current_stream().wait_stream(side)
    return digests


CONSUMERS = {"prompt": prompt, "slow": slow, "busy stream": busy_stream, "side stream": side_stream}
