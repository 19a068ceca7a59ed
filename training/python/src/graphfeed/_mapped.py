"""A dataset's array as a tensor that is read from its file as it is used."""

import math
import mmap
from collections.abc import Sequence

import torch

# Linux's value; Python names it from 3.13. Without it, a file larger than RAM cannot be mapped.
_MAP_NORESERVE = 0x4000


def copy_on_write(file: str, offset: int, dtype: torch.dtype, shape: Sequence[int]) -> torch.Tensor:
    """Writing to it changes this process's pages, and never the file."""
    if math.prod(shape) == 0:
        return torch.empty(shape, dtype=dtype)
    with open(file, "rb") as opened:
        pages = mmap.mmap(opened.fileno(), 0, flags=mmap.MAP_PRIVATE | _MAP_NORESERVE)
    return torch.frombuffer(pages, dtype=dtype, count=math.prod(shape), offset=offset).view(*shape)
