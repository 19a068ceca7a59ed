"""Input and output through s3a://, against a SeaweedFS server that these tests start."""

import json
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
from conftest import ROOT, graphfeed, manifest, run_json
from s3_server import BUCKET, SECRET

PART_BYTES = 32 << 20


def preprocess(store, *arguments, secret=SECRET):
    words = (ROOT / "graphfeed", "preprocess", *arguments, *store.flags(secret))
    return [str(word) for word in words]


def run(*command):
    return subprocess.run([*map(str, command)], capture_output=True, text=True, timeout=600)


def download(store, folder, target):
    """Also checks that the dataset is whole, and that nothing else was left beside it."""
    names = store.names(folder)
    for name in names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        with store.files.open_input_stream(f"{BUCKET}/{folder}/{name}") as stream:
            (target / name).write_bytes(stream.read())
    assert graphfeed("verify", target)["ok"]
    assert names - set(manifest(target)["files"]) == {
        f"data/{manifest(target)['run_id']}/manifest.json",
        "graphfeed.json",
        "graphfeed.lock",
        "metadata.yaml",
        "preprocessed/metadata.yaml",
    }
    assert manifest(target)["run_id"] in (target / "preprocessed/metadata.yaml").read_text()
    return target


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
    run_json(*preprocess(store, *flags, *out))
    assert_same(download(store, "my gräph", tmp_path / "first"), dataset)

    refused = subprocess.run(preprocess(store, *flags, *out), capture_output=True, text=True)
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
    replacing = ["--overwrite", "--keep-runs=0"]
    run_json(*preprocess(store, store.upload(tmp_path / "metadata.yaml"), *out, *replacing))
    graphfeed("preprocess", tmp_path / "metadata.yaml", "--out", tmp_path / "local")
    remote, local = (
        arrays(download(store, "my gräph", tmp_path / "big")),
        arrays(tmp_path / "local"),
    )
    assert len(remote["coo.npy"]) > 2 * PART_BYTES
    # Its files have several blocks, which are read by range.
    assert graphfeed("verify", out[1], "--copy-dir", tmp_path / "copies", *store.flags())["ok"]
    assert [name for name in local if remote[name] != local[name]] == []


def test_commands_read_from_s3_and_copy_only_what_they_use(store, dataset, tmp_path):
    store.upload_folder(dataset, "read gräph")
    copies = tmp_path / "copies"
    remote = [f"s3a://{BUCKET}/read gräph", "--copy-dir", copies, *store.flags()]
    assert graphfeed("inspect", *remote) == graphfeed("inspect", dataset)
    assert not copies.exists()

    load = ["--fanout", "4,4", "--batch-size", "32", "--checksum", "--device", "cpu"]
    full = run(ROOT / "graphfeed", "load", *remote, *load, "--copy-limit", "8k")
    assert full.returncode == 1 and "does not fit" in full.stderr and "\tat " not in full.stderr

    expected = graphfeed("load", dataset, *load)["checksum"]
    assert graphfeed("load", *remote, *load, "--executors", 2)["checksum"] == expected
    copied = {file.name: file.read_bytes() for file in copies.rglob("*.npy")}
    assert {"indices.npy", "feature-0.npy"} <= copied.keys() and "coo.npy" not in copied
    assert copied.items() <= arrays(dataset).items()

    # The copy serves the next process, and hides no damage from verify.
    (indices,) = (name for name in manifest(dataset)["files"] if name.endswith("/indices.npy"))
    with store.files.open_output_stream(f"{BUCKET}/read gräph/{indices}") as out:
        out.write(copied["indices.npy"][::-1])
    assert graphfeed("load", *remote, *load)["checksum"] == expected
    damaged = run(ROOT / "graphfeed", "verify", *remote, "--json")
    (problem,) = json.loads(damaged.stdout)["problems"]
    assert damaged.returncode == 1 and problem.startswith(f"{remote[0]}/{indices}: bytes 0 to")


def test_of_two_writers_one_wins_and_the_other_says_so(store, tables, dataset, tmp_path):
    command = preprocess(store, *tables.flags, "--out", f"s3a://{BUCKET}/race")
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    jobs = [subprocess.Popen(command, **quiet) for _ in range(2)]
    ends = [(job.communicate(timeout=600)[1], job.returncode) for job in jobs]
    assert sorted(status for _, status in ends) == [0, 1], ends
    message = next(text for text, status in ends if status)
    assert "another job wrote" in message or "already holds a dataset" in message
    assert "\tat " not in message
    assert_same(download(store, "race", tmp_path), dataset)


def test_wrong_credentials_get_a_message(store, tables):
    command = preprocess(store, *tables.flags, "--out", f"s3a://{BUCKET}/denied", secret="wrong")
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert done.returncode == 1 and f"s3a://{BUCKET}/denied" in done.stderr
    assert "\tat " not in done.stderr
    assert not store.names("denied")
