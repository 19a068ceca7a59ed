"""Finds the features, times and tasks among the attributes of a ``Data`` or ``HeteroData``."""

from collections.abc import Iterator
from typing import Any

import torch

from graphfeed import _loans
from graphfeed._errors import OptionError
from graphfeed._memory_graph import MemoryGraph, NodeTask, Type, escaped, label, stores, times_of

MASKS = {"train": "train_mask", "validation": "val_mask", "test": "test_mask"}
ANSWERS = {"y", *MASKS.values()}
_STRUCTURE = {"num_nodes", "edge_index"}
_MOST_CLASSES = (1 << 31) - 1


class Attributes:
    """Each dict is by type and attribute. A graph's own attributes have the type None."""

    def __init__(self, data: Any) -> None:
        self.features: dict[tuple[Type, str], torch.Tensor] = {}
        self.unfit: dict[tuple[Type, str], Any] = {}
        """Those with a value for each node or edge that cannot be features."""
        self.others: dict[tuple[Type, str], Any] = {}
        self._node_stores = stores(data)[0]
        for of_type, store in self._node_stores.items():
            # PyG would take none of its tensors for a node's.
            if any(map(_loans.has_rows, store.values())) and store.num_nodes is None:
                whose = "the graph" if of_type is None else repr(of_type)
                raise OptionError(f"{whose} does not say how many nodes it has; set its num_nodes")
        for store in data.stores:
            of_type = store._key
            # A HeteroData's own store has no nodes or edges.
            has_items = of_type is not None or None in self._node_stores
            for name, value in store.items():
                if name in _STRUCTURE and has_items:
                    continue
                if not (has_items and (store.is_node_attr(name) or store.is_edge_attr(name))):
                    self.others[of_type, name] = value
                elif _loans.has_rows(value) and rows_come_first(data, store, name):
                    self.features[of_type, name] = value
                else:
                    self.unfit[of_type, name] = value
        self.answers = {key for key in self.features if key[1] in ANSWERS}
        """A model that got these as input would read its labels."""

    def tasks(self) -> Iterator[NodeTask]:
        """One for each type that has ``y`` and masks, or for each column of its masks."""
        for (of_type, name), y in self.features.items():
            if name != "y" or isinstance(of_type, tuple):
                continue
            masks = {
                split: mask.cpu().bool().reshape(len(y), mask.shape[1:].numel())
                for split, attribute in MASKS.items()
                if (mask := self.features.get((of_type, attribute))) is not None
                and len(mask) == len(y)
            }
            if not (masks and self._node_stores[of_type].is_node_attr(name)):
                continue
            count = max(mask.shape[1] for mask in masks.values())
            for column in range(count):
                # A mask with one column serves every task.
                seeds = {
                    split: mask[:, min(column, mask.shape[1] - 1)].nonzero().flatten()
                    for split, mask in masks.items()
                }
                parts = [escaped(of_type or "y"), *[str(column)] * (count > 1)]
                yield _task("-".join(parts), of_type, _loans.plain(y).detach().cpu(), seeds)


def rows_come_first(data: Any, store: Any, name: str) -> bool:
    return bool(data.__cat_dim__(name, store[name], store) % store[name].dim() == 0)


def _task(
    name: str, node_type: str | None, y: torch.Tensor, seeds: dict[str, torch.Tensor]
) -> NodeTask:
    rows = y.reshape(len(y), y.shape[1:].numel())
    used = rows[torch.cat(list(seeds.values()))]
    kind, class_count, labels = "nodes", None, y
    if rows.shape[1] == 1 and not (y.is_floating_point() or y.is_complex()):
        labels = rows[:, 0].long()
        if len(used) and used.long().min() >= 0 and labels.max() < _MOST_CLASSES:
            kind, class_count = "node_classification", int(labels.max()) + 1
    elif rows.shape[1] > 1 and ((used == 0) | (used == 1)).all():
        kind, class_count, labels = "node_multi_label", rows.shape[1], rows.float()
    elif not y.is_complex():
        kind, labels = "node_regression", rows.float()
    sets = {split: (nodes, labels[nodes]) for split, nodes in seeds.items()}
    return NodeTask(name, node_type, kind, class_count, sets)


def default_time_attr(data: Any) -> str | None:
    """``time`` or ``edge_time``, if it is an integer for each node, or else for each edge."""
    for name in ("time", "edge_time"):
        try:
            on_nodes, on_edges = times_of(data, name)
        except OptionError:
            continue
        if all(
            _loans.has_rows(times) and _loans.is_integer(times) and times.numel() == len(times)
            for times in (on_nodes | on_edges).values()
        ):
            return name
    return None


def whole_graph(data: Any) -> tuple[MemoryGraph, list[str]]:
    """With all that ``graphfeed.save`` would make of it, and a warning for what it must leave."""
    found = Attributes(data)
    graph = MemoryGraph(
        data,
        time_attr=default_time_attr(data),
        features=found.features,
        on_request=found.answers,
        tasks=found.tasks(),
    )
    left = [
        f"{label(*key)} is no dense tensor with rows, so batches lack it" for key in found.unfit
    ]
    return graph, left
