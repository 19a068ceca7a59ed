"""`train` on Cora through the launcher, and the other commands without DJL."""

import os
import subprocess
import zipfile

import pytest
from conftest import ROOT, graphfeed
from real_data import DATA

pytestmark = pytest.mark.skipif("DATA" not in os.environ, reason="DATA names no data folder")
# With one thread, PyTorch does not spin on a core that another check is using.
QUIET = ["--device=cpu", "--model-threads=1"]


@pytest.fixture(scope="module")
def cora(tmp_path_factory):
    out = tmp_path_factory.mktemp("cora") / "graph"
    edges = ["--edges", DATA / "cora/cora.cites", "--src=1", "--dst=0", "--undirected"]
    nodes = ["--nodes", DATA / "cora/cora.content.gz", "--features=1-1433", "--label=1434"]
    graphfeed("preprocess", *edges, *nodes, "--no-header", "--split=0.6,0.2,0.2", "--out", out)
    return out


@pytest.fixture(scope="module")
def unbroken(cora):
    return graphfeed("train", cora, *QUIET)


def figures(result):
    keys = ["batches", "nodes_per_batch", "loss", "validation_accuracy"]
    return [[epoch[key] for key in keys] for epoch in result["epochs"]], result["test_accuracy"]


def test_the_defaults_reach_84_percent(unbroken):
    assert unbroken["test_accuracy"] >= 0.84
    assert unbroken["epochs"][-1]["loss"] < unbroken["epochs"][0]["loss"] / 4


def test_a_killed_run_resumes_to_the_same_figures(cora, unbroken, tmp_path):
    train = ["train", cora, *QUIET, "--checkpoint", tmp_path / "run", "--checkpoint-every=1"]
    # More epochs than the resumed run has, so that it cannot end before the signal.
    command = [ROOT / "graphfeed", *train, "--epochs=1000"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        reached = any(line.startswith("epoch 1: loss") for line in process.stderr)
        process.kill()
    assert reached
    assert figures(graphfeed(*train)) == figures(unbroken)
    assert [file.name for file in tmp_path.iterdir()] == ["run"]


def test_only_training_needs_djl(cora):
    jar = ROOT / "cli/target/graphfeed.jar"
    names = zipfile.ZipFile(jar).namelist()
    assert not [name for name in names if name.startswith(("ai/djl", "jnilib", "pytorch"))]

    def run(*arguments, jars=f"{jar}:{ROOT}/cli/embedded-spark/target/jars/*"):
        command = ["java", "-cp", jars, "io.graphfeed.cli.Main", *arguments]
        return subprocess.run(command, capture_output=True, text=True, timeout=600)

    assert "--checkpoint" in run("train", "--help", jars=jar).stdout
    assert "needs Spark's jars" in run("train", cora, jars=jar).stderr
    refused = run("train", cora)
    assert refused.returncode == 1
    assert "needs DJL's jars" in refused.stderr
    assert "\tat " not in refused.stderr
