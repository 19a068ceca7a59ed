"""Tables in this process's memory, which reach a job as Parquet files."""

import importlib.util
import re
import sys
from pathlib import Path
from typing import Any

import numpy as np

from graphfeed._errors import GraphFeedError, OptionError

# A task reads whole row groups.
_GROUP_BYTES = 32 << 20
_UNNAMED_INDEX = "index"

_Entry = dict[str, Any]


def _is_pandas(value: Any) -> bool:
    pandas = sys.modules.get("pandas")
    return pandas is not None and isinstance(value, pandas.DataFrame)


def is_table(value: Any) -> bool:
    """A DataFrame of pandas, or a table with Arrow's interface."""
    kind = type(value)
    return _is_pandas(value) or (hasattr(kind, "__arrow_c_stream__") and hasattr(kind, "columns"))


def convert(place: str, table: Any, keys: _Entry, entry: _Entry) -> Any:
    """As an Arrow table. ``keys`` holds the table, and may gain an ``id`` that names its index.

    ``entry`` is ``keys`` itself, or the entry whose rows this table lists for a split.
    """
    if importlib.util.find_spec("pyarrow") is None:
        raise GraphFeedError(f"{place}: a table in memory needs pyarrow; run 'pip install pyarrow'")
    import pyarrow as pa

    if not _is_pandas(table):
        return pa.table(table)
    if table.columns.nlevels > 1:
        raise OptionError(f"{place}: its columns have several levels; give each one name")
    columns = [(str(name), values) for name, values in table.items()]
    columns += _index_columns(place, table, keys, entry)
    names = [name for name, _ in columns]
    if repeated := sorted({name for name in names if names.count(name) > 1}):
        raise OptionError(f"{place}: several columns are named {repeated}")
    return pa.table([_array(values) for _, values in columns], names)


def _index_columns(place: str, frame: Any, keys: _Entry, entry: _Entry) -> list[tuple[str, Any]]:
    """The levels of the index that are worth a column. They come last, to shift no position."""
    index, own = frame.index, {str(name) for name in frame.columns}
    levels = {
        _UNNAMED_INDEX if name is None else str(name): index.get_level_values(level)
        for level, name in enumerate(index.names)
        if name is not None or index.nlevels == 1
    }
    levels = {name: values for name, values in levels.items() if name not in own}
    # Unnamed integers are most often the row numbers that pandas made up.
    meant = index.names != [None] or index.dtype.kind not in "iu"
    if ":" not in entry.get("type", ""):
        if str(entry.get("id")) in {*own, *levels}:
            keys.setdefault("id", entry["id"])
        if meant and "id" not in keys and "id" not in own:
            if index.nlevels > 1:
                raise OptionError(f"{place}: its index has several levels, so state the id")
            keys["id"] = _UNNAMED_INDEX if index.name is None else str(index.name)
    elif meant and not ({"src", "dst"} <= {*entry} or _names_ends({*own, *levels})):
        if not {*levels} <= {str(entry.get("id")), str(entry.get("time"))}:
            raise OptionError(f"{place}: its index could hold an end, so state src and dst")
    used = {str(where.get(key)) for where in (keys, entry) for key in ("id", "src", "dst", "time")}
    return [
        (name, values) for name, values in levels.items() if name in {*used, *map(str, index.names)}
    ]


def _names_ends(names: set[str]) -> bool:
    return {"src", "dst"} <= names or {"source", "target"} <= names


def _array(values: Any) -> Any:
    """What Arrow has no plain type for becomes text, so that an unused column is no obstacle."""
    import pandas as pd
    import pyarrow as pa

    if isinstance(values.dtype, pd.CategoricalDtype):
        codes = values.array.codes
        return _array(values.dtype.categories).take(pa.array(codes, mask=codes < 0))
    if isinstance(values.dtype, pd.SparseDtype):
        values = np.asarray(values)
    if isinstance(values.dtype, pd.PeriodDtype):
        # Arrow would keep a count of periods.
        values = pd.PeriodIndex(values).to_timestamp()
    for cells in (lambda: values, lambda: [_flat(cell) for cell in values]):
        try:
            array = pa.array(cells(), from_pandas=True)
        except (pa.ArrowException, OverflowError, TypeError, ValueError):
            continue
        if not re.search("struct|interval", str(array.type)):
            return array
    gaps = pd.isna(values)
    return pa.array([None if gap else _text(cell) for cell, gap in zip(values, gaps, strict=True)])


def _flat(cell: Any) -> Any:
    """A matrix or a tensor as a vector."""
    return np.asarray(cell).ravel() if getattr(cell, "ndim", 0) else cell


def _text(cell: Any) -> str:
    # A gap among integers made them floats. Larger ones may have been rounded.
    is_whole = isinstance(cell, float) and cell.is_integer() and abs(cell) < 2**53
    return str(int(cell) if is_whole else cell)


def write(table: Any, file: Path) -> None:
    from pyarrow import parquet

    rows = max(1, _GROUP_BYTES * table.num_rows // max(1, table.nbytes))
    parquet.write_table(table, file, row_group_size=rows)
