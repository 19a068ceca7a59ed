"""When the launcher archives Spark's classes, with a script in place of Java."""

import os
import subprocess
import time

import pytest
from conftest import ROOT

JAVA = """#!/bin/sh
echo "$*" >>"$JAVA_HOME/calls"
for word; do
  case $word in -XX:SharedArchiveFile=*.part) echo classes >"${word#*=}" ;; esac
done
"""
LAUNCH = 'set -euo pipefail; options=(); provide() { :; }; source "$config/launch.bash"'


@pytest.fixture
def launch(tmp_path):
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/java").write_text(JAVA)
    (tmp_path / "bin/java").chmod(0o755)
    (tmp_path / "graphfeed.jar").touch()
    os.utime(tmp_path / "graphfeed.jar", (0, 0))
    paths = {"jar": tmp_path / "graphfeed.jar", "config": ROOT / "cli/src/main/config"}
    paths |= dict.fromkeys(["JAVA_HOME", "spark", "archives"], tmp_path)

    def run(command, **env):
        words = ["bash", "-c", LAUNCH, "graphfeed", command]
        env = {"PATH": os.environ["PATH"], **paths, **env}
        subprocess.run(words, env=env, check=True, capture_output=True, timeout=20)
        calls = (tmp_path / "calls").read_text().splitlines()
        return [call for call in calls if call.endswith(f"cli.Main {command}")][-1]

    return run


def appears(folder, seconds):
    end = time.monotonic() + seconds
    while not any(folder.glob("spark-*.jsa")) and time.monotonic() < end:
        time.sleep(0.1)
    return any(folder.glob("spark-*.jsa"))


def test_the_first_job_leaves_an_archive_for_the_next(launch, tmp_path):
    assert "spark-classes" not in launch("preprocess")
    assert appears(tmp_path, 120)
    assert "spark-classes" in launch("preprocess")


def test_no_archive_follows_a_load_or_a_refusal(launch, tmp_path):
    launch("load")
    launch("preprocess", GRAPHFEED_NO_ARCHIVE="1")
    assert not appears(tmp_path, 3)
