"""A commit to S3 that is overtaken while it is paused."""

import json
import subprocess

from conftest import ROOT
from s3_server import BUCKET


def test_a_writer_that_wakes_from_a_long_pause_replaces_no_later_commit(store):
    store.upload_folder(ROOT / "cli/src/test/datasets/format-2/dataset", "paused")
    jars = f"{ROOT}/cli/target/graphfeed.jar:{ROOT}/cli/embedded-spark/target/jars/*"
    java = ["java", "-XX:TieredStopAtLevel=1", "-cp", jars, ROOT / "checks/PausedWriter.java"]
    done = subprocess.run(
        [*java, f"s3a://{BUCKET}/paused", *store.flags()],
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert "another job wrote" in done.stdout, done.stdout + done.stderr[-4000:]
    with store.files.open_input_stream(f"{BUCKET}/paused/graphfeed.json") as stream:
        assert json.loads(stream.read())["keep_runs"] == 7
    assert {"metadata.yaml", "preprocessed/metadata.yaml"} <= store.names("paused")
