"""Hashes a batch where its tensors are, without making the host wait."""

from collections.abc import Mapping
from dataclasses import dataclass

import torch

_WORDS = {1: torch.uint8, 2: torch.int16, 4: torch.int32, 8: torch.int64}
_SCRAMBLE = 0x2545F4914F6CDD1D


@dataclass(frozen=True)
class Digest:
    layouts: dict[str, str]
    sums: torch.Tensor

    def read(self) -> dict[str, tuple[str, int]]:
        """Waits for the current stream."""
        sums = zip(self.layouts.items(), self.sums.tolist(), strict=True)
        return {name: (layout, total) for (name, layout), total in sums}


def digest(batch: Mapping[str, torch.Tensor]) -> Digest:
    layouts = {name: f"{tensor.dtype}{list(tensor.shape)}" for name, tensor in batch.items()}
    return Digest(layouts, torch.stack([_weighted_sum(tensor) for tensor in batch.values()]))


def _weighted_sum(tensor: torch.Tensor) -> torch.Tensor:
    """Modulo 2^64, so in any order. Each place has an odd weight, so every bit of it counts."""
    words = tensor.reshape(-1).view(_WORDS[tensor.element_size()])
    weights = torch.arange(1, len(words) + 1, device=tensor.device).mul_(_SCRAMBLE)
    weights ^= weights >> 29
    return weights.bitwise_or_(1).mul_(words).sum()
