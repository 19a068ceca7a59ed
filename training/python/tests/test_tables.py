"""Paths, pandas and Arrow as the tables of ``preprocess``, with a Spark session and without."""

import contextlib
import json
from datetime import datetime, timedelta
from pathlib import Path

import graphfeed
import numpy as np
import pandas as pd
import pytest
import torch
from graphfeed import GraphFeedError, Loader, OptionError, _spark
from test_hosting import run

pytestmark = pytest.mark.needs_spark

WHOLE = dict(all_nodes=True, fanout=[-1], shuffle=False, output="pyg", device="cpu")


def edges_of(out):
    """As the original ids of each edge's source, destination and self."""
    with Loader(out, edge_ids=True, temporal=False, **WHOLE) as loader:
        [batch] = loader
        ends = [loader.original_ids(batch.n_id[end]) for end in batch.edge_index]
        return sorted(zip(*ends, loader.original_edge_ids(batch.e_id), strict=True))


def test_with_no_session_a_job_leaves_no_spark_behind(tmp_path):
    (tmp_path / "nodes é.csv").write_text("id\n1\n2\n3\n")
    script = """
import json, pandas as pd
os.chdir(sys.argv[1])
edges = pd.DataFrame({"a": [1, 2, None], "b": [2, 3, 3]}, index=pd.Index([7, 8, 9], name="key"))
job = dict(nodes="nodes é.csv", edges={"table": edges, "id": "key"})
try:
    graphfeed.preprocess("out", **job)
except graphfeed.GraphFeedError as error:
    message = str(error)
job["edges"]["missing_nodes"] = "drop"
with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    out = graphfeed.preprocess("out", **job)
print(json.dumps([message, out, str(caught[-1].message), "pyspark" in sys.modules]))
"""
    message, out, warning, imported = json.loads(run(script, tmp_path).stdout)
    assert message.startswith("the table of edges[0]") and "the id is missing" in message
    assert (out, warning[:6], imported) == (str(tmp_path / "out"), "1 rows", False)
    assert edges_of(out) == [(1, 2, 7), (2, 3, 8)]
    assert sorted(file.name for file in tmp_path.iterdir()) == ["nodes é.csv", "out"]


def test_the_types_that_pandas_users_have(spark, tmp_path):
    # Not at the top, since a host that lacks it still collects this file.
    import pyarrow as pa

    eye = np.eye(3)
    columns = {
        0: np.array([0.5, 1.5, 2.5], np.float16),
        1: pd.array([1, None, 3], "Int64"),
        "flag": pd.array([True, False, True], "boolean"),
        "sparse": pd.arrays.SparseArray([0.0, 0.0, 4.0]),
        "lists": eye.tolist(),
        "halves": list(eye.astype(np.float16)),
        "matrices": list(eye[:, None]),
        "tensors": list(torch.tensor(eye)),
        "bins": pd.cut([1, 5, 9], 3),
        "born": pd.period_range("1970-01", periods=3, freq="M"),
        "class": pd.Categorical(["y", None, "x"], ["z", "y", "x"]),
        "unused": [{}, 1j, object()],
        "empty": None,
    }
    # Digits in a column of strings stay text.
    nodes = pd.DataFrame(columns, index=pd.Index(["1", "2", "3"], name="name"))
    edges = {"table": pa.table({"s": [1], "d": pa.array([3], pa.uint64()), "k": ["é"]}), "id": "k"}
    vectors = ["lists", "halves", "matrices", "tensors"]
    features = [{"name": name} for name in vectors]
    features += [{"name": "bins", "transform": "one_hot"}]
    features += [{"name": "n", "columns": nodes.columns[:4], "transform": [{"impute": 9}]}]
    entry = {"table": nodes, "features": features, "label": "class", "time": "born"}
    out = graphfeed.preprocess(
        tmp_path / "out", nodes=entry, edges=edges, split=np.array([1, 0, 0]), time_unit="days"
    )
    assert edges_of(out) == [("1", "3", "é")]
    names = [*vectors, "bins", "n", "timestamp"]
    [batch] = Loader(out, all_nodes=True, shuffle=False, features=names, temporal=False)
    assert all(batch[name].tolist() == eye.tolist() for name in [*vectors, "bins"])
    assert batch["n"].tolist() == [[0.5, 1, 1, 0], [1.5, 9, 0, 0], [2.5, 3, 1, 4]]
    assert batch["timestamp"].flatten().tolist() == [0, 31, 59]
    assert Loader(out).class_names == ["x", "y"]


def test_tables_of_every_kind_are_mixed(spark, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("more.csv").write_text("s,d,k\n3,0,30\n")
    spark.sql("SELECT 2 s, 3 d, 20 k").createOrReplaceTempView("named")
    frame = pd.DataFrame({"s": [1], "d": [2], "k": [10]}).set_index(["s", "d"])
    tables = [spark.sql("SELECT 0 s, 1 d, 0 k"), frame, "named", "more.csv", Path("more.csv")]
    nodes = pd.DataFrame({5: [0.0, 1, 2, 3], "y": 1})
    out = graphfeed.preprocess(
        "out",
        nodes={"table": nodes, "id": "index", "features": range(5, 6), "label": "y"},
        edges=[{"table": table, "src": "s", "dst": "d", "id": "k"} for table in tables],
        split={"lists": {"test": nodes.tail(1)}},
    )
    spark.catalog.dropTempView("named")
    assert edges_of(out) == [(0, 1, 0), (1, 2, 10), (2, 3, 20), (3, 0, 30), (3, 0, 30)]
    [batch] = Loader(out, split="test", fanout=[0])
    assert batch["feat"].tolist() == [[3]]


def test_a_limit_with_no_zone_splits_as_pandas_compares(spark, tmp_path):
    times = pd.date_range("2024-03-01 00:00:00.000000001", periods=60, freq="h", tz="Asia/Tokyo")
    edges = pd.DataFrame({"s": range(60), "d": 0, "t": times})
    out = graphfeed.preprocess(
        tmp_path / "out",
        edges={"table": edges, "time": "t", "tasks": [{"name": "l", "kind": "link_prediction"}]},
        split={"time": [datetime(2024, 3, 2), datetime(2024, 3, 3)]},
    )
    sizes = [len(Loader(out, split=split, batch_size=1)) for split in ("train", "test")]
    assert sizes == [(edges.t < "2024-03-02").sum(), (edges.t >= "2024-03-03").sum()]


def test_doubtful_frames_are_refused(spark, tmp_path):
    frame = pd.DataFrame({"user": [1], "item": [2], "stars": [3]})
    with pytest.raises(OptionError, match="index could hold an end, so state src and dst"):
        graphfeed.preprocess(tmp_path / "out", edges=frame.set_index("user"))
    with pytest.raises(OptionError, match=r"several columns are named \['1']"):
        graphfeed.preprocess(tmp_path / "out", edges=frame.set_axis([0, 1, "1"], axis=1))
    with pytest.raises(GraphFeedError, match="choose with id, which is 'index' for an unnamed"):
        nodes = {"table": frame[["stars"]], "features": "stars"}
        graphfeed.preprocess(tmp_path / "out", nodes=nodes, edges=frame)
    with pytest.raises(GraphFeedError, match=r"^edges\[0].src: the table of edges\[0]: .*'usr'"):
        graphfeed.preprocess(tmp_path / "out", edges={"table": frame, "src": "usr"})


def test_on_a_cluster_a_table_is_copied_beside_the_dataset_for_the_job(
    spark, tmp_path, monkeypatch
):
    monkeypatch.setattr(_spark, "_is_local", lambda spark: False)
    (tmp_path / "table").write_text("rows")
    with contextlib.ExitStack() as cleanup:
        copy = _spark.Session(spark, cleanup).share(tmp_path / "table", str(tmp_path / "to/out"))
        assert Path(copy.removeprefix("file:")).read_text() == "rows"
    assert list((tmp_path / "to").iterdir()) == []


def test_automatic_features_come_with_the_sizes_of_their_embeddings(spark, tmp_path):
    nodes = pd.DataFrame({"id": range(4), "age": [1, 3, 1, 3], "city": list("abab")})
    nodes["shirt"] = ["s", "s", "m", None]
    features = ["auto", {"name": "shirt", "transform": "category_index"}]
    out = graphfeed.preprocess(
        tmp_path / "out",
        nodes={"table": nodes, "id": "id", "features": features},
        edges=pd.DataFrame({"src": [0], "dst": [1]}),
    )
    with Loader(out, **WHOLE) as loader:
        [batch] = loader
        assert loader.category_counts == {"x_categories": [4], "shirt": [3]}
        assert batch.x.flatten().tolist() == [-1, 1, -1, 1]
        assert batch.x_categories.flatten().tolist() == [0, 1, 0, 1]


def test_tasks_come_from_frames_of_their_own(spark, tmp_path):
    days = pd.date_range("2024-03-01", periods=7, tz="Asia/Tokyo")
    orders = pd.DataFrame({"user": [0, 1, 0, 1, 0, 0, 1], "item": 2, "t": days})
    rows = {"type": "node", "id": "user", "time": "t", "kind": "regression"}
    window = {"window": timedelta(days=2), "label": "count(*)", "until": datetime(2024, 3, 7)}
    out = graphfeed.preprocess(
        tmp_path / "out",
        edges={"table": orders, "time": "t"},
        split={"time": [datetime(2024, 3, 3), datetime(2024, 3, 5)]},
        tasks=[
            {"name": "orders", "table": orders, **rows, **window},
            {"name": "given", "tables": {"test": orders}, "label": "item", **rows},
        ],
    )
    [batch] = Loader(out, task="orders", split="test")
    assert batch["seed_times"].tolist() == [days[4].value // 1000] * 3
    assert batch["labels"].ravel().tolist() == [1, 1, 0]
    assert len(Loader(out, task="given", split="test", batch_size=1)) == len(orders)
