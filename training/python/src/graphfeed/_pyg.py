"""Batches as PyG's ``NeighborLoader`` and ``LinkNeighborLoader`` give them."""

from collections.abc import Callable, Container
from typing import Any

import torch
from torch_geometric.data import Data, HeteroData

from graphfeed._errors import OptionError
from graphfeed._node_store import find_repeats
from graphfeed._outputs import Delivery, Outputs
from graphfeed._pyg_stores import EdgeTensors, Naming, NodeTensors, attribute_names, with_repeats
from graphfeed._repeats import Repeats
from graphfeed._schema import Schema, triple
from graphfeed._walks import TypedWalks


def form(schema: Schema, outputs: Outputs) -> Callable[[Delivery], Any]:
    if len(schema.lists) > 1 and not schema.expands_new:
        raise OptionError("PyG has one edge list for all hops, which needs expand='new'")
    if len(schema.node_types) > 1 and not (schema.has_blocks or schema.has_walks):
        raise OptionError("a HeteroData needs per_edge_type=True")
    on_nodes = _naming("x", ["edge_weight"] if schema.has_walks else [])
    nodes = {name: NodeTensors(schema, outputs, name, on_nodes) for name in schema.node_types}
    seeded = {name: part.store for name, part in nodes.items() if name in schema.seed_types}
    links = {
        name: _Links(schema, outputs, name, nodes[triple(name)[0]])
        for name in schema.seed_types
        if schema.on_edges
    }
    if schema.typed and (schema.has_blocks or schema.has_walks):
        walks = None if schema.has_blocks else TypedWalks(schema, outputs)
        edges = {
            name: EdgeTensors(schema, outputs, name, _naming("edge_attr", ()))
            for name in schema.edge_types
            if not walks
        }
        stores = [
            *nodes.items(),
            *((triple(name), part) for name, part in [*edges.items(), *links.items()]),
        ]
        return lambda batch: _hetero_data(stores, walks, batch, find_repeats(seeded, batch))
    if len(links) > 1:
        raise OptionError("seeds of several edge types need per_edge_type=True")
    [only] = nodes.values()
    edge_type = None if schema.typed else next(iter(schema.edge_types))
    parts: list[Any] = [
        only,
        EdgeTensors(schema, outputs, edge_type, _naming("edge_attr", only.arrays)),
        *links.values(),
    ]
    return lambda batch: _data(parts, batch, find_repeats(seeded, batch))


def _naming(main: str, taken: Container[str]) -> Naming:
    return lambda features: attribute_names(features, main, taken)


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
        data[triple(name)].update(with_repeats(store, counts, triple(name)[::2], repeats))
    return data


class _Links:
    def __init__(
        self, schema: Schema, outputs: Outputs, edge_type: str, sources: NodeTensors
    ) -> None:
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
