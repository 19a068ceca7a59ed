"""Input and output through s3a://, against a SeaweedFS server that these tests start."""

import json
import os
import socket
import subprocess
import time
import urllib.request
from contextlib import ExitStack
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, graphfeed, manifest, run_json
from pyarrow import fs

HOST, BUCKET, KEY, SECRET = "127.0.0.1", "graphs", "tester", "not-a-secret"
PART_BYTES = 32 << 20
# With this, static credentials and a region, no client looks for a cloud's metadata service.
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"


def free_ports(count):
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server((HOST, 0))) for _ in range(count)]
        return [each.getsockname()[1] for each in sockets]


class Store:
    def __init__(self, port):
        self.endpoint = f"http://{HOST}:{port}"
        self.files = fs.S3FileSystem(
            access_key=KEY,
            secret_key=SECRET,
            region="us-east-1",
            endpoint_override=self.endpoint,
            allow_bucket_creation=True,
        )

    def answers(self):
        try:
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            direct.open(f"{self.endpoint}/healthz", timeout=5).close()
        except OSError:
            return False
        return True

    def command(self, *arguments, secret=SECRET):
        settings = {
            "endpoint": self.endpoint,
            "endpoint.region": "us-east-1",
            "path.style.access": "true",
            "aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
            # Renaming a larger file takes other SDK modules, which must be there too.
            "multipart.threshold": "5M",
            "access.key": KEY,
            "secret.key": secret,
        }
        flags = [f"--conf=spark.hadoop.fs.s3a.{key}={value}" for key, value in settings.items()]
        return [str(word) for word in (ROOT / "graphfeed", "preprocess", *arguments, *flags)]

    def upload(self, file):
        with self.files.open_output_stream(f"{BUCKET}/in/{file.name}") as out:
            out.write(file.read_bytes())
        return f"s3a://{BUCKET}/in/{file.name}"

    def names(self, folder):
        found = self.files.get_file_info(
            fs.FileSelector(f"{BUCKET}/{folder}", recursive=True, allow_not_found=True)
        )
        return {info.path.removeprefix(f"{BUCKET}/{folder}/") for info in found if info.is_file}

    def download(self, folder, target):
        """Also checks that the dataset is whole, and that nothing else was left beside it."""
        names = self.names(folder)
        for name in names:
            (target / name).parent.mkdir(parents=True, exist_ok=True)
            with self.files.open_input_stream(f"{BUCKET}/{folder}/{name}") as stream:
                (target / name).write_bytes(stream.read())
        assert graphfeed("verify", target)["ok"]
        assert names - set(manifest(target)["files"]) == {
            "graphfeed.json",
            "graphfeed.lock",
            "metadata.yaml",
            "preprocessed/metadata.yaml",
        }
        assert manifest(target)["run_id"] in (target / "preprocessed/metadata.yaml").read_text()
        return target


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    folder = tmp_path_factory.mktemp("seaweedfs")
    user = {"name": KEY, "credentials": [{"accessKey": KEY, "secretKey": SECRET}]}
    user["actions"] = ["Admin", "Read", "Write", "List"]
    (folder / "s3.json").write_text(json.dumps({"identities": [user]}))
    services = ["master", "volume", "filer", "s3"]
    names = [f"{service}.port{kind}" for service in services for kind in ("", ".grpc")]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    command = [os.environ["WEED"], f"-logdir={folder}", "server", f"-dir={folder}", "-s3"]
    command += [f"-ip={HOST}", f"-ip.bind={HOST}", f"-s3.ip.bind={HOST}", "-s3.port.iceberg=0"]
    command += ["-master.telemetry=false", f"-s3.config={folder / 's3.json'}"]
    command += ["-volume.max=100", "-master.volumeSizeLimitMB=256", "-volume.minFreeSpace=0"]
    command += [f"-{name}={port}" for name, port in ports.items()]
    log = folder / "log"
    with (
        log.open("w") as out,
        subprocess.Popen(command, cwd=folder, stdout=out, stderr=out) as weed,
    ):
        try:
            store = Store(ports["s3.port"])
            deadline = time.monotonic() + 120
            while not store.answers():
                assert weed.poll() is None and time.monotonic() < deadline, log.read_text()[-4000:]
                time.sleep(0.2)
            store.files.create_dir(BUCKET)
            yield store
        finally:
            weed.kill()
            # The server puts these in /tmp, whatever its own folder is.
            for port in ports.values():
                for leftover in Path("/tmp").glob(f"seaweedfs-*-{port}.sock"):
                    leftover.unlink()


def arrays(dataset):
    names = [name for name in manifest(dataset)["files"] if not name.endswith(".parquet")]
    return {name.split("/", 2)[2]: (dataset / name).read_bytes() for name in names}


def id_map(dataset):
    files = manifest(dataset)["node_types"][0]["id_map"]
    return pd.concat(pd.read_parquet(dataset / f) for f in files).set_index("id").row.to_dict()


def assert_same(found, expected):
    ours, theirs = arrays(found), arrays(expected)
    assert ours.keys() == theirs.keys()
    assert [name for name in ours if ours[name] != theirs[name]] == []
    assert id_map(found) == id_map(expected)


def test_s3_gives_the_local_bytes_and_overwrite_replaces_them(store, tables, dataset, tmp_path):
    flags = [store.upload(flag) if isinstance(flag, Path) else flag for flag in tables.flags]
    out = ["--out", f"s3a://{BUCKET}/my gräph"]
    run_json(*store.command(*flags, *out))
    assert_same(store.download("my gräph", tmp_path / "first"), dataset)

    refused = subprocess.run(store.command(*flags, *out), capture_output=True, text=True)
    assert refused.returncode == 1 and "--overwrite" in refused.stderr

    # So many edges that coo.npy is uploaded in three parts.
    np.save(tmp_path / "e.npy", np.random.default_rng(1).integers(0, 1000, (2, 8_500_000), "int32"))
    graph = {"nodes": [{"num": 1000}], "edges": [{"format": "numpy", "path": "e.npy"}]}
    np.save(tmp_path / "x.npy", np.arange(1_500_000, dtype="float32").reshape(1000, -1))
    feature = {"domain": "node", "name": "x", "format": "numpy", "path": "x.npy"}
    job = {"dataset_name": "big", "graph": graph, "feature_data": [feature]}
    (tmp_path / "metadata.yaml").write_text(json.dumps(job))
    store.upload(tmp_path / "e.npy")
    store.upload(tmp_path / "x.npy")
    run_json(*store.command(store.upload(tmp_path / "metadata.yaml"), *out, "--overwrite"))
    graphfeed("preprocess", tmp_path / "metadata.yaml", "--out", tmp_path / "local")
    remote, local = arrays(store.download("my gräph", tmp_path / "big")), arrays(tmp_path / "local")
    assert len(remote["coo.npy"]) > 2 * PART_BYTES
    assert [name for name in local if remote[name] != local[name]] == []


def test_of_two_writers_one_wins_and_the_other_says_so(store, tables, dataset, tmp_path):
    command = store.command(*tables.flags, "--out", f"s3a://{BUCKET}/race")
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    jobs = [subprocess.Popen(command, **quiet) for _ in range(2)]
    ends = [(job.communicate(timeout=600)[1], job.returncode) for job in jobs]
    assert sorted(status for _, status in ends) == [0, 1], ends
    message = next(text for text, status in ends if status)
    assert "another job wrote" in message or "already holds a dataset" in message
    assert "\tat " not in message
    assert_same(store.download("race", tmp_path), dataset)


def test_wrong_credentials_get_a_message(store, tables):
    command = store.command(*tables.flags, "--out", f"s3a://{BUCKET}/denied", secret="wrong")
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert done.returncode == 1 and f"s3a://{BUCKET}/denied" in done.stderr
    assert "\tat " not in done.stderr
    assert not store.names("denied")
