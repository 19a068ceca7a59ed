"""Random walks cross edge types, so their edges get a type for each pair of node types."""

import itertools
from typing import NamedTuple

import torch

from graphfeed._outputs import Delivery, Outputs
from graphfeed._schema import Schema


class WalkEdges(NamedTuple):
    """In order of destination. The ends are positions among the nodes of their types."""

    edge_index: torch.Tensor
    visit_counts: torch.Tensor


class TypedWalks:
    """Splits the whole batch's edges into the types ``source:walk:destination``."""

    def __init__(self, schema: Schema, outputs: Outputs) -> None:
        self._node_types = list(schema.node_types)
        self._ends = torch.tensor(list(itertools.accumulate(schema.node_types.values())))
        self._nodes = outputs.ids("nodes")
        self._hops = [
            (
                outputs.edge_index([f"indptr_{hop}"], [f"indices_{hop}"]),
                outputs.joined(f"visit_counts_{hop}"),
            )
            for hop in range(schema.hops)
        ]

    def of(self, batch: Delivery) -> list[dict[str, WalkEdges]]:
        """For each hop, by edge type."""
        nodes = batch.tensors[self._nodes]
        types = torch.bucketize(nodes, self._ends.to(nodes.device), right=True)
        positions = torch.zeros_like(nodes)
        for number in range(len(self._node_types)):
            positions += ((types == number).cumsum(0) - 1) * (types == number)
        return [
            self._split(batch.tensors[edge_index], batch.tensors[counts], types, positions)
            for edge_index, counts in self._hops
        ]

    def _split(
        self, edges: torch.Tensor, counts: torch.Tensor, types: torch.Tensor, places: torch.Tensor
    ) -> dict[str, WalkEdges]:
        pairs = types[edges[0]] * len(self._node_types) + types[edges[1]]
        split = {}
        for pair, names in enumerate(itertools.product(self._node_types, repeat=2)):
            [own] = (pairs == pair).nonzero(as_tuple=True)
            split[":walk:".join(names)] = WalkEdges(places[edges[:, own]], counts[own])
        return split
