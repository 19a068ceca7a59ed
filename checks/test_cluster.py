"""A standalone master with two workers, of each Spark in SPARK_HOMES. Needs two simulated GPUs."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
import standalone
from conftest import ROOT, array_checksums, graphfeed
from s3_server import BUCKET

HOMES = {
    standalone.scala_version(home): home
    for home in map(Path, os.environ["SPARK_HOMES"].split(os.pathsep))
}
DISCOVERY = ROOT / "scripts/discover-gpus"
METRIC = "plugin.io.graphfeed.loader.spark.GraphFeedPlugin.batches"
LOAD = ["--fanout=5,5", "--batch-size=32", "--epochs=2", "--checksum"]
ONE_GPU_EACH = {"executor.resource.gpu.amount": 1, "task.resource.gpu.amount": 1}
SHARES = ["--executors=2"]
# With no padding, the ranks together make the batches of one process.
RANKS = [*SHARES, "--barrier", "--remainder=empty"]


# Spark 4.1 first: pytest then runs the tests that name only it on the same cluster.
@pytest.fixture(scope="module", params=sorted(HOMES, reverse=True))
def cluster(request, tmp_path_factory):
    gpus = {"worker.resource.gpu.amount": 2, "worker.resource.gpu.discoveryScript": DISCOVERY}
    folder = tmp_path_factory.mktemp("cluster")
    with standalone.start(HOMES[request.param], folder, [[], []], 2, gpus) as started:
        yield started


def is_spark_4(cluster):
    return standalone.scala_version(cluster.home) == "2.13"


class Job:
    """One spark-submit, by default on an executor of each worker."""

    def __init__(self, cluster, folder, settings, *arguments):
        self.folder = folder / f"job-{len(list(folder.glob('job-*')))}"
        self.folder.mkdir()
        defaults = {
            "cores.max": 2,
            "executor.cores": 1,
            "serializer": "org.apache.spark.serializer.KryoSerializer",
            "eventLog.enabled": "true",
            "eventLog.compress": "false",
            "eventLog.rolling.enabled": "false",
            "eventLog.dir": self.folder,
            "driver.extraJavaOptions": "-XX:TieredStopAtLevel=1",
            "executor.extraJavaOptions": "-XX:TieredStopAtLevel=1",
        }
        self.command = cluster.submit(defaults | settings, *arguments, "--json")
        self.env = cluster.env

    def run(self, meanwhile=None, status=0):
        with (
            (self.folder / "log").open("w") as log,
            subprocess.Popen(self.command, env=self.env, stdout=subprocess.PIPE, stderr=log) as job,
        ):
            self.process = job
            try:
                if meanwhile:
                    meanwhile()
                output, _ = job.communicate(timeout=600)
            finally:
                job.kill()
        assert job.returncode == status, self.log()[-4000:]
        return json.loads(output) if status == 0 else None

    def log(self):
        return (self.folder / "log").read_text()

    def wait_for(self, find):
        deadline = time.monotonic() + 600
        while not (found := find()):
            assert self.process.poll() is None and time.monotonic() < deadline, self.log()[-4000:]
            time.sleep(0.01)
        return found

    def tasks(self, reason="Success"):
        """The executor of each task that ended for this reason."""
        events = map(json.loads, next(self.folder.glob("app-*[0-9]")).read_text().splitlines())
        ends = [event for event in events if "Task End Reason" in event]
        return [
            end["Task Info"]["Executor ID"]
            for end in ends
            if end["Task End Reason"]["Reason"] == reason
        ]


@pytest.fixture
def job(cluster, tmp_path):
    return lambda settings, *arguments: Job(cluster, tmp_path, settings, *arguments)


class Hold:
    """Stops one of two tasks at its third batch, by a pipe in place of the file that it dumps."""

    def __init__(self, folder):
        self.folder = folder
        self.pipe = folder / "dump/batch-00005.npz"
        self.pipe.parent.mkdir()
        os.mkfifo(self.pipe)
        self.flags = ["--dump", self.pipe.parent]
        sink = {"class": "org.apache.spark.metrics.sink.CsvSink", "period": 1, "directory": folder}
        self.settings = {f"metrics.conf.executor.sink.csv.{k}": value for k, value in sink.items()}

    def executor(self, batches_of_other):
        """By the metrics, once the other has made so many batches."""
        by_count = {}
        for file in self.folder.glob(f"*.{METRIC}.csv"):
            for row in file.read_text().split("\n")[1:-1][-1:]:
                by_count[int(row.split(",")[1])] = file.name.split(".")[1]
        return by_count.keys() == {3, batches_of_other} and by_count[3]

    def kill(self, cluster, job, batches_of_other, first=lambda: None):
        executor = job.wait_for(lambda: self.executor(batches_of_other))
        self.pipe.unlink()
        first()
        os.kill(cluster.executors()[executor], signal.SIGKILL)


def assert_same_batches(found, expected):
    assert found["checksum"] == expected["checksum"]
    for key in ("batches", "nodes_per_batch", "edges_per_batch"):
        assert [e[key] for e in found["epochs"]] == [e[key] for e in expected["epochs"]]


def devices(report):
    return [share["plan"].split(",")[0] for share in report["shares"]]


@pytest.fixture(scope="module")
def plain(dataset):
    return graphfeed("load", dataset, *LOAD, "--device=cpu")


@pytest.fixture(scope="module")
def typed(tables, tmp_path_factory):
    """A job file, and the checksums of what an embedded run makes of it."""
    folder = tmp_path_factory.mktemp("typed")
    job = tables.typed_job(folder)
    graphfeed("preprocess", job, "--out", folder / "out")
    return job, array_checksums(folder / "out")


@pytest.mark.parametrize("count", [0, 3])
@pytest.mark.usefixtures("dataset")  # which builds the jar
def test_discovery_lists_what_the_driver_shows(count):
    env = os.environ | {"CUDASIM_DEVICES": str(count)}
    found = subprocess.run([DISCOVERY], env=env, capture_output=True, text=True, check=True)
    assert json.loads(found.stdout) == {"name": "gpu", "addresses": ["0", "1", "2"][:count]}
    assert ("found no GPU" in found.stderr) == (count == 0)


def test_a_typed_job_survives_killed_executors(cluster, job, typed, tmp_path):
    file, expected = typed
    # Each Spark takes one strategy.
    flags = ["--out", tmp_path / "out", "--strategy", "packed" if is_spark_4(cluster) else "sql"]
    settings = {"graphfeed.taskRows": 6000, "sql.shuffle.partitions": 3, "log.level": "INFO"}
    preprocess = job(settings, "preprocess", file, *flags)

    def kill_when_a_task_first_ends_in_each_stage():
        for stage in ("s] Numbering nodes", "s] Sorting edges"):
            preprocess.wait_for(lambda s=stage: "Finished task" in preprocess.log().partition(s)[2])
            executors = preprocess.wait_for(cluster.executors)
            os.kill(executors[min(executors)], signal.SIGKILL)

    preprocess.run(kill_when_a_task_first_ends_in_each_stage)
    assert len(set(preprocess.tasks())) > 2
    assert graphfeed("verify", tmp_path / "out")["ok"]
    assert array_checksums(tmp_path / "out") == expected


def test_tables_become_batches_though_an_executor_is_killed(
    cluster, job, tables, plain, store, tmp_path
):
    """Through S3 on Spark 4.1. The Hadoop of Spark 3.5 has no S3 connector here."""
    flags, out, access, settings = tables.flags, tmp_path / "out", [], {}
    if is_spark_4(cluster):
        flags = [store.upload(flag) if isinstance(flag, Path) else flag for flag in flags]
        out, access = f"s3a://{BUCKET}/cluster", store.flags()
        jars = (ROOT / "cli/embedded-spark/target/jars").iterdir()
        lacking = [str(jar) for jar in jars if not (cluster.home / "jars" / jar.name).exists()]
        settings = {f"{role}.extraClassPath": ":".join(lacking) for role in ("driver", "executor")}
        settings["graphfeed.copy.dir"] = tmp_path / "copies"
    preprocess = job(
        settings | {"graphfeed.taskRows": 1500}, "preprocess", *flags, "--out", out, *access
    )
    preprocess.run()
    assert len(set(preprocess.tasks())) == 2

    hold = Hold(tmp_path)
    load = job(
        settings | ONE_GPU_EACH | hold.settings, "load", out, *LOAD, *SHARES, *hold.flags, *access
    )
    batches = plain["epochs"][0]["batches"]
    report = load.run(lambda: hold.kill(cluster, load, (batches + 1) // 2))
    assert len(load.tasks("ExecutorLostFailure")) == 1
    assert all(device.startswith("cuda:") for device in devices(report))
    assert_same_batches(report, plain)
    assert len(list(hold.pipe.parent.iterdir())) == 2 * batches


@pytest.fixture
def steps(plain):
    return -(-plain["epochs"][0]["batches"] // 2)


@pytest.mark.parametrize("cluster", ["2.13"], indirect=True)
def test_ranks_on_the_gpus_of_one_executor_pool_their_caches(job, dataset, plain, steps):
    gpus = ONE_GPU_EACH | {"executor.cores": 2, "executor.resource.gpu.amount": 2}
    report = job(gpus, "load", dataset, *LOAD, *RANKS, "--num-gpu-cached-features=100").run()
    assert report["checksum"] == plain["checksum"]
    assert [share["batches"] for share in report["shares"]] == [steps, steps]
    assert [epoch["batches"] for epoch in report["epochs"]] == [2 * steps, 2 * steps]
    assert sorted(devices(report)) == ["cuda:0", "cuda:1"]
    assert report["epochs"][0]["feature_reads"]["peer"] > 0


@pytest.mark.parametrize("cluster", ["2.12"], indirect=True)
def test_ranks_start_again_after_an_executor_is_killed(
    cluster, job, dataset, plain, steps, tmp_path
):
    hold = Hold(tmp_path)
    load = job(hold.settings, "load", dataset, *LOAD, *RANKS, *hold.flags)
    report = load.run(lambda: hold.kill(cluster, load, 2 * steps))
    assert len(load.tasks("ExecutorLostFailure")) == 1
    assert report["checksum"] == plain["checksum"]
    assert [epoch["batches"] for epoch in report["epochs"]] == [2 * steps, 2 * steps]
    assert devices(report) == ["cpu (Spark assigned no GPU to the task)"] * 2


@pytest.mark.parametrize("cluster", ["2.13"], indirect=True)
def test_ranks_give_up_if_a_killed_executor_is_not_replaced(cluster, job, dataset, steps, tmp_path):
    def signal_workers(number):
        for worker in cluster.workers:
            os.kill(worker, number)

    hold = Hold(tmp_path)
    settings = hold.settings | {"graphfeed.barrier.wait": "3s"}
    load = job(settings, "load", dataset, *LOAD, *RANKS, *hold.flags)
    try:
        load.run(
            lambda: hold.kill(cluster, load, 2 * steps, lambda: signal_workers(signal.SIGSTOP)), 1
        )
    finally:
        signal_workers(signal.SIGCONT)
    assert "after 3 s the executors have room for 1" in load.log()


@pytest.mark.parametrize("cluster", ["2.13"], indirect=True)
def test_a_fatal_cuda_error_replaces_the_executor(job, dataset, plain):
    # Two tasks share one GPU. A batch is two launches, so a process fails in its second epoch,
    # and goes on failing as after a real fault.
    failure = f"cuGraphLaunch:{3 * plain['epochs'][0]['batches']}+:700"
    settings = ONE_GPU_EACH | {"executor.cores": 2, "task.resource.gpu.amount": 0.5}
    load = job(settings | {"executorEnv.CUDASIM_FAIL": failure}, "load", dataset, *LOAD, *SHARES)
    report = load.run()
    assert_same_batches(report, plain)
    assert len(set(devices(report))) == 1 and report["device"] == "cuda"
    assert set(load.tasks("ExecutorLostFailure")) == {"0"} and load.tasks()[-1] == "1"
    assert load.tasks("ExceptionFailure") == []
    assert "executor 0 exits with status 70" in load.log()
    assert "CUDA_ERROR_ILLEGAL_ADDRESS" in load.log()


@pytest.mark.parametrize("cluster", ["2.13"], indirect=True)
def test_ranks_refuse_dynamic_allocation(job, dataset):
    settings = {"scheduler.minRegisteredResourcesRatio": 0, "dynamicAllocation.enabled": "true"}
    load = job(settings, "load", dataset, *LOAD, *RANKS)
    load.run(status=2)
    assert "set spark.dynamicAllocation.enabled=false" in load.log()


TRAIN = ["--fanout=3,3", "--batch-size=32", "--hidden=8", "--model-threads=1", "--device=cpu"]


@pytest.fixture(scope="module")
def trained(dataset):
    return graphfeed("train", dataset, *TRAIN, *SHARES)


def test_training_gives_the_same_figures_though_an_executor_is_killed(
    cluster, job, dataset, trained
):
    jars = subprocess.check_output([ROOT / "graphfeed", "--djl-jars"], text=True).strip()
    train = job({"jars": jars}, "train", dataset, *TRAIN, *SHARES)

    def kill_after_the_first_epoch():
        train.wait_for(lambda: "epoch 0: loss" in train.log())
        os.kill(min(cluster.executors().values()), signal.SIGKILL)

    report = train.run(kill_after_the_first_epoch)
    assert len(train.tasks("ExecutorLostFailure")) == 1
    assert len({share["executor"] for share in report["shares"]}) == 2
    assert [e["loss"] for e in report["epochs"]] == [e["loss"] for e in trained["epochs"]]
    assert report["test_accuracy"] == trained["test_accuracy"]
