"""A ``Data`` or ``HeteroData`` whose tensors the loader reads where they are."""

from typing import Any

import torch

from graphfeed._attributes import rows_come_first
from graphfeed._errors import OptionError
from graphfeed._memory_graph import MemoryGraph, can_lend, stores, times_of
from graphfeed.pyg._graph import Attribute, Feature, Snapshot

# PyG takes an edge of weight 0 when it runs out of others, and graphfeed's own rule is never.
_LEAST_WEIGHT = 1e-30


class InMemoryGraph:
    def __init__(self, data: Any, casts: bool) -> None:
        self.data = data
        self._casts = casts

    def time_attr(self, stated: str | None) -> str | None:
        return stated

    def fetchable(self) -> dict[Attribute, torch.Tensor]:
        found = {}
        for on_edges, by_type in zip((False, True), stores(self.data), strict=True):
            for key, store in by_type.items():
                belongs = store.is_edge_attr if on_edges else store.is_node_attr
                for name, value in store.items():
                    if (
                        can_lend(value)
                        and not value.is_inference()
                        and not (self._casts and name == "y")
                        and belongs(name)
                        and rows_come_first(self.data, store, name)
                    ):
                        found[Attribute(on_edges, key, name)] = value
        return found

    def snapshot(self, time_attr: str | None, weight_attr: str | None) -> Snapshot:
        tensors = self.fetchable()
        graph = MemoryGraph(
            self.data,
            time_attr=time_attr,
            weights=None if weight_attr is None else self._weights(weight_attr),
            features={(a.store, a.name): tensor for a, tensor in tensors.items()},
        )
        features = {
            a: Feature.of(graph.feature_names[a.store, a.name].rpartition("/")[2], t)
            for a, t in tensors.items()
        }
        options = {} if weight_attr is None else {"weighted": True}
        times = {key: t.cpu().flatten() for key, t in times_of(self.data, time_attr)[0].items()}
        names = graph.node_names, graph.edge_names
        return Snapshot(graph, *names, graph.node_counts, times, features, options)

    def _weights(self, name: str) -> dict[Any, torch.Tensor]:
        found = {key: s[name] for key, s in stores(self.data)[1].items() if name in s}
        if not found:
            raise OptionError(f"weight_attr is '{name}', but no edges have that attribute")
        return {
            k: w if w.all() else w.double().where(w != 0, _LEAST_WEIGHT) for k, w in found.items()
        }

    def close(self) -> None:
        """The tensors are the user's."""
