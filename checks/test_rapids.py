"""The real RAPIDS Accelerator, in explain-only mode, says which operators it would run on a GPU."""

import os
import re
import subprocess

import pandas as pd
from conftest import ROOT, array_checksums, graphfeed

# Where blocks that CPUs have parsed, and a few numbers from the driver, enter a plan.
ENTRANCES = {"RDDScanExec", "LocalTableScanExec"}
JOB = """
nodes:
  - {type: user, path: nodes.parquet, label: y, features: [{name: v, columns: [v]}]}
edges:
  - {type: "user:knows:user", path: plain.parquet, undirected: true, dedup: true}
  - {type: "user:rates:item", path: rated.parquet, weight: w, time: t, reverse: rated_by}
"""


def test_reading_numbering_joining_and_sorting_stay_on_the_gpu(tables, tmp_path):
    tables.nodes.to_parquet(tmp_path / "nodes.parquet")
    tables.edges.to_parquet(tmp_path / "plain.parquet")
    at = pd.RangeIndex(len(tables.edges))
    rated = {"user": tables.edges["from"], "item": at % 70, "w": at % 5 / 2, "t": at % 9}
    pd.DataFrame(rated).to_parquet(tmp_path / "rated.parquet")
    (tmp_path / "job.yaml").write_text(JOB)

    command = [ROOT / "graphfeed", "preprocess", tmp_path / "job.yaml", "--out", tmp_path / "sql"]
    settings = {
        "rapids.sql.mode": "explainOnly",
        "rapids.sql.explain": "ALL",
        # With adaptive plans, this mode cannot tell where an exchange would run.
        "sql.adaptive.enabled": "false",
        # The id map of a real graph is too large to broadcast.
        "sql.autoBroadcastJoinThreshold": "8k",
        "sql.shuffle.partitions": 3,
        "graphfeed.taskRows": 20_000,
    }
    command += ["--rapids", *(f"--conf=spark.{key}={value}" for key, value in settings.items())]
    done = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | {"GRAPHFEED_LOG": "warn"}
    )
    assert done.returncode == 0, done.stderr[-4000:]

    refused = re.findall(r"^ *![\w ]*<(\w+)>(.*)", done.stderr, re.MULTILINE)
    assert [line for line in refused if line[0] not in ENTRANCES] == []
    accepted = set(re.findall(r"\*Exec <(\w+)> will run on GPU", done.stderr))
    assert accepted >= {
        "FileSourceScanExec",
        "HashAggregateExec",
        "ShuffleExchangeExec",
        "SortExec",
        "SortMergeJoinExec",
    }

    graphfeed("preprocess", tmp_path / "job.yaml", "--out", tmp_path / "packed")
    assert array_checksums(tmp_path / "sql") == array_checksums(tmp_path / "packed")
