"""Batches as DGL's ``DataLoader`` gives them, with features and labels already on the blocks."""

from collections.abc import Callable
from typing import Any

import dgl
import torch

from graphfeed._errors import OptionError
from graphfeed._node_store import NodeStore, find_repeats
from graphfeed._outputs import Delivery, Outputs
from graphfeed._repeats import Repeats, rewire, take
from graphfeed._schema import Schema, triple
from graphfeed._walks import TypedWalks, WalkEdges

_ByType = dict[str, torch.Tensor]

# One type's offsets, sources and data.
_Edges = tuple[torch.Tensor, torch.Tensor, _ByType]

# As DGL's PinSAGESampler names them.
_VISIT_COUNTS = "weights"


def form(schema: Schema, outputs: Outputs) -> Callable[[Delivery], tuple[Any, ...]]:
    if not schema.has_hops:
        raise OptionError("each DGL block has one hop's edges, which needs subgraph='directional'")
    if schema.hops > 1 and schema.expands_new:
        raise OptionError("each DGL block samples for all its nodes, which needs expand='all'")
    if not (schema.has_blocks or schema.has_walks):
        raise OptionError("the blocks of a typed graph need per_edge_type=True")
    stores = {name: NodeStore(schema, outputs, name) for name in schema.node_types}
    walks = None if schema.has_blocks else TypedWalks(schema, outputs)
    hops = [_Hop(schema, outputs, hop) for hop in range(schema.hops) if not walks]
    links = _Links(schema, outputs) if schema.on_edges else None

    def convert(batch: Delivery) -> tuple[Any, ...]:
        repeats = find_repeats(stores, batch)
        originals = {name: found.originals for name, found in repeats.items()}
        nodes = {name: batch.tensors[store.rows] for name, store in stores.items()}
        nodes |= {name: nodes[name][rows] for name, rows in originals.items()}
        counts = {name: store.counts(batch, repeats.get(name)) for name, store in stores.items()}
        edges = (
            _walk_edges(walks.of(batch), stores, batch) if walks else [h.of(batch) for h in hops]
        )
        blocks = [_block(hop, own, nodes, counts, repeats) for hop, own in enumerate(edges)][::-1]
        for name, store in stores.items():
            features = take(batch.pick(store.features), originals.get(name))
            blocks[0].srcnodes[name].data.update(features)
            if (labels := store.labels(batch)) is not None:
                blocks[-1].dstnodes[name].data["label"] = labels
        seeds = {name: rows[: counts[name][0]] for name, rows in nodes.items()}
        if links is not None:
            return _by_type(nodes), *links.graphs(batch, seeds), blocks
        return _by_type(nodes), _by_type(seeds), blocks

    return convert


def _by_type(rows: _ByType) -> torch.Tensor | _ByType:
    return next(iter(rows.values())) if len(rows) == 1 else rows


class _Hop:
    def __init__(self, schema: Schema, outputs: Outputs, hop: int) -> None:
        self._csc: dict[str, list[int]] = {}
        self._data: dict[str, dict[str, int]] = {}
        for name in schema.edge_types:
            parts = (schema.needed(name, f"{part}_{hop}") for part in ("indptr", "indices"))
            self._csc[name] = [outputs.ids(part) for part in parts]
            features = schema.features[name].items()
            self._data[name] = {feature: outputs.joined(keys[hop]) for feature, keys in features}
            if (ids := schema.key(name, f"edge_ids_{hop}")) is not None:
                self._data[name][dgl.EID] = outputs.ids(ids)
            if (visits := schema.key(name, f"visit_counts_{hop}")) is not None:
                self._data[name][_VISIT_COUNTS] = outputs.joined(visits)

    def of(self, batch: Delivery) -> dict[str, _Edges]:
        return {
            name: (batch.tensors[offsets], batch.tensors[sources], batch.pick(self._data[name]))
            for name, (offsets, sources) in self._csc.items()
        }


def _walk_edges(
    hops: list[dict[str, WalkEdges]], stores: dict[str, NodeStore], batch: Delivery
) -> list[dict[str, _Edges]]:
    def as_csc(hop: int, name: str, edges: WalkEdges) -> _Edges:
        sources, destinations = edges.edge_index
        columns = torch.arange(
            stores[triple(name)[2]].counts(batch)[hop] + 1, device=sources.device
        )
        return (
            torch.searchsorted(destinations, columns),
            sources,
            {_VISIT_COUNTS: edges.visit_counts},
        )

    return [{name: as_csc(i, name, own) for name, own in hop.items()} for i, hop in enumerate(hops)]


def _block(
    hop: int,
    edges: dict[str, _Edges],
    nodes: _ByType,
    counts: dict[str, list[int]],
    repeats: dict[str, Repeats],
) -> Any:
    csc, places = {}, {}
    for name, (offsets, sources, _) in edges.items():
        source, relation, destination = triple(name)
        if source in repeats or destination in repeats:
            sources, degrees, places[name] = rewire(
                sources, offsets.diff(), repeats.get(source), repeats.get(destination)
            )
            offsets = torch.cat([offsets[:1], degrees.cumsum(0)])
        # An empty list of edge ids keeps the edges in this order.
        csc[source, relation, destination] = ("csc", (offsets, sources, sources.new_empty(0)))
    block = dgl.create_block(
        csc,
        num_src_nodes={name: reached[hop + 1] for name, reached in counts.items()},
        num_dst_nodes={name: reached[hop] for name, reached in counts.items()},
    )
    for name, rows in nodes.items():
        block.srcnodes[name].data[dgl.NID] = rows[: counts[name][hop + 1]]
        block.dstnodes[name].data[dgl.NID] = rows[: counts[name][hop]]
    for name, (_, _, data) in edges.items():
        block.edges[triple(name)].data.update(take(data, places.get(name)))
    return block


class _Links:
    """The seed edges and, if they have any, their negatives, on the last block's destinations."""

    def __init__(self, schema: Schema, outputs: Outputs) -> None:
        self._edge_types = list(schema.edge_types)
        self._pairs: dict[str, int] = {}
        self._negatives: dict[str, int] = {}
        self._labels: dict[str, int] = {}
        for name in schema.seed_types:
            seeds = schema.needed(name, "seed_positions")
            self._pairs[name] = outputs.pairs(seeds, None)
            if (negatives := schema.key(name, "negative_positions")) is not None:
                self._negatives[name] = outputs.pairs(seeds, negatives, with_seeds=False)
            if (labels := schema.key(name, "labels")) is not None:
                self._labels[name] = outputs.joined(labels)

    def graphs(self, batch: Delivery, seeds: _ByType) -> list[Any]:
        graphs = [self._graph(seeds, batch.pick(self._pairs))]
        for name, labels in batch.pick(self._labels).items():
            graphs[0].edges[triple(name)].data["label"] = labels
        if self._negatives:
            graphs.append(self._graph(seeds, batch.pick(self._negatives)))
        return graphs

    def _graph(self, nodes: _ByType, pairs: _ByType) -> Any:
        none = next(iter(pairs.values()))[:, :0]
        edges = {triple(name): tuple(pairs.get(name, none)) for name in self._edge_types}
        graph = dgl.heterograph(edges, {name: len(rows) for name, rows in nodes.items()})
        for name, rows in nodes.items():
            graph.nodes[name].data[dgl.NID] = rows
        return graph
