"""Chooses a loader's device, and its threads when several processes share the host."""

import os
from dataclasses import dataclass
from typing import Any

import torch

from graphfeed._errors import OptionError

_MOST_DEFAULT_THREADS = 16


def add_threads(options: dict[str, Any]) -> None:
    if (neighbours := int(os.environ.get("LOCAL_WORLD_SIZE", 1))) > 1:
        cores = len(os.sched_getaffinity(0)) // neighbours
        options.setdefault("threads", max(1, min(cores, _MOST_DEFAULT_THREADS)))


@dataclass(frozen=True)
class Target:
    kind: str
    """The JVM's device option."""
    gpu: int
    torch_gpu: torch.device | None
    """That GPU, if torch can use it."""


def target(device: str | torch.device) -> Target:
    kind, _, ordinal = str(device).partition(":")
    if kind not in ("auto", "cpu", "cuda") or not (ordinal or "0").isdecimal():
        raise OptionError(f"device is 'auto', 'cpu', 'cuda' or such as 'cuda:1', not '{device}'")
    if kind == "cpu" or not torch.cuda.is_available():
        return Target(kind, int(ordinal or 0), None)
    gpu = int(ordinal) if ordinal else torch.cuda.current_device()
    return Target(kind, gpu, torch.device("cuda", gpu))
