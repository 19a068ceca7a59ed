"""Tells graphfeed's keywords from ``DataLoader``'s, and turns PyG's arguments into options."""

import inspect
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import torch
from torch.utils.data import DataLoader, DistributedSampler
from torch_geometric.sampler.base import NumNeighbors, SubgraphType

from graphfeed import _options
from graphfeed._errors import OptionError
from graphfeed._option_hints import Options

_OF_PYG = {*inspect.signature(DataLoader).parameters, "input_id"}
_OF_GRAPHFEED = {*Options.__annotations__, "device", "retain_limit", "conf", "run"}

# These would contradict PyG's arguments, or give batches that PyG has no form for.
_ONLY_OF_LOADER = {
    *("fanout", "type_fanout", "per_edge_type", "expand", "subgraph", "weighted", "weight_feature"),
    *("mask", "walks", "walk_length", "equal_times", "as_of", "all_nodes", "layerwise", "attach"),
    *("negatives", "never_true_negatives", "fixed_negatives", "reverse_type", "edge_ids"),
    *("max_batches", "remainder", "all_of"),
}
ONLY_OF_DATASETS = (
    *("conf", "run", "task", "split", "features", "edge_features", "temporal", "exclude"),
)


def divide(keywords: dict[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Those that PyG's loader takes, and graphfeed's own."""
    for name in keywords.keys() - _OF_PYG:
        if name in _ONLY_OF_LOADER:
            raise OptionError(f"{name} is an option of graphfeed.Loader, and not of PyG's loaders")
        if name not in _OF_GRAPHFEED:
            raise OptionError(f"neither PyG's loaders nor graphfeed's have the keyword '{name}'")
    if keywords.get("batch_size", 1) is None and keywords.get("batch_sampler") is None:
        raise OptionError("batch_size=None is not supported; give a size or a batch_sampler")
    of_pyg = {name: value for name, value in keywords.items() if name in _OF_PYG}
    own = {name: v for name, v in keywords.items() if name not in _OF_PYG and v is not None}
    return of_pyg, own


class _ShuffledShare(DistributedSampler[int]):
    """It moves on to the next epoch by itself, so that a forgotten ``set_epoch`` costs nothing."""

    def __iter__(self) -> Iterator[int]:
        order = super().__iter__()
        self.epoch += 1
        return order


def share_seeds(count: Callable[[], int], of_pyg: dict[str, Any], own: dict[str, Any]) -> None:
    """Replaces ``rank``, ``ranks`` and ``seed`` by a ``sampler`` over the seeds."""
    rank, ranks, seed = (own.pop(name, None) for name in ("rank", "ranks", "seed"))
    if rank is None and ranks is None and seed is None:
        return
    if rank is None or ranks is None:
        raise OptionError(
            "rank and ranks go together, and seed is the order that those ranks share;"
            " torch.manual_seed or generator decides all else"
        )
    rank = _options.whole("rank", rank, _options.whole("ranks", ranks, 1 << 31))
    if of_pyg.get("sampler") is not None or of_pyg.get("batch_sampler") is not None:
        raise OptionError("rank and ranks divide the seeds, and so conflict with a sampler")
    if of_pyg.pop("shuffle", False):
        seeds: Any = range(count())
        of_pyg["sampler"] = _ShuffledShare(seeds, ranks, rank, seed=seed or 0)
    else:
        of_pyg["sampler"] = range(rank, count(), ranks)


def as_fanouts(given: Any) -> Any:
    return given if isinstance(given, NumNeighbors) else NumNeighbors(given)


@dataclass(frozen=True)
class Sampling:
    """The arguments of PyG's ``NeighborSampler``."""

    num_neighbors: Any
    replace: bool
    subgraph_type: Any
    disjoint: bool
    temporal_strategy: str
    time_attr: str | None
    weight_attr: str | None

    @classmethod
    def of(cls, arguments: dict[str, Any], time_attr: str | None) -> "Sampling":
        fanouts, strategy = arguments["num_neighbors"], arguments["temporal_strategy"]
        if strategy not in ("uniform", "last"):
            raise OptionError(f"temporal_strategy is 'uniform' or 'last', not {strategy!r}")
        kind = SubgraphType(arguments["subgraph_type"] if arguments["directed"] else "induced")
        disjoint = bool(arguments["disjoint"]) or time_attr is not None
        if disjoint and kind == SubgraphType.induced:
            raise OptionError("an induced subgraph cannot be disjoint, and so cannot be temporal")
        replace, weight_attr = bool(arguments["replace"]), arguments["weight_attr"]
        return cls(as_fanouts(fanouts), replace, kind, disjoint, strategy, time_attr, weight_attr)

    def options(self, edge_names: dict[Any, str]) -> dict[str, Any]:
        if None in edge_names:
            fanouts = {edge_names[None]: self.num_neighbors.get_values()}
        else:
            by_type = self.num_neighbors.get_values(list(edge_names))
            fanouts = {name: by_type[key] for key, name in edge_names.items()}
        # The loader needs a hop, and one that takes nothing stands for none.
        fanouts = {name: [max(int(k), -1) for k in hops] or [0] for name, hops in fanouts.items()}
        temporal = "recent" if self.temporal_strategy == "last" else "uniform"
        is_directional = self.subgraph_type == SubgraphType.directional
        return {
            "fanout": next(iter(fanouts.values()), [0] * max(1, self.num_neighbors.num_hops)),
            "type_fanout": fanouts if len(fanouts) > 1 else None,
            "per_edge_type": True,
            "expand": "new",
            "edge_ids": True,
            "replace": self.replace or None,
            "disjoint": self.disjoint or None,
            "temporal": "off" if self.time_attr is None else temporal,
            **({} if is_directional else {"subgraph": self.subgraph_type.value}),
        }


def cast_of(own: dict[str, Any]) -> torch.dtype | None:
    dtype = getattr(torch, str(own.get("cast")).removeprefix("torch."), None)
    return dtype if isinstance(dtype, torch.dtype) else None
