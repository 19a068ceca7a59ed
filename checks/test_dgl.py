import shutil
import signal
import subprocess
from collections import Counter

import dgl.graphbolt as gb
import numpy as np
import pandas as pd
import pytest
import torch
import yaml
from conftest import ROOT, graphfeed, manifest

OPENINGS = [{"force_preprocess": False}, {}]


def open_copy(dataset, folder, **options):
    """A plain open rebuilds preprocessed/, so it gets a copy."""
    return gb.OnDiskDataset(str(shutil.copytree(dataset, folder / "copy")), **options).load()


def original_ids(dataset):
    files = manifest(dataset)["node_types"][0]["id_map"]
    return pd.concat(pd.read_parquet(dataset / f) for f in files).sort_values("row").id.to_numpy()


def edges_of(graph):
    destinations = np.repeat(np.arange(graph.total_num_nodes), np.diff(graph.csc_indptr.numpy()))
    return graph.indices.numpy(), destinations


def pairs(sources, destinations):
    return Counter(zip(sources, destinations, strict=True))


def assert_holds(data, dataset, edges, features, labels):
    """Compares what DGL sees and samples with the tables, by original id."""
    ids = original_ids(dataset)
    assert pairs(*(ids[ends] for ends in edges_of(data.graph))) == edges
    np.testing.assert_array_equal(data.feature.read("node", None, "feat"), features.loc[ids])

    task, classes = data.tasks[0], np.array(manifest(dataset)["tasks"][0]["classes"])
    assert task.metadata == {"name": "node_classification", "num_classes": labels.nunique()}
    seen = []
    for seeds, codes in (s[:] for s in (task.train_set, task.validation_set, task.test_set)):
        seen += zip(ids[seeds], classes[codes], strict=True)
    assert sorted(seen) == sorted(labels.items())

    stages = gb.ItemSampler(task.train_set, 64).sample_neighbor(data.graph, [3, 3])
    batch = next(iter(stages.fetch_feature(data.feature, node_feature_keys=["feat"])))
    nodes = ids[batch.input_nodes]
    np.testing.assert_array_equal(batch.node_features["feat"], features.loc[nodes])
    sources, destinations = batch.blocks[0].edges()
    sampled = pairs(nodes[sources], nodes[destinations])
    assert sampled and sampled <= edges


@pytest.mark.parametrize("options", OPENINGS)
def test_dgl_sees_the_tables(tables, dataset, options, tmp_path):
    nodes = tables.nodes.set_index("id")
    assert_holds(
        open_copy(dataset, tmp_path, **options),
        dataset,
        pairs(tables.edges["from"], tables.edges["to"]),
        pd.DataFrame(np.stack(nodes.v), nodes.index),
        nodes.y.dropna(),
    )
    assert graphfeed("verify", tmp_path / "copy")["ok"]


def test_dumped_batches_match_the_tables_and_dgls_counts(tables, dataset, tmp_path):
    graphfeed("load", dataset, "--fanout=4,-1", "--batch-size=50", "--dump", tmp_path / "dump")
    batch, ids = np.load(tmp_path / "dump/batch-00001.npz"), original_ids(dataset)
    nodes, table = ids[batch["nodes"]], tables.nodes.set_index("id")
    classes = np.array(manifest(dataset)["tasks"][0]["classes"])
    np.testing.assert_array_equal(batch["feat"], np.stack(table.v[nodes]))
    np.testing.assert_array_equal(classes[batch["labels"]], table.y[nodes[batch["seed_positions"]]])

    graph = open_copy(dataset, tmp_path, force_preprocess=False).graph
    for hop, fanout in enumerate([4, -1]):
        indptr, indices = batch[f"indptr_{hop}"], batch[f"indices_{hop}"]
        frontier = torch.tensor(batch["nodes"][: len(indptr) - 1])
        theirs = graph.sample_neighbors(frontier, torch.tensor([fanout]))
        np.testing.assert_array_equal(indptr, theirs.sampled_csc.indptr)
        sampled = pairs(nodes[indices], np.repeat(nodes[: len(frontier)], np.diff(indptr)))
        assert sampled <= pairs(tables.edges["from"], tables.edges["to"])


def test_a_raw_graphbolt_dataset_gives_what_dgl_makes_of_it(tmp_path):
    rng, raw = np.random.default_rng(1), tmp_path / "raw"
    raw.mkdir()

    def saved(name, array):
        np.save(raw / name, array)
        return {"name": name, "format": "numpy", "path": f"{name}.npy"}

    features = {"on": rng.random((50, 3)).astype(np.float16), "né": rng.random((4, 50)).T}
    train = [saved("seeds", rng.permutation(50)[:9]), saved("labels", rng.integers(0, 2, (9, 4)))]
    metadata = {
        "graph": {"nodes": [{"num": 50}], "edges": [saved("e", rng.integers(0, 48, (300, 2)).T)]},
        "feature_data": [{"domain": "node", **saved(*item)} for item in features.items()],
        "tasks": [{"name": "t", "train_set": [{"data": train}]}],
    }
    (raw / "metadata.yaml").write_text(yaml.safe_dump(metadata))
    graphfeed("preprocess", raw / "metadata.yaml", "--out", tmp_path / "out")

    theirs = open_copy(raw, tmp_path / "theirs")
    ours = open_copy(tmp_path / "out", tmp_path / "ours", force_preprocess=False)
    assert pairs(*edges_of(ours.graph)) == pairs(*edges_of(theirs.graph))
    for name, values in features.items():
        np.testing.assert_array_equal(ours.feature.read("node", None, name), values, strict=True)
    torch.testing.assert_close(ours.tasks[0].train_set[:], theirs.tasks[0].train_set[:])


def test_a_killed_job_leaves_the_dataset_whole_for_both(tables, dataset, tmp_path):
    out = shutil.copytree(dataset, tmp_path / "out")
    command = [ROOT / "graphfeed", "preprocess", *tables.flags, "--undirected", "--overwrite"]
    command += ["--conf=spark.graphfeed.taskRows=200", "--out", out]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as job:
        next(line for line in job.stderr if "Writing edges" in line)
        job.kill()
    assert job.returncode == -signal.SIGKILL
    assert graphfeed("verify", out)["ok"]
    assert manifest(out) == manifest(dataset)
    assert open_copy(out, tmp_path, force_preprocess=False).graph.total_num_edges == 6000
