"""Runs job files on public data sets, and reads the results back by original id."""

import os
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from conftest import graphfeed, manifest

DATA = Path(os.environ.get("DATA", "")).resolve()
MOVIELENS_JOB = """
nodes:
  - type: user
  - type: movie
    path: data/ml-latest-small/movies.csv
    id: movieId
    features: [{name: genres, transform: [multi_hot: '|']}]
  - type: movie
    path: data/ml-latest-small/links.csv
    features: [{name: tmdb, columns: tmdbId, dtype: int32, transform: [impute: -1]}]
edges:
  - type: user:rates:movie
    path: data/ml-latest-small/ratings.csv
    src: userId
    dst: movieId
    reverse: rated_by
    time: timestamp
    features: [{name: rating, dtype: float16}]
    tasks: [{name: next, kind: link_prediction, split: {time: [1450000000, 1500000000]}}]
  - type: user:tags:movie
    path: data/ml-latest-small/tags.csv
    time: timestamp
    features: [{name: tag, transform: category_index, fit: all}]
  - type: user:ever_rates:movie
    path: data/ml-latest-small/ratings.csv
    weight: rating
    time: timestamp
"""
WORDNET_JOB = """
edges:
  - type: synset:*:synset
    type_from: 1
    path: data/wn18rr/train.txt.gz
    header: false
    src: 0
    dst: 2
    reverse: inverse*
    tasks:
      - name: complete
        kind: link_prediction
        keep_opposite_edges: true
        split:
          lists:
            validation: data/wn18rr/valid.txt
            test: data/wn18rr/test.txt
"""


def raw(name, **options):
    """A raw file with every cell as its text."""
    return pd.read_csv(DATA / name, dtype=str, keep_default_na=False, **options)


def preprocess(folder, job):
    """Relative paths in the job start at a link to the data folder, named data."""
    (folder / "data").symlink_to(DATA)
    (folder / "job.yaml").write_text(job if isinstance(job, str) else yaml.safe_dump(job))
    counts = graphfeed("preprocess", folder / "job.yaml", "--out", folder / "out")
    assert graphfeed("verify", folder / "out")["ok"]
    return Stored(folder / "out", counts)


class Stored:
    """A dataset as NumPy and pandas see it."""

    def __init__(self, path, counts):
        self.path, self.counts, self.manifest = path, counts, manifest(path)
        self.ids = {entry["name"]: self.id_map(entry) for entry in self.manifest["node_types"]}

    def id_map(self, entry):
        if not entry["id_map"]:
            return np.arange(entry["count"]).astype(str).astype(object)
        table = pd.concat(pd.read_parquet(self.path / file) for file in entry["id_map"])
        assert sorted(table.row) == list(range(entry["count"]))
        return table.sort_values("row").id.to_numpy()

    def array(self, entry):
        return np.load(self.path / entry["path"])

    def edges(self, edge_type):
        topology = self.manifest["topology"]
        number = [entry["name"] for entry in self.manifest["edge_types"]].index(edge_type)
        chosen = np.flatnonzero(self.array(topology["edge_types"]) == number)
        ids = np.concatenate(list(self.ids.values()))
        destinations = np.searchsorted(self.array(topology["indptr"]), chosen, side="right") - 1
        sources = self.array(topology["indices"])[chosen]
        return pd.DataFrame({"src": ids[sources], "dst": ids[destinations]})

    def feature(self, of_type, name):
        [entry] = (
            f for f in self.manifest["features"] if (f["type"], f["name"]) == (of_type, name)
        )
        return self.array(entry["array"])

    def task(self, name):
        [task] = (task for task in self.manifest["tasks"] if task["name"] == name)
        return task

    def class_counts(self, name):
        task = self.task(name)
        codes = np.concatenate([self.array(entry["labels"]) for entry in task["sets"]])
        labels = np.array(task["classes"])[codes] if task["classes"] else codes.astype(str)
        return pd.Series(labels).value_counts().to_dict()


@pytest.fixture(scope="session")
def movielens(tmp_path_factory):
    return preprocess_public(tmp_path_factory.mktemp("movielens"), MOVIELENS_JOB)


@pytest.fixture(scope="session")
def wordnet(tmp_path_factory):
    return preprocess_public(tmp_path_factory.mktemp("wordnet"), WORDNET_JOB)


def preprocess_public(folder, job):
    if "DATA" not in os.environ:
        pytest.skip("DATA names no data folder")
    return preprocess(folder, job)
