"""Turns the loader's batch into what a sampler of PyG's gives, with the attributes it gathered."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import torch
from torch_geometric.sampler import HeteroSamplerOutput, SamplerOutput
from torch_geometric.sampler.base import SubgraphType

from graphfeed._node_store import find_repeats
from graphfeed._outputs import Delivery, Outputs
from graphfeed._pyg_stores import EdgeTensors, NodeTensors
from graphfeed._schema import Schema
from graphfeed.pyg._graph import Attribute, Snapshot
from graphfeed.pyg._keywords import Sampling


@dataclass(frozen=True)
class Subgraph:
    """For each of PyG's types, its tensors by PyG's names and its features by attribute."""

    nodes: dict[Any, dict[Any, Any]]
    edges: dict[Any, dict[Any, Any]]
    snapshot: Snapshot
    hops: int | None
    """None if it is not counted by hop."""

    def output(self, typed: bool, metadata: Any, owners: torch.Tensor | None) -> Any:
        """Its extra attribute ``gathered`` has the features, and each whole ``edge_index``."""

        def of(stores: dict[Any, Any], value: Callable[[Any], Any]) -> Any:
            if typed:
                return {key: value(store) for key, store in stores.items()}
            return value(stores[None])

        def seed_of(store: dict[Any, Any]) -> Any:
            seeds = store["batch"]
            return seeds if owners is None else owners.to(seeds.device).index_select(0, seeds)

        def edge_ids(store: dict[Any, Any]) -> Any:
            positions = store.get((self.snapshot.positions,))
            return store["e_id"] if positions is None else positions.flatten()

        out = (HeteroSamplerOutput if typed else SamplerOutput)(
            node=of(self.nodes, lambda store: store["n_id"]),
            row=of(self.edges, lambda store: store["edge_index"][0]),
            col=of(self.edges, lambda store: store["edge_index"][1]),
            edge=of(self.edges, edge_ids),
            metadata=metadata,
        )
        for key in self.snapshot.merged:
            out.edge[key] = None
        if "batch" in next(iter(self.nodes.values())):
            out.batch = of(self.nodes, seed_of)
        if (hops := self.hops) is not None:
            out.num_sampled_nodes = of(self.nodes, lambda s: s["num_sampled_nodes"][: hops + 1])
            out.num_sampled_edges = of(self.edges, lambda s: s["num_sampled_edges"][:hops])
        out.gathered = {
            Attribute(True, key, "edge_index"): (None, store["edge_index"])
            for key, store in self.edges.items()
        }
        for attribute, feature in self.snapshot.gathered().items():
            stores = self.edges if attribute.on_edges else self.nodes
            rows = stores[attribute.store][feature.name,]
            out.gathered[attribute] = feature, feature.restored(rows)
        return out


def merged_types(edge_types: Iterable[Any]) -> set[Any]:
    """Those of a bidirectional ``HeteroData`` that get reverses. PyG warns of the others."""
    none = dict.fromkeys(edge_types, torch.empty(0, dtype=torch.long))
    ids = HeteroSamplerOutput({}, none, none, none).to_bidirectional().edge
    return {key for key in none if ids[key] is None}


def feature_options(snapshot: Snapshot) -> dict[str, list[str]]:
    options: dict[str, list[str]] = {"features": [], "edge_features": []}
    wanted = [(a.on_edges, a.store, feature.name) for a, feature in snapshot.gathered().items()]
    if snapshot.positions:
        numbered = (key for key in snapshot.edge_names if key not in snapshot.merged)
        wanted += [(True, key, snapshot.positions) for key in numbered]
    for on_edges, key, name in wanted:
        names = snapshot.edge_names if on_edges else snapshot.node_names
        prefix = f"{names[key]}/" if len(names) > 1 else ""
        options["edge_features" if on_edges else "features"].append(prefix + name)
    return options


def form(
    snapshot: Snapshot, sampling: Sampling, schema: Schema, outputs: Outputs
) -> Callable[[Delivery], Subgraph]:
    # A feature's key is a tuple, so that no name of the user's can be one of PyG's.
    def named(features: dict[str, int]) -> dict[Any, int]:
        return {(name,): output for name, output in features.items()}

    nodes = {
        k: NodeTensors(schema, outputs, name, named) for k, name in snapshot.node_names.items()
    }
    edges = {
        k: EdgeTensors(schema, outputs, name, named) for k, name in snapshot.edge_names.items()
    }
    seeded = {
        name: nodes[key].store
        for key, name in snapshot.node_names.items()
        if name in schema.seed_types
    }
    is_directional = sampling.subgraph_type == SubgraphType.directional
    hops = sampling.num_neighbors.num_hops if is_directional else None

    def subgraph(batch: Delivery) -> Subgraph:
        repeats = find_repeats(seeded, batch)
        return Subgraph(
            {key: part.of(batch, repeats) for key, part in nodes.items()},
            {key: part.of(batch, repeats) for key, part in edges.items()},
            snapshot,
            hops,
        )

    return subgraph
