"""Batches as PyG's ``NeighborLoader`` and ``LinkNeighborLoader`` give them."""

import itertools
from collections.abc import Callable, Container
from typing import Any

import torch
from torch_geometric.data import Data, HeteroData

from graphfeed._errors import OptionError
from graphfeed._node_store import NodeStore, find_repeats
from graphfeed._outputs import Delivery, Outputs
from graphfeed._repeats import Repeats, rewire, take
from graphfeed._schema import Schema, triple
from graphfeed._walks import TypedWalks

_RESERVED = {
    *("x", "y", "n_id", "batch_size", "seed_positions", "seed_time", "num_nodes", "batch", "ptr"),
    *("edge_index", "edge_attr", "e_id", "edge_type", "edge_label", "edge_label_index"),
    *("edge_label_time", "num_sampled_nodes", "num_sampled_edges"),
}


def form(schema: Schema, outputs: Outputs) -> Callable[[Delivery], Any]:
    if len(schema.lists) > 1 and not schema.expands_new:
        raise OptionError("PyG has one edge list for all hops, which needs expand='new'")
    if len(schema.node_types) > 1 and not (schema.has_blocks or schema.has_walks):
        raise OptionError("a HeteroData needs per_edge_type=True")
    nodes = {name: _Nodes(schema, outputs, name) for name in schema.node_types}
    seeded = {name: part.store for name, part in nodes.items() if name in schema.seed_types}
    links = {
        name: _Links(schema, outputs, name, nodes[triple(name)[0]])
        for name in schema.seed_types
        if schema.on_edges
    }
    if schema.typed and (schema.has_blocks or schema.has_walks):
        walks = None if schema.has_blocks else TypedWalks(schema, outputs)
        edges = {name: _Edges(schema, outputs, name, ()) for name in schema.edge_types if not walks}
        stores = [
            *nodes.items(),
            *((triple(name), part) for name, part in [*edges.items(), *links.items()]),
        ]
        return lambda batch: _hetero_data(stores, walks, batch, find_repeats(seeded, batch))
    if len(links) > 1:
        raise OptionError("seeds of several edge types need per_edge_type=True")
    [only] = nodes.values()
    edge_type = None if schema.typed else next(iter(schema.edge_types))
    parts: list[Any] = [only, _Edges(schema, outputs, edge_type, only.arrays), *links.values()]
    return lambda batch: _data(parts, batch, find_repeats(seeded, batch))


def _data(parts: list[Any], batch: Delivery, repeats: dict[str, Repeats]) -> Any:
    return Data.from_dict({k: v for part in parts for k, v in part.of(batch, repeats).items()})


def _hetero_data(
    stores: list[tuple[Any, Any]],
    walks: TypedWalks | None,
    batch: Delivery,
    repeats: dict[str, Repeats],
) -> Any:
    data = HeteroData()
    for key, part in stores:
        data[key].update(part.of(batch, repeats))
    hops = walks.of(batch) if walks else [{}]
    for name in hops[0]:
        store = {
            "edge_index": torch.cat([hop[name].edge_index for hop in hops], 1),
            "edge_weight": torch.cat([hop[name].visit_counts for hop in hops]).float(),
        }
        counts = [len(hop[name].visit_counts) for hop in hops]
        data[triple(name)].update(_with_repeats(store, counts, triple(name)[::2], repeats))
    return data


class _Nodes:
    def __init__(self, schema: Schema, outputs: Outputs, node_type: str) -> None:
        self._type = node_type
        self._has_hops = schema.has_hops
        self.store = NodeStore(schema, outputs, node_type)
        taken = ["edge_weight"] if schema.has_walks else []
        self.arrays = _named(self.store.features, "x", taken) | {"n_id": self.store.rows}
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


class _Edges:
    """Of all types if ``edge_type`` is None."""

    def __init__(
        self, schema: Schema, outputs: Outputs, edge_type: str | None, taken: Container[str]
    ) -> None:
        def by_list(part: str) -> list[str]:
            found = (schema.key(edge_type, part + suffix) for suffix in schema.lists)
            return [name for name in found if name is not None]

        self._ends = triple(edge_type or next(iter(schema.edge_types)))[::2]
        self._has_hops = schema.has_hops
        stored = schema.features[edge_type or ""]
        features = {name: outputs.joined(*keys) for name, keys in stored.items()}
        self._sources = [schema.places[name] for name in by_list("indices")]
        self._arrays = _named(features, "edge_attr", taken)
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
        store = _with_repeats(store, counts, self._ends, repeats)
        if not self._has_hops:
            del store["num_sampled_edges"]
        return store


def _with_repeats(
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


class _Links:
    def __init__(self, schema: Schema, outputs: Outputs, edge_type: str, sources: _Nodes) -> None:
        seeds = schema.needed(edge_type, "seed_positions")
        self._negatives = schema.key(edge_type, "negative_positions")
        self._seeds = schema.places[seeds]
        self._times = sources.arrays.get("seed_time")
        self._labels_start_at_zero = schema.labels_start_at_zero
        self._arrays = {"edge_label_index": outputs.pairs(seeds, self._negatives)}
        if (labels := schema.key(edge_type, "labels")) is not None:
            self._arrays["edge_label"] = outputs.joined(labels)

    def of(self, batch: Delivery, _: dict[str, Repeats]) -> dict[str, Any]:
        store = batch.pick(self._arrays)
        pairs, labels = store["edge_label_index"], store.get("edge_label")
        if self._negatives is not None:
            seeds = batch.rows[self._seeds]
            # As in PyG, 0 is the label of the negatives, and classes move up to make room.
            if labels is None:
                labels = pairs.new_ones(seeds, dtype=torch.float32)
            elif self._labels_start_at_zero:
                labels = labels + 1
            zeros = labels.new_zeros((pairs.shape[1] - seeds, *labels.shape[1:]))
            store["edge_label"] = torch.cat([labels, zeros])
        if self._times is not None:
            store["edge_label_time"] = batch.tensors[self._times][pairs[0]]
        return store


def _named(features: dict[str, int], main: str, taken: Container[str]) -> dict[str, int]:
    """The only feature, or one of several that is called so or ``feat``, gets PyG's name."""
    chosen = next(iter(features)) if len(features) == 1 else main if main in features else "feat"
    named: dict[str, int] = {}
    for name, output in features.items():
        key = main if name == chosen else name
        while name != chosen and (key in _RESERVED or key in taken or key in named):
            key = f"feature_{key}"
        named[key] = output
    return named
