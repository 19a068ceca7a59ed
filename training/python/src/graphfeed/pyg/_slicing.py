"""Makes a batch from a graph's attributes and a sampled subgraph, by PyG's rules."""

import copy
from typing import Any

import torch
from torch_geometric.loader.utils import index_select
from torch_geometric.sampler import HeteroSamplerOutput

from graphfeed._memory_graph import stores
from graphfeed.pyg._graph import is_cast

_NOTHING = torch.empty(0, dtype=torch.long)


def sliced(data: Any, out: Any, gathered: dict[Any, Any], cast: torch.dtype | None) -> Any:
    """A copy of ``data`` with the sampled nodes and edges.

    :param out: PyG's ``SamplerOutput`` or ``HeteroSamplerOutput``
    :param gathered: by ``Attribute``, each ``Feature`` that is already sliced, and its rows
    """
    typed = isinstance(out, HeteroSamplerOutput)

    def part(values: Any, key: Any) -> Any:
        return values.get(key) if typed and values is not None else values

    def slice_store(store: Any, target: Any, on_edges: bool, key: Any, index: Any) -> None:
        belongs = store.is_edge_attr if on_edges else store.is_node_attr
        for name, value in store.items():
            if name != "edge_index" and belongs(name):
                feature, ready = gathered.get((on_edges, key, name), (None, None))
                if not (feature and feature.stands_for(value)):
                    ready = None
                if ready is None and index is not None:
                    ready = _select(value, index, data.__cat_dim__(name, value, store))
                    ready = ready.to(cast) if cast and is_cast(name, ready) else ready
                target[name] = ready

    batch = copy.copy(data)
    node_stores, edge_stores = stores(data)
    for (key, store), target in zip(node_stores.items(), batch.node_stores, strict=True):
        nodes = _or(part(out.node, key), _NOTHING)
        slice_store(store, target, False, key, nodes)
        if "num_nodes" in store:
            target["num_nodes"] = len(nodes)
        if "n_id" not in store:
            target["n_id"] = nodes
        target["batch"] = _or(part(out.batch, key), target.get("batch") if typed else None)
        target["num_sampled_nodes"] = part(out.num_sampled_nodes, key)
    for (key, store), target in zip(edge_stores.items(), batch.edge_stores, strict=True):
        edges = part(out.edge, key)
        slice_store(store, target, True, key, edges)
        if "edge_index" in store:
            _, ends = gathered.get((True, key, "edge_index"), (None, None))
            if ends is None:
                ends = torch.stack([_or(part(end, key), _NOTHING) for end in (out.row, out.col)])
            own = store["edge_index"]
            target["edge_index"] = ends.to(own.device) if own.is_cuda else ends
        if "e_id" not in store:
            target["e_id"] = edges
        target["num_sampled_edges"] = part(out.num_sampled_edges, key)
    return batch


def _or(value: Any, otherwise: Any) -> Any:
    return otherwise if value is None else value


def _select(value: Any, index: torch.Tensor, dimension: int) -> Any:
    if isinstance(value, list | tuple):
        return [value[row] for row in index.tolist()]
    return index_select(value, index.to(getattr(value, "device", "cpu")), dimension)
