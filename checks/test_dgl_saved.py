"""A graph that graphfeed.save wrote, as GraphBolt reads it."""

import os
import subprocess
from pathlib import Path

import dgl.graphbolt as gb
import pytest
import torch
from conftest import ROOT

SAVE = """
import sys, torch
from graphfeed._save import save
from torch_geometric.data import HeteroData
save(HeteroData(torch.load(sys.argv[1])), sys.argv[2])
"""


@pytest.mark.skipif("PYG" not in os.environ, reason="needs an environment with PyG")
def test_graphbolt_samples_the_saved_edges_with_their_features(tmp_path):
    torch.manual_seed(0)
    ends = {("user", "rates", "item"): (30, 9), ("item", "like", "item"): (9, 9)}
    stores = {"user": {"num_nodes": 30}, "item": {"num_nodes": 9, "y": torch.arange(9) % 3}}
    stores["item"]["train_mask"] = torch.arange(9) > 4
    for key, counts in ends.items():
        index = torch.stack([torch.randint(count, (200,)) for count in counts])
        stores[key] = {"edge_index": index, "stars": torch.rand(200).double()}
    torch.save(stores, tmp_path / "stores.pt")
    subprocess.run(
        [Path(os.environ["PYG"], "bin/python"), "-c", SAVE, "stores.pt", "out"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(ROOT / "training/python/src")},
        check=True,
    )
    data = gb.OnDiskDataset(str(tmp_path / "out"), force_preprocess=False).load()
    seeds, labels = data.tasks[0].train_set[:]["item"]
    assert (seeds.tolist(), labels.tolist()) == ([5, 6, 7, 8], [2, 0, 1, 2])
    sampled = data.graph.in_subgraph({"item": torch.arange(9).int()})
    for key in ends:
        name = ":".join(key)
        ids, columns = sampled.original_edge_ids[name], sampled.sampled_csc[name]
        positions, stars = (
            data.feature.read("edge", name, feature, ids).flatten()
            for feature in ("original_id", "stars")
        )
        found = torch.stack([columns.indices, torch.repeat_interleave(columns.indptr.diff())])
        assert sorted(positions.tolist()) == list(range(200))
        assert found.tolist() == stores[key]["edge_index"][:, positions].tolist()
        assert stars.equal(stores[key]["stars"][positions])
