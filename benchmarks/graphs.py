"""The graphs that are compared: power-law degrees, communities, and labels that can be learnt.

Each is written as a raw GraphBolt dataset, and as Parquet tables with text ids in shuffled order.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute
import pyarrow.csv
import pyarrow.parquet

CLASSES = 47
COMMUNITY_SIZE = 2000
LOCAL_SHARE = 0.8
EDGES_PER_FILE = 4_000_000
VALUES_PER_FILE = 20_000_000
SPLIT_ENDS = {"train_set": 0.08, "validation_set": 0.10, "test_set": 0.12}


@dataclass(frozen=True)
class Shape:
    nodes: int
    edges: int
    width: int
    dtype: str

    def scaled(self, scale: float) -> "Shape":
        return replace(self, nodes=int(self.nodes * scale), edges=int(self.edges * scale))


SHAPES = {
    "dense": Shape(2_500_000, 62_000_000, 100, "float32"),
    "wide": Shape(1_000_000, 5_000_000, 768, "float16"),
}


def communities(rng: Any, shape: Shape) -> Any:
    return rng.permutation(shape.nodes) % max(CLASSES, shape.nodes // COMMUNITY_SIZE)


def edge_files(rng: Any, community: Any, count: int) -> Iterator[dict[str, Any]]:
    """Both ends are drawn by a node's weight, and most sources in the destination's community."""
    weight = np.minimum(rng.pareto(1.7, len(community)) + 1, 1500)
    order = np.argsort(community, kind="stable")
    mass = np.concatenate([[0], np.cumsum(weight[order])])
    bounds = mass[np.searchsorted(community[order], np.arange(community.max() + 2))]

    def pick(points: Any) -> Any:
        return order[np.minimum(np.searchsorted(mass, points, "right") - 1, len(order) - 1)]

    for start in range(0, count, EDGES_PER_FILE):
        size = min(EDGES_PER_FILE, count - start)
        dst = pick(np.sort(rng.random(size)) * mass[-1])
        low, high = bounds[community[dst]], bounds[community[dst] + 1]
        far = rng.random(size) >= LOCAL_SHARE
        low[far], high[far] = 0, mass[-1]
        src = pick(low + rng.random(size) * (high - low))
        mixed = rng.permutation(size)
        yield {"src": src[mixed], "dst": dst[mixed]}


def names(rows: Any) -> Any:
    keys = (rows.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(20)
    return pa.compute.binary_join_element_wise("n", pa.array(keys).cast(pa.string()), "")


def write_task(raw: Path, shuffled: Any, labels: Any) -> dict[str, Any]:
    task: dict[str, Any] = {"name": "node_classification", "num_classes": CLASSES}
    ends = [int(len(shuffled) * share) for share in SPLIT_ENDS.values()]
    for split, seeds in zip(SPLIT_ENDS, np.split(shuffled, ends), strict=False):
        task[split] = [{"data": []}]
        for name, values in (("seeds", seeds), ("labels", labels[seeds])):
            file = f"{split}_{name}.npy"
            np.save(raw / file, values)
            task[split][0]["data"].append({"name": name, "format": "numpy", "path": file})
    return task


def write(shape: Shape, folder: Path) -> None:
    """Makes raw/, edges/ and nodes/ in the folder."""
    rng = np.random.default_rng(0)
    raw = folder / "raw"
    for part in (raw, folder / "edges", folder / "nodes"):
        part.mkdir(parents=True)

    community = communities(rng, shape)
    with (raw / "edges.csv").open("wb") as csv:
        for number, ends in enumerate(edge_files(rng, community, shape.edges)):
            pa.csv.write_csv(pa.table(ends), csv, pa.csv.WriteOptions(include_header=False))
            named = pa.table({end: names(rows) for end, rows in ends.items()})
            pa.parquet.write_table(named, folder / "edges" / f"{number:05}.parquet")

    labels = community % CLASSES
    feat = rng.standard_normal((shape.nodes, shape.width), dtype=np.float32)
    feat += 0.15 * rng.standard_normal((CLASSES, shape.width), dtype=np.float32)[labels]
    np.save(raw / "feat.npy", feat.astype(shape.dtype, copy=False))
    shuffled = rng.permutation(shape.nodes)
    for number, rows in enumerate(np.array_split(shuffled, max(1, feat.size // VALUES_PER_FILE))):
        # Spark has no 16-bit floats, so the tables hold 32 bits whatever the shape.
        vectors = pa.FixedSizeListArray.from_arrays(feat[rows].ravel(), shape.width)
        nodes = pa.table({"id": names(rows), "feat": vectors, "label": labels[rows]})
        pa.parquet.write_table(nodes, folder / "nodes" / f"{number:05}.parquet")

    metadata = {
        "dataset_name": "bench",
        "graph": {
            "nodes": [{"num": shape.nodes}],
            "edges": [{"format": "csv", "path": "edges.csv"}],
        },
        "feature_data": [{"domain": "node", "name": "feat", "format": "numpy", "path": "feat.npy"}],
        "tasks": [write_task(raw, shuffled, labels)],
    }
    (raw / "metadata.yaml").write_text(json.dumps(metadata))
