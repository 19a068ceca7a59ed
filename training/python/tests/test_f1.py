"""RelBench's driver tasks, from the CSV files to scores. With F1_SEEDS=5, -s prints the paper's."""

import copy
import json
import os
import shutil
from pathlib import Path

import f1
import numpy as np
import pandas as pd
import pytest
import torch
from conftest import command_line
from torch_geometric.loader import NeighborLoader

pytestmark = pytest.mark.needs_spark

SEEDS = int(os.environ.get("F1_SEEDS", 0))
# RelBench's AUROC less 2 points, and the greatest mean absolute error.
AIMS = {"driver-dnf": 70.6, "driver-top3": 73.5, "driver-position": 4.3}
FILES = {"standings": "driver_standings"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("f1")
    for file in [
        *Path(os.environ["DATA"], "f1-ergast").glob("*.csv"),
        Path(f1.__file__).with_suffix(".yaml"),
    ]:
        shutil.copy(file, folder)
    command_line("preprocess", folder / "f1.yaml", "--out", folder / "f1")
    return folder


def times_in_tables(folder, table):
    """By key, from the CSV files alone."""
    races = pd.read_csv(folder / "races.csv", na_values="\\N", index_col="raceId")
    starts = pd.to_datetime(races.date + " " + races.time.fillna("00:00:00"))
    if table == "races":
        return starts
    rows = pd.read_csv(folder / f"{FILES.get(table, table)}.csv", index_col=0)
    return rows.raceId.map(starts) - pd.Timedelta(days=int(table == "qualifying"))


@pytest.mark.parametrize("task", AIMS if SEEDS else ["driver-top3"])
def test_no_sampled_row_is_later_than_its_seed(folder, task):
    loaders, sampled = f1.loaders(folder / "f1", task), 0
    times = {}
    for table in loaders[0].data.time_dict:
        keys = loaders[0].original_ids(range(loaders[0].data[table].num_nodes), table)
        times[table] = times_in_tables(folder, table)[keys].to_numpy()
    assert len(times) == 6
    for batch in (batch for loader in loaders for batch in loader):
        seeds = batch["drivers"].seed_time.numpy().astype("datetime64[us]")
        for table, of_rows in times.items():
            found = of_rows[batch[table].n_id.numpy()]
            assert (found <= seeds[batch[table].batch.numpy()]).all()
            assert (found <= np.datetime64("2010-01-01")).all()
            sampled += len(found)
    assert sampled > 10_000
    print(f"\n{task}: none of {sampled:,} sampled rows is later than its seed")


def pygs_loaders(dataset, task, attributes):
    """Over the same graph in memory, with the edges and seeds that the dataset's files have."""
    manifest = json.loads((dataset / "graphfeed.json").read_text())

    def tensor(array):
        return torch.from_numpy(np.load(dataset / array["path"]))

    topology, starts, data = manifest["topology"], {}, copy.copy(attributes)
    for one in manifest["node_types"]:
        starts[one["name"]] = sum(data[name].num_nodes for name in starts)
    ends = [
        tensor(topology["indices"]).long(),
        torch.repeat_interleave(tensor(topology["indptr"]).diff().long()),
    ]
    for number, one in enumerate(manifest["edge_types"]):
        key, own = tuple(one["name"].split(":")), tensor(topology["edge_types"]) == number
        data[key].edge_index = torch.stack([ends[e][own] - starts[key[e]] for e in (0, -1)])

    def loader(seeds):
        labels = tensor(seeds["labels"])

        def label(batch):
            batch["drivers"].y = labels[batch["drivers"].input_id]
            return batch

        nodes, times = ("drivers", tensor(seeds["seeds"]).long()), tensor(seeds["times"])
        options = {"time_attr": "time", "transform": label, "shuffle": seeds["split"] == "train"}
        return NeighborLoader(data, input_nodes=nodes, input_time=times, **options, **f1.SAMPLING)

    [sets] = (one["sets"] for one in manifest["tasks"] if one["name"] == task)
    assert [seeds["split"] for seeds in sets] == ["train", "validation", "test"]
    return [loader(seeds) for seeds in sets]


@pytest.mark.parametrize("task", AIMS if SEEDS else ["driver-top3"])
def test_the_example_scores_as_the_paper_does_and_as_on_pygs_loader(folder, task):
    ours = f1.loaders(folder / "f1", task)
    scores = {"graphfeed": [], "PyG": []}
    for name, loaders in zip(
        scores, (ours, pygs_loaders(folder / "f1", task, ours[0].data)), strict=True
    ):
        for seed in range(max(1, SEEDS)):
            torch.manual_seed(seed)
            scores[name].append(f1.fit(*loaders))
        print(f"\n{task} on {name}: {np.mean(scores[name]):.2f}", np.round(scores[name], 2))
    own, other = (np.mean(side) for side in scores.values())
    # One seed alone shows only that the model learns.
    slack = 0 if SEEDS else 8
    assert own <= AIMS[task] if task == "driver-position" else own >= AIMS[task] - slack
    assert abs(own - other) <= max(slack, *(np.ptp(side) for side in scores.values()))
