"""What works with neither PySpark nor its jars: original ids, and most of the command line."""

import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import graphfeed
import numpy as np
import pytest
import torch
from graphfeed import Loader, OptionError
from test_hosting import run


def command(*arguments, python=(), **environment):
    words = [sys.executable, *python, "-m", "graphfeed", *map(str, arguments)]
    return subprocess.run(words, env=os.environ | environment, capture_output=True, text=True)


def test_the_ids_of_every_format_need_no_spark(shop, tmp_path):
    script = """
import json
for path in sys.argv[1:]:
    with graphfeed.Loader(path, all_nodes=True, device="cpu") as every:
        ids = every.original_ids(range(every.node_types["user"]), "user")
    seeds = graphfeed.Seeds(ids=ids[::-1], type="user")
    [batch] = graphfeed.Loader(path, seeds=seeds, shuffle=False, features=["number"], device="cpu")
    numbers = batch["user/number" if "user/number" in batch else "number"][: len(ids), 0]
    print(json.dumps(list(zip(ids[::-1], numbers.long().tolist()))))
"""
    folders = sorted(Path(shop).parents[1].glob("format-*"))
    printed = run(script, *[folder / "dataset" for folder in folders], SPARK_HOME=str(tmp_path))
    for folder, line in zip(folders, printed.stdout.splitlines(), strict=True):
        _, *rows = csv.reader((folder / "users.csv").read_text().splitlines())
        assert dict(json.loads(line)) == {row[0]: int(row[1]) for row in rows}


def test_ids_that_are_rows_are_integers_and_edges_may_have_none(dense):
    with Loader(dense) as loader:
        assert loader.original_ids([5, 0]) == [5, 0]
        with pytest.raises(OptionError, match="have no original ids; name their table's id column"):
            loader.original_edge_ids([0])


def test_uint8_seeds_that_could_be_a_mask_are_refused(dense):
    with pytest.raises(OptionError, match="could be a mask"):
        Loader(dense, seeds=(torch.arange(2000) % 2).to(torch.uint8))
    [batch] = Loader(dense, seeds=np.array([2, 0], np.uint8), shuffle=False)
    assert batch["seeds"].tolist() == [2, 0]


def test_the_command_has_the_packages_version_and_imports_no_torch(tmp_path):
    done = command("--version", python=["-X", "importtime"], SPARK_HOME=str(tmp_path))
    assert done.stdout.split() == ["graphfeed", graphfeed.__version__.replace(".dev0", "-SNAPSHOT")]
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "graphfeed._java" in imported and not imported & {"torch", "numpy", "pyspark"}


def test_only_the_commands_that_need_spark_ask_for_it(shop, tmp_path):
    assert command("verify", shop, SPARK_HOME=str(tmp_path)).returncode == 0
    for words in (["demo"], ["train", shop]):
        done = command(*words, SPARK_HOME=str(tmp_path))
        assert done.returncode == 1 and "'pip install pyspark', or set SPARK_HOME" in done.stderr


@pytest.mark.needs_spark
def test_train_says_how_to_fetch_djl(shop):
    done = command("train", shop)
    assert done.returncode == 1 and "-Dartifact=ai.djl:api:0." in done.stderr


def test_every_public_name_can_be_imported():
    assert all(hasattr(graphfeed, name) and name in dir(graphfeed) for name in graphfeed.__all__)
    assert not hasattr(graphfeed, "Loadre")
