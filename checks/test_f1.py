"""The example's job file gives RelBench's three rel-f1 driver tasks, row for row."""

import shutil

import pandas as pd
import pytest
from conftest import ROOT, graphfeed
from real_data import DATA, Stored

VALIDATION, TEST = pd.Timestamp("2005-01-01"), pd.Timestamp("2010-01-01")
# The table, the window in days, the label, and RelBench's rows in each split.
TASKS = {
    "driver-dnf": ("results", 30, lambda rows: rows.statusId.max() > 1, [11411, 566, 702]),
    "driver-top3": ("qualifying", 30, lambda rows: rows.position.min() <= 3, [1353, 588, 726]),
    "driver-position": ("results", 60, lambda rows: rows.positionOrder.mean(), [7453, 499, 760]),
}


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    folder = tmp_path_factory.mktemp("f1")
    for file in (DATA / "f1-ergast").iterdir():
        (folder / file.name).symlink_to(file)
    job = shutil.copy(ROOT / "training/python/examples/f1.yaml", folder)
    counts = graphfeed("preprocess", job, "--out", folder / "out")
    assert graphfeed("verify", folder / "out")["ok"]
    return Stored(folder / "out", counts)


def dated(table):
    races = pd.read_csv(DATA / "f1-ergast/races.csv", index_col="raceId", na_values="\\N")
    starts = pd.to_datetime(races.date + " " + races.time.fillna("00:00:00"))
    rows = pd.read_csv(DATA / f"f1-ergast/{table}.csv", na_values="\\N")
    earlier = pd.Timedelta(days=1 if table == "qualifying" else 0)
    return rows.assign(when=rows.raceId.map(starts) - earlier)


@pytest.mark.parametrize("name", TASKS)
def test_a_task_has_relbenchs_rows(stored, name):
    table, days, label, counts = TASKS[name]
    rows, window = dated(table), pd.Timedelta(days=days)
    times = {
        "train": pd.date_range(VALIDATION - window, dated("results").when.min(), freq=-window),
        "validation": pd.date_range(VALIDATION, TEST - window, freq=window)[:40],
        "test": pd.date_range(TEST, periods=40, freq=window),
    }
    for entry, count in zip(stored.task(name)["sets"], counts, strict=True):
        expected = {
            (str(driver), time.value // 1000): float(value)
            for time in times[entry["split"]]
            for driver, value in label(
                rows[(rows.when > time) & (rows.when <= time + window)].groupby("driverId")
            ).items()
        }
        drivers = stored.ids["drivers"][stored.array(entry["seeds"])]
        seeds = zip(drivers, stored.array(entry["times"]), strict=True)
        assert len(drivers) == count
        found = dict(zip(seeds, stored.array(entry["labels"]).ravel(), strict=True))
        assert found == pytest.approx(expected)


def test_the_labels_reach_past_the_graph(stored):
    sets = stored.task("driver-dnf")["sets"]
    assert [stored.array(entry["labels"]).sum() for entry in sets] == [10046, 441, 495]
    assert stored.manifest["time_range"]["latest"] <= TEST.value // 1000
