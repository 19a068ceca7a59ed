"""A node type's rows, features and labels in a batch, for both PyG and DGL."""

from collections.abc import Mapping

import torch

from graphfeed._outputs import Delivery, Outputs
from graphfeed._repeats import Repeats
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

    def counts(self, batch: Delivery, repeats: Repeats | None = None) -> list[int]:
        """The nodes that are reached before each hop and in the end."""
        counts = batch.node_counts[self._place]
        return [count + repeats.added for count in counts] if repeats else counts

    def labels(self, batch: Delivery) -> torch.Tensor | None:
        """A row for each seed."""
        return None if self._labels is None else batch.tensors[self._labels]

    def repeats(self, batch: Delivery) -> Repeats | None:
        """None if no seed is repeated, which the counts show without asking the device."""
        if self.seed_positions is None:
            return None
        positions, counts = batch.tensors[self.seed_positions], self.counts(batch)
        return None if len(positions) == counts[0] else Repeats(positions, counts[0], counts[-1])


def find_repeats(stores: Mapping[str, NodeStore], batch: Delivery) -> dict[str, Repeats]:
    """For the node types that have any."""
    return {name: found for name, store in stores.items() if (found := store.repeats(batch))}
