"""What every public loader offers besides its batches."""

from typing import Self

import torch

from graphfeed import _options, _seeds, _stats
from graphfeed._errors import OptionError
from graphfeed._feed import Feed
from graphfeed._seed_pass import SeedPass
from graphfeed._seeds import Values


class LoaderBase:
    _feed: Feed

    @property
    def category_counts(self) -> dict[str, list[int]]:
        """For each feature of category indexes, the size of each column's embedding."""
        return {name: list(own) for name, own in self._feed.schema.category_counts.items()}

    @property
    def run(self) -> str:
        """The id of the dataset's run that it reads. Save it with a checkpoint, to resume on it."""
        return self._feed.run

    @property
    def device(self) -> torch.device:
        """Where the batches' tensors are."""
        return self._feed.device

    def original_ids(self, rows: Values, node_type: str | None = None) -> list[int] | list[str]:
        """The ids that the tables had for these rows: integers if they were, and else text."""
        types = list(self._feed.schema.node_types)
        if node_type is None and len(types) > 1:
            raise OptionError(f"original_ids needs a node_type, one of {types}")
        wanted = _seeds.integers("rows", rows, 1).tolist()
        return list(self._feed.call("ids", type=node_type or types[0], rows=wanted))

    def original_edge_ids(
        self, edge_ids: Values, edge_type: str | tuple[str, str, str] | None = None
    ) -> list[int] | list[str]:
        """What the edge table's ``id`` column had for a batch's ``edge_ids_H`` or ``e_id``."""
        types = list(self._feed.schema.edge_types)
        if edge_type is None and len(types) != 1:
            raise OptionError(f"original_edge_ids needs an edge_type, one of {types}")
        name = _options.type_name(edge_type or types[0])
        wanted = _seeds.integers("edge ids", edge_ids, 1).tolist()
        return list(self._feed.call("edgeids", type=name, edges=wanted))

    def _seed_pass(self) -> SeedPass:
        raise NotImplementedError

    def plan(self) -> str:
        """The device, placements and caches that were chosen, and why."""
        return str(self._feed.call("stats")["plan"])

    def stats(self) -> _stats.Stats:
        return _stats.decode(self._feed.call("stats")["stats"])

    def free_gpu_memory(self, size: int = 1 << 30) -> int:
        """Makes room after torch's out-of-memory error, and gives the bytes that it freed.

        Caches shrink, and then automatically placed arrays move to pinned memory, until ``size``
        bytes are freed or nothing is left to free. The batches stay the same.
        """
        return int(
            self._feed.call("free", bytes=_options.whole("the size in bytes", size, 1 << 63))
        )

    def close(self) -> None:
        """Frees the loader. The tensors that you keep stay valid."""
        self._feed.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *failure: object) -> None:
        self.close()
