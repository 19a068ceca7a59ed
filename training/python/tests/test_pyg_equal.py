"""Where no draw is left to chance, graphfeed.pyg yields the batches of PyG's own loaders."""

import itertools
import random

import graphfeed.pyg as ours
import pytest
import torch
import torch_geometric.loader as theirs
from graphfeed.pyg._sampler import random_seed
from pyg_oracle import BUYS, FOLLOWS, SELLS, assert_same, graph, in_one_order
from torch_geometric.data import Data
from torch_geometric.sampler import NegativeSampling
from torch_geometric.utils import bipartite_subgraph

KINDS = ["directional", "bidirectional"]
TIMES = [None, "time", "edge_time"]
OF_EDGES = {"e_id", "edge_attr", "edge_weight", "edge_time"}


def sampling(chance, data, typed, time_attr, kind):
    """Options under which every draw is determined."""
    hops = chance.randint(1, 3)
    options = {"subgraph_type": kind, "time_attr": time_attr, "batch_size": chance.randint(1, 9)}
    options |= {"disjoint": chance.random() < 0.4, "drop_last": chance.random() < 0.3}
    fanouts = [-1, -1, 0, 100]
    if time_attr and chance.random() < 0.6:
        options["temporal_strategy"], fanouts = "last", [-1, 1, 2, 3]
    elif not time_attr and chance.random() < 0.3:
        options["weight_attr"] = "edge_weight"
    elif chance.random() < 0.3:
        options["replace"], fanouts = True, [-1, -1, 0]
    options["num_neighbors"] = chance.choices(fanouts, k=hops)
    if typed:
        by_type = {key: chance.choices(fanouts, k=hops) for key in data.edge_types}
        # These edges have no times, and so no last ones.
        options["num_neighbors"] = by_type | {SELLS: [-1] * hops}
        if options.get("weight_attr"):
            options["num_neighbors"] = [-1] * hops
    return options


def compare(data, found, wanted, kind):
    ignored = ()
    if kind == "bidirectional" and isinstance(data, Data):
        # PyG keeps any one of the edges that join two nodes, in either direction.
        ignored, ends, stored = (
            OF_EDGES,
            found.n_id[found.edge_index],
            data.edge_index[:, found.e_id],
        )
        assert ((stored == ends).all(0) | (stored == ends.flip(0)).all(0)).all()
        assert torch.equal(found.edge_attr, data.edge_attr[found.e_id])
    assert_same(in_one_order(found), in_one_order(wanted), ignored)


@pytest.mark.filterwarnings("ignore:Cannot convert to bidirectional")
@pytest.mark.parametrize(("typed", "time_attr", "kind"), [*itertools.product([0, 1], TIMES, KINDS)])
def test_nodes(typed, time_attr, kind):
    for seed in range(8):
        chance, data = random.Random(seed), graph(seed, typed, time_attr, time_attr == "time")
        options = sampling(chance, data, typed, time_attr, kind)
        store = data["user"] if typed else data
        rows = torch.randperm(store.num_nodes)[:13]
        nodes = [None, store.train_mask, rows, rows.tolist()][seed % 4]
        count = store.num_nodes if nodes is None else int(nodes.sum()) if seed % 4 == 1 else 13
        if time_attr == "edge_time" or (time_attr and chance.random() < 0.5):
            options["input_time"] = torch.randint(-25, 60, (count,))
        options["input_nodes"] = nodes if not typed else "user" if seed == 0 else ("user", nodes)
        epochs = []
        for module in ours, theirs:
            loader = module.NeighborLoader(data, shuffle=seed > 3, **options)
            torch.manual_seed(seed)
            epochs.append(list(loader))
            assert len(epochs[-1]) == len(loader) > 0
        for found, wanted in zip(*epochs, strict=True):
            compare(data, found, wanted, kind)


@pytest.mark.filterwarnings("ignore:Cannot convert to bidirectional")
@pytest.mark.parametrize(("typed", "time_attr", "kind"), [*itertools.product([0, 1], TIMES, KINDS)])
def test_links(typed, time_attr, kind):
    for seed in range(8):
        chance, data = random.Random(seed), graph(seed, typed, time_attr, time_attr == "time")
        options = sampling(chance, data, typed, time_attr, kind)
        key = chance.choice([FOLLOWS, BUYS]) if typed else None
        edges = (data[key] if typed else data).edge_index
        listed = chance.choice([None, edges[:, :11], edges[:, 5:15] // 2])
        count = (edges if listed is None else listed).shape[1]
        options["edge_label_index"] = (
            listed if not typed else key if listed is None else (key, listed)
        )
        weights = torch.rand((data[key[2]] if typed else data).num_nodes)
        options |= [
            {},
            {"neg_sampling_ratio": 0.4},
            {"neg_sampling": {"mode": "binary", "amount": 2.5}},
            {"neg_sampling": "binary"},
            {},
            {"neg_sampling": "triplet"},
            {"neg_sampling": NegativeSampling("triplet", 3)},
            {"neg_sampling": NegativeSampling("triplet", 2, dst_weight=weights)},
        ][seed]
        if seed in (1, 2, 4):
            options["edge_label"] = torch.randint(3, (count,)) if seed < 4 else torch.rand(count, 2)
        if time_attr:
            options["edge_label_time"] = torch.randint(-15, 60, (count,))
        loader, oracle = (module.LinkNeighborLoader(data, **options) for module in (ours, theirs))
        torch.manual_seed(seed)
        first = random_seed()
        torch.manual_seed(seed)
        assert len(loader) == len(oracle) > 0
        for number, (found, index) in enumerate(zip(loader, oracle.batch_sampler, strict=True)):
            # The state that the loader draws this batch's negatives from.
            torch.manual_seed(first + number)
            compare(data, found, oracle(index), kind)


@pytest.mark.parametrize("typed", [0, 1])
def test_an_induced_subgraph_has_every_edge_among_the_sampled_nodes(typed):
    """PyG's own loader needs torch-sparse for this, so its subgraph function is the oracle."""
    data = graph(3, typed)
    options = {"input_nodes": "user" if typed else None, "batch_size": 4}
    induced = ours.NeighborLoader(data, [-1], subgraph_type="induced", **options)
    for found, plain in zip(induced, theirs.NeighborLoader(data, [-1], **options), strict=True):
        for store, other in zip(found.node_stores, plain.node_stores, strict=True):
            assert sorted(store.n_id.tolist()) == sorted(other.n_id.tolist())
            assert "num_sampled_nodes" not in store
        for store, own in zip(found.edge_stores, data.edge_stores, strict=True):
            ends = [(found[store._key[e]] if typed else found).n_id for e in (0, -1)]
            wanted, ids = bipartite_subgraph(
                ends, own.edge_index, torch.arange(own.num_edges), size=own.size()
            )
            order = store.e_id.argsort()
            assert torch.equal(store.e_id[order], ids)
            assert torch.equal(store.edge_attr[order], own.edge_attr[ids])
            assert torch.equal(
                torch.stack([ends[e][store.edge_index[e, order]] for e in (0, 1)]), wanted
            )


@pytest.mark.parametrize("typed", [0, 1])
def test_no_hop_gives_only_the_seeds(typed):
    data, nodes = graph(0, typed), "item" if typed else None
    found, wanted = (
        m.NeighborLoader(data, [], nodes, batch_size=5)([4, 1]) for m in (ours, theirs)
    )
    assert_same(found, wanted)


def test_repeated_seeds_stay_apart_in_disjoint_subgraphs():
    data, nodes = graph(0, False), torch.tensor([3, 5, 3, 3])
    found, wanted = (
        next(iter(m.NeighborLoader(data, [-1, -1], nodes, disjoint=True, batch_size=4)))
        for m in (ours, theirs)
    )
    assert_same(in_one_order(found), in_one_order(wanted))


def test_each_repeat_of_a_seed_has_that_nodes_edges():
    """PyG gives such a batch edges that the graph does not have."""
    data, nodes = graph(0, False), torch.tensor([3, 3, 5, 3])
    batch = next(iter(ours.NeighborLoader(data, [-1], nodes, batch_size=4)))
    assert torch.equal(batch.n_id[:4], nodes)
    assert torch.equal(batch.x, data.x[batch.n_id])
    assert torch.equal(batch.n_id[batch.edge_index], data.edge_index[:, batch.e_id])
    assert torch.equal(batch.edge_index[1].bincount(), data.edge_index[1].bincount()[nodes])
