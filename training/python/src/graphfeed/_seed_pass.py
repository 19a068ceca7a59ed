"""One pass over all of a loader's seeds that any number of processes can share, for ``predict``."""

import dataclasses
import functools
import hashlib
import json
from collections.abc import Callable, Generator, Mapping
from typing import Any, NamedTuple, Protocol

import torch

from graphfeed import _seeds
from graphfeed._errors import OptionError
from graphfeed._feed import Feed, Form
from graphfeed._outputs import Delivery, Outputs
from graphfeed._ranks import Share
from graphfeed._schema import Schema, triple

NEEDS_DATASET = "predict needs a loader on a dataset's path, since only that has original ids"


class SeedBatch(NamedTuple):
    batch: Any
    keys: Any
    """The JVM's ``SeedQueries.Keyed``."""
    longer: int | None
    """The batch's nodes or pairs of the seeds' type, if the seeds are the first of those."""


class SeedPass(Protocol):
    """A batch is the same in whichever share it falls."""

    @property
    def count(self) -> int: ...

    @property
    def stated_ranks(self) -> int | None: ...

    def fingerprint(self) -> str:
        """It is equal in processes that have the same seeds in the same batches."""

    def batches(self, share: Share) -> Generator[SeedBatch, None, None]: ...

    def portable(self) -> Callable[[int], "SeedPass"]:
        """What opens it in another process, given that one's number of threads."""


def keys_of(feed: Feed, seed_type: str, rows: torch.Tensor, times: torch.Tensor | None) -> Any:
    """``rows`` has a row for each of the seeds' ends."""
    types = triple(seed_type)[::2] if len(rows) == 2 else [seed_type]
    listed = None if times is None else times.tolist()
    return feed.call("keys", types=types, rows=rows.tolist(), times=listed)


@dataclasses.dataclass(frozen=True)
class Opening:
    """The arguments of a ``Loader``'s feed."""

    location: str
    options: dict[str, Any]
    seeds: Any
    device: str | torch.device
    form: Form
    retain_limit: int
    conf: Mapping[str, str]
    run: str


@dataclasses.dataclass(frozen=True)
class LoaderPass:
    """It opens a loader of its own, so that the user's keeps its order, its rank and its epoch."""

    opening: Opening
    count: int

    @classmethod
    def of(cls, opening: Opening | None, feed: Feed) -> "LoaderPass":
        if opening is None:
            raise OptionError(NEEDS_DATASET)
        if opening.options.get("max_batches") is not None:
            raise OptionError("predict writes every seed, so it conflicts with max_batches")
        if len(types := feed.schema.seed_types) > 1:
            raise OptionError(
                f"a table takes seeds of one type, and these are of {types}; choose one with all_of"
                " or seeds"
            )
        return cls(opening, feed.call("seedcount"))

    @property
    def stated_ranks(self) -> int | None:
        return self.opening.options.get("ranks")

    def fingerprint(self) -> str:
        opening = self.opening
        chosen = [
            opening.options.get(n) for n in ("task", "split", "all_of", "as_of", "batch_size")
        ]
        parts = [opening.run, self.count, chosen, _seeds.Listed(opening.seeds).encoded]
        return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()

    def batches(self, share: Share) -> Generator[SeedBatch, None, None]:
        at = self.opening
        options = at.options | share._asdict() | {"shuffle": False, "remainder": "uneven"}
        form = functools.partial(_with_seeds, at.form)
        feed = Feed(
            at.location, options, at.seeds, at.device, form, at.retain_limit, at.conf, at.run
        )
        try:
            schema, [seed_type] = feed.schema, feed.schema.seed_types
            ends = triple(seed_type)[::2] if schema.on_edges else [seed_type]
            names, counts = list(schema.node_types), list(schema.node_types.values())
            offsets = torch.tensor([[sum(counts[: names.index(end)])] for end in ends])
            steps, take = feed.start(0, 0)
            for _ in range(steps):
                batch, nodes, times, longer = take()
                rows = nodes.cpu().reshape(-1, len(ends)).T - offsets
                yield SeedBatch(batch, keys_of(feed, seed_type, rows, times), longer)
        finally:
            feed.close()

    def portable(self) -> Callable[[int], SeedPass]:
        return self._with_threads

    def _with_threads(self, threads: int) -> SeedPass:
        options = self.opening.options
        options = options | {"threads": options.get("threads") or threads}
        return LoaderPass(dataclasses.replace(self.opening, options=options), self.count)


def _with_seeds(form: Form, schema: Schema, outputs: Outputs) -> Callable[[Delivery], Any]:
    make = form(schema, outputs)
    named = {n: outputs.joined(n) for n in ("seeds", "seed_times") if schema.key(None, n)}
    [seed_type] = schema.seed_types

    def of(delivery: Delivery) -> Any:
        batch, own = make(delivery), delivery.pick(named)
        key = triple(seed_type) if schema.on_edges else seed_type
        return batch, own["seeds"], own.get("seed_times"), rows_in_pyg(batch, key, schema.on_edges)

    return of


def rows_in_pyg(batch: Any, key: Any, on_edges: bool) -> int | None:
    """How many pairs or nodes of one type a PyG batch has. None for any other batch."""
    if not hasattr(type(batch), "node_stores"):
        return None
    store = batch[key] if hasattr(type(batch), "metadata") else batch
    listed = getattr(store, "edge_label_index" if on_edges else "n_id", None)
    return None if listed is None else int(listed.shape[-1])
