"""graphfeed.predict, against sums that are computed straight from the tables."""

import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import graphfeed
import pyarrow as pa
import pytest
import torch
from graphfeed import Loader, OptionError, Seeds, predict
from graphfeed.pyg import LinkNeighborLoader, NeighborLoader
from pyarrow import parquet

pytestmark = pytest.mark.needs_spark


def day(number):
    return datetime(2024, 1, 1, tzinfo=UTC) + timedelta(days=number)


CUSTOMERS = [{"number": 1000 - 7 * i, "joined": day(i * 11 % 40), "kind": i % 2} for i in range(40)]
ORDERS = [
    {
        "shop": ("a,b", 'say "c"', "007")[i % 3],
        "line": i // 3,
        "customer": CUSTOMERS[i % 37]["number"],
        "placed": day(i * 13 % 50),
        "amount": float(i + 1),
    }
    for i in range(150)
]
VIEWS = [
    {"customer": CUSTOMERS[~i]["number"], "shop": o["shop"], "line": o["line"], "at": day(50 + i)}
    for i, o in enumerate(ORDERS[:30])
]
BOUGHT, VIEWED = ("order", "f2p_customer", "customer"), ("customer", "viewed", "order")
NOW = day(25)
EVERYONE = dict(all_of="customer", as_of=NOW, batch_size=6, device="cpu")


@pytest.fixture(scope="module")
def store(spark, tmp_path_factory):
    kind = {"name": "kind", "kind": "classification", "label": "kind"}
    link = {"name": "views", "kind": "link_prediction", "split": {"time": [day(60), day(70)]}}
    key = ["shop", "line"]
    customers = {"type": "customer", "id": "number", "time": "joined"}
    orders = {"type": "order", "id": key, "time": "placed", "references": {"customer": "customer"}}
    views = {"type": VIEWED, "src": "customer", "dst": key, "time": "at", "tasks": [link]}
    customers["tasks"] = [{**kind, "split": {"time": [day(20), day(30)]}}]
    orders["features"] = [{"name": "x", "columns": "amount"}]
    return graphfeed.preprocess(
        tmp_path_factory.mktemp("store") / "graph",
        nodes=[
            {**customers, "table": pa.Table.from_pylist(CUSTOMERS)},
            {**orders, "table": pa.Table.from_pylist(ORDERS)},
        ],
        edges={**views, "table": pa.Table.from_pylist(VIEWS)},
    )


def spending():
    """A model that executors get whole. It has a row for every customer in the batch."""
    bought = BOUGHT

    def model(batch):
        orders, customers = batch[bought].edge_index
        spent = torch.zeros(len(batch["customer"].n_id))
        return {"spent": spent.index_add(0, customers, batch["order"].x[orders, 0])}

    return model


def spent(number, time):
    return sum(o["amount"] for o in ORDERS if o["customer"] == number and o["placed"] <= time)


def expected(seeds):
    return sorted((number, time, spent(number, time)) for number, time in seeds)


AT_NOW = expected((c["number"], NOW) for c in CUSTOMERS if c["joined"] <= NOW)


def read(folder):
    return sorted(tuple(row.values()) for row in parquet.read_table(folder).to_pylist())


def both(store, **options):
    yield Loader(store, fanout=[-1], output="pyg", **options)
    yield NeighborLoader(store, [-1], **options)


def test_every_customer_that_exists_is_written_under_its_id_and_time(store, tmp_path):
    for loader in both(store, **EVERYONE):
        assert predict(loader, spending(), tmp_path / "out", overwrite=True) == len(AT_NOW) < 40
        assert read(tmp_path / "out") == AT_NOW
        assert parquet.read_table(tmp_path / "out").schema == pa.schema(
            {"number": pa.int64(), "time": pa.timestamp("us", "UTC"), "spent": pa.float32()}
        )
    for loader in both(store, **EVERYONE | {"as_of": "latest"}):
        predict(loader, spending(), tmp_path / "out", overwrite=True)
        assert read(tmp_path / "out") == expected((c["number"], day(79)) for c in CUSTOMERS)
    assert os.listdir(tmp_path) == ["out"]


def test_shuffled_padded_dropped_and_repeated_seeds_are_each_written_once(store, tmp_path):
    options = dict(batch_size=7, shuffle=True, device="cpu")
    train = [(c["number"], c["joined"]) for c in CUSTOMERS if c["joined"] < day(20)]
    listed = [(1000, day(9)), (993, day(45)), (1000, day(44)), (1000, day(9))]
    seeds = Seeds(ids=[n for n, _ in listed], times=[t for _, t in listed], type="customer")
    for loader, wanted in [
        (Loader(store, fanout=[-1], output="pyg", remainder="pad", **options), train),
        (NeighborLoader(store, [-1], split="train", drop_last=True, **options), train),
        (Loader(store, fanout=[-1], output="pyg", seeds=seeds, **options), listed),
    ]:
        predict(loader, spending(), tmp_path / "out", overwrite=True)
        assert read(tmp_path / "out") == expected(wanted)


def test_a_key_has_its_columns_and_outputs_have_their_shapes(store, tmp_path):
    def model(batch):
        x = batch["order/x"][batch["order/seed_positions"].long()]
        pair = torch.cat([x, -x], 1).bfloat16()
        return {"x": x, "pair": pair, "deep": pair[:, None], "name": [f"{v:.0f}" for v in x[:, 0]]}

    predict(Loader(store, all_of="order", fanout=0, batch_size=64), model, tmp_path / "out")
    assert read(tmp_path / "out") == sorted(
        (o["shop"], o["line"], x, [x, -x], [[x, -x]], str(int(x)))
        for o in ORDERS
        for x in [o["amount"]]
    )


def test_links_have_both_keys_and_their_own_time(store, tmp_path):
    options = dict(task="views", split="test", batch_size=4, device="cpu")
    for loader in (
        Loader(store, fanout=[2], output="pyg", negatives=2, **options),
        LinkNeighborLoader(store, [2], neg_sampling_ratio=1.0, **options),
    ):
        predict(
            loader,
            lambda batch: batch["order"].x[batch[VIEWED].edge_label_index[1]],
            tmp_path / "out",
            overwrite=True,
        )
        names = parquet.read_table(tmp_path / "out").column_names
        assert names == ["src_number", "dst_shop", "dst_line", "time", "prediction"]
        assert read(tmp_path / "out") == sorted(
            (*VIEWS[i].values(), ORDERS[i]["amount"]) for i in range(20, 30)
        )


def test_a_failure_leaves_what_was_there(store, tmp_path):
    loader, out = next(both(store, **EVERYONE)), tmp_path / "out"
    predict(loader, spending(), out)
    widths = iter([torch.float32, torch.int64])
    for model, problem in [
        (lambda batch: torch.zeros(999), "999 rows for 6 seeds"),
        (lambda batch: {"Number": torch.zeros(6)}, "a name of its own"),
        (lambda batch: torch.zeros(6, dtype=next(widths)), "another"),
        (lambda batch: (torch.zeros(6), torch.zeros(6)), "in a dict"),
    ]:
        with pytest.raises(OptionError, match=problem):
            predict(loader, model, out, overwrite=True)
    with pytest.raises(OptionError, match="overwrite=True"):
        predict(loader, spending(), out)
    with pytest.raises(OptionError, match="not replaced"):
        predict(loader, spending(), tmp_path, overwrite=True)
    with pytest.raises(OptionError, match="process group"):
        predict(next(both(store, rank=0, ranks=2, **EVERYONE)), spending(), tmp_path / "half")
    with pytest.raises(OptionError, match="of one type"):
        predict(Loader(store, all_nodes=True), spending(), tmp_path / "all")
    with pytest.raises(OptionError, match="needs as_of"):
        NeighborLoader(store, [-1], all_of="customer")
    assert os.listdir(tmp_path) == ["out"]
    assert read(out) == AT_NOW


def test_listed_nodes_need_a_time_unless_their_labels_have_the_nodes_own(store):
    nodes = "customer", torch.tensor([3, 1])
    batch = NeighborLoader(store, [-1], nodes, as_of=day(45))([0, 1])["customer"]
    assert batch.n_id[:2].tolist() == [3, 1]
    assert batch.seed_time.tolist() == [day(45).timestamp() * 1e6] * 2
    assert len(NeighborLoader(store, [-1], nodes)) == 2
    with pytest.raises(OptionError, match="needs as_of"):
        NeighborLoader(store, [-1], "order")


def test_executors_write_each_seed_once_though_a_task_is_retried(store, spark, tmp_path):
    model, mark, calls = spending(), tmp_path / "failed", []

    def failing_once(batch):
        from pyspark import TaskContext

        calls.append(1)
        if TaskContext.get().partitionId() == 1 and len(calls) == 2 and not mark.exists():
            mark.touch()
            raise RuntimeError("after a batch was written")
        return model(batch)

    for loader in both(store, **EVERYONE):
        predict(loader, failing_once, tmp_path / "out", overwrite=True, executors=2)
        assert read(tmp_path / "out") == AT_NOW
        mark.unlink()
    assert os.listdir(tmp_path) == ["out"]

    # Random draws do not depend on who makes a batch.
    loader = NeighborLoader(store, [1], **EVERYONE)
    predict(loader, model, tmp_path / "here")
    predict(loader, model, tmp_path / "there", executors=3)
    assert read(tmp_path / "here") == read(tmp_path / "there") != AT_NOW


def test_a_catalog_table(store, spark):
    def found():
        rows = spark.sql("SELECT number, unix_seconds(time), spent FROM scores").collect()
        return sorted((n, datetime.fromtimestamp(t, UTC), x) for n, t, x in rows)

    loader = next(both(store, **EVERYONE))
    predict(loader, spending(), table="scores")
    with pytest.raises(OptionError, match="overwrite=True"):
        predict(loader, spending(), table="scores")
    with pytest.raises(ZeroDivisionError):
        predict(loader, lambda batch: 1 / 0, table="scores", overwrite=True)
    assert found() == AT_NOW
    later = next(both(store, **EVERYONE | {"as_of": day(99)}))
    predict(later, spending(), table="scores", overwrite=True, executors=1)
    assert found() == expected((c["number"], day(99)) for c in CUSTOMERS)
    spark.sql("DROP TABLE scores")


RANK = """
import sys, pytest, torch.distributed as group
from test_predict import *
store, folder, rank = sys.argv[1], sys.argv[2], int(sys.argv[3])
group.init_process_group("gloo", f"file://{folder}/group", rank=rank, world_size=2)
for n, loader in enumerate(both(store, shuffle=True, rank=rank, ranks=2, **EVERYONE)):
    predict(loader, spending(), f"{folder}/{n}")
    assert read(f"{folder}/{n}") == AT_NOW
with pytest.raises(ZeroDivisionError if rank else graphfeed.GraphFeedError):
    predict(loader, (lambda batch: 1 / 0) if rank else spending(), f"{folder}/failed")
with pytest.raises(OptionError, match="the same seeds"):
    predict(next(both(store, **EVERYONE | {"as_of": day(20 + rank)})), spending(), f"{folder}/no")
"""


def test_ranks_write_one_output(store, tmp_path):
    path = os.pathsep.join([str(Path(__file__).parent), *sys.path])
    env = os.environ | {"PYTHONPATH": path, "GLOO_SOCKET_IFNAME": "lo"}
    ranks = [
        subprocess.Popen([sys.executable, "-c", RANK, store, tmp_path, rank], env=env)
        for rank in "01"
    ]
    assert [rank.wait(300) for rank in ranks] == [0, 0]
    assert set(os.listdir(tmp_path)) - {"group"} == {"0", "1"}
    assert len(list(tmp_path.glob("*/part-*"))) == 4
