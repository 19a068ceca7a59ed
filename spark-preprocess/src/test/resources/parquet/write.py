"""Writes the Parquet files in this folder, whose types Spark cannot write."""

import datetime
import decimal
import uuid

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

halves = np.array([1, -2, 0.5, 65504, 2**-24, np.inf], dtype=np.float16)
types = pa.table(
    {
        "nanos": pa.array([1704067201000000001, 1704067201000000002, -1], pa.timestamp("ns")),
        "src": [1, 2, 3],
        "dst": ["a", "b", None],
        "half": pa.array(np.array([7, 2047, 2048], dtype=np.float16)),
        "halves": pa.FixedSizeListArray.from_arrays(pa.array(halves), 2),
        "uuid": pa.array([uuid.UUID(int=i << 120 | 255).bytes for i in (1, 2, 255)], pa.uuid()),
        "clock": pa.array(
            [datetime.time(1, 2), datetime.time(0, 0, 0, 5000), None], pa.time32("ms")
        ),
        "fine": pa.array([1, 2, 3], pa.time64("ns")),
        "wide": pa.array(
            [decimal.Decimal(v) for v in (10**50 + 1, -7, "0.5")], pa.decimal256(60, 2)
        ),
        "nested": [{"t": np.datetime64(1, "ns")}] * 3,
    }
)
pq.write_table(types, "types.parquet", row_group_size=2)

rows = np.arange(600)
pages = pa.table(
    {
        "nanos": pa.array(rows * 1000, pa.timestamp("ns", "UTC")),
        "list": [None if i % 7 == 0 else [i, None, i % 3][: i % 4] for i in rows],
        "text": [f"n{i % 50}" for i in rows],
    }
)
for version, codec in (("1.0", "snappy"), ("2.0", "zstd")):
    pq.write_table(
        pages,
        f"pages-{version}.parquet",
        data_page_version=version,
        compression=codec,
        row_group_size=250,
        data_page_size=256,
        write_batch_size=64,
        dictionary_pagesize_limit=512,
        write_page_checksum=True,
        write_statistics=False,
    )
