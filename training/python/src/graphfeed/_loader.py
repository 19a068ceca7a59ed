"""The public ``Loader``."""

import importlib
import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from typing import (
    TYPE_CHECKING,
    Any,
    Generic,
    Literal,
    NoReturn,
    TypeAlias,
    TypeVar,
    Unpack,
    overload,
)

import torch

from graphfeed import _attributes, _options
from graphfeed._batch import Batch
from graphfeed._epoch import Epoch
from graphfeed._errors import OptionError
from graphfeed._feed import Feed
from graphfeed._loader_base import LoaderBase
from graphfeed._memory_graph import is_graph
from graphfeed._option_hints import Options
from graphfeed._schema import triple
from graphfeed._seed_pass import LoaderPass, Opening, SeedPass
from graphfeed._seeds import Seeds, Values

if TYPE_CHECKING:
    from torch_geometric.data import Data, HeteroData

    Source: TypeAlias = str | os.PathLike[str] | Data | HeteroData

_T = TypeVar("_T", covariant=True)

# What each form of output needs of the sampler.
_OUTPUTS: dict[str, dict[str, object]] = {
    "tensors": {},
    "pyg": {"expand": "new", "per_edge_type": True},
    "dgl": {"per_edge_type": True},
}


class Loader(LoaderBase, Generic[_T]):
    """Minibatches that are made ahead of the training loop. Each iteration is the next epoch.

    :param path: a dataset's folder or URI, or a PyG ``Data`` or ``HeteroData``, whose tensors
        are read in place
    :param output: ``"tensors"`` for a :class:`Batch`, ``"pyg"`` for a ``Data`` or ``HeteroData``,
        or ``"dgl"`` for what DGL's ``DataLoader`` yields
    :param seeds: rows, or :class:`Seeds` of one or more types, in place of a task's
    :param device: where batches are made, and where their tensors are if torch can use it
    :param retain_limit: while you keep this many batches, later ones are copies
    :param conf: Hadoop and copy settings for a URI, as for ``--conf``
    :param run: the id of a run that the dataset keeps, or ``"latest"``. By default, the run that
        this program's open loaders read, or else the latest
    :param options: the flags of ``graphfeed load``; see :class:`Options`. The first of
        ``fanout`` is the hop from the seeds, as in PyG and unlike in DGL
    """

    @overload
    def __init__(
        self: "Loader[Batch]",
        path: "Source",
        *,
        output: Literal["tensors"] = ...,
        seeds: Seeds | Sequence[Seeds] | Values | None = ...,
        device: str | torch.device = ...,
        retain_limit: int = ...,
        conf: Mapping[str, str] | None = ...,
        run: str | None = ...,
        **options: Unpack[Options],
    ) -> None: ...

    @overload
    def __init__(
        self: "Loader[Any]",
        path: "Source",
        *,
        output: Literal["pyg", "dgl"],
        seeds: Seeds | Sequence[Seeds] | Values | None = ...,
        device: str | torch.device = ...,
        retain_limit: int = ...,
        conf: Mapping[str, str] | None = ...,
        run: str | None = ...,
        **options: Unpack[Options],
    ) -> None: ...

    def __init__(
        self,
        path: "Source",
        *,
        output: str = "tensors",
        seeds: Seeds | Sequence[Seeds] | Values | None = None,
        device: str | torch.device = "auto",
        retain_limit: int = 16,
        conf: Mapping[str, str] | None = None,
        run: str | None = None,
        **options: Unpack[Options],
    ) -> None:
        if output not in _OUTPUTS:
            raise OptionError(f"output is 'tensors', 'pyg' or 'dgl', not {output!r}")
        if not isinstance(run, str | None):
            raise OptionError(f"run is a run's id or 'latest', not {run!r}")
        needed = {name: v for name, v in _OUTPUTS[output].items() if options.get(name) is None}
        if options.get("walks") is not None:
            # Walks cross edge types, and their batches are split by node type without it.
            needed.pop("per_edge_type", None)
        chosen = {**options, **needed}
        module = importlib.import_module(f"graphfeed._{'batch' if output == 'tensors' else output}")
        source, left_out = _attributes.whole_graph(path) if is_graph(path) else (path, [])
        self._feed = Feed(source, chosen, seeds, device, module.form, retain_limit, conf or {}, run)
        self._opening: Opening | None = None
        if isinstance(path, str | os.PathLike):
            same = chosen, seeds, device, module.form, retain_limit, conf or {}
            self._opening = Opening(_options.location(path), *same, self._feed.run)
        self._epoch = 0
        try:
            for warning in left_out + self._feed.warnings:
                warnings.warn(warning, stacklevel=2)
        except BaseException:
            self.close()
            raise

    @property
    def node_types(self) -> dict[str, int]:
        """The dataset's node count by type."""
        return dict(self._feed.schema.node_types)

    @property
    def edge_types(self) -> dict[tuple[str, str, str], int]:
        """The dataset's edge count by source type, relation and destination type.

        Random walks over several edge types give types of their own, of which no edge is stored.
        """
        schema = self._feed.schema
        if schema.has_walks and not schema.has_blocks:
            return {(a, "walk", b): 0 for a in schema.node_types for b in schema.node_types}
        return {triple(name): count for name, count in schema.edge_types.items()}

    @property
    def row_shapes(self) -> dict[str, tuple[int, ...]]:
        """Each tensor's shape without its first dimension, such as a feature's width."""
        return {spec.name: spec.row_shape for spec in self._feed.schema.specs}

    @property
    def num_classes(self) -> int | None:
        """Of the seeds' task, if it has classes."""
        return self._feed.schema.class_count

    @property
    def class_names(self) -> list[str]:
        """As the input spelt them; empty if the labels are the input's own integers."""
        return list(self._feed.schema.class_names)

    def __len__(self) -> int:
        """The steps that this rank takes in an epoch."""
        self._follow_rank()
        return self._feed.steps

    def _follow_rank(self) -> None:
        for warning in self._feed.follow_rank():
            warnings.warn(warning, stacklevel=3)

    def __iter__(self) -> Iterator[_T]:
        return self.epoch(self._epoch)

    def set_epoch(self, number: int) -> None:
        """Makes the next iteration this epoch."""
        self._epoch = number

    def epoch(self, number: int, start_batch: int = 0) -> Iterator[_T]:
        """An epoch, from the batch with that number over all ranks on. It ends any earlier one."""
        self._follow_rank()
        steps, take = self._feed.start(number, start_batch)
        self._epoch = number + 1
        return Epoch(steps, take)

    def _seed_pass(self) -> SeedPass:
        return LoaderPass.of(self._opening, self._feed)

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Loader cannot be sent to another process; make one there")
