"""The Python package's DGL output. With every neighbour taken, it must be DGL's own sample."""

import dgl
import graphfeed
import numpy as np
import torch
import yaml
from conftest import manifest
from dgl.nn import GraphConv, HeteroGraphConv, SAGEConv

ALL = dict(fanout=[-1, -1], device="cpu", output="dgl", edge_ids=True)


def graph_of(path):
    """From the raw edge lists, which are in the order of the edge ids."""
    listed = yaml.safe_load((path / "metadata.yaml").read_text())["graph"]
    edges = {
        tuple(entry.get("type", "node:edge:node").split(":")): tuple(
            torch.tensor(np.load(path / entry["path"])).long()
        )
        for entry in listed["edges"]
    }
    return dgl.heterograph(edges, {e.get("type", "node"): e["num"] for e in listed["nodes"]})


def edges_of(block, key):
    sources, destinations = block.edges(etype=key, order="eid")
    columns = (
        block.edges[key].data[dgl.EID],
        block.srcnodes[key[0]].data[dgl.NID][sources],
        block.dstnodes[key[2]].data[dgl.NID][destinations],
    )
    return sorted(torch.stack(columns, 1).tolist())


def assert_same_blocks(ours, theirs):
    for our, their in zip(ours, theirs, strict=True):
        for key in their.canonical_etypes:
            assert edges_of(our, key) == edges_of(their, key)
    assert ours[0].num_edges() > ours[1].num_edges() > 0


def test_blocks_come_outermost_first_and_give_a_model_dgls_scores(dataset):
    graph = graph_of(dataset)
    [stored] = manifest(dataset)["features"]
    graph.ndata["feat"] = torch.tensor(np.load(dataset / stored["array"]["path"]))
    with graphfeed.Loader(dataset, batch_size=6, **ALL) as loader:
        inputs, outputs, blocks = next(iter(loader))
    with graphfeed.Loader(dataset, batch_size=6, device="cpu") as loader:
        assert blocks[-1].dstdata["label"].equal(next(iter(loader))["labels"])
    _, _, theirs = dgl.dataloading.NeighborSampler([-1, -1]).sample(graph, outputs)
    assert_same_blocks(blocks, theirs)
    assert inputs.equal(blocks[0].srcdata[dgl.NID])
    first, second = SAGEConv(5, 4, "mean"), SAGEConv(4, 3, "mean")
    torch.testing.assert_close(
        *(second(b[1], first(b[0], b[0].srcdata["feat"])) for b in (blocks, theirs))
    )


def test_typed_links_come_as_dgls_edge_sampler_gives_them(shop):
    graph = graph_of(shop.path)
    options = dict(task="links", batch_size=4, negatives=2, exclude="none", edge_features="price")
    with graphfeed.Loader(shop.path, **options, **ALL) as loader:
        _, pairs, negatives, blocks = next(iter(loader))
    assert (pairs.num_edges(), negatives.num_edges()) == (4, 8)
    rows = pairs.ndata[dgl.NID]
    for key in pairs.canonical_etypes:
        sources, destinations = pairs.edges(etype=key)
        assert graph.has_edges_between(rows[key[0]][sources], rows[key[2]][destinations], key).all()
        assert negatives.edges(etype=key)[0].equal(sources.repeat_interleave(2))
        data = blocks[0].edges[key].data
        prices = shop.edges.price[shop.edges.type == ":".join(key)].to_numpy()
        assert np.array_equal(data["price"].flatten(), prices[data[dgl.EID]])
    _, _, theirs = dgl.dataloading.NeighborSampler([-1, -1]).sample(graph, rows)
    assert_same_blocks(blocks, theirs)
    inputs = {kind: torch.randn(graph.num_nodes(kind), 4) for kind in graph.ntypes}
    layer = HeteroGraphConv({name: GraphConv(4, 4, "right") for name in graph.etypes})

    def scores(pair):
        hidden = {kind: inputs[kind][found] for kind, found in pair[0].srcdata[dgl.NID].items()}
        return layer(pair[1], layer(pair[0], hidden))

    torch.testing.assert_close(scores(blocks), scores(theirs))


def test_each_repeat_of_a_seed_is_a_destination_with_its_own_label(dataset):
    picks = torch.tensor([0, 0, 1, 2, 1])
    with graphfeed.Loader(dataset, batch_size=3, **ALL) as loader:
        _, distinct, once = next(iter(loader))
    seeds = graphfeed.Seeds(distinct[picks], labels=range(5))
    with graphfeed.Loader(dataset, seeds=seeds, shuffle=False, **ALL) as loader:
        [(inputs, outputs, blocks)] = loader
    assert outputs.equal(distinct[picks]) and inputs[:5].equal(outputs)
    assert blocks[-1].dstdata["label"].tolist() == [0, 1, 2, 3, 4]
    for ours, theirs in zip(blocks, once, strict=True):
        [key] = ours.canonical_etypes
        assert set(map(tuple, edges_of(ours, key))) == set(map(tuple, edges_of(theirs, key)))
    first, second = SAGEConv(5, 4, "mean"), SAGEConv(4, 3, "mean")
    found, expected = (second(b[1], first(b[0], b[0].srcdata["feat"])) for b in (blocks, once))
    torch.testing.assert_close(found, expected[picks])


def test_a_padded_typed_batch_scores_each_seed_as_dgl_does(shop):
    graph = graph_of(shop.path)
    kind = graph.canonical_etypes[0][2]
    seeds = graphfeed.Seeds([0, 1], type=kind, labels=[10, 11])
    with graphfeed.Loader(shop.path, seeds=seeds, batch_size=5, remainder="pad", **ALL) as loader:
        [(_, outputs, blocks)] = loader
    assert len(outputs[kind]) == 5
    assert blocks[-1].dstnodes[kind].data["label"].equal(outputs[kind] + 10)
    inputs = {name: torch.randn(graph.num_nodes(name), 4) for name in graph.ntypes}
    layer = HeteroGraphConv({name: SAGEConv(4, 4, "mean") for name in graph.etypes})
    hidden = {name: inputs[name][rows] for name, rows in blocks[0].srcdata[dgl.NID].items()}
    torch.testing.assert_close(
        layer(blocks[1], layer(blocks[0], hidden))[kind],
        layer(graph, layer(graph, inputs))[kind][outputs[kind]],
    )


def test_an_empty_batch_has_empty_blocks(dataset):
    with graphfeed.Loader(dataset, rank=1, ranks=2, remainder="empty", **ALL) as loader:
        [(inputs, outputs, blocks)] = loader
    assert len(inputs) == len(outputs) == blocks[0].num_edges() == 0
    assert blocks[0].srcdata["feat"].shape == (0, 5)


def assert_blocks_hold_the_walks(path, seeds):
    options = dict(seeds=seeds, walks=6, walk_length=3, fanout=[3, 2], shuffle=False, device="cpu")
    with graphfeed.Loader(path, **options) as loader:
        [plain] = loader
        firsts = dict(
            zip(loader.node_types, np.cumsum([0, *loader.node_types.values()]), strict=False)
        )
    with graphfeed.Loader(path, output="dgl", **options) as loader:
        [(_, _, blocks)] = loader
    for hop, block in enumerate(reversed(blocks)):
        found = set()
        for key in block.canonical_etypes:
            sources, destinations = block.edges(etype=key, order="eid")
            columns = (
                block.srcnodes[key[0]].data[dgl.NID][sources] + firsts[key[0]],
                block.dstnodes[key[2]].data[dgl.NID][destinations] + firsts[key[2]],
                block.edges[key].data["weights"],
            )
            found |= set(map(tuple, torch.stack(columns, 1).tolist()))
        destinations = torch.repeat_interleave(plain[f"indptr_{hop}"].diff())
        ends = plain["nodes"][plain[f"indices_{hop}"]], plain["nodes"][destinations]
        expected = torch.stack([*ends, plain[f"visit_counts_{hop}"]], 1).tolist()
        assert found == set(map(tuple, expected)) != set()


def test_walks_give_their_visit_counts_as_weights(dataset, shop):
    assert_blocks_hold_the_walks(dataset, [0, 2, 0, 1])
    assert_blocks_hold_the_walks(shop.path, graphfeed.Seeds([0, 2, 0, 1], type="user"))
