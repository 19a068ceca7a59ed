"""A minibatch as named tensors."""

from collections.abc import Callable, Iterator, Mapping

import torch

from graphfeed._outputs import Delivery, Outputs
from graphfeed._schema import Schema


class Batch(Mapping[str, torch.Tensor]):
    """A minibatch's tensors, by the names that ``graphfeed load --dump`` gives them.

    They are yours: one that you keep is never overwritten, and you may change them in place.
    """

    def __init__(
        self,
        schema: Schema,
        tensors: dict[str, torch.Tensor],
        epoch: int,
        number: int,
        node_counts: list[list[int]],
    ) -> None:
        self.schema = schema
        self.epoch = epoch
        self.number = number
        """Its place in the whole epoch, whichever rank it belongs to."""
        self._tensors = tensors
        self._node_counts = node_counts

    def __getitem__(self, name: str) -> torch.Tensor:
        try:
            return self._tensors[name]
        except KeyError:
            raise KeyError(f"the batch has no '{name}'; it has {', '.join(self)}") from None

    def __iter__(self) -> Iterator[str]:
        return iter(self._tensors)

    def __len__(self) -> int:
        return len(self._tensors)

    def __repr__(self) -> str:
        shapes = ", ".join(f"{name}={list(tensor.shape)}" for name, tensor in self.items())
        return f"Batch(epoch={self.epoch}, number={self.number}, {shapes})"

    def node_counts(self, node_type: str | None = None) -> list[int]:
        """The nodes, in all or of one type, that are reached before each hop and in the end."""
        if node_type is None:
            return [sum(counts) for counts in zip(*self._node_counts, strict=True)]
        types = list(self.schema.node_types)
        if node_type not in types or len(types) != len(self._node_counts):
            raise KeyError(f"the batch does not list the nodes of type '{node_type}'")
        return list(self._node_counts[types.index(node_type)])

    def to(self, device: torch.device | str, non_blocking: bool = False) -> "Batch":
        moved = {name: t.to(device, non_blocking=non_blocking) for name, t in self.items()}
        return Batch(self.schema, moved, self.epoch, self.number, self._node_counts)


def form(schema: Schema, outputs: Outputs) -> Callable[[Delivery], Batch]:
    named = {spec.name: outputs.joined(spec.name) for spec in schema.specs}
    return lambda got: Batch(schema, got.pick(named), got.epoch, got.number, got.node_counts)
