"""What the two PyG loaders share: their graph, their iterators and their batches' attributes."""

import os
from collections.abc import Iterator
from typing import Any

import torch
from torch_geometric.data import Data, HeteroData

from graphfeed._errors import OptionError
from graphfeed._loader_base import LoaderBase
from graphfeed._seed_pass import SeedPass
from graphfeed.pyg import _keywords, _slicing
from graphfeed.pyg._graph import Graph
from graphfeed.pyg._in_memory import InMemoryGraph
from graphfeed.pyg._iterator import BatchIterator
from graphfeed.pyg._pass import PygPass
from graphfeed.pyg._sampler import Sampler
from graphfeed.pyg._stored import StoredGraph


def open_graph(data: Any, own: dict[str, Any], on_edges: bool) -> Graph:
    """Takes the options that choose a graph's contents out of ``own``."""
    if isinstance(data, str | os.PathLike):
        return StoredGraph(data, own, on_edges)
    if not isinstance(data, Data | HeteroData):
        raise OptionError(
            f"data is a Data, a HeteroData or a dataset's path, not a {type(data).__name__}"
        )
    for name in own.keys() & _keywords.ONLY_OF_DATASETS:
        raise OptionError(f"{name} is for a stored dataset, and this graph is in memory")
    return InMemoryGraph(data, casts="cast" in own)


def sampler_for(graph: Graph, arguments: dict[str, Any], own: dict[str, Any]) -> Sampler:
    """A loader's own sampler, with the settings of ``neighbor_sampler`` if that is given."""
    if (shared := arguments["neighbor_sampler"]) is None:
        sampling = _keywords.Sampling.of(arguments, graph.time_attr(arguments["time_attr"]))
    elif isinstance(shared, Sampler):
        sampling = shared.sampling
    else:
        raise OptionError(
            "neighbor_sampler can only be the sampler of another graphfeed loader; leave it out,"
            " and give its settings as arguments"
        )
    return Sampler(graph, sampling, own)


class PygLoader(LoaderBase):
    """It stands before one of PyG's loaders among a class's bases."""

    data: Any
    dataset: Any
    input_data: Any
    transform: Any
    transform_sampler_output: Any
    pin_memory: bool
    batch_sampler: Any
    _sampler: Sampler
    _arguments: dict[str, Any]

    _feed = property(lambda self: self._sampler.queue.feed)

    def _batch_size(self) -> int:
        """The usual number of seeds. A larger batch makes more room."""
        size: int = getattr(self.batch_sampler, "batch_size", None) or 1
        return min(size, len(self.dataset))

    def __iter__(self) -> Iterator[Any]:
        self._sampler.refresh()
        return BatchIterator(self, self._sampler, getattr(self, "neg_sampling", None))

    def finish(self, out: Any) -> Any:
        """A batch as an iterator gives it."""
        batch = self.filter_fn(out)
        if self.pin_memory and self.device.type == "cpu" and torch.cuda.is_available():
            return torch.utils.data._utils.pin_memory.pin_memory(batch)
        return batch

    def filter_fn(self, out: Any) -> Any:
        gathered = getattr(out, "gathered", {})
        if self.transform_sampler_output is not None:
            # It may choose other nodes and edges than those that were gathered.
            out, gathered = self.transform_sampler_output(out), {}
        batch = _slicing.sliced(self.data, out, gathered, _keywords.cast_of(self._sampler.options))
        self._add_seeds(batch, out.metadata)
        if self.device.type != "cpu":
            batch = batch.to(self.device)
        return batch if self.transform is None else self.transform(batch)

    def _add_seeds(self, batch: Any, metadata: Any) -> None:
        raise NotImplementedError

    @property
    def num_classes(self) -> int | None:
        """Of a stored dataset's task, if it has classes."""
        task = getattr(self._sampler.graph, "task", None)
        return None if task is None else task["class_count"]

    @property
    def class_names(self) -> list[str]:
        """As a stored dataset's tables spelt them; empty if the labels were integers."""
        task = getattr(self._sampler.graph, "task", None)
        return [] if task is None else list(task["class_names"])

    def original_edge_ids(self, edge_ids: Any, edge_type: Any = None) -> list[int] | list[str]:
        if self._feed.saved:
            raise OptionError("in a saved graph, e_id is already the position in its edge_index")
        return super().original_edge_ids(edge_ids, edge_type)

    def _seed_pass(self) -> SeedPass:
        return PygPass(self)

    def close(self) -> None:
        super().close()
        self._sampler.graph.close()

    def __reduce__(self) -> Any:
        """Another process opens a loader of its own, as Lightning's ``ddp_spawn`` needs."""
        return _reopened, (type(self), self._arguments)


def _reopened(kind: type, arguments: dict[str, Any]) -> Any:
    return kind(**arguments)


def arguments_of(local_names: dict[str, Any]) -> dict[str, Any]:
    """A constructor's arguments, from its ``locals()`` before it assigns any."""
    named = {k: v for k, v in local_names.items() if k not in ("self", "kwargs", "__class__")}
    return named | local_names["kwargs"]  # type: ignore[no-any-return]
