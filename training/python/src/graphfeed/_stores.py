"""What PyG and DGL both want of a node type."""

import torch

from graphfeed._outputs import Delivery, Outputs
from graphfeed._schema import Schema


class NodeStore:
    def __init__(self, schema: Schema, outputs: Outputs, node_type: str) -> None:
        self._place = list(schema.node_types).index(node_type)
        self.rows = outputs.ids(schema.needed(node_type, "nodes"))
        self.features = {
            name: outputs.joined(*keys) for name, keys in schema.features[node_type].items()
        }
        self.seed_positions: int | None = None
        self._labels: int | None = None
        if node_type in schema.seed_types:
            self.seed_positions = outputs.ids(schema.needed(node_type, "seed_positions"))
            if (labels := schema.key(node_type, "labels")) is not None:
                self._labels = outputs.joined(labels)

    def counts(self, batch: Delivery) -> list[int]:
        """The nodes that are reached before each hop and in the end."""
        return batch.node_counts[self._place]

    def labels(self, batch: Delivery) -> torch.Tensor | None:
        """A row for each of the type's first nodes, so one for all the repeats of a seed."""
        if self._labels is None or self.seed_positions is None:
            return None
        labels, count = batch.tensors[self._labels], self.counts(batch)[0]
        if len(labels) == count:
            return labels
        positions = batch.tensors[self.seed_positions]
        order = torch.arange(len(positions), device=positions.device)
        first = order.new_empty(count)
        return labels[first.scatter_reduce_(0, positions, order, "amin", include_self=False)]
