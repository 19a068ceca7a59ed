"""The public ``predict``."""

import contextlib
import importlib.util
import os
import tempfile
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import torch

from graphfeed import _options, _ranks, _spark
from graphfeed._destination import Destination, HadoopFiles
from graphfeed._errors import GraphFeedError, OptionError
from graphfeed._loader_base import LoaderBase
from graphfeed._ranks import WHOLE, Share
from graphfeed._seed_pass import SeedPass

_T = TypeVar("_T")
_ROW_GROUP_BYTES = 32 << 20
_ROW_GROUP_BATCHES = 4096


def predict(
    loader: LoaderBase,
    model: Callable[[Any], Any],
    out: str | os.PathLike[str] | None = None,
    *,
    table: str | None = None,
    overwrite: bool = False,
    executors: int | None = None,
) -> int:
    """Writes a row for each of the loader's seeds, with its original key, its time and its outputs.

    Each seed is written once, however the loader shuffles, pads or divides its own epochs. Under
    ``torch.distributed`` every rank calls it, unless the loader states ``ranks=1``.

    :param loader: a ``graphfeed.Loader`` or one of ``graphfeed.pyg``, on a dataset's path
    :param model: takes a batch, and gives a tensor with a row for each seed, or a dict of such
        columns. For a PyG batch, it may have a row for each node or pair of the seeds' type
    :param out: a new folder for Parquet files. A URI needs a Spark session
    :param table: in place of ``out``, a table in the Spark session's catalog
    :param overwrite: whether to replace earlier predictions
    :param executors: run the model in this many tasks of the Spark session, and not here
    :return: the number of rows
    """
    if importlib.util.find_spec("pyarrow") is None:
        raise GraphFeedError("predict needs pyarrow; run 'pip install pyarrow'")
    if (out is None) == (table is None) or "" in (out, table):
        raise OptionError("predict needs either out or table")
    if not isinstance(loader, LoaderBase):
        raise OptionError(
            f"predict takes one of graphfeed's loaders, not a {type(loader).__name__}"
        )
    if executors is not None and not _options.whole("executors", executors, 1 << 31):
        raise OptionError("executors is 1 or more")
    seeds = loader._seed_pass()
    if not seeds.count:
        raise OptionError("the loader has no seeds to predict for")
    folder = None if out is None else _options.location(out).rstrip("/")
    share = _share(seeds.stated_ranks)
    if folder and folder.startswith("/") and executors is None:
        _write_with_ranks(seeds, model, share, lambda: Destination(folder, None, overwrite, None))
    elif share == WHOLE:
        spark = _session()
        uri = f"file:{folder}" if folder and folder.startswith("/") else folder
        _write_with_spark(seeds, model, spark, executors, Destination(uri, table, overwrite, spark))
    else:
        raise OptionError(
            "several ranks write only to a folder that all have mounted; for a table, a URI or"
            " executors, call predict in one process, with ranks=1 in the loader"
        )
    return seeds.count


def _share(stated_ranks: int | None) -> Share:
    if stated_ranks == 1:
        return WHOLE
    if torch.distributed.is_available() and torch.distributed.is_initialized():
        return Share(torch.distributed.get_rank(), torch.distributed.get_world_size())
    if stated_ranks is not None or _ranks.find() != WHOLE:
        raise OptionError(
            "ranks need torch.distributed's process group to write one output; start it, or call"
            " predict in one process, with ranks=1 in the loader"
        )
    return WHOLE


def _session() -> Any:
    spark = _spark.active_session()
    if spark is None or _spark.is_connect(spark):
        raise OptionError(
            "a table, a URI and executors need a classic Spark session; start one before predict"
        )
    return spark


def _write_with_spark(
    seeds: SeedPass, model: Any, spark: Any, executors: int | None, destination: Destination
) -> None:
    with destination.staging() as staged:
        if executors is None:
            assert isinstance(destination.files, HadoopFiles)
            with tempfile.TemporaryDirectory(prefix="graphfeed-") as local:
                _write_part(seeds, model, WHOLE, local)
                destination.files.upload(local, staged)
        else:
            from graphfeed import _predict_on_spark

            _predict_on_spark.write(spark, seeds, model, executors, staged)
        destination.publish(staged, seeds.count)


def _write_with_ranks(
    seeds: SeedPass, model: Any, share: Share, opened: Callable[[], Destination]
) -> None:
    """Rank 0 owns the destination, and each rank writes a file of its own."""
    from graphfeed._prediction_rows import require_same

    if share.ranks > 1 and len(set(_together(share, seeds.fingerprint))) > 1:
        raise OptionError(
            "predict divides the seeds itself, so every rank's loader needs the same seeds, run and"
            " batch size"
        )
    with contextlib.ExitStack() as cleanup:
        owned: list[Destination] = []

        def stage() -> str:
            owned.extend([opened()] if share.rank == 0 else [])
            return cleanup.enter_context(owned[0].staging()) if owned else ""

        staged = _together(share, stage)[0]
        schemas = _together(share, lambda: _write_part(seeds, model, share, staged))
        for schema in filter(None, schemas):
            require_same(schemas[0], schema)
        _together(share, lambda: owned[0].publish(staged, seeds.count) if owned else None)


def _together(share: Share, step: Callable[[], _T]) -> list[_T]:
    """Every rank's result. If one fails, all do, so that none waits for it."""
    if share.ranks == 1:
        return [step()]
    outcomes: list[Any] = [None] * share.ranks
    try:
        result = step()
    except Exception as failure:
        torch.distributed.all_gather_object(outcomes, (None, f"{failure!r}"))
        raise
    torch.distributed.all_gather_object(outcomes, (result, None))
    for rank, (_, problem) in enumerate(outcomes):
        if problem is not None:
            raise GraphFeedError(f"nothing was written, since rank {rank} failed: {problem}")
    return [result for result, _ in outcomes]


def _write_part(seeds: SeedPass, model: Any, share: Share, folder: str) -> Any:
    """Gives the file's schema, or None if the share has no batch."""
    import pyarrow as pa
    from pyarrow import parquet

    from graphfeed._prediction_rows import rows

    os.makedirs(folder, exist_ok=True)
    writer = None
    with contextlib.ExitStack() as cleanup:
        for group in _row_groups(
            cleanup.enter_context(contextlib.closing(rows(seeds, model, share)))
        ):
            if writer is None:
                file = cleanup.enter_context(open(f"{folder}/part-{share.rank:05}.parquet", "xb"))
                cleanup.callback(os.fsync, file)
                cleanup.callback(file.flush)
                writer = cleanup.enter_context(parquet.ParquetWriter(file, group[0].schema))
            writer.write_table(pa.Table.from_batches(group))
    return writer and writer.schema


def _row_groups(batches: Iterable[Any]) -> Iterable[list[Any]]:
    group, size = [], 0
    for batch in batches:
        group.append(batch)
        size += batch.nbytes
        if size >= _ROW_GROUP_BYTES or len(group) == _ROW_GROUP_BATCHES:
            yield group
            group, size = [], 0
    if group:
        yield group
