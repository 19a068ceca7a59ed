"""The real RAPIDS Accelerator, in explain-only mode, says which operators it would run on a GPU."""

import os
import re
import subprocess

from conftest import ROOT, array_checksums, graphfeed

# Where blocks that CPUs have parsed, and a few numbers from the driver, enter a plan.
ENTRANCES = {"RDDScanExec", "LocalTableScanExec"}


def test_reading_numbering_joining_and_sorting_stay_on_the_gpu(tables, tmp_path):
    job = tables.typed_job(tmp_path)
    command = [ROOT / "graphfeed", "preprocess", job, "--out", tmp_path / "sql"]
    settings = {
        "rapids.sql.mode": "explainOnly",
        "rapids.sql.explain": "ALL",
        # With adaptive plans, this mode cannot tell where an exchange would run.
        "sql.adaptive.enabled": "false",
        # The id map of a real graph is too large to broadcast.
        "sql.autoBroadcastJoinThreshold": -1,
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

    graphfeed("preprocess", job, "--out", tmp_path / "packed")
    assert array_checksums(tmp_path / "sql") == array_checksums(tmp_path / "packed")
