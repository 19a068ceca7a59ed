"""The manual is true: its code runs as printed, and its links and class names lead somewhere."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import manual
import pytest

ROOT = Path(__file__).resolve().parents[1]


@pytest.fixture(scope="module")
def tracked():
    listed = subprocess.check_output(["git", "ls-files", "-z"], cwd=ROOT, text=True)
    files = (ROOT / name for name in listed.split("\0"))
    return [file for file in files if file.is_file() and not file.is_symlink()]


@pytest.fixture(scope="module")
def readers_env(tmp_path_factory):
    """A Python of its own that sees PyG, a pip that stays offline, and no GPU."""
    venv = tmp_path_factory.mktemp("venv")
    python = Path(os.environ["PYG"], "bin/python")
    subprocess.run(
        [python, "-m", "venv", "--system-site-packages", "--without-pip", venv], check=True
    )
    pip = venv / "bin/pip"
    pip.write_text(
        f'#!/bin/sh\nexec {venv}/bin/python -m pip "$@" --no-index --no-build-isolation\n'
    )
    pip.chmod(0o755)
    return os.environ | {
        "PATH": f"{venv}/bin:{os.environ['PATH']}",
        "PYTHONPATH": "",
        "CUDASIM_DEVICES": "0",
        "CUDA_VISIBLE_DEVICES": "",
        "JAVA_OPTS": "-XX:TieredStopAtLevel=1",
        "OMP_NUM_THREADS": "1",
    }


@pytest.mark.skipif("PYG" not in os.environ, reason="needs an environment with PyG and PySpark")
@pytest.mark.parametrize("page", ["docs/getting-started.md", "README.md"])
def test_a_page_runs_as_printed(page, readers_env, tmp_path):
    # What the pages use of a clone, so that they write nothing into this one.
    (tmp_path / "graphfeed").symlink_to(ROOT / "graphfeed")
    built = shutil.ignore_patterns("build", "*.egg-info", ".*_cache", "__pycache__")
    shutil.copytree(ROOT / "training/python", tmp_path / "training/python", ignore=built)
    manual.run((ROOT / page).read_text(), tmp_path, readers_env)
    assert (tmp_path / "papers/graphfeed.json").exists()


def test_ci_runs_the_readmes_test_command():
    assert "```sh\nmvn verify\n```" in (ROOT / "README.md").read_text()
    assert re.search(r"mvn( --[\w-]+)* verify\b", (ROOT / ".ci/run").read_text())


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("false\necho 7", "7"),
        ("echo 7 batches", "8 batches"),
        ("echo loss 0.50", "loss 0.60"),
        ("echo 7; echo more", "7"),
    ],
)
def test_a_failed_command_or_other_output_is_noticed(code, shown, tmp_path):
    page = "```sh\n{}\n```\n\nIt prints:\n\n```text\n{}\n```\n"
    manual.run(page.format("echo loss 0.50", "loss 0.51"), tmp_path, dict(os.environ))
    with pytest.raises(AssertionError):
        manual.run(page.format(code, shown), tmp_path, dict(os.environ))


def test_every_link_resolves(tracked):
    broken = {str(file.relative_to(ROOT)): manual.broken_links(file, ROOT) for file in tracked}
    assert {file: links for file, links in broken.items() if links} == {}


def test_a_broken_link_is_noticed(tmp_path):
    page = tmp_path / "page.md"
    page.write_text("# A `b`'s c\n[1](#a-bs-c) [2](page.md#d) [3](gone.md) [4](https://e.test/)")
    assert manual.broken_links(page, tmp_path) == ["page.md#d", "gone.md"]


def test_the_contributors_guide_names_only_classes_that_exist(tracked):
    guide = (ROOT / "CONTRIBUTING.md").read_text()
    named = set(re.findall(r"`([A-Z][a-z]\w*)[`.]", guide))
    assert named
    assert named - {file.stem for file in tracked} == set()
