"""Writes the cut-off times of a job's splits as text that keeps their meaning.

A job reads text with no zone as UTC. So it does a column of wall-clock times, and the two agree.
Beside a column of instants, PySpark takes a value with no zone for local time, and pandas for
a time in the column's own zone.
"""

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime, time
from pathlib import PurePath
from typing import Any

import numpy as np

from graphfeed import _arrow, _times
from graphfeed._errors import OptionError
from graphfeed._options import location

_NAME = "a split's limit"
_TYPED_FORMATS = ("parquet", "orc")

_Entry = dict[str, Any]


def spell_limits(job: _Entry, spark: Any) -> None:
    """In place, in a job whose tables are views or Arrow's. ``spark`` is None without a session."""
    entries = _timed_entries(job)
    shared = job.get("split")
    if _is_by_time(shared):
        # A label has no split of its own, so its table decides the job's.
        labelled = [_spelt(shared, entry, spark) for entry in entries if "label" in entry]
        if any(split != labelled[0] for split in labelled):
            raise OptionError(f"{_NAME} means different times in the job's tables; give it a zone")
        users = [e for e in entries if any("split" not in task for task in tasks_of(e))]
        job["split"] = labelled[0] if labelled else _spelt(shared, (users or [{}])[0], spark)
    for entry in entries:
        for task in tasks_of(entry):
            if _is_by_time(split := task.get("split", shared)):
                task["split"] = _spelt(split, entry, spark)
    for task in tasks_of(job):
        # A window's times are those of the node table that it is made from, if it names one.
        of_type = task.get("from") or ("time" not in task and task.get("type"))
        timed = (entry for entry in entries if entry["type"] == of_type and "time" in entry)
        entry = next(timed, task)
        if "tables" not in task and _is_by_time(split := task.get("split", shared)):
            task["split"] = _spelt(split, entry, spark)
        for key in {"since", "until"} & {*task}:
            task[key] = _limit(task[key], entry, spark)


def tasks_of(entry: _Entry) -> list[_Entry]:
    tasks = entry.get("tasks")
    return [task for task in tasks if isinstance(task, dict)] if isinstance(tasks, list) else []


def spell_cut(value: Any, job: _Entry, spark: Any) -> Any:
    timed = [entry for entry in _timed_entries(job) if "time" in entry] or [{}]
    first, *others = (_limit(value, entry, spark) for entry in timed)
    if any(_instant(other) != _instant(first) for other in others):
        raise OptionError("cut_at means different times in the job's tables; give it a zone")
    return first


def _instant(limit: Any) -> Any:
    try:
        moment = datetime.fromisoformat(str(limit))
    except ValueError:
        return limit
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def in_database(table: _Entry, job: _Entry) -> bool:
    """Whether its ``table`` or ``sql`` is for JDBC."""
    kind = table.get("format", job.get("defaults", {}).get("format"))
    return str(kind).lower() == "jdbc" and isinstance(table.get("table", table.get("sql")), str)


def _timed_entries(job: _Entry) -> list[_Entry]:
    """Each entry's type, label and tasks, with the table that its times are read from."""
    nodes = job.get("nodes", [])
    entries = []
    for entry in [*nodes, *job["edges"]]:
        origin = entry
        # A longer chain is a circle, which the job reports.
        for _ in nodes:
            column = origin.get("time_from")
            column = ",".join(map(str, column)) if isinstance(column, list) else column
            parent = origin.get("references", {}).get(column)
            timed = (e for e in nodes if e["type"] == parent and {"time", "time_from"} & {*e})
            origin = next(timed, origin)
        # A database's times with no zone are UTC, as those in text are.
        table = {"path": "", "format": "csv"} if in_database(origin, job) else {}
        own = ("type", "label", "tasks")
        table = {k: v for k, v in origin.items() if k not in own} | table
        entries.append(table | {k: entry[k] for k in own if k in entry})
    return entries


def _is_by_time(split: Any) -> bool:
    return isinstance(split, Mapping) and isinstance(split.get("time"), list)


def _spelt(split: Any, entry: _Entry, spark: Any) -> _Entry:
    return {**split, "time": [_limit(value, entry, spark) for value in split["time"]]}


def _limit(value: Any, entry: _Entry, spark: Any) -> Any:
    if (plain := _times.zoneless(_NAME, value)) is None:
        return _times.moment(_NAME, value)
    if _arrow.is_table(entry.get("table")):
        return _in_zone_of_column(plain, entry)
    local = _times.moment(_NAME, _local(plain, spark))
    differs = local != _times.moment(_NAME, plain)
    return local if differs and _has_instants(entry, spark) else str(plain)


def _wall_clock(plain: date) -> datetime:
    return plain if isinstance(plain, datetime) else datetime.combine(plain, time())


def _local(plain: date, spark: Any) -> _times.Moment:
    if spark is None:
        return _wall_clock(plain).astimezone()
    from pyspark.sql.functions import lit, unix_micros

    [micros] = spark.range(0, 1, 1, 1).select(unix_micros(lit(plain).cast("timestamp"))).first()
    return np.datetime64(micros, "us")


def _in_zone_of_column(plain: date, entry: _Entry) -> Any:
    import pyarrow as pa
    from pyarrow import compute

    field = _time_field(entry, list(entry["table"].schema))
    if field is None or not (zone := getattr(field.type, "tz", None)):
        return str(plain)
    try:
        zoned = compute.assume_timezone(pa.scalar(_wall_clock(plain), pa.timestamp("us")), zone)
    except pa.ArrowInvalid:
        raise OptionError(f"{_NAME}, {plain}, is not one time in {zone}; give it a zone") from None
    return _times.moment(_NAME, np.datetime64(zoned.value, "us"))


def _time_field(entry: _Entry, fields: Sequence[Any]) -> Any:
    """None for a missing column, which the job reports."""
    column = str(entry.get("time"))
    found = [field for field in fields if field.name == column]
    found += [field for field in fields if field.name.lower() == column.lower()]
    found += [field for place, field in enumerate(fields) if str(place) == column]
    return found[0] if found else None


def _has_instants(entry: _Entry, spark: Any) -> bool:
    """Timestamps, or numbers that count from 1970."""
    if "time" not in entry or (field := _time_field(entry, _fields(entry, spark))) is None:
        return False
    from pyspark.sql.types import NumericType, TimestampType

    counts = entry.get("time_format", "seconds") == "seconds"
    return isinstance(field.dataType, (TimestampType, NumericType) if counts else TimestampType)


def _fields(entry: _Entry, spark: Any) -> Sequence[Any]:
    """A file of text has none."""
    if "path" in entry:
        kind = str(entry.get("format", PurePath(entry["path"]).suffix[1:])).lower()
        if not kind:
            raise OptionError(
                f"{_NAME} has no zone; give it one, or state the format of '{entry['path']}'"
            )
        if kind not in _TYPED_FORMATS:
            return []
    if spark is None:
        raise OptionError(f"{_NAME} could be local time or UTC; give it a zone")
    if "table" in entry:
        frame = spark.table(entry["table"])
    elif "sql" in entry:
        # It throws for any other statement, which spark.sql would run.
        spark._jsparkSession.sessionState().sqlParser().parseQuery(entry["sql"])
        frame = spark.sql(entry["sql"])
    elif "path" in entry:
        frame = spark.read.format(kind).load(location(entry["path"]))
    else:
        return []
    return list(frame.schema.fields)
