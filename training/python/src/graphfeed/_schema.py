"""The names, types and shapes of the tensors in one loader's batches."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import torch

from graphfeed._seeds import Listed

EdgeType = tuple[str, str, str]


@dataclass(frozen=True)
class Spec:
    name: str
    dtype: torch.dtype
    row_shape: tuple[int, ...]


class Schema:
    """Finds a type's tensors, whose names have the type as a prefix only if there are several."""

    def __init__(self, described: Any, expands_new: bool, listed: Listed) -> None:
        self.hops: int = described["hops"]
        self.node_types: dict[str, int] = described["node_types"]
        self.edge_types: dict[str, int] = described["edge_types"]
        self.seed_types: list[str] = described["seed_types"]
        # Listed nodes with labels of their own may still have their times from a task.
        own_labels = listed.label_shape is not None
        self.class_count: int | None = None if own_labels else described["class_count"]
        self.class_names: list[str] = [] if own_labels else described["class_names"]
        self.category_counts: dict[str, list[int]] = described["category_counts"]
        self.expands_new = expands_new
        self.labels_start_at_zero = (
            listed.labels_start_at_zero or described["task_kind"] == "edge_classification"
        )
        self.specs = [_spec(tensor, listed) for tensor in described["tensors"]]
        self.places = {spec.name: place for place, spec in enumerate(self.specs)}
        self.typed = len(self.node_types) > 1 or len(self.edge_types) > 1
        self.on_edges = self.specs[0].row_shape == (2,)
        # By type and name: the feature's tensor, or for an edge feature each edge list's.
        self.features: dict[str, dict[str, list[str]]] = defaultdict(dict)
        for tensor in described["tensors"]:
            if tensor["feature"] is not None:
                types = self.edge_types if tensor["on_edges"] else self.node_types
                of_type, name = _split(tensor["feature"], list(types))
                self.features[of_type].setdefault(name, []).append(tensor["name"])
        self._feature_names = {t["name"] for t in described["tensors"] if t["feature"] is not None}
        self.has_hops = self.key(None, "indptr_0") is not None
        self.lists = [f"_{hop}" for hop in range(self.hops)] if self.has_hops else [""]
        """How the names of each edge list's tensors end: one for each hop, or one in all."""
        self.has_blocks = not self.typed or all(
            f"{name}/indptr{self.lists[0]}" in self.places for name in self.edge_types
        )
        self.has_walks = self.key(None, "visit_counts_0") is not None

    def key(self, of_type: str | None, part: str) -> str | None:
        """The name of a type's own part of a batch, if batches have it."""
        for name in (f"{of_type}/{part}", part):
            if name in self.places and name not in self._feature_names:
                return name
        return None

    def needed(self, of_type: str | None, part: str) -> str:
        name = self.key(of_type, part)
        assert name is not None, part
        return name

    def spec(self, name: str) -> Spec:
        return self.specs[self.places[name]]


def _spec(tensor: Any, listed: Listed) -> Spec:
    dtype: torch.dtype = getattr(torch, tensor["dtype"])
    shape = tuple(tensor["row_shape"])
    is_labels = tensor["feature"] is None and tensor["name"].rpartition("/")[2] == "labels"
    if is_labels and listed.label_shape is not None:
        shape = listed.label_shape
    return Spec(tensor["name"], dtype, shape)


def _split(feature: str, types: list[str]) -> tuple[str, str]:
    if len(types) == 1:
        return types[0], feature
    of_type = max((name for name in types if feature.startswith(f"{name}/")), key=len)
    return of_type, feature[len(of_type) + 1 :]


def triple(edge_type: str) -> EdgeType:
    source, relation, destination = edge_type.split(":")
    return source, relation, destination
