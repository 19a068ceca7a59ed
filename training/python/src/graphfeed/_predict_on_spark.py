"""Runs ``predict``'s model in the tasks of a PySpark session."""

import contextlib
import functools
from collections.abc import Generator, Iterator
from typing import Any

import torch
from pyspark import TaskContext, cloudpickle
from pyspark.sql.pandas.types import from_arrow_schema

from graphfeed._prediction_rows import Model, rows
from graphfeed._ranks import WHOLE, Share
from graphfeed._seed_pass import SeedPass

_TIMESTAMPS = "spark.sql.parquet.outputTimestampType"


def write(spark: Any, seeds: SeedPass, model: Model, shares: int, folder: str) -> None:
    """Spark keeps the files of one attempt of each task."""
    # A broadcast's own pickling takes no lambda.
    job = spark.sparkContext.broadcast(cloudpickle.dumps((seeds.portable(), model)))
    before = spark.conf.get(_TIMESTAMPS)
    try:
        # A task finds the columns, since the model may need what only executors have.
        probe = spark.sparkContext.parallelize([WHOLE], 1)
        [schema] = probe.map(functools.partial(_schema, job)).collect()
        frame = spark.range(0, shares, 1, shares).mapInArrow(
            functools.partial(_rows_of_task, job, shares, schema), from_arrow_schema(schema)
        )
        # Spark's default is a type that other readers take for a time with no zone.
        spark.conf.set(_TIMESTAMPS, "TIMESTAMP_MICROS")
        frame.write.option("mapreduce.fileoutputcommitter.marksuccessfuljobs", False).parquet(
            folder
        )
    finally:
        spark.conf.set(_TIMESTAMPS, before)
        job.destroy()


def _rows(job: Any, share: Share, schema: Any) -> Generator[Any, None, None]:
    reopen, model = cloudpickle.loads(job.value)
    threads = TaskContext.get().cpus()
    torch.set_num_threads(threads)
    return rows(reopen(threads), model, share, schema)


def _schema(job: Any, share: Share) -> Any:
    with contextlib.closing(_rows(job, share, None)) as batches:
        return next(batches).schema


def _rows_of_task(job: Any, shares: int, schema: Any, numbers: Iterator[Any]) -> Iterator[Any]:
    for some in numbers:
        for number in some.column(0).to_pylist():
            yield from _rows(job, Share(number, shares), schema)
