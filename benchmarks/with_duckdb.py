"""The peer for tables with text ids: the same arrays from DuckDB and NumPy, in memory, unchecked.

It runs as a script, in an environment that has DuckDB: with_duckdb.py TABLES OUT DTYPE
"""

import sys
from pathlib import Path

import duckdb
import numpy as np

NUMBER = """
CREATE TABLE numbered AS
SELECT id, CAST(row_number() OVER (ORDER BY id) - 1 AS INTEGER) AS row FROM nodes
"""
SORT = """
SELECT sources.row AS source, targets.row AS target FROM edges
JOIN numbered sources ON sources.id = edges.src
JOIN numbered targets ON targets.id = edges.dst
ORDER BY target, source
"""


def main(tables: Path, out: Path, dtype: str) -> None:
    out.mkdir()
    database = duckdb.connect()
    for name in ("nodes", "edges"):
        database.read_parquet(str(tables / name / "*.parquet")).create_view(name)
    database.execute(NUMBER)
    database.table("numbered").write_parquet(str(out / "ids.parquet"))

    ends = database.sql(SORT).fetchnumpy()
    nodes = database.sql("SELECT feat, label FROM nodes ORDER BY id").to_arrow_table()
    offsets = np.zeros(len(nodes) + 1, np.int64)
    np.cumsum(np.bincount(ends["target"], minlength=len(nodes)), out=offsets[1:])
    values = nodes["feat"].combine_chunks().flatten().to_numpy()
    arrays = {
        "indptr": offsets,
        "indices": ends["source"],
        "feat": values.reshape(len(nodes), -1).astype(dtype, copy=False),
        "label": nodes["label"].to_numpy(),
    }
    for name, array in arrays.items():
        np.save(out / f"{name}.npy", array)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
