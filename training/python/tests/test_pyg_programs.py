"""What PyG programs do with a loader, besides looping over it once."""

import copy
import pickle
import threading

import graphfeed.pyg as ours
import pytest
import torch
import torch_geometric.loader as theirs
from graphfeed import GraphFeedError, OptionError
from pyg_oracle import BUYS, EMPTY, assert_same, graph, sorted_graph
from torch_geometric.data import Data
from torch_geometric.nn import GraphSAGE, to_hetero
from torch_geometric.utils import trim_to_layer


def both(data, *arguments, **options):
    return (
        module.NeighborLoader(data, *arguments, is_sorted=True, **options)
        for module in (ours, theirs)
    )


def assert_same_epoch(loader, oracle):
    for found, wanted in zip(loader, oracle, strict=True):
        assert_same(found, wanted)


def test_a_model_from_to_hetero_scores_seeds_as_on_the_whole_graph():
    data = graph(0, True).edge_type_subgraph([BUYS, ("item", "rev_buys", "user")])
    model = to_hetero(GraphSAGE(3, 8, 2), data.metadata()).eval()
    whole = model(data.x_dict, data.edge_index_dict)["user"]
    for batch in ours.NeighborLoader(data, [-1, -1], "user", batch_size=5, shuffle=True):
        seeds = batch["user"].batch_size
        scores = model(batch.x_dict, batch.edge_index_dict)["user"][:seeds]
        torch.testing.assert_close(scores, whole[batch["user"].n_id[:seeds]])


def test_trimming_to_a_layer_keeps_the_seeds_scores():
    model = GraphSAGE(3, 8, 3).eval()
    batch = next(iter(ours.NeighborLoader(sorted_graph(), [2, 2, 2], batch_size=3)))
    counts = batch.num_sampled_nodes, batch.num_sampled_edges
    trimmed = model(batch.x, batch.edge_index, None, None, None, None, *counts)
    assert len(trimmed) < batch.num_nodes
    torch.testing.assert_close(trimmed[:3], model(batch.x, batch.edge_index)[:3])
    typed = next(iter(ours.NeighborLoader(graph(0, True), [2, 2], "user", batch_size=3)))
    counts = typed.num_sampled_nodes_dict, typed.num_sampled_edges_dict
    x, edges, _ = trim_to_layer(1, *counts, typed.x_dict, typed.edge_index_dict)
    assert edges[BUYS].numel() == edges[EMPTY].numel() == 0
    assert edges["item", "rev_buys", "user"][0].max() < len(x["item"]) <= 6


def test_inference_by_layers_equals_the_whole_graph():
    data, model = sorted_graph(), GraphSAGE(3, 8, 3).eval()
    scores = model.inference(ours.NeighborLoader(data, [-1], batch_size=7))
    torch.testing.assert_close(scores, model(data.x, data.edge_index))


def test_calls_and_several_iterators_do_not_disturb_each_other():
    loader, oracle = both(sorted_graph(), [-1, -1], batch_size=2)
    wanted = list(oracle)
    first, second, dropped = iter(loader), iter(loader), iter(loader)
    assert_same(next(second), wanted[0])
    assert_same(next(dropped), wanted[0])
    del dropped
    for number, batch in enumerate(first):
        assert_same(batch, wanted[number])
        indices = list(range(number, 30, 2))
        assert_same(loader(indices), oracle(indices))
        if number:
            assert_same(next(second), wanted[number])
    assert next(second, None) is next(first, None) is None


def test_threads_can_share_a_loader():
    loader, oracle = both(sorted_graph(), [-1], batch_size=2)
    epochs = []
    threads = [threading.Thread(target=lambda: epochs.append(list(loader))) for _ in range(3)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(epochs) == 3
    for epoch in epochs:
        assert_same_epoch(epoch, oracle)


def test_it_is_a_data_loader():
    data = sorted_graph()
    idle = {"num_workers": 2, "persistent_workers": True, "prefetch_factor": 3, "pin_memory": True}
    loader = ours.NeighborLoader(data, [-1], data.train_mask, batch_size=4, **idle)
    oracle = theirs.NeighborLoader(data, [-1], data.train_mask, batch_size=4, is_sorted=True)
    assert isinstance(loader, torch.utils.data.DataLoader)
    assert (len(loader), len(iter(loader)), loader.batch_size) == (len(oracle), len(oracle), 4)
    assert loader.dataset == oracle.dataset
    assert_same_epoch(loader, oracle)
    assert_same_epoch(pickle.loads(pickle.dumps(loader)), oracle)
    assert_same_epoch(*both(data, [-1], batch_sampler=[[3], [9, 1, 4, 7, 2], [0, 5]]))
    assert_same_epoch(*both(data, [-1], sampler=[5, 2, 8], input_id=torch.arange(30) * 2))
    assert_same_epoch(
        ours.NeighborLoader(data, [0], neighbor_sampler=loader.node_sampler),
        theirs.NeighborLoader(data, [-1], is_sorted=True),
    )
    assert list(ours.NeighborLoader(data, [2], torch.zeros(30, dtype=torch.bool))) == []


def test_transforms_run_as_in_pyg():
    def label(batch):
        batch.y = batch.input_id * 2
        return batch

    def renumber(out):
        out.node = (out.node + 1) % 30
        return out

    options = {"transform": label, "transform_sampler_output": renumber, "batch_size": 4}
    assert_same_epoch(*both(sorted_graph(), [-1], **options))


def test_attributes_that_are_not_stored_are_sliced():
    class Columns(Data):
        def __cat_dim__(self, key, value, *others):
            return 1 if key == "by_column" else super().__cat_dim__(key, value, *others)

    data = Columns(**sorted_graph().to_dict(), by_column=torch.randn(2, 30))
    data.n_id, data.learnt = torch.arange(30) + 100, torch.nn.Parameter(torch.randn(30, 2))
    data.bits = torch.randn(30, 2, dtype=torch.complex64)
    assert_same_epoch(*both(data, [-1], batch_size=4))
    data.words, data.edge_words = [f"n{n}" for n in range(30)], tuple(range(80))
    batch = ours.NeighborLoader(data, [-1])([3, 4])
    assert batch.words == [f"n{n - 100}" for n in batch.n_id]
    assert batch.edge_words == batch.e_id.tolist()
    batch.learnt.sum().backward()
    assert data.learnt.grad.sum() == batch.learnt.numel()


def test_batches_show_the_attributes_as_they_are_now():
    data = sorted_graph()
    loader = ours.NeighborLoader(copy.copy(data), [-1], batch_size=2)
    data = loader.data
    changes = [
        lambda: data.x.add_(1),
        lambda: setattr(data, "y", data.y + 1),
        lambda: data.edge_attr.share_memory_(),
        lambda: setattr(data, "extra", torch.arange(30)),
        lambda: delattr(data, "image"),
        lambda: data.x.mul_(2),
    ]
    oracle = theirs.NeighborLoader(data, [-1], batch_size=2, is_sorted=True)
    for _ in range(2):
        for found, wanted in zip(loader, oracle, strict=True):
            assert_same(found, wanted)
            if changes:
                changes.pop()()


def test_a_new_loader_sees_edges_that_were_changed_through_numpy():
    data = sorted_graph()
    earlier = ours.NeighborLoader(data, [-1])
    data.edge_index.numpy()[0] = data.edge_index[0].flip(0).numpy()
    assert_same_epoch(*both(data, [-1], batch_size=9))
    earlier.close()


def test_fanouts_can_be_set_later_and_numpys_mask_is_a_mask():
    data = sorted_graph()
    loader = ours.NeighborLoader(data, [1], data.train_mask.numpy(), batch_size=9)
    loader.node_sampler.num_neighbors = [-1, -1]
    assert_same_epoch(loader, list(both(data, [-1, -1], data.train_mask, batch_size=9))[1])


def test_a_cast_leaves_the_labels_alone():
    data = sorted_graph()
    data.y = data.y.double()
    batch = ours.NeighborLoader(data, [2], cast=torch.float16)([1, 2])
    for name in "x", "image", "strided":
        assert torch.equal(batch[name], data[name][batch.n_id].half())
    assert (batch.y.dtype, batch.train_mask.dtype) == (torch.float64, torch.bool)


@pytest.mark.parametrize("shuffle", [False, True])
def test_ranks_share_an_epoch_whatever_their_torch_seeds(shuffle):
    data, orders = sorted_graph(), []
    loaders = [
        ours.NeighborLoader(data, [1], batch_size=4, shuffle=shuffle, rank=rank, ranks=3)
        for rank in range(3)
    ]
    for _ in range(2):
        orders.append([int(i) for loader in loaders for batch in loader for i in batch.input_id])
        assert sorted(orders[-1]) == list(range(30))
    assert (orders[0] != orders[1]) == shuffle


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"input_nodes": torch.tensor([0, 30])}, "30 nodes, so no node 30"),
        ({"input_nodes": torch.tensor([-1])}, "no node -1"),
        ({"input_nodes": torch.ones(30, dtype=torch.uint8)}, "boolean mask"),
        ({"input_nodes": torch.ones(29, dtype=torch.bool)}, "shape .29., but"),
        ({"time_attr": "edge_time"}, "give input_time"),
        ({"time_attr": "edge_time", "input_time": torch.arange(3)}, "30 seeds need an integer"),
        ({"time_attr": "when"}, "neither nodes nor edges"),
        ({"weight_attr": "w"}, "no edges have"),
        ({"temporal_strategy": "first"}, "'uniform' or 'last'"),
        ({"subgraph_type": "induced", "disjoint": True}, "cannot be disjoint"),
        ({"fanout": [2]}, "option of graphfeed.Loader"),
        ({"batchsize": 2}, "keyword 'batchsize'"),
        ({"split": "train"}, "stored dataset"),
        ({"seed": 1}, "torch.manual_seed"),
        ({"batch_size": None}, "not supported"),
        ({"neighbor_sampler": object()}, "another graphfeed loader"),
        ({"data": graph(0, True), "input_nodes": "users"}, "the types are"),
        ({"window": 5}, "needs time_attr"),
        ({"data": (1, 2)}, "not a tuple"),
        ({"data": Data(adj_t=torch.eye(3).to_sparse(), num_nodes=3)}, "adj_t"),
    ],
    ids=str,
)
def test_what_is_wrong_or_not_supported_is_an_error(options, message):
    with pytest.raises(OptionError, match=message):
        ours.NeighborLoader(
            **{"data": graph(0, False, "edge_time"), "num_neighbors": [2], **options}
        )


def test_a_closed_loader_says_so_and_its_batches_stay():
    data = sorted_graph()
    with ours.NeighborLoader(data, [2], batch_size=3) as loader:
        batches = iter(loader)
        batch = next(batches)
    assert torch.equal(batch.x, data.x[batch.n_id])
    data.x += 1
    for use in lambda: next(batches), lambda: next(iter(loader)):
        with pytest.raises(GraphFeedError, match="closed"):
            use()
