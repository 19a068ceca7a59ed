"""Both jobs under each spark-submit in SPARK_HOMES, on two executor processes. Needs two GPUs."""

import json
import os
from pathlib import Path

import pytest
from conftest import ROOT, array_checksums, graphfeed, run_json

HOMES = [Path(home) for home in os.environ["SPARK_HOMES"].split(os.pathsep)]
LOAD = ["--fanout=5,5", "--batch-size=32", "--epochs=2", "--checksum"]


def scala_version(home):
    return next((home / "jars").glob("spark-core_*")).name.split("_")[1][:4]


@pytest.fixture(params=HOMES, ids=scala_version)
def submit(request, tmp_path):
    home = request.param
    env = os.environ | {"SPARK_HOME": str(home), "SPARK_SCALA_VERSION": scala_version(home)}
    env |= {"SPARK_LOCAL_IP": "127.0.0.1"}

    def run(*arguments, **settings):
        """Returns the result, and the executors that ran a task."""
        events = tmp_path / f"events-{len(list(tmp_path.iterdir()))}"
        events.mkdir()
        settings |= {
            "ui.enabled": "false",
            "cores.max": 2,
            "scheduler.minRegisteredResourcesRatio": 1,
            "scheduler.maxRegisteredResourcesWaitingTime": "300s",
            "eventLog.enabled": "true",
            "eventLog.compress": "false",
            "eventLog.rolling.enabled": "false",
            "eventLog.dir": events,
        }
        command = [home / "bin/spark-submit", "--master", "local-cluster[2,1,1024]"]
        for key, value in settings.items():
            command += ["--conf", f"spark.{key}={value}"]
        result = run_json(*command, ROOT / "cli/target/graphfeed.jar", *arguments, env=env)
        log = map(json.loads, next(events.glob("app-*")).read_text().splitlines())
        return result, {e["Task Info"]["Executor ID"] for e in log if "Task Info" in e}

    return run


def test_preprocess_and_load_match_the_embedded_run(submit, tables, dataset, tmp_path):
    out = tmp_path / "out"
    _, executors = submit("preprocess", *tables.flags, "--out", out, **{"graphfeed.taskRows": 1500})
    assert len(executors) == 2
    assert graphfeed("verify", out)["ok"]
    assert array_checksums(out) == array_checksums(dataset)

    result, executors = submit("load", out, *LOAD, "--executors=2")
    assert len(executors) == 2
    assert all("cpu (Spark assigned no GPU" in share["plan"] for share in result["shares"])
    assert result["checksum"] == graphfeed("load", dataset, *LOAD, "--device=cpu")["checksum"]


def test_executors_use_the_gpu_that_spark_assigned(submit, dataset, tmp_path):
    discovery = tmp_path / "gpus"
    discovery.write_text("""#!/bin/sh\necho '{"name": "gpu", "addresses": ["1"]}'\n""")
    discovery.chmod(0o755)
    settings = {f"{role}.resource.gpu.amount": 1 for role in ("worker", "executor", "task")}
    settings["worker.resource.gpu.discoveryScript"] = discovery
    result, executors = submit("load", dataset, *LOAD, "--executors=2", **settings)
    assert len(executors) == 2
    assert [share["plan"].split(",")[0] for share in result["shares"]] == ["cuda:1", "cuda:1"]
    assert result["checksum"] == graphfeed("load", dataset, *LOAD, "--device=cpu")["checksum"]
