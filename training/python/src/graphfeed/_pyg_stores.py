"""One node or edge type's tensors in a batch, under PyG's names."""

import itertools
from collections.abc import Callable, Container, Mapping
from typing import Any, TypeVar

import torch

from graphfeed._node_store import NodeStore
from graphfeed._outputs import Delivery, Outputs
from graphfeed._repeats import Repeats, rewire, take
from graphfeed._schema import Schema, triple

_T = TypeVar("_T")

Naming = Callable[[dict[str, int]], dict[Any, int]]
"""Gives a type's features the keys that they have in a batch."""

_RESERVED = {
    *("x", "y", "n_id", "batch_size", "seed_positions", "seed_time", "num_nodes", "batch", "ptr"),
    *("edge_index", "edge_attr", "e_id", "edge_type", "edge_label", "edge_label_index"),
    *("edge_label_time", "num_sampled_nodes", "num_sampled_edges"),
}


class NodeTensors:
    def __init__(self, schema: Schema, outputs: Outputs, node_type: str, named: Naming) -> None:
        self._type = node_type
        self._has_hops = schema.has_hops
        self.store = NodeStore(schema, outputs, node_type)
        self.arrays = named(self.store.features) | {"n_id": self.store.rows}
        if (times := schema.key(node_type, "node_times")) is not None:
            self.arrays["seed_time"] = outputs.joined(times)
        if (seeds := schema.key(node_type, "batch")) is not None:
            self.arrays["batch"] = outputs.ids(seeds)

    def of(self, batch: Delivery, repeats: dict[str, Repeats]) -> dict[str, Any]:
        own = repeats.get(self._type)
        store = take(batch.pick(self.arrays), own.originals if own else None)
        counts = self.store.counts(batch, own)
        if self._has_hops:
            store["num_sampled_nodes"] = [b - a for a, b in itertools.pairwise([0, *counts])]
        if "x" not in store:
            store["num_nodes"] = counts[-1]
        if self.store.seed_positions is not None:
            positions = batch.tensors[self.store.seed_positions]
            store["seed_positions"] = (
                torch.arange(counts[0], device=positions.device) if own else positions
            )
            store["batch_size"] = counts[0]
        if (labels := self.store.labels(batch)) is not None:
            store["y"] = labels
        return store


class EdgeTensors:
    """Of all types if ``edge_type`` is None."""

    def __init__(
        self, schema: Schema, outputs: Outputs, edge_type: str | None, named: Naming
    ) -> None:
        def by_list(part: str) -> list[str]:
            found = (schema.key(edge_type, part + suffix) for suffix in schema.lists)
            return [name for name in found if name is not None]

        self._ends = triple(edge_type or next(iter(schema.edge_types)))[::2]
        self._has_hops = schema.has_hops
        stored = schema.features[edge_type or ""]
        features = {name: outputs.joined(*keys) for name, keys in stored.items()}
        self._sources = [schema.places[name] for name in by_list("indices")]
        self._arrays = named(features)
        self._arrays["edge_index"] = outputs.edge_index(by_list("indptr"), by_list("indices"))
        self._visit_counts = outputs.joined(*by_list("visit_counts")) if schema.has_walks else None
        if ids := by_list("edge_ids"):
            self._arrays["e_id"] = outputs.ids(*ids)
        if edge_type is None and (types := by_list("edge_types")):
            self._arrays["edge_type"] = outputs.ids(*types)

    def of(self, batch: Delivery, repeats: dict[str, Repeats]) -> dict[str, Any]:
        store = batch.pick(self._arrays)
        counts = [batch.rows[sources] for sources in self._sources]
        if self._visit_counts is not None:
            store["edge_weight"] = batch.tensors[self._visit_counts].float()
        store = with_repeats(store, counts, self._ends, repeats)
        if not self._has_hops:
            del store["num_sampled_edges"]
        return store


def with_repeats(
    store: dict[str, Any], counts: list[int], ends: tuple[str, str], repeats: dict[str, Repeats]
) -> dict[str, Any]:
    """Finishes an edge store that has these counts by hop, with edges for repeated seeds."""
    of_sources, of_destinations = map(repeats.get, ends)
    if of_sources or of_destinations:
        sources, destinations = store.pop("edge_index")
        nodes = len(of_destinations.firsts) if of_destinations else 0
        degrees = destinations.bincount(minlength=nodes)
        sources, degrees, places = rewire(sources, degrees, of_sources, of_destinations)
        store = take(store, places)
        store["edge_index"] = torch.stack([sources, torch.repeat_interleave(degrees)])
        # Only the first hop leads to seeds.
        counts[0] += len(places) - sum(counts)
    return store | {"num_sampled_edges": counts}


def attribute_names(features: Mapping[str, _T], main: str, taken: Container[str]) -> dict[str, _T]:
    """The only feature, or one of several that is called so or ``feat``, gets PyG's name."""
    chosen = next(iter(features)) if len(features) == 1 else main if main in features else "feat"
    named: dict[str, _T] = {}
    for name, output in features.items():
        key = main if name == chosen else name
        while name != chosen and (key in _RESERVED or key in taken or key in named):
            key = f"feature_{key}"
        named[key] = output
    return named
