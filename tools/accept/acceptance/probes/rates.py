"""Batches per second in Python, in the JVM alone, and from a plain torch sampler."""

import subprocess
from collections.abc import Callable, Iterable
from pathlib import Path
from statistics import fmean
from typing import Any

from acceptance.probes.devices import cuda_loader, tensor_device
from acceptance.probes.plain_sampler import PlainSampler
from acceptance.probes.timing import alternate, timed
from acceptance.processes import Finished
from acceptance.run import printed_json


def main(
    graph: str,
    options: dict[str, Any],
    jvm_command: list[str],
    rounds: int,
    seconds: float,
    simulated: bool,
) -> dict[str, object]:
    device = tensor_device(simulated)
    plain = PlainSampler.of(Path(graph), device)
    with cuda_loader(graph, options, device) as loader:
        epochs: dict[str, Callable[[], Iterable[Any]]] = {
            "python": lambda: loader,
            "plain": lambda: plain.epoch(options["batch_size"], options["fanout"]),
        }
        nodes = {name: fmean(len(b["feat"]) for b in epoch()) for name, epoch in epochs.items()}
        contenders = {
            "jvm": lambda: _jvm_rate(jvm_command),
            "python": timed(lambda: sum(1 for _ in epochs["python"]()), seconds, device),
            "plain": timed(lambda: sum(1 for _ in epochs["plain"]()), seconds, device),
        }
        return {"nodes": nodes, "rates": alternate(contenders, rounds)}


def _jvm_rate(command: list[str]) -> float:
    """The first half of the epochs warm the JVM up."""
    load = subprocess.run(command, capture_output=True, text=True)
    epochs = printed_json(Finished(load.returncode, load.stdout, load.stderr).checked())["epochs"]
    warm = epochs[len(epochs) // 2 :]
    return float(sum(epoch["batches"] for epoch in warm) / sum(epoch["seconds"] for epoch in warm))
