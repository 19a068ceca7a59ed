"""DGL reads the writer's files for typed graphs. RandomGraph, a Java test class, writes them."""

import json
import shutil
import subprocess

import dgl.graphbolt as gb
import numpy as np
import pandas as pd
import pytest
import torch
from conftest import ROOT, manifest

# How each is written, then its numbers of node and edge types. Above 256, type ids are int16.
GRAPHS = ["whole-5-9", "whole-2-1", "whole-1-1", "whole-2-257", "extended-1-1", "extended-3-4"]
OPENINGS = [{"force_preprocess": False}, {"include_original_edge_id": True}]


@pytest.fixture(scope="module")
def graphs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("typed")
    jars = ["dataset/target/test-classes", "cli/target/graphfeed.jar"]
    jars += ["cli/embedded-spark/target/jars/*"]
    main = "io.graphfeed.dataset.internal.write.RandomGraph"
    subprocess.run(["java", "-cp", ":".join(jars), main, folder, *GRAPHS], cwd=ROOT, check=True)
    return folder


def edges_in(data, only_type):
    """Every edge as DGL holds it, with the feature that its id leads to."""
    graph = data.graph
    to = np.repeat(np.arange(graph.total_num_nodes), np.diff(graph.csc_indptr.numpy()))
    found = pd.DataFrame({"from": graph.indices, "to": to, **graph.edge_attributes})
    names = {number: name for name, number in (graph.edge_type_to_id or {}).items()}
    found["typeName"] = [names[t] for t in graph.type_per_edge.tolist()] if names else only_type
    found["tag"] = [
        data.feature.read("edge", name if names else None, "tag")[edge].item()
        for name, edge in zip(found.typeName, found._ORIGINAL_EDGE_ID, strict=True)
    ]
    return found


@pytest.mark.parametrize("options", OPENINGS)
@pytest.mark.parametrize("name", GRAPHS)
def test_dgl_agrees_on_every_edge_feature_and_seed(graphs, name, options, tmp_path):
    expected = pd.DataFrame(json.loads((graphs / f"{name}.json").read_bytes()))
    described = manifest(graphs / name)
    nodes, edges = (
        {t["name"]: t["count"] for t in described[f"{d}_types"]} for d in ("node", "edge")
    )
    typed = len(nodes) + len(edges) > 2
    data = gb.OnDiskDataset(str(shutil.copytree(graphs / name, tmp_path / "g")), **options).load()

    columns = ["from", "to", "typeName"]
    found = edges_in(data, expected.typeName[0]).rename(columns={"timestamp": "time"})
    if "force_preprocess" in options:
        columns += ["weight", "time"]
        assert found.tag.tolist() == expected.tag.tolist()
    ours, theirs = (table.sort_values("tag")[columns] for table in (expected, found))
    assert theirs.to_numpy().tolist() == ours.to_numpy().tolist()

    tags = [data.feature.read("node", node if typed else None, "tag") for node in nodes]
    assert torch.cat(tags).flatten().tolist() == list(range(sum(nodes.values())))
    if typed:
        assert data.graph.num_nodes == nodes
        assert data.graph.node_type_to_id == {node: i for i, node in enumerate(sorted(nodes))}
        assert data.graph.edge_type_to_id == {edge: i for i, edge in enumerate(sorted(edges))}
        assert data.graph.type_per_edge.dtype == (torch.int16 if len(edges) > 256 else torch.uint8)

    task = data.tasks[0]
    assert len(task.test_set) == 0 and task.train_set.names == ("seeds", "timestamp")
    train = task.train_set[:] if typed else {expected.typeName[0]: task.train_set[:]}
    for edge, own in expected.groupby("typeName"):
        seeds, times = train[edge]
        np.testing.assert_array_equal(seeds, own[["source", "destination"]])
        np.testing.assert_array_equal(times, own.time)


def test_dgls_sampler_finds_each_types_edges(graphs):
    expected = pd.DataFrame(json.loads((graphs / "whole-5-9.json").read_bytes()))
    data = gb.OnDiskDataset(str(graphs / "whole-5-9"), force_preprocess=False).load()
    seeds = {node: torch.arange(count).int() for node, count in data.graph.num_nodes.items()}
    sample = data.graph.sample_neighbors(seeds, torch.tensor([-1] * 9), probs_name="weight")
    for edge, own in expected[expected.weight > 0].groupby("typeName"):
        tags = data.feature.read("edge", edge, "tag", sample.original_edge_ids[edge]).flatten()
        sources = sample.sampled_csc[edge].indices
        assert dict(zip(tags.tolist(), sources.tolist(), strict=True)) == dict(
            zip(own.tag, own.source, strict=True)
        )
