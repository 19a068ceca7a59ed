"""Where nothing is left to chance, dumped batches are GraphBolt's, edge for edge."""

from functools import partial

import dgl
import dgl.graphbolt as gb
import numpy as np
import pytest
import torch
from conftest import load_batches
from dgl.nn import GraphConv, HeteroGraphConv
from dgl_made import opened

WIDTH = 4
# A fixture, its task, an edge feature, and each seed type's reverse.
GRAPHS = [
    ("movielens", "next", "timestamp", {"user:rates:movie": "movie:rated_by:user"}),
    (
        "shop",
        "links",
        "price",
        {"user:buys:item": "item:sold_to:user", "user:knows:user": "user:knows:user"},
    ),
]


def test_an_in_subgraph_is_graphbolts(dataset, tmp_path):
    flags = ["--all-nodes", "--fanout=-1", "--edge-ids", "--batch-size=250"]
    graph, (_, batches) = opened(dataset).graph, load_batches(dataset, tmp_path, *flags)
    for batch in batches:
        theirs = graph.in_subgraph(torch.tensor(batch["seeds"]))
        np.testing.assert_array_equal(batch["indptr_0"], theirs.sampled_csc.indptr)
        sources = batch["nodes"][batch["indices_0"]]
        np.testing.assert_array_equal(sources, theirs.sampled_csc.indices)
        np.testing.assert_array_equal(batch["edge_ids_0"], theirs.original_edge_ids)
    assert sum(len(batch["indices_0"]) for batch in batches) == graph.total_num_edges


def test_a_typed_in_subgraph_is_graphbolts(shop, tmp_path):
    flags = ["--all-nodes", "--fanout=-1", "--edge-ids", "--per-edge-type", "--batch-size=50"]
    graph, (_, batches) = opened(shop.path).graph, load_batches(shop.path, tmp_path, *flags)
    for batch in batches:
        theirs = graph.in_subgraph({t: torch.tensor(batch[f"{t}/seeds"]) for t in shop.ids})
        for name, csc in theirs.sampled_csc.items():
            sources = batch[f"{name.split(':')[0]}/nodes"][batch[f"{name}/indices_0"]]
            np.testing.assert_array_equal(batch[f"{name}/indptr_0"], csc.indptr)
            np.testing.assert_array_equal(sources, csc.indices)
            ids = theirs.original_edge_ids[name]
            np.testing.assert_array_equal(batch[f"{name}/edge_ids_0"], ids)
    assert sum(len(batch["indices_0"]) for batch in batches) == len(shop.edges)


def blocks_of(batch, graph, feature, hops):
    """DGL's blocks, the input layer's first."""
    types = {tuple(name.split(":")): name for name in graph.edge_type_to_id}
    sources = {t: torch.tensor(batch[f"{t}/nodes"]) for t in graph.node_type_to_id}
    blocks = []
    for hop in reversed(range(hops)):
        own = {
            key: {
                part: torch.tensor(batch[f"{name}/{part}_{hop}"])
                for part in ("indptr", "indices", "edge_ids", feature)
            }
            for key, name in types.items()
        }
        destinations = {t: sources[t][: len(own[s, r, t]["indptr"]) - 1] for s, r, t in types}
        block = dgl.create_block(
            {key: ("csc", (of["indptr"], of["indices"], [])) for key, of in own.items()},
            {t: len(rows) for t, rows in sources.items()},
            {t: len(rows) for t, rows in destinations.items()},
        )
        block.srcdata[dgl.NID] = sources
        block.edata[dgl.EID] = {key: of["edge_ids"] for key, of in own.items()}
        block.edata[feature] = {key: of[feature] for key, of in own.items()}
        blocks.append(block)
        sources = destinations
    return blocks


def graphbolts_batch(data, seeds, feature, reverses):
    items = gb.HeteroItemSet({t: gb.ItemSet(pairs, names="seeds") for t, pairs in seeds.items()})
    exclude = partial(
        gb.exclude_seed_edges, include_reverse_edges=True, reverse_etypes_mapping=reverses
    )
    # With one fanout for all types, GraphBolt 2.3 gives some edges the wrong ends for their ids.
    every_edge = torch.full((len(data.graph.edge_type_to_id),), -1)
    stages = gb.ItemSampler(items, len(items)).sample_neighbor(data.graph, [every_edge] * 2)
    keys = {name: [feature] for name in data.graph.edge_type_to_id}
    [batch] = stages.transform(exclude).fetch_feature(data.feature, edge_feature_keys=keys)
    return batch


def edge_table(blocks, layer, key, values):
    """Rows of id, source, destination and value, by id. Every layer's nodes start the first's."""
    rows, block = blocks[0].srcdata[dgl.NID], blocks[layer]
    src, dst = block.edges(etype=key, order="eid")
    columns = block.edges[key].data[dgl.EID], rows[key[0]][src], rows[key[2]][dst], values
    table = np.column_stack(columns)
    return table[table[:, 0].argsort()]


def rgcn_outputs(blocks, graph, seed_positions):
    """Each seed's two ends, from one model and one embedding whatever the batch."""
    torch.manual_seed(0)
    inputs = {t: torch.randn(count, WIDTH) for t, count in graph.num_nodes.items()}
    hidden = {t: inputs[t][rows] for t, rows in blocks[0].srcdata[dgl.NID].items()}
    relations = [name.split(":")[1] for name in graph.edge_type_to_id]
    for block in blocks:
        layer = HeteroGraphConv({name: GraphConv(WIDTH, WIDTH, "right") for name in relations})
        hidden = layer(block, hidden)
    return {
        name: [hidden[t][positions[:, end]] for end, t in enumerate(name.split(":")[::2])]
        for name, positions in seed_positions.items()
    }


@pytest.mark.parametrize("name, task, feature, reverses", GRAPHS, ids=[g[0] for g in GRAPHS])
def test_typed_blocks_are_graphbolts_and_give_an_rgcn_the_same_output(
    name, task, feature, reverses, request, tmp_path
):
    path = request.getfixturevalue(name).path
    flags = [f"--task={task}", "--fanout=-1,-1", "--per-edge-type", "--batch-size=8"]
    flags += ["--max-batches=1", "--temporal=off", "--edge-ids", f"--edge-features={feature}"]
    flags += [f"--reverse-type={seed}={reverse}" for seed, reverse in reverses.items()]
    data, (_, [batch]) = opened(path), load_batches(path, tmp_path, *flags)
    seeds = {t: torch.tensor(batch[f"{t}/seeds"]) for t in reverses}
    theirs = graphbolts_batch(data, seeds, feature, reverses)

    blocks, their_blocks = blocks_of(batch, data.graph, feature, 2), theirs.blocks
    for layer, block in enumerate(blocks):
        for key in block.canonical_etypes:
            found = edge_table(blocks, layer, key, block.edges[key].data[feature])
            values = theirs.edge_features[layer][":".join(key), feature]
            np.testing.assert_array_equal(found, edge_table(their_blocks, layer, key, values))
            assert len(found)

    positions = {t: batch[f"{t}/seed_positions"] for t in seeds}
    torch.testing.assert_close(
        rgcn_outputs(blocks, data.graph, positions),
        rgcn_outputs(their_blocks, data.graph, theirs.compacted_seeds),
        atol=1e-4,
        rtol=1e-4,
    )
