"""``graphfeed.save``, against the graph that was saved."""

import json
import math
from pathlib import Path

import numpy as np
import pytest
import torch
from conftest import command_line
from graphfeed import GraphFeedError, Loader, OptionError, Seeds, _saved
from graphfeed._save import save
from test_memory_graph import ODD, WHOLE, plain_graph, typed_graph
from torch_geometric.data import Data, HeteroData


def read_back(path):
    """The graph again, from the files as NumPy reads them."""
    manifest = json.loads(Path(path, "graphfeed.json").read_text())
    saved = manifest["job"]["saved"]

    def array(entry):
        return torch.from_numpy(np.load(Path(path, entry["path"])))

    def store(key):
        return data if key is None else data[key if isinstance(key, str) else tuple(key)]

    data = HeteroData() if saved["typed"] else Data()
    features = {(f["type"], f["name"]): array(f["array"]) for f in manifest["features"]}
    topology, offsets, nodes = manifest["topology"], {}, 0
    for entry in manifest["node_types"]:
        offsets[entry["name"]], nodes = nodes, nodes + entry["count"]
    sources = array(topology["indices"]).long()
    ends = torch.stack([sources, torch.repeat_interleave(array(topology["indptr"]).long().diff())])
    types = array(topology["edge_types"]) if topology["edge_types"] else torch.zeros_like(sources)
    ranks = {}
    for number, entry in enumerate(manifest["edge_types"]):
        name = entry["name"]
        ranks[name] = features[name, "original_id"].flatten().argsort()
        firsts = torch.tensor([[offsets[end]] for end in name.split(":")[::2]])
        if len(ranks[name]):
            own = ends[:, types == number] - firsts
            store(saved["edge_types"][name]).edge_index = own[:, ranks[name]]
    for one in saved["features"]:
        rows = features[one["type"], one["name"]][ranks.get(one["type"], slice(None))]
        key = saved[f"{one['domain']}_types"][one["type"]]
        store(key)[one["attribute"]] = _saved.restore_rows(rows, one)
    for one in saved["attributes"]:
        store(one["type"])[one["attribute"]] = _saved.restore_value(one)
    return data


def values_of(data):
    return {
        (store._key, name): value
        for store in data.stores
        for name, value in store.items()
        if name != "num_nodes" and not (name == "edge_index" and value.numel() == 0)
    }


def assert_same(found, expected):
    found, expected = values_of(found), values_of(expected)
    assert found.keys() == expected.keys()
    for key, value in expected.items():
        if not torch.is_tensor(value):
            assert repr(found[key]) == repr(value), key
        else:
            assert key[1] == "edge_index" or found[key].dtype == value.dtype, key
            assert np.array_equal(found[key].tolist(), value.tolist()), key
            assert found[key].shape == value.shape, key


def labelled_graph():
    data = plain_graph()
    data.y, part = torch.randint(4, (300,)), torch.randint(3, (300,))
    data.train_mask, data.val_mask, data.test_mask = part == 0, part == 1, part == 2
    return data


# The larger has several parts, and a hub whose edges span them.
@pytest.mark.parametrize(("time_on", "count"), [("nodes", 900), ("edges", 450_000)])
def test_a_typed_graph_verifies_and_every_attribute_comes_back(tmp_path, time_on, count):
    data = typed_graph(count)
    users, links = data["z"], data["z", "to", "z"]
    links.edge_index[1, ::2] = users.num_nodes - 2
    for store in data.node_stores[:1] if time_on == "nodes" else [links, data[ODD]]:
        size = store.num_nodes if time_on == "nodes" else store.num_edges
        store.time = torch.randint(-5, 5, (size,), dtype=torch.int32)
    for dtype in (torch.bool, torch.float64, torch.bfloat16, torch.uint16, torch.complex128):
        data[ODD][f"one/{dtype}"] = (torch.rand(200) * 3).long().to(dtype)
    users.timestamp, links.original_id = torch.rand(users.num_nodes), torch.arange(count).flip(0)
    data[ODD[2]].cube = torch.randn(3, 2, 40).permute(2, 1, 0).requires_grad_()
    data.name, data.scale, data.mean = "shop", {"by": [1, math.inf]}, torch.rand(2, 2).half()
    users.classes, data.count, data.nothing = ["a", "b"], torch.tensor(3), torch.empty(0)
    path = save(data, tmp_path / "shop")
    command_line("verify", path)
    assert_same(read_back(path), data)


def test_labels_and_masks_are_a_task_and_are_fetched_only_when_named(tmp_path):
    data = labelled_graph()
    path = save(data, tmp_path / "out")
    assert_same(read_back(path), data)
    for split, mask in ("train", data.train_mask), ("test", data.test_mask):
        [batch] = loader = Loader(path, device="cpu", split=split, **WHOLE)
        assert batch["seeds"].tolist() == mask.nonzero().flatten().tolist()
        assert batch["labels"].equal(data.y[mask]) and loader.num_classes == 4
        assert set(batch.schema.features["node"]) == {"x"}
    [batch] = loader = Loader(path, device="cpu", features="y", **WHOLE)
    assert batch["y"].flatten().equal(data.y[batch["nodes"]])
    assert loader._feed.saved["node_types"] == {"node": None}


@pytest.mark.parametrize(
    ("y", "kind"),
    [
        (torch.ones(300, 1, dtype=torch.bool), "node_classification"),
        (torch.eye(300)[:, :3].long(), "node_multi_label"),
        (torch.rand(300).double(), "node_regression"),
        (-torch.ones(300).long(), "nodes"),
    ],
)
def test_each_column_of_the_masks_is_a_task_of_the_labels_kind(tmp_path, y, kind):
    data = labelled_graph()
    data.y, data.train_mask = y, torch.rand(300, 2) < 0.5
    path = save(data, tmp_path / "out")
    tasks = json.loads(Path(path, "graphfeed.json").read_text())["tasks"]
    assert [(task["name"], task["kind"]) for task in tasks] == [("y-0", kind), ("y-1", kind)]
    [batch] = Loader(path, device="cpu", task="y-1", **WHOLE)
    assert batch["labels"].flatten().equal(y[data.train_mask[:, 1]].flatten().to(batch["labels"]))


@pytest.mark.parametrize("name", ["time", "edge_time", "timestamp"])
def test_a_seed_sees_only_its_past(tmp_path, name):
    data = plain_graph()
    data[name] = torch.randint(-50, 50, (2000 if name == "edge_time" else 300,))
    times = data[name] if name == "edge_time" else data[name][data.edge_index[0]]
    path = save(data, tmp_path / "out", **({"time_attr": name} if name == "timestamp" else {}))
    assert_same(read_back(path), data)
    seeds = Seeds([0], times=[-7])
    [batch] = Loader(path, device="cpu", seeds=seeds, edge_features="original_id", **WHOLE)
    past = ((data.edge_index[1] == 0) & (times <= -7)).nonzero().flatten()
    assert sorted(batch["original_id_0"].flatten().tolist()) == past.tolist() != []


def test_a_dataset_is_replaced_only_on_request_and_only_by_a_whole_one(tmp_path):
    first, second = Data(x=torch.ones(3, 1)), plain_graph()
    path = save(first, tmp_path / "out")
    with pytest.raises(GraphFeedError, match="already holds a dataset.*overwrite=True"):
        save(second, path)
    with pytest.raises(OptionError, match="has the source 5"):
        save(Data(first.x, torch.tensor([[5], [0]])), path, overwrite=True)
    assert_same(read_back(path), first)
    with Loader(path, device="cpu") as earlier, pytest.warns(match="written again"):
        save(second, path, overwrite=True)
        assert Loader(path, device="cpu").node_types == {"node": 300} != earlier.node_types


@pytest.mark.parametrize(
    "value",
    [["name"] * 300, torch.eye(300).to_sparse(), torch.ones(2, 1 << 15), object(), np.ones(300)],
    ids=lambda value: type(value).__name__,
)
def test_an_attribute_that_cannot_be_stored_is_named_and_nothing_is_written(tmp_path, value):
    with pytest.raises(OptionError, match=f"'odd' .{type(value).__name__}.*delete them"):
        save(plain_graph().update({"odd": value}), tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.filterwarnings("ignore:Unable to accurately infer")
def test_labels_of_an_unknown_number_of_nodes_are_refused(tmp_path):
    with pytest.raises(OptionError, match="'user' does not say how many nodes"):
        save(HeteroData(user={"y": torch.ones(3)}), tmp_path / "out")


@pytest.mark.needs_spark
def test_a_uri_is_written_through_hadoop(tmp_path):
    data = labelled_graph()
    conf = {"spark.hadoop.fs.viewfs.mounttable.default.link./here": tmp_path.as_uri()}
    assert save(data, "viewfs:/here/out", conf=conf) == "viewfs:/here/out"
    assert_same(read_back(tmp_path / "out"), data)
