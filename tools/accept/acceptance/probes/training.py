"""Batches per second of a GraphSAGE step alone, of the loader alone, and of both."""

import itertools
from collections.abc import Iterable
from typing import Any

import torch
from torch_geometric.nn import GraphSAGE

from acceptance.probes.devices import cuda_loader, tensor_device
from acceptance.probes.timing import alternate, timed

_READY_BATCHES = 4


def main(
    graph: str,
    options: dict[str, Any],
    placements: dict[str, dict[str, Any]],
    width: int,
    rounds: int,
    seconds: float,
    simulated: bool,
) -> dict[str, dict[str, list[float]]]:
    device = tensor_device(simulated)
    rates = {}
    for name, placement in placements.items():
        with cuda_loader(graph, {**options, **placement, "output": "pyg"}, device) as loader:
            layers, inputs = len(options["fanout"]), loader.row_shapes["feat"][0]
            model = GraphSAGE(inputs, width, layers, loader.num_classes).to(device)
            rates[name] = _compare(model, loader, rounds, seconds)
    return rates


def _compare(model: Any, loader: Any, rounds: int, seconds: float) -> dict[str, list[float]]:
    optimizer = torch.optim.Adam(model.parameters())

    def train(batches: Iterable[Any]) -> int:
        steps = 0
        for batch in batches:
            # With the counts, each layer leaves out the nodes that no later one needs.
            scores = model(
                batch.x,
                batch.edge_index,
                num_sampled_nodes_per_hop=batch.num_sampled_nodes,
                num_sampled_edges_per_hop=batch.num_sampled_edges,
            )
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(scores[: batch.batch_size], batch.y).backward()
            optimizer.step()
            steps += 1
        return steps

    ready = [batch.clone() for batch in itertools.islice(loader, _READY_BATCHES)]
    contenders = {
        "loader": timed(lambda: sum(1 for _ in loader), seconds, loader.device),
        "model": timed(lambda: train(ready), seconds, loader.device),
        "both": timed(lambda: train(loader), seconds, loader.device),
    }
    rates = alternate(contenders, rounds)
    if not all(parameter.isfinite().all() for parameter in model.parameters()):
        raise RuntimeError("training left weights that are not finite")
    return rates
