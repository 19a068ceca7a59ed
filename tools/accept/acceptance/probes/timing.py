"""Rates, from rounds in which the contenders take turns."""

import time
from collections.abc import Callable, Mapping

import torch

from acceptance.probes.devices import wait_for_stream

Round = Callable[[], float]


def timed(work: Callable[[], float], seconds: float, device: torch.device) -> Round:
    """Runs ``work`` once to warm up. A round repeats it, and gives its amount per second.

    It should be a whole epoch, so that no round gets batches that were made before it began.
    """

    def rate() -> float:
        wait_for_stream(device)
        start = time.perf_counter()
        amount = work()
        while time.perf_counter() - start < seconds:
            amount += work()
        wait_for_stream(device)
        return amount / (time.perf_counter() - start)

    work()
    return rate


def alternate(contenders: Mapping[str, Round], rounds: int) -> dict[str, list[float]]:
    rates: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds):
        for name, contender in contenders.items():
            rates[name].append(contender())
    return rates
