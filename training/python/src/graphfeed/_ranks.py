"""Finds this process's rank among those that train together."""

import os
from typing import NamedTuple

import torch


class Share(NamedTuple):
    rank: int
    ranks: int


WHOLE = Share(0, 1)
UNKNOWN = (
    "this process is one of WORLD_SIZE, but its rank is not known yet; start the"
    " process group before using the loader, or set RANK, or state rank and ranks"
)


def find() -> Share | None:
    """What the process group says, or else will say. None if that cannot be told yet."""
    if torch.distributed.is_available() and torch.distributed.is_initialized():
        return Share(torch.distributed.get_rank(), torch.distributed.get_world_size())
    ranks = _variable("WORLD_SIZE") or 1
    if (rank := _variable("RANK")) is not None and ranks > 1:
        return Share(rank, ranks)
    if ranks == 1:
        return WHOLE
    if (local := _variable("LOCAL_RANK")) is None:
        return None
    host, neighbours = _variable("NODE_RANK", "GROUP_RANK"), _variable("LOCAL_WORLD_SIZE")
    if host is None:
        return Share(local, ranks) if neighbours in (None, ranks) else None
    # Lightning does not say how many processes a host has.
    return None if host and not neighbours else Share(host * (neighbours or 0) + local, ranks)


def _variable(*names: str) -> int | None:
    return next((int(os.environ[name]) for name in names if os.environ.get(name)), None)
