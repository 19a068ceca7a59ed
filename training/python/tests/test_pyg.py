"""Beside PyG's own loaders. With every neighbour taken, both must give the same subgraph."""

import pytest
import torch
from conftest import user_numbers
from graphfeed import Loader, OptionError, Seeds
from torch_geometric.data import Data, HeteroData
from torch_geometric.loader import LinkNeighborLoader, NeighborLoader
from torch_geometric.nn import GCN, GraphSAGE, to_hetero

pytestmark = pytest.mark.needs_spark
BUYS = ("user", "buys", "item")


def whole_graph(path, **options):
    """Every node in order, with all its in-edges."""
    [batch] = Loader(path, layerwise=True, batch_size=10_000, output="pyg", **options)
    for store in batch.node_stores:
        assert store.n_id.equal(torch.arange(len(store.n_id)))
    return batch


def edges_by_row(store, sources, destinations):
    ends = sources.n_id[store.edge_index[0]], destinations.n_id[store.edge_index[1]]
    return sorted(zip(*(end.tolist() for end in ends), strict=True))


def test_a_model_scores_as_it_does_on_pygs_batches(plain):
    whole = whole_graph(plain)
    graph = Data(x=whole.x, edge_index=whole.edge_index)
    seeds = torch.tensor([5, 0, 599, 77, 310])
    [theirs] = NeighborLoader(graph, [-1, -1], input_nodes=seeds, batch_size=8)
    [ours] = Loader(plain, seeds=seeds, fanout=[-1, -1], shuffle=False, output="pyg")
    assert type(ours) is Data and ours.validate()
    assert edges_by_row(ours, ours, ours) == edges_by_row(theirs, theirs, theirs)
    for key in ("batch_size", "num_sampled_nodes", "num_sampled_edges", "num_nodes"):
        assert getattr(ours, key) == getattr(theirs, key)
    model = GraphSAGE(graph.num_features, 8, 2).double()
    expected = model(theirs.x.double(), theirs.edge_index)[:5]
    torch.testing.assert_close(model(ours.x.double(), ours.edge_index)[:5], expected)
    trimmed = model(
        ours.x.double(),
        ours.edge_index,
        num_sampled_nodes_per_hop=ours.num_sampled_nodes,
        num_sampled_edges_per_hop=ours.num_sampled_edges,
    )
    torch.testing.assert_close(trimmed[:5], expected)


def test_a_typed_model_scores_as_it_does_on_pygs_batches(typed):
    whole = whole_graph(typed)
    graph = HeteroData()
    for name in whole.node_types:
        graph[name].x = torch.rand(whole[name].num_nodes, 4, dtype=torch.float64)
    for name in whole.edge_types:
        graph[name].edge_index = whole[name].edge_index
    seeds = torch.tensor([9, 400, 3])
    [theirs] = NeighborLoader(graph, [-1, -1], input_nodes=("user", seeds), batch_size=8)
    [ours] = Loader(
        typed, seeds=Seeds(seeds, type="user"), fanout=[-1, -1], shuffle=False, output="pyg"
    )
    assert type(ours) is HeteroData and ours.validate() and ours["user"].batch_size == 3
    assert ours.num_sampled_nodes_dict == theirs.num_sampled_nodes_dict
    assert ours.num_sampled_edges_dict == theirs.num_sampled_edges_dict
    for name in graph.edge_types:
        found, wanted = (edges_by_row(b[name], b[name[0]], b[name[2]]) for b in (ours, theirs))
        assert found == wanted != []
    reached = [name for name in graph.edge_types if name[0] != "shop"]
    model = to_hetero(GraphSAGE(4, 8, 2), (["item", "user"], reached)).double()
    x = {name: graph[name].x[ours[name].n_id] for name in graph.node_types}
    torch.testing.assert_close(
        model(x, ours.edge_index_dict)["user"][:3],
        model(theirs.x_dict, theirs.edge_index_dict)["user"][:3],
    )


def test_the_whole_graph_is_the_table(typed, friendships):
    whole = whole_graph(typed)
    with Loader(typed) as loader:
        ends = [loader.original_ids(end, "user") for end in whole["knows"].edge_index]
    assert sorted(zip(*ends, strict=True)) == sorted(
        map(tuple, friendships["src", "dst"].collect())
    )


@pytest.mark.parametrize("name", ["plain", "typed"])
def test_edge_attributes_follow_their_edges(name, request):
    path, kind = request.getfixturevalue(name), "user" if name == "typed" else None
    with Loader(path, fanout=[3, 3], batch_size=50, edge_features="code", output="pyg") as loader:
        batch = next(iter(loader))
        nodes, edges = (batch["user"], batch["knows"]) if kind else (batch, batch)
        sources, destinations = (
            user_numbers(loader, nodes.n_id[e], kind) for e in edges.edge_index
        )
    assert edges.edge_attr.flatten().tolist() == (sources * 1000 + destinations).tolist()
    assert len(edges.e_id.unique()) == edges.num_edges > 50


def test_several_features_keep_their_names_but_take_none_of_pygs(typed):
    batch = next(iter(Loader(typed, output="pyg")))
    assert {"float16", "feature_y"} <= set(batch["item"].keys()) and "y" not in batch["item"]
    assert "x" in batch["user"] and "x" not in batch["item"]
    assert batch["shop"].num_nodes == len(batch["shop"].n_id) == 7


def test_repeated_seeds_keep_a_label_each(plain):
    [batch] = Loader(plain, seeds=Seeds([5, 5, 7], labels=[0, 1, 2]), shuffle=False, output="pyg")
    assert batch.batch_size == 3 and batch.n_id[:3].tolist() == [5, 5, 7]
    assert batch.y.tolist() == batch.seed_positions.tolist() == [0, 1, 2]


def in_edges(store, sources, node):
    own = store.edge_index[1] == node
    columns = sources.n_id[store.edge_index[0, own]], store.e_id[own]
    return sorted(zip(*(column.tolist() for column in columns), strict=True))


@pytest.mark.parametrize("kind", [GraphSAGE, GCN])
def test_a_repeated_seed_scores_as_it_does_alone(plain, kind):
    sources, destinations = whole_graph(plain).edge_index
    looped = int(sources[sources == destinations][0])
    neighbour = int(sources[(destinations == looped) & (sources != looped)][0])
    distinct, picks = torch.tensor([looped, neighbour, 599]), torch.tensor([0, 1, 0, 2, 2, 1, 0])
    options = dict(fanout=[-1, -1], shuffle=False, edge_features="code", output="pyg")
    [once], [ours] = (Loader(plain, seeds=rows, **options) for rows in (distinct, distinct[picks]))
    assert ours.validate() and ours.y.equal(once.y[picks]) and ours.x[:7].equal(once.x[picks])
    assert ours.num_sampled_nodes == [7, *once.num_sampled_nodes[1:]]
    assert ours.num_sampled_edges == [(ours.edge_index[1] < 7).sum(), once.num_sampled_edges[1]]
    for copy, seed in enumerate(picks):
        assert in_edges(ours, ours, copy) == in_edges(once, once, seed)
    codes = dict(zip(once.e_id.tolist(), once.edge_attr.tolist(), strict=True))
    assert ours.edge_attr.tolist() == [codes[edge] for edge in ours.e_id.tolist()]
    model = kind(once.num_features, 8, 2).double()

    def scores(batch, trim):
        hops = dict(
            num_sampled_nodes_per_hop=batch.num_sampled_nodes,
            num_sampled_edges_per_hop=batch.num_sampled_edges,
        )
        return model(batch.x.double(), batch.edge_index, **(hops if trim else {}))

    for trim in (False, True):
        torch.testing.assert_close(scores(ours, trim)[:7], scores(once, trim)[picks])


def test_repeated_seeds_of_two_types_score_as_they_do_alone(typed):
    picks = {"user": torch.tensor([0, 0, 1, 0]), "item": torch.tensor([0, 1, 1])}
    options = dict(fanout=[-1, -1], shuffle=False, edge_ids=True, output="pyg")

    def batch_of(rows):
        seeds = [Seeds(rows[name] * 3 + 2, type=name, labels=rows[name]) for name in rows]
        return next(iter(Loader(typed, seeds=seeds, **options)))

    once, ours = batch_of({name: rows.unique() for name, rows in picks.items()}), batch_of(picks)
    assert ours.validate()
    for key in ours.edge_types:
        assert sum(ours[key].num_sampled_edges) == ours[key].num_edges
        for copy, seed in enumerate(picks[key[2]]):
            assert in_edges(ours[key], ours[key[0]], copy) == in_edges(
                once[key], once[key[0]], seed
            )
    reached = [key for key in ours.edge_types if key[0] != "shop"]
    model = to_hetero(GraphSAGE(1, 8, 2), (["item", "user"], reached)).double()
    found, expected = (
        model({name: b[name].n_id[:, None].double() for name in picks}, b.edge_index_dict)
        for b in (ours, once)
    )
    for name, rows in picks.items():
        assert ours[name].batch_size == len(rows) and ours[name].y.equal(rows)
        torch.testing.assert_close(found[name][: len(rows)], expected[name][rows])


def test_a_padded_batch_has_a_node_and_a_label_for_each_seed(plain):
    seeds = Seeds([4, 9, 2], labels=[40, 90, 20], times=[14, 19, 12])
    [batch] = Loader(plain, seeds=seeds, batch_size=8, remainder="pad", output="pyg")
    assert batch.validate() and batch.batch_size == 8 and batch.y.equal(batch.n_id[:8] * 10)
    assert batch.seed_time[:8].equal(batch.n_id[:8] + 10)


def test_links_have_pygs_labels(plain, typed):
    seeds = Seeds([[1, 2], [3, 4]], negatives=[[5, 6], [7, 8]], times=[10, 20])
    [batch] = Loader(plain, seeds=seeds, temporal="uniform", shuffle=False, output="pyg")
    pairs = batch.n_id[batch.edge_label_index].t().tolist()
    assert pairs == [[1, 2], [3, 4], [1, 5], [1, 6], [3, 7], [3, 8]]
    assert batch.edge_label.tolist() == [1, 1, 0, 0, 0, 0]
    assert batch.edge_label_time.tolist() == [10, 20, 10, 10, 20, 20]

    batch = next(iter(Loader(typed, task="stars", batch_size=30, negatives=1, output="pyg")))
    items = batch["item"].n_id[batch[BUYS].edge_label_index[1, :30]]
    assert batch[BUYS].edge_label.tolist() == (items % 5 + 1).tolist() + [0] * 30


@pytest.mark.parametrize("labels", [[1, 1, 2], [0, 1, 1], [0.0, 1.0, 2.0], [0.5, 1.0, 2.0]])
def test_listed_labels_make_room_for_negatives_as_in_pyg(plain, labels):
    pairs, labels = torch.tensor([[1, 2], [3, 4], [5, 6]]), torch.tensor(labels)
    graph = Data(edge_index=pairs.t().contiguous(), num_nodes=10)
    [theirs] = LinkNeighborLoader(
        graph, [1], graph.edge_index, labels, neg_sampling="binary", batch_size=3
    )
    [ours] = Loader(
        plain, seeds=Seeds(pairs, labels=labels), negatives=1, shuffle=False, output="pyg"
    )
    torch.testing.assert_close(ours.edge_label, theirs.edge_label)


def test_an_empty_batch_gives_a_model_zero_gradients(plain):
    [batch] = Loader(plain, batch_size=1000, rank=1, ranks=2, remainder="empty", output="pyg")
    model = GraphSAGE(batch.num_features, 8, 2, 3)
    scores = model(batch.x, batch.edge_index)[: batch.batch_size]
    torch.nn.functional.cross_entropy(scores, batch.y, reduction="sum").backward()
    assert batch.batch_size == 0 and not any(p.grad.any() for p in model.parameters())


def test_a_typed_graph_needs_a_fanout_per_edge_type(typed):
    with pytest.raises(OptionError, match="per_edge_type=True"):
        Loader(typed, per_edge_type=False, output="pyg")
