"""Writes the cut-off times of a PySpark job's splits as text that keeps their meaning.

A job reads text with no zone as UTC. So it does a column of wall-clock times, and the two agree.
Beside a column of instants, PySpark takes a value with no zone for local time.
"""

from collections.abc import Mapping, Sequence
from pathlib import PurePath
from typing import Any

import numpy as np

from graphfeed import _times
from graphfeed._errors import OptionError
from graphfeed._options import location

_NAME = "a split's limit"
_TYPED_FORMATS = ("parquet", "orc")

_Entry = dict[str, Any]


def spell_limits(job: _Entry, spark: Any) -> None:
    """In place, in a job whose DataFrames have become views."""
    entries = [*job.get("nodes", []), *job["edges"]]
    shared = job.get("split")
    if _is_by_time(shared):
        # A label has no split of its own, so its table decides the job's.
        labelled = [_spelt(shared, entry, spark) for entry in entries if "label" in entry]
        if any(split != labelled[0] for split in labelled):
            raise OptionError(f"{_NAME} means different times in the job's tables; give it a zone")
        users = [e for e in entries if any("split" not in task for task in _tasks(e))]
        job["split"] = labelled[0] if labelled else _spelt(shared, (users or [{}])[0], spark)
    for entry in entries:
        for task in _tasks(entry):
            if _is_by_time(split := task.get("split", shared)):
                task["split"] = _spelt(split, entry, spark)


def _tasks(entry: _Entry) -> list[_Entry]:
    tasks = entry.get("tasks")
    return [task for task in tasks if isinstance(task, dict)] if isinstance(tasks, list) else []


def _is_by_time(split: Any) -> bool:
    return isinstance(split, Mapping) and isinstance(split.get("time"), list)


def _spelt(split: Any, entry: _Entry, spark: Any) -> _Entry:
    return {**split, "time": [_limit(value, entry, spark) for value in split["time"]]}


def _limit(value: Any, entry: _Entry, spark: Any) -> Any:
    from pyspark.sql.functions import lit, unix_micros

    if (plain := _times.zoneless(_NAME, value)) is None:
        return _times.moment(_NAME, value)
    [micros] = spark.range(0, 1, 1, 1).select(unix_micros(lit(plain).cast("timestamp"))).first()
    local = _times.moment(_NAME, np.datetime64(micros, "us"))
    differs = local != _times.moment(_NAME, plain)
    return local if differs and _has_instants(entry, spark) else str(plain)


def _has_instants(entry: _Entry, spark: Any) -> bool:
    """Timestamps, or numbers that count from 1970. The job reports a missing column."""
    from pyspark.sql.types import NumericType, TimestampType

    if "time" not in entry:
        return False
    column, fields = str(entry["time"]), _fields(entry, spark)
    found = [field for field in fields if field.name == column]
    found += [field for field in fields if field.name.lower() == column.lower()]
    found += [field for place, field in enumerate(fields) if str(place) == column]
    counts = entry.get("time_format", "seconds") == "seconds"
    kinds = (TimestampType, NumericType) if counts else TimestampType
    return bool(found) and isinstance(found[0].dataType, kinds)


def _fields(entry: _Entry, spark: Any) -> Sequence[Any]:
    """A file of text has none."""
    if "table" in entry:
        frame = spark.table(entry["table"])
    elif "sql" in entry:
        # It throws for any other statement, which spark.sql would run.
        spark._jsparkSession.sessionState().sqlParser().parseQuery(entry["sql"])
        frame = spark.sql(entry["sql"])
    else:
        path = entry.get("path", "")
        kind = str(entry.get("format", PurePath(path).suffix[1:])).lower()
        if not kind:
            raise OptionError(f"{_NAME} has no zone; give it one, or state the format of '{path}'")
        if kind not in _TYPED_FORMATS:
            return []
        frame = spark.read.format(kind).load(location(path))
    return list(frame.schema.fields)
