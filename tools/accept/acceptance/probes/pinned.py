"""Gigabytes per second of pinned rows in batches, and of a plain copy across the bus."""

from typing import Any

import torch

from acceptance.probes.devices import cuda_loader, tensor_device, wait_for_stream
from acceptance.probes.timing import alternate, timed


def main(
    graph: str, options: dict[str, Any], simulated: bool, **timing: Any
) -> dict[str, list[float]]:
    with cuda_loader(graph, options, tensor_device(simulated)) as loader:
        return beside_the_bus(loader, "feat", **timing)


def beside_the_bus(
    loader: Any, feature: str, copy_bytes: int, rounds: int, seconds: float
) -> dict[str, list[float]]:
    device = loader.device
    target = torch.empty(copy_bytes, dtype=torch.uint8, device=device)
    source = torch.empty(copy_bytes, dtype=torch.uint8, pin_memory=target.is_cuda).random_()

    def copy() -> float:
        target.copy_(source, non_blocking=True)
        # Or the host would queue far more copies than the round has time for.
        wait_for_stream(device)
        return copy_bytes / 1e9

    contenders = {
        "loader": timed(lambda: sum(b[feature].nbytes for b in loader) / 1e9, seconds, device),
        "bus": timed(copy, seconds, device),
    }
    return alternate(contenders, rounds)
