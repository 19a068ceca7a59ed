"""Describes the arrays that the JVM is to make from each batch; see ``OutputArray.java``."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import torch

from graphfeed._schema import Schema


@dataclass(frozen=True)
class Output:
    """Its shape is ``lead``, then a length that differs between batches, then ``row_shape``."""

    pieces: list[dict[str, Any]]
    dtype: torch.dtype = torch.int64
    lead: tuple[int, ...] = ()
    row_shape: tuple[int, ...] = ()

    @functools.cached_property
    def _unit(self) -> int:
        return math.prod(self.lead) * math.prod(self.row_shape) * self.dtype.itemsize

    def shape(self, size: int) -> tuple[int, ...]:
        return (*self.lead, size // self._unit, *self.row_shape)


@dataclass(frozen=True)
class Delivery:
    """A batch's arrays, before they become a ``Batch``, a PyG graph or DGL blocks."""

    epoch: int
    number: int
    node_counts: list[list[int]]
    """For each node type that batches list apart: those reached before each hop and in the end."""
    rows: list[int]
    """Of each of the schema's tensors."""
    tensors: list[torch.Tensor]
    """One for each output."""

    def pick(self, outputs: dict[str, int]) -> dict[str, Any]:
        return {name: self.tensors[output] for name, output in outputs.items()}


class Outputs:
    """Each method adds an output from tensors of these names, and gives its number."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self.listed: list[Output] = []

    def _add(self, output: Output) -> int:
        self.listed.append(output)
        return len(self.listed) - 1

    def _piece(self, kind: str, name: str, **settings: int) -> dict[str, Any]:
        plain = {"first": 0, "stride": 1, "repeat": 1, "offsets": 0}
        return {"kind": kind, "tensor": self._schema.places[name], **plain, **settings}

    def joined(self, *names: str) -> int:
        """End to end, as they are."""
        spec = self._schema.spec(names[0])
        pieces = [self._piece("BYTES", name) for name in names]
        return self._add(Output(pieces, spec.dtype, row_shape=spec.row_shape))

    def ids(self, *names: str) -> int:
        """End to end, as int64."""
        return self._add(Output([self._piece("IDS", name) for name in names]))

    def edge_index(self, offsets: Sequence[str], sources: Sequence[str]) -> int:
        """The CSC of several hops as one list of sources above destinations."""
        destinations = [
            self._piece("DESTINATIONS", indices, offsets=self._schema.places[indptr])
            for indptr, indices in zip(offsets, sources, strict=True)
        ]
        pieces = [self._piece("IDS", name) for name in sources] + destinations
        return self._add(Output(pieces, lead=(2,)))

    def pairs(self, seeds: str, negatives: str | None, *, with_seeds: bool = True) -> int:
        """Seed edges and then each one's negatives, as sources above destinations."""
        sources = [self._piece("IDS", seeds, stride=2)] if with_seeds else []
        destinations = [self._piece("IDS", seeds, first=1, stride=2)] if with_seeds else []
        if negatives is not None:
            [each] = self._schema.spec(negatives).row_shape
            sources.append(self._piece("IDS", seeds, stride=2, repeat=each))
            destinations.append(self._piece("IDS", negatives))
        return self._add(Output(sources + destinations, lead=(2,)))
