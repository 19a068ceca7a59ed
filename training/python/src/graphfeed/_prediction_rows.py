"""Runs a model over a share of the seeds, and gives its outputs beside their keys, in Arrow."""

import contextlib
from collections.abc import Callable, Generator, Mapping
from typing import Any

import numpy as np
import pyarrow as pa
import torch

from graphfeed._errors import OptionError
from graphfeed._ranks import Share
from graphfeed._seed_pass import SeedBatch, SeedPass

Model = Callable[[Any], Any]

_KEY_TYPES = {"INTEGER": pa.int64(), "TEXT": pa.string(), "TIMESTAMP": pa.timestamp("us", "UTC")}
# Spark reads no half floats and no unsigned integers.
_WIDER = {"float16": "float32", "uint8": "int16", "uint16": "int32", "uint32": "int64"}


def rows(
    seeds: SeedPass, model: Model, share: Share, schema: Any = None
) -> Generator[Any, None, None]:
    """A ``RecordBatch`` for each batch. All have this schema, or else that of the first."""
    with contextlib.closing(seeds.batches(share)) as batches:
        for batch in batches:
            with torch.no_grad():
                found = _joined(batch, model(batch.batch))
            schema = found.schema if schema is None else schema
            require_same(schema, found.schema)
            yield found


def require_same(first: Any, other: Any) -> None:
    if not first.equals(other):
        shown = [", ".join(f"{f.name}: {f.type}" for f in schema) for schema in (first, other)]
        raise OptionError(f"one batch gave the columns ({shown[0]}), and another ({shown[1]})")


def _joined(batch: SeedBatch, result: Any) -> Any:
    seeds = batch.keys["seeds"]
    columns = {
        key["name"]: pa.array(values, _KEY_TYPES[key["kind"]])
        for key, values in zip(batch.keys["columns"], zip(*seeds, strict=True), strict=True)
    }
    named = result if isinstance(result, Mapping) else {"prediction": result}
    for name, values in named.items():
        if not isinstance(name, str) or name.lower() in map(str.lower, columns):
            raise OptionError(
                f"an output needs a name of its own beside {[*columns]}, not {name!r}"
            )
        columns[name] = _column(_of_seeds(name, values, len(seeds), batch.longer))
    return pa.RecordBatch.from_pydict(columns)


def _of_seeds(name: str, values: Any, count: int, longer: int | None) -> Any:
    is_array = isinstance(values, torch.Tensor | np.ndarray)
    if not (isinstance(values, list) or (is_array and values.ndim)):
        raise OptionError(
            f"the output '{name}' is a tensor, an array or a list with a row for each seed, not"
            f" {'a scalar' if is_array else type(values).__name__}; give several in a dict"
        )
    if len(values) not in (count, longer):
        raise OptionError(f"the output '{name}' has {len(values)} rows for {count} seeds")
    return values[:count]


def _column(values: Any) -> Any:
    if isinstance(values, list):
        return pa.array(values)
    if isinstance(values, torch.Tensor):
        values = (values.float() if values.dtype == torch.bfloat16 else values).numpy(force=True)
    # A copy, since the model may write its next outputs into the same memory.
    array = values.astype(_WIDER.get(values.dtype.name, values.dtype))
    column = pa.array(array.ravel())
    for axis in reversed(range(1, array.ndim if array.shape[1:] != (1,) else 0)):
        ends = np.arange(np.prod(array.shape[:axis]) + 1) * array.shape[axis]
        column = pa.ListArray.from_arrays(pa.array(ends, pa.int32()), column)
    return column
