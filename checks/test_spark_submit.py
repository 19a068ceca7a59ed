"""Both jobs under each spark-submit in SPARK_HOMES, on two executor processes. Needs two GPUs."""

import json
import os
import signal
import subprocess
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

    def run(*arguments, watch=None, **settings):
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
        command += [ROOT / "cli/target/graphfeed.jar", *arguments]
        result = watch(command, env) if watch else run_json(*command, env=env)
        log = map(json.loads, next(events.glob("app-*")).read_text().splitlines())
        return result, {e["Task Info"]["Executor ID"] for e in log if "Task Info" in e}

    return run


def executors_of(driver):
    found = subprocess.run(
        ["pgrep", "-P", str(driver.pid), "-f", "CoarseGrainedExecutorBackend"], capture_output=True
    )
    return [int(pid) for pid in found.stdout.split()]


def killing_an_executor(*moments):
    """Kills one when a task first ends in each of these stages, which leaves the rest running."""

    def watch(command, env):
        waiting, armed = list(moments), False
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen([*map(str, command), "--json"], env=env, text=True, **pipes) as job:
            for line in job.stderr:
                armed = armed or (bool(waiting) and f"s] {waiting[0]}" in line)
                if armed and "Finished task" in line:
                    os.kill(executors_of(job)[0], signal.SIGKILL)
                    waiting, armed = waiting[1:], False
            result = job.stdout.read()
        assert (job.returncode, waiting) == (0, [])
        return json.loads(result)

    return watch


@pytest.fixture(scope="module")
def typed(tables, tmp_path_factory):
    """A job file, and the checksums of what an embedded run makes of it."""
    folder = tmp_path_factory.mktemp("typed")
    job = tables.typed_job(folder)
    graphfeed("preprocess", job, "--out", folder / "out")
    return job, array_checksums(folder / "out")


def test_a_typed_job_survives_killed_executors(submit, typed, request, tmp_path):
    job, expected = typed
    # Each Spark takes one strategy.
    strategy = "packed" if "2.13" in request.node.name else "sql"
    settings = {"graphfeed.taskRows": 6000, "sql.shuffle.partitions": 3, "log.level": "INFO"}
    settings["serializer"] = "org.apache.spark.serializer.KryoSerializer"
    flags = [job, "--out", tmp_path / "out", "--strategy", strategy]
    watch = killing_an_executor("Numbering nodes", "Sorting edges")
    _, executors = submit("preprocess", *flags, watch=watch, **settings)
    assert len(executors) > 2
    assert graphfeed("verify", tmp_path / "out")["ok"]
    assert array_checksums(tmp_path / "out") == expected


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
