"""One pass of a PyG loader over all its seeds, for ``predict``."""

import functools
import hashlib
from collections.abc import Callable, Generator
from typing import Any

import torch
from torch.utils.data import DistributedSampler, RandomSampler, SequentialSampler
from torch_geometric.sampler import EdgeSamplerInput

from graphfeed import _options
from graphfeed._errors import OptionError
from graphfeed._ranks import Share
from graphfeed._seed_pass import NEEDS_DATASET, SeedBatch, SeedPass, keys_of, rows_in_pyg
from graphfeed.pyg._graph import store_of
from graphfeed.pyg._iterator import BatchIterator
from graphfeed.pyg._stored import StoredGraph

_OF_ALL_SEEDS = (DistributedSampler, RandomSampler, SequentialSampler, type(None))


class _SharedIterator(BatchIterator):
    """A batch's draws depend only on its number among those of all shares."""

    def __init__(self, loader: Any, numbers: range, places: Callable[[int], torch.Tensor]) -> None:
        with torch.random.fork_rng([]):
            super().__init__(loader, loader._sampler, getattr(loader, "neg_sampling", None))
        self._indices = ((number, places(number)) for number in numbers)  # type: ignore[assignment]
        self._seed = 0


class PygPass:
    def __init__(self, loader: Any, owned: bool = False) -> None:
        """An ``owned`` loader is closed after its batches."""
        arguments = loader._arguments
        if not isinstance(loader._sampler.graph, StoredGraph):
            raise OptionError(NEEDS_DATASET)
        sampler = arguments.get("sampler")
        if arguments.get("batch_sampler") is not None or not isinstance(sampler, _OF_ALL_SEEDS):
            raise OptionError("predict takes every seed once, so it conflicts with this sampler")
        self._loader, self._owned = loader, owned
        self._graph: StoredGraph = loader._sampler.graph
        inputs = loader.input_data
        self._on_edges = isinstance(inputs, EdgeSamplerInput)
        self._ends = [inputs.row, inputs.col] if self._on_edges else [inputs.node]
        self._size: int = loader._batch_size()
        self.count = len(self._ends[0])
        self.stated_ranks: int | None = arguments.get("ranks")

    def fingerprint(self) -> str:
        digest = hashlib.sha256(f"{self._loader.run} {self._size}".encode())
        for values in *self._ends, self._loader.input_data.time:
            digest.update(b"" if values is None else values.contiguous().numpy())
        return digest.hexdigest()

    def _places(self, number: int) -> torch.Tensor:
        return torch.arange(number * self._size, min(self.count, (number + 1) * self._size))

    def batches(self, share: Share) -> Generator[SeedBatch, None, None]:
        loader, stored = self._loader, self._graph._stored
        key, given = loader.input_data.input_type, loader.input_data.time
        name = (stored.edge_names if self._on_edges else stored.node_names)[key]
        # A split's edges are sampled just before their own times.
        early = self._on_edges and loader._arguments.get("split") is not None
        numbers = range(share.rank, -(-self.count // self._size), share.ranks)
        try:
            loader._sampler.refresh()
            batches = _SharedIterator(loader, numbers, self._places)
            for number, batch in zip(numbers, batches, strict=True):
                places = self._places(number)
                rows = torch.stack([end[places] for end in self._ends])
                times = loader._sampler._times(
                    key, rows[0], None if given is None else given[places]
                )
                keys = keys_of(loader._feed, name, rows, None if times is None else times + early)
                yield SeedBatch(batch, keys, rows_in_pyg(batch, key, self._on_edges))
        finally:
            if self._owned:
                loader.close()

    def portable(self) -> Callable[[int], SeedPass]:
        for attribute, (_, tensor) in self._graph._stored.features.items():
            now = store_of(self._graph.data, attribute.store).get(attribute.name)
            if now is not tensor or tensor._version:
                raise OptionError(
                    f"executors read the dataset, and would miss the change to '{attribute.name}'"
                    " in loader.data; make it in a transform"
                )
        arguments = self._loader._arguments
        if arguments["neighbor_sampler"] is not None:
            raise OptionError(
                "a neighbor_sampler cannot go to executors; give its settings instead"
            )
        own = {"data": _options.location(arguments["data"]), "run": self._loader.run}
        own |= dict.fromkeys(("sampler", "generator", "rank", "ranks", "seed"))
        own["transform"] = self._loader.transform
        return functools.partial(_reopened, type(self._loader), arguments | own)


def _reopened(kind: type, arguments: dict[str, Any], threads: int) -> SeedPass:
    return PygPass(kind(**arguments | {"threads": arguments.get("threads") or threads}), owned=True)
