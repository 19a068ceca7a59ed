"""Times `preprocess` on a generated shop database of 10 tables. It needs NumPy and pyarrow.

python benchmarks/database.py --work /big/disk 10_000_000 100_000_000
"""

import argparse
import json
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import processes
import pyarrow as pa
from pyarrow import parquet

SHARES = {
    "regions": 0.0001,
    "stores": 0.0009,
    "brands": 0.002,
    "products": 0.017,
    "customers": 0.08,
    "orders": 0.2,
    "lines": 0.4,
    "returns": 0.03,
    "reviews": 0.07,
    "visits": 0.2,
}
JOB = """
cut_at: 2024-10-01
defaults: {format: parquet}
nodes:
  - {type: regions, path: regions, id: id, features: auto}
  - {type: stores, path: stores, references: {region: regions}, features: auto}
  - {type: brands, path: brands, id: id, features: auto}
  - {type: products, path: products, references: {brand: brands}, features: auto}
  - {type: customers, path: customers, references: {region: regions, referrer: customers},
     features: auto}
  - {type: orders, path: orders, references: {customer: customers, store: stores}, time: time,
     features: auto}
  - {type: lines, path: lines, id: [order, line], references: {order: orders, product: products},
     time_from: order, features: auto}
  - {type: returns, path: returns, references: {'order,line': lines}, time_from: 'order,line',
     time_offset: 7d, features: auto}
  - {type: reviews, path: reviews, references: {customer: customers, product: products},
     time: time, features: auto}
  - {type: visits, path: visits, references: {customer: customers, product: products},
     time: time, features: auto}
"""
FILE_ROWS = 1_000_000
LINES_PER_ORDER = 2


def generate(folder: Path, total: int) -> None:
    """Lines have a key of two columns, visits have none, and some references are null."""
    sizes = {table: max(1, round(total * share)) for table, share in SHARES.items()}
    sizes["lines"] = LINES_PER_ORDER * sizes["orders"]
    rng = np.random.default_rng(0)

    def key(rows: Any) -> Any:
        # An odd factor permutes the numbers below 2^31, so keys come in no order.
        return rows * 2654435761 % 2**31

    def some(table: str, rows: Any, gaps: float = 0) -> Any:
        # Squaring makes the first rows hubs.
        chosen = (rng.random(len(rows)) ** 2 * sizes[table]).astype(np.int64)
        return pa.array(key(chosen), mask=rng.random(len(rows)) < gaps)

    def time(rows: Any) -> Any:
        seconds = rng.integers(0, 3 * 365 * 86400, len(rows)).astype("m8[s]")
        return np.datetime64("2022-01-01", "us") + seconds

    def amount(rows: Any) -> Any:
        return rng.lognormal(size=len(rows)).round(2)

    def kind(rows: Any) -> Any:
        return pa.array(["web", "app", "phone", "store"]).take(rng.integers(0, 4, len(rows)))

    def line(rows: Any) -> dict[str, Any]:
        return {"order": key(rows // LINES_PER_ORDER), "line": rows % LINES_PER_ORDER}

    def event(rows: Any) -> dict[str, Any]:
        who, what = some("customers", rows, 0.1), some("products", rows)
        return {"customer": who, "product": what, "time": time(rows)}

    columns: dict[str, Callable[[Any], dict[str, Any]]] = {
        "regions": lambda r: {"id": key(r), "area": amount(r)},
        "stores": lambda r: {"id": key(r), "region": some("regions", r), "area": amount(r)},
        "brands": lambda r: {"id": key(r), "kind": kind(r)},
        "products": lambda r: {"id": key(r), "brand": some("brands", r), "price": amount(r)},
        "customers": lambda r: {
            "id": key(r),
            "region": some("regions", r),
            "referrer": some("customers", r, 0.8),
            "channel": kind(r),
            "joined": time(r),
        },
        "orders": lambda r: {
            "id": key(r),
            "customer": some("customers", r),
            "store": some("stores", r, 0.3),
            "time": time(r),
            "total": amount(r),
        },
        "lines": lambda r: {**line(r), "product": some("products", r), "price": amount(r)},
        "returns": lambda r: {
            "id": key(r),
            **line(rng.integers(0, sizes["lines"], len(r))),
            "channel": kind(r),
        },
        "reviews": lambda r: {"id": key(r), **event(r), "stars": rng.integers(1, 6, len(r))},
        "visits": lambda r: {**event(r), "minutes": amount(r)},
    }
    for table, size in sizes.items():
        (folder / table).mkdir()
        for first in range(0, size, FILE_ROWS):
            part = pa.table(columns[table](np.arange(first, min(size, first + FILE_ROWS))))
            parquet.write_table(part, folder / table / f"{first}.parquet")
    (folder / "job.yaml").write_text(JOB)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", type=int, nargs="+", help="the rows in all tables, for each run")
    parser.add_argument("--work", type=Path, help="where the tables and the dataset go for a while")
    parser.add_argument("--memory", default="2g", help="the heap")
    flags = parser.parse_args()
    processes.run([processes.LAUNCHER, "--version"])
    for rows in flags.rows:
        with tempfile.TemporaryDirectory(dir=flags.work) as name:
            folder = Path(name)
            generate(folder, rows)
            options = [f"--out={folder / 'out'}", f"--memory={flags.memory}", "--no-dgl", "--json"]
            options.append(f"--conf=spark.local.dir={folder / 'spark'}")
            done = processes.run([processes.LAUNCHER, "preprocess", folder / "job.yaml", *options])
            report = json.loads(done.stdout)
            print(
                f"{rows:,} rows: {done.seconds:.1f} s, {done.peak_bytes / 1e9:.2f} GB peak RSS,"
                f" {report['nodes']:,} nodes, {report['edges']:,} edges",
                flush=True,
            )


if __name__ == "__main__":
    main()
