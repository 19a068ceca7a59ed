"""Preprocessing from PySpark."""

import contextlib
import json
import os
import re
import uuid
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from graphfeed._errors import GraphFeedError, OptionError
from graphfeed._options import location
from graphfeed._runs import note_written
from graphfeed._split_limits import spell_limits
from graphfeed._times import Moment


def preprocess(
    out: str | os.PathLike[str],
    *,
    edges: Any,
    nodes: Any = None,
    overwrite: bool = False,
    **job: Any,
) -> str:
    """Writes a dataset from DataFrames, in their Spark session, and gives its location.

    ``edges`` and ``nodes`` are each a DataFrame, an entry of a job file with a DataFrame as its
    ``table``, or a list of those. The other keywords are the job file's too, such as ``split``.
    A split's limit that is a date or time with no zone means what it does in PySpark.
    The session needs ``graphfeed.JAR`` in ``spark.jars``.
    """
    from py4j.protocol import Py4JJavaError
    from pyspark.errors import PySparkException

    node_entries = [{"type": "node", **_with_features(entry)} for entry in _entries(nodes)]
    end = node_entries[0]["type"] if len({e["type"] for e in node_entries}) == 1 else "node"
    job["edges"] = [{"type": f"{end}:edge:{end}", **_with_features(e)} for e in _entries(edges)]
    job["nodes"] = node_entries or None
    with contextlib.ExitStack() as cleanup:
        views = _Views(cleanup)
        job = views.name_frames(job)
        spark = views.session()
        java = _graphfeed_in(spark)
        try:
            spell_limits(job, spark)
            text = json.dumps(job)
            run = java.preprocess.JobFile.parse(spark._jsparkSession, text, f"file:{os.getcwd()}")
            result = (run.overwrite() if overwrite else run).writeTo(location(out))
        except (Py4JJavaError, PySparkException) as failure:
            if isinstance(failure, Py4JJavaError):
                known = java.dataset.GraphFeedException.findIn(failure.java_exception)
                if known is not None:
                    raise _error(known) from None
            shown = java.dataset.internal.util.Secrets.hide(str(failure))
            if shown == str(failure):
                raise
            raise GraphFeedError(shown) from None
    note_written(location(out))
    if rejected := result.rejectedRows():
        warnings.warn(f"{rejected:,} rows were dropped or rejected", stacklevel=2)
    return str(result.location())


def _is_frame(value: Any) -> bool:
    return hasattr(type(value), "createOrReplaceTempView")


def _entries(given: Any) -> list[Mapping[str, Any]]:
    listed = [] if given is None else given if isinstance(given, list | tuple) else [given]
    return [entry if isinstance(entry, Mapping) else {"table": entry} for entry in listed]


def _with_features(entry: Mapping[str, Any]) -> dict[str, Any]:
    """Columns that are only named become one feature, ``feat``, as with ``--features``."""
    entry = {key: value for key, value in entry.items() if value is not None}
    if isinstance(entry.get("type"), tuple):
        entry["type"] = ":".join(entry["type"])
    named = entry.get("features")
    if isinstance(named, Sequence) and named and all(isinstance(one, str) for one in named):
        entry["features"] = [{"name": "feat", "columns": named}]
    return entry


class _Views:
    """Stands a temporary view in for each DataFrame of a job."""

    def __init__(self, cleanup: contextlib.ExitStack) -> None:
        self._cleanup = cleanup
        self._sessions: list[Any] = []

    def name_frames(self, value: Any, key: str = "") -> Any:
        if _is_frame(value):
            return self._view(value) if key == "table" else {"table": self._view(value)}
        if isinstance(value, Mapping):
            return {k: self.name_frames(v, k) for k, v in value.items() if v is not None}
        if isinstance(value, str | int | float):
            return value
        if key == "time" and isinstance(value, Iterable):
            return [item if isinstance(item, Moment) else self.name_frames(item) for item in value]
        if isinstance(value, list | tuple):
            return [self.name_frames(item) for item in value]
        if isinstance(value, np.integer):
            return int(value)
        if isinstance(value, os.PathLike) or hasattr(value, "isoformat"):
            return str(value)
        kind = f"{type(value).__module__}.{type(value).__name__}"
        raise OptionError(f"a job holds Spark DataFrames, text and numbers, not a {kind}")

    def _view(self, frame: Any) -> str:
        spark = frame.sparkSession
        if ".connect." in type(spark).__module__:
            raise OptionError(
                "preprocessing needs a classic Spark session, since Spark Connect has no RDDs;"
                " save the tables, and run a job file with spark-submit"
            )
        name = f"graphfeed_{uuid.uuid4().hex}"
        frame.createOrReplaceTempView(name)
        # The catalog's own dropTempView would also uncache the user's DataFrame.
        self._cleanup.callback(spark._jsparkSession.sessionState().catalog().dropTempView, name)
        self._sessions.append(spark)
        return name

    def session(self) -> Any:
        from pyspark.sql import SparkSession

        spark = self._sessions[0] if self._sessions else SparkSession.getActiveSession()
        if spark is None:
            raise OptionError("the job has no DataFrame, and no Spark session is active")
        return spark


def _graphfeed_in(spark: Any) -> Any:
    from py4j.java_gateway import JavaClass

    java = spark._jvm.io.graphfeed
    if not isinstance(java.preprocess.JobFile, JavaClass):
        raise GraphFeedError(
            "the Spark session lacks graphfeed's jar; start Python again, and build the session"
            " with .config('spark.jars', graphfeed.JAR)"
        )
    return java


def _error(known: Any) -> GraphFeedError:
    message = re.sub(r"^the job, line 1(, at |: )", "", known.getMessage())
    usage = known.getClass().getSimpleName() == "InvalidOptionException"
    return (OptionError if usage else GraphFeedError)(message)
