"""PyG's ``LinkNeighborLoader``."""

import math
from collections.abc import Callable
from typing import Any

import torch
import torch_geometric.loader
from torch_geometric.loader.utils import get_edge_label_index

from graphfeed._errors import OptionError
from graphfeed.pyg import _keywords
from graphfeed.pyg._base import PygLoader, arguments_of, open_graph, sampler_for
from graphfeed.pyg._graph import store_of
from graphfeed.pyg._negatives import ListedNegatives
from graphfeed.pyg._stored import StoredGraph


class LinkNeighborLoader(PygLoader, torch_geometric.loader.LinkNeighborLoader):  # type: ignore[misc]
    """Takes the arguments of PyG's ``LinkNeighborLoader``, and yields what it yields.

    :param data: a ``Data``, a ``HeteroData``, or a dataset's path or URI
    :param kwargs: those of ``DataLoader``, and graphfeed's own, such as ``device`` and ``split``
    """

    def __init__(
        self,
        data: Any,
        num_neighbors: Any,
        edge_label_index: Any = None,
        edge_label: torch.Tensor | None = None,
        edge_label_time: torch.Tensor | None = None,
        replace: bool = False,
        subgraph_type: Any = "directional",
        disjoint: bool = False,
        temporal_strategy: str = "uniform",
        neg_sampling: Any = None,
        neg_sampling_ratio: float | None = None,
        time_attr: str | None = None,
        weight_attr: str | None = None,
        transform: Callable[[Any], Any] | None = None,
        transform_sampler_output: Callable[[Any], Any] | None = None,
        is_sorted: bool = False,
        filter_per_worker: bool | None = None,
        neighbor_sampler: Any = None,
        directed: bool = True,
        **kwargs: Any,
    ) -> None:
        self._arguments = arguments_of(locals())
        of_pyg, own = _keywords.divide(kwargs)
        graph = open_graph(data, own, on_edges=True)
        self._sampler = sampler_for(graph, self._arguments, own)
        given = edge_label_index, edge_label, edge_label_time
        if isinstance(graph, StoredGraph) and (split := graph.split(*given)):
            pairs, edge_label = split.rows.T, split.labels
            edge_label_index = pairs if split.key is None else (split.key, pairs)
            edge_label_time = graph.time_before(split, self._sampler.is_temporal)
            if split.negatives is not None:
                if neg_sampling is not None or neg_sampling_ratio:
                    raise OptionError("this split has its own negatives, so none can be drawn")
                neg_sampling = ListedNegatives(split.negatives)
        if self._sampler.is_temporal and time_attr is None and edge_label_time is None:
            raise OptionError(
                "the dataset's task is sampled by time, so give edge_label_time or split, or let"
                " the pairs see their future with temporal=False"
            )
        if edge_label_index is None and isinstance(graph.data, torch_geometric.data.HeteroData):
            raise OptionError("a graph with several types needs an edge type in edge_label_index")
        pairs = get_edge_label_index(graph.data, edge_label_index)[1]
        if pairs.ndim != 2 or len(pairs) != 2:
            raise OptionError(f"edge_label_index has the shape [2, N], not {list(pairs.shape)}")
        if edge_label is not None and len(edge_label) != pairs.shape[1]:
            raise OptionError(f"there are {pairs.shape[1]} pairs, but {len(edge_label)} labels")
        _keywords.share_seeds(lambda: pairs.shape[1], of_pyg, own)
        super().__init__(
            graph.data,
            num_neighbors,
            edge_label_index,
            edge_label,
            edge_label_time,
            neg_sampling=neg_sampling,
            neg_sampling_ratio=neg_sampling_ratio,
            time_attr=self._sampler.sampling.time_attr,
            transform=transform,
            transform_sampler_output=transform_sampler_output,
            filter_per_worker=filter_per_worker,
            neighbor_sampler=self._sampler,
            **of_pyg,
        )
        size, negatives = self._batch_size(), self.neg_sampling
        ends = 0 if negatives is None else 2 if negatives.is_binary() else 1
        extra = ends and ends * math.ceil(size * negatives.amount)
        self._sampler.open(self.input_data, 2 * size + extra)

    def _add_seeds(self, batch: Any, metadata: Any) -> None:
        edge_type = self.input_data.input_type
        store = store_of(batch, edge_type)
        store["input_id"], *seeds = metadata
        if self.neg_sampling is None or self.neg_sampling.is_binary():
            store["edge_label_index"], store["edge_label"], store["edge_label_time"] = seeds
            return
        source, destination = (store_of(batch, edge_type and edge_type[end]) for end in (0, -1))
        source["src_index"], destination["dst_pos_index"], destination["dst_neg_index"] = seeds[:3]
        source["seed_time"] = destination["seed_time"] = seeds[3]
        store["edge_label_index"] = store["edge_label_time"] = None
