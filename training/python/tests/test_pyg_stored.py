"""graphfeed.pyg on a dataset's path."""

import copy
import pickle

import graphfeed
import graphfeed.pyg as ours
import pytest
import torch
import torch_geometric.loader as theirs
from graphfeed import OptionError
from pyg_oracle import BUYS, assert_same, graph
from test_pyg_equal import compare
from torch_geometric.data import Data
from torch_geometric.nn import GraphSAGE


def saved(tmp_path, typed, time_attr=None):
    data = graph(4, typed, time_attr)
    for store in data.node_stores:
        del store.array
    return data, graphfeed.save(data, tmp_path / "graph")


@pytest.mark.parametrize("time_attr", [None, "time", "edge_time"])
def test_a_saved_graph_gives_the_batches_of_the_graph(tmp_path, time_attr):
    data, path = saved(tmp_path, True, time_attr)
    times = torch.arange(45) - 5 if time_attr else None
    on_nodes = {"input_nodes": "user", "input_time": times[:23] if time_attr else None}
    on_links = {"edge_label_index": BUYS, "edge_label_time": times}
    for kind, options in ("NeighborLoader", on_nodes), ("LinkNeighborLoader", on_links):
        options |= {"num_neighbors": [-1, -1], "time_attr": time_attr, "batch_size": 6}
        loader, oracle = (
            getattr(ours, kind)(path, **options),
            getattr(theirs, kind)(data, **options),
        )
        assert loader.data.metadata() == data.metadata()
        for found, wanted in zip(loader, oracle, strict=True):
            compare(data, found, wanted, "directional")


def test_a_saved_data_has_its_masks_its_edge_ids_and_its_weights(tmp_path):
    data, path = saved(tmp_path, False)
    seen = []
    for batch in ours.NeighborLoader(path, [1], split="train", weight_attr="edge_weight"):
        seen += batch.n_id[:1].tolist()
        assert torch.equal(batch.n_id[batch.edge_index], data.edge_index[:, batch.e_id])
        assert (batch.edge_weight > 0).all()
        for name in "x", "y", "train_mask", "image":
            assert torch.equal(batch[name], data[name][batch.n_id])
        assert (batch.name, batch.scale) == ("plain", 2)
    assert seen == data.train_mask.nonzero().flatten().tolist()
    model = GraphSAGE(3, 8, 2).eval()
    scores = model.inference(ours.NeighborLoader(path, [-1], batch_size=9, features="x"))
    torch.testing.assert_close(scores, model(data.x, data.edge_index))
    batches = [
        ours.NeighborLoader(path, [-1], batch_size=9, **options)([2, 7])
        for options in ({}, {"features_on": "disk", "cpu_cache_bytes": "2k"})
    ]
    assert_same(*batches)


def test_the_loaders_data_is_the_graph_that_was_saved(tmp_path):
    data, path = saved(tmp_path, True)
    with torch.inference_mode():
        loader = ours.NeighborLoader(path, [-1], "item", batch_size=9)
    for found in loader.data, copy.deepcopy(loader.data), pickle.loads(pickle.dumps(loader.data)):
        for key, store in data.edge_items():
            assert torch.equal(found[key].edge_index, store.edge_index)
            assert found[key].edge_attr.tolist() == store.edge_attr.tolist()
    assert_same(*(ours.NeighborLoader(one, [-1], "item")([1, 2]) for one in (loader.data, data)))
    loader.data[BUYS].edge_attr.mul_(2)
    loader.data[BUYS].own = torch.arange(45)
    batch = next(iter(loader))[BUYS]
    assert torch.equal(batch.own, batch.e_id)
    assert torch.equal(batch.edge_attr, 2 * data[BUYS].edge_attr[batch.e_id])


def test_a_saved_graph_with_as_many_edges_as_nodes(tmp_path):
    ends = torch.tensor([[0, 1, 2], [2, 1, 0]])
    data = Data(num_nodes=3, edge_index=ends, edge_label_index=ends.flip(0))
    found = ours.NeighborLoader(graphfeed.save(data, tmp_path / "graph"), [-1])([0])
    assert_same(found, theirs.NeighborLoader(data, [-1])([0]))


@pytest.mark.needs_spark
def test_a_dataset_from_tables_has_labels_and_masks_for_all_nodes(plain):
    loader = ours.NeighborLoader(plain, [3, 3], split="validation", batch_size=16)
    count = 0
    for batch in loader:
        numbers = torch.tensor([int(name[1:]) for name in loader.original_ids(batch.n_id)])
        assert torch.equal(batch.x[:, 0].long(), numbers)
        assert torch.equal(batch.y, numbers % 3)
        assert batch.val_mask[: batch.batch_size].all()
        assert (batch.train_mask.int() + batch.val_mask + batch.test_mask == 1).all()
        source, destination = numbers[batch.edge_index]
        assert torch.equal(batch.edge_attr[:, 0].long(), source * 1000 + destination)
        assert torch.equal(batch.edge_time, source * destination % 50)
        assert torch.equal(batch.edge_weight.long(), (source + destination) % 4)
        count += batch.batch_size
    assert count == loader.data.val_mask.sum() > 0
    assert loader.num_classes == 3


@pytest.mark.needs_spark
def test_training_edges_are_not_shown_their_answers_unasked(plain):
    with pytest.raises(OptionError, match="exclude='none'"):
        ours.LinkNeighborLoader(plain, [2], split="train", temporal=False)
    seen = {}
    for split in "train", "test":
        loader = ours.LinkNeighborLoader(
            plain, [-1], split=split, exclude="none", temporal=False, batch_size=64
        )
        batch = next(iter(loader))
        edges = set(map(tuple, batch.edge_index.T.tolist()))
        seen[split] = sum(tuple(pair) in edges for pair in batch.edge_label_index.T.tolist())
    assert seen == {"train": 64, "test": 0}


@pytest.mark.needs_spark
@pytest.mark.parametrize("temporal", [None, False])
def test_a_splits_own_negatives_come_as_triplets(listed_negatives, temporal):
    loader = ours.LinkNeighborLoader(
        listed_negatives, [-1], split="test", temporal=temporal, batch_size=3
    )
    for batch in loader:
        sources = batch.n_id[batch.src_index, None]
        assert torch.equal(batch.n_id[batch.dst_neg_index], (sources + torch.tensor([3, 5])) % 9)
        assert temporal is False or batch.edge_time.max() < batch.seed_time.max() + 1
    assert len(loader.dataset) == 4


@pytest.fixture(scope="module")
def listed_negatives(spark, tmp_path_factory):
    ends = "id % 9 AS a", "(id + 1) % 9 AS b", "id AS t"
    rows = spark.range(20).selectExpr(*ends, "array((id + 3) % 9, (id + 5) % 9) AS others")
    columns = {"src": "a", "dst": "b", "time": "t"}
    task = {"name": "next", "kind": "link_prediction", "type": "node:edge:node", "table": rows}
    return graphfeed.preprocess(
        tmp_path_factory.mktemp("negatives") / "graph",
        edges={"table": rows.select("a", "b", "t"), **columns},
        tasks=[{**task, **columns, "negatives": "others"}],
        split={"time": [12, 16]},
    )


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"split": "test"}, "no split 'test'"),
        ({"split": "train", "input_nodes": torch.arange(2)}, "give none"),
        ({"task": "other"}, "no task 'other'"),
        ({"features": "z"}, "no feature 'z'"),
        ({"time_attr": "time"}, "time_attr"),
        ({"temporal": True}, "only be False"),
    ],
    ids=str,
)
def test_wrong_options_are_errors(tmp_path, options, message):
    with pytest.raises(OptionError, match=message):
        ours.NeighborLoader(saved(tmp_path, False)[1], [2], **options)
