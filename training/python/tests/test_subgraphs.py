"""Disjoint, bidirectional and induced batches beside PyG's, with every neighbour taken."""

import graphfeed
import pytest
import torch
from graphfeed import Loader, Seeds
from test_pyg import whole_graph
from torch_geometric.data import Data, HeteroData
from torch_geometric.loader import NeighborLoader
from torch_geometric.utils import subgraph

pytestmark = pytest.mark.needs_spark
ALL = dict(fanout=[-1, -1], shuffle=False, output="pyg")
SHAPES = [(True, "directional"), (False, "bidirectional"), (True, "bidirectional")]


def entries(nodes):
    seeds = nodes.batch if "batch" in nodes else torch.zeros_like(nodes.n_id)
    return list(zip(seeds.tolist(), nodes.n_id.tolist(), strict=True))


def edges(store, sources, destinations):
    sources, destinations = entries(sources), entries(destinations)
    return sorted((sources[u], destinations[v]) for u, v in store.edge_index.t().tolist())


@pytest.mark.parametrize(("disjoint", "kind"), SHAPES)
def test_a_batch_is_pygs(plain, disjoint, kind):
    whole = whole_graph(plain)
    seeds = torch.tensor([5, 0, 599, 77, 5 if disjoint else 6])
    graph = Data(x=whole.x, edge_index=whole.edge_index)
    # PyG's own sort is not stable, and would reorder each node's edges.
    [theirs] = NeighborLoader(
        graph, [-1, -1], seeds, batch_size=8, disjoint=disjoint, subgraph_type=kind, is_sorted=True
    )
    [ours] = Loader(plain, seeds=seeds, disjoint=disjoint, subgraph=kind, **ALL)
    for key in ("n_id", "x", "batch", "edge_index", "num_sampled_nodes", "num_sampled_edges"):
        assert (key in ours) == (key in theirs), key
        if key in ours:
            torch.testing.assert_close(ours[key], theirs[key], rtol=0, atol=0)


@pytest.mark.filterwarnings("ignore:Cannot convert to bidirectional")
@pytest.mark.parametrize(("disjoint", "kind"), SHAPES)
def test_a_typed_batch_is_pygs(typed, disjoint, kind):
    whole, graph = whole_graph(typed), HeteroData()
    for name in whole.node_types:
        graph[name].num_nodes = whole[name].num_nodes
    for name in whole.edge_types:
        graph[name].edge_index = whole[name].edge_index
    seeds = torch.tensor([9, 400, 3])
    [theirs] = NeighborLoader(
        graph, [-1, -1], ("user", seeds), batch_size=8, disjoint=disjoint, subgraph_type=kind
    )
    [ours] = Loader(typed, seeds=Seeds(seeds, type="user"), disjoint=disjoint, subgraph=kind, **ALL)
    for name in graph.node_types:
        assert sorted(entries(ours[name])) == sorted(entries(theirs[name]))
    for name in graph.edge_types:
        found, wanted = (edges(b[name], b[name[0]], b[name[2]]) for b in (ours, theirs))
        assert found == wanted != []


def test_an_induced_batch_is_pygs_subgraph_of_its_nodes(plain):
    options = dict(edge_ids=True, edge_features="code")
    whole = whole_graph(plain, **options)
    ours = next(
        iter(Loader(plain, fanout=[2], batch_size=40, subgraph="induced", output="pyg", **options))
    )
    pairs, ids = subgraph(
        ours.n_id, whole.edge_index, whole.e_id, relabel_nodes=True, num_nodes=whole.num_nodes
    )
    order = pairs[1].argsort(stable=True)
    assert ours.edge_index.equal(pairs[:, order]) and ours.e_id.equal(ids[order])
    assert ours.edge_attr.equal(whole.edge_attr[ours.e_id]) and ours.num_edges > 80
    assert "num_sampled_edges" not in ours and "num_sampled_nodes" not in ours


def test_an_added_reverse_has_the_features_of_the_same_edge(spark, tmp_path):
    """Most pairs have parallel edges, some at one time, and the latest edges are held out."""
    ends = "pmod(hash(id), 9) AS u", "pmod(hash(-id), 7) AS i"
    table = spark.range(300).selectExpr(*ends, "id % 10 AS t", "float(pmod(id * 37, 300)) AS code")
    task = {"name": "next", "kind": "link_prediction", "split": {"time": [6, 8]}}
    path = graphfeed.preprocess(
        tmp_path / "out",
        edges={
            "type": "user:buys:item",
            "table": table,
            "time": "t",
            "undirected": True,
            "features": [{"name": "code"}],
            "tasks": [task],
        },
    )
    rows = {row.code: (row.u, row.i) for row in table.collect()}
    options = dict(split="test", fanout=[1], batch_size=1, edge_features="code", output="pyg")
    for batch in Loader(path, subgraph="bidirectional", **options):
        forward, backward = batch["buys"], batch["rev_buys"]
        for store, (users, items) in (
            (forward, forward.edge_index),
            (backward, backward.edge_index.flip(0)),
        ):
            pairs = zip(
                batch["user"].n_id[users].tolist(), batch["item"].n_id[items].tolist(), strict=True
            )
            assert [rows[code] for code in store.edge_attr.flatten().tolist()] == list(pairs)
        # Unless each end drew an edge between the two, either draw is there in both directions.
        assert forward.num_edges == 1 or set(forward.edge_attr.flatten().tolist()) == set(
            backward.edge_attr.flatten().tolist()
        )
