"""Times and durations in each of Python's spellings. The process's zone is not UTC."""

import time
from datetime import UTC, date, datetime, timedelta, timezone

import graphfeed
import numpy as np
import pandas as pd
import pytest
from graphfeed import Loader, OptionError, Seeds

pytestmark = pytest.mark.needs_spark

START = datetime(2024, 3, 1, tzinfo=UTC)
HOURS = 96
MARCH_2 = datetime(2024, 3, 2)
TOKYO = timezone(timedelta(hours=9))


@pytest.fixture(scope="module", autouse=True)
def far_from_utc():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "PST8")
        time.tzset()
        yield
    time.tzset()


@pytest.fixture(scope="module")
def events(spark):
    """Node i points to node 0, i hours after the start."""
    seconds = f"{int(START.timestamp())} + id * 3600"
    wall_clock = "timestamp_ntz'2024-03-01' + make_dt_interval(0, int(id))"
    return spark.range(1, HOURS).selectExpr(
        "id AS src",
        "0 AS dst",
        f"timestamp_seconds({seconds}) AS instant",
        f"{seconds} AS seconds",
        f"{wall_clock} AS wall_clock",
        f"string({wall_clock}) AS text",
    )


@pytest.fixture(scope="module")
def star(events, tmp_path_factory):
    edges = {"table": events, "time": "instant"}
    out = tmp_path_factory.mktemp("star") / "out"
    return graphfeed.preprocess(out, edges=edges, nodes={"count": HOURS})


def hours_seen(path, times=None, **options):
    [batch] = Loader(path, seeds=Seeds([0], times=times), fanout=[-1], **options)
    return sorted(batch["nodes"][1:].tolist())


@pytest.mark.parametrize(
    "moment",
    [
        date(2024, 3, 2),
        MARCH_2,
        datetime(2024, 3, 2, 9, tzinfo=TOKYO),
        pd.Timestamp("2024-03-02"),
        pd.Timestamp("2024-03-01 19:00", tz="America/New_York"),
        *(np.datetime64("2024-03-02", unit) for unit in ("D", "6h", "s", "ms", "us", "ns")),
        "2024-03-02",
        "2024-03-02T09:00:00+09:00",
        int(MARCH_2.replace(tzinfo=UTC).timestamp()) * 10**6,
    ],
    ids=repr,
)
def test_one_moment_in_any_spelling(star, moment):
    assert hours_seen(star, as_of=moment) == hours_seen(star, [moment]) == list(range(1, 25))
    assert hours_seen(star, as_of=moment, equal_times="exclude") == list(range(1, 24))


@pytest.mark.parametrize("zone", [None, "Asia/Tokyo"])
@pytest.mark.parametrize("container", [pd.Series, pd.DatetimeIndex, np.asarray, list])
def test_a_column_of_times_in_any_container(star, container, zone):
    times = pd.to_datetime([1709337600_000001, 1709341200_000000], unit="us").as_unit("ns")
    times = times.tz_localize("UTC").tz_convert(zone)
    [batch] = Loader(star, seeds=Seeds([0, 1], times=container(times)), shuffle=False)
    assert batch["seed_times"].tolist() == [1709337600_000001, 1709341200_000000]


def test_the_last_nanosecond_of_a_day_and_distant_years(star):
    last = "2024-03-01T23:59:59.999999999"
    for moment in (last, pd.Timestamp(last), np.datetime64(last)):
        assert hours_seen(star, as_of=moment)[-1] == hours_seen(star, [moment])[-1] == 23
    for moment in (date.max, np.datetime64("3000", "Y")):
        assert hours_seen(star, as_of=moment)[-1] == hours_seen(star, [moment])[-1] == HOURS - 1


@pytest.mark.parametrize(
    "window",
    [
        timedelta(minutes=150),
        pd.Timedelta("150min"),
        np.timedelta64(150, "m"),
        np.timedelta64(9000 * 10**9, "ns"),
        "9000s",
        9000 * 10**6,
    ],
    ids=repr,
)
def test_one_window_in_any_spelling(star, window):
    assert hours_seen(star, as_of=MARCH_2, window=window) == [22, 23, 24]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (dict(as_of=pd.NaT), "as_of cannot be NaT"),
        (dict(as_of=np.datetime64("NaT")), "as_of cannot be NaT"),
        (dict(times=pd.Series([pd.NaT], dtype="datetime64[ns, UTC]")), "times cannot be NaT"),
        (dict(times=np.array(["NaT"], "datetime64[s]")), "times cannot be NaT"),
        (dict(times=[None]), "not None"),
        (dict(times=["20240302"]), "ISO-8601"),
        (dict(times=["2024-13-01"]), "no ISO-8601 time"),
        (dict(times=np.array([10**15], "datetime64[D]")), "too far from 1970"),
        (dict(times=[pd.Timestamp(MARCH_2).value]), "microseconds"),
        (dict(as_of=MARCH_2, window=np.timedelta64("NaT", "s")), "window cannot be NaT"),
        (dict(as_of=MARCH_2, window=pd.NaT), "window cannot be NaT"),
        (dict(as_of=MARCH_2, window=MARCH_2), "Invalid value for option 'window'"),
        (dict(as_of=MARCH_2, window=np.timedelta64(1, "M")), "fixed length"),
        (dict(as_of=MARCH_2, window=timedelta(-1)), "negative"),
    ],
)
def test_what_is_no_time_is_refused(star, options, message):
    with pytest.raises(OptionError, match=message):
        hours_seen(star, **options)


def sizes(path, task):
    splits = ("train", "validation", "test")
    return [len(Loader(path, task=task, split=split, batch_size=1)) for split in splits]


def sizes_in_pyspark(column, frame, first, second):
    conditions = column < first, (column >= first) & (column < second), column >= second
    return [frame.where(condition).count() for condition in conditions]


def test_a_limit_with_no_zone_splits_each_table_as_pyspark_does(events, tmp_path):
    limits = [MARCH_2, MARCH_2 + timedelta(hours=30)]
    local = sizes_in_pyspark(events.instant, events, *limits)
    assert local == [31, 30, 34]
    wall_clock = [sum(t < limits[0] for [t] in events.select("wall_clock").collect()), 30, 42]
    events.write.parquet(str(tmp_path / "events.parquet"))
    days = [date(2024, 3, 2), date(2024, 3, 3)]
    by_day = sizes_in_pyspark(events.instant, events, *days)
    # By task: its entry, any limits of its own, and its splits' sizes.
    cases = {
        "instant": ({"table": events, "time": "Instant"}, None, local),
        "seconds": ({"table": events, "time": 3}, None, local),
        "wall_clock": ({"table": events, "time": "wall_clock"}, None, wall_clock),
        "text": ({"table": events, "time": "text"}, pd.DatetimeIndex(limits), wall_clock),
        "file": (
            {"path": tmp_path / "events.parquet", "time": "instant"},
            np.array(limits, "datetime64[ns]"),
            local,
        ),
        "zoned": (
            {"table": events, "time": "instant"},
            pd.Series(limits).dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"),
            wall_clock,
        ),
        "days": ({"table": events, "time": "instant"}, days, by_day),
    }
    edges = []
    for name, (entry, own, _) in cases.items():
        task = {"name": name, "kind": "link_prediction"}
        task["split"] = None if own is None else {"time": own}
        edges.append({"type": f"{name}:to:{name}", **entry, "tasks": [task]})
    out = graphfeed.preprocess(
        tmp_path / "out", edges=edges, split={"time": limits}, time_unit="seconds"
    )
    assert {name: sizes(out, name) for name in cases} == {k: case[2] for k, case in cases.items()}
    with pytest.raises(OptionError, match="limit cannot be NaT"):
        graphfeed.preprocess(tmp_path / "no", edges=edges, split={"time": [MARCH_2, pd.NaT]})


def test_a_labelled_table_follows_the_jobs_split_and_is_sampled_by_time(events, tmp_path):
    nodes = events.selectExpr("src AS id", "instant", "src % 2 AS odd")
    out = graphfeed.preprocess(
        tmp_path / "out",
        nodes={"table": nodes, "time": "instant", "label": "odd"},
        edges={"table": events.selectExpr("src", "1 AS dst", "instant"), "time": "instant"},
        split={"time": [MARCH_2, pd.Timestamp("2024-03-03")]},
    )
    assert sizes(out, None) == [31, 24, 40]
    [timed], [untimed] = Loader(out, fanout=[-1]), Loader(out, fanout=[-1], temporal=False)
    assert (len(timed["indices_0"]), len(untimed["indices_0"])) == (1, HOURS - 1)
