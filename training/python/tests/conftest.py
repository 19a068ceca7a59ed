"""The tests run against the installed package. DATA names the folder of the public graphs.

``pytest -m "not needs_spark"`` needs neither those nor PySpark. Away from a checkout,
GRAPHFEED_TEST_DATASETS names a copy of ``cli/src/test/datasets``.
"""

import os
import subprocess
import sys
from pathlib import Path

import graphfeed
import numpy as np
import pytest
from graphfeed import _java

USERS, ITEMS, WIDTH = 600, 70, 200
TESTS = Path(__file__).parent


@pytest.fixture(scope="session", autouse=True)
def simulator_settings(tmp_path_factory):
    """The simulator reads them when the process first calls it."""
    os.environ.setdefault("CUDASIM_STATS", str(tmp_path_factory.mktemp("counts") / "%p.json"))
    os.environ.setdefault("CUDASIM_QUIET", "1")
    os.environ.setdefault("CUDASIM_MEMORY_MB", "256")


@pytest.fixture(scope="session")
def dense(tmp_path_factory):
    """The benchmark's graph with 2,000 nodes, 160 of them seeds, and 100 floats for each."""
    path = tmp_path_factory.mktemp("dense") / "graph"
    command_line("bench", "--device=cpu", "--scale=0.0008", "--seconds=0", "--out", path)
    return str(path)


@pytest.fixture(scope="session")
def shop():
    """A few users and items, with weights, times, edge features and a link task."""
    kept = os.environ.get("GRAPHFEED_TEST_DATASETS") or TESTS / "../../../cli/src/test/datasets"
    return str(Path(kept, "format-2/dataset").resolve())


@pytest.fixture(scope="session")
def spark(tmp_path_factory):
    from pyspark.sql import SparkSession

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    os.environ["PYSPARK_PYTHON"] = sys.executable
    settings = {"jars": graphfeed.JAR, "ui.enabled": False, "ui.showConsoleProgress": False}
    settings["driver.extraJavaOptions"] = "-XX:TieredStopAtLevel=1"
    settings["sql.warehouse.dir"] = str(tmp_path_factory.mktemp("warehouse"))
    # A task that fails gets a second attempt.
    builder = SparkSession.builder.master("local[1,2]")
    builder.config(map={f"spark.{key}": value for key, value in settings.items()})
    with builder.getOrCreate() as session:
        yield session


@pytest.fixture(scope="session")
def users(spark):
    """Feature j of user i is i + j / 256, and the rows are wide enough to be shared."""
    return spark.range(USERS).selectExpr(
        "concat('u', id) AS name",
        f"transform(sequence(0, {WIDTH - 1}), j -> float(id + j / 256)) AS wide",
        "id % 2 AS odd",
        "concat('c', id % 3) AS class",
    )


@pytest.fixture(scope="session")
def friendships(spark):
    """No pair twice, and a hub."""
    pairs = (
        f"pmod(hash(id), {USERS - 20}) AS a",
        f"if(id % 9 = 0, 0, pmod(hash(-id), {USERS})) AS b",
    )
    distinct = spark.range(1, 4000).selectExpr(*pairs).distinct()
    return distinct.selectExpr(
        "concat('u', a) AS src",
        "concat('u', b) AS dst",
        "float(a * 1000 + b) AS code",
        "(a + b) % 4 AS w",
        "a * b % 50 AS t",
    )


@pytest.fixture(scope="session")
def plain(users, friendships, tmp_path_factory):
    edges = {"table": friendships, "weight": "w", "time": "t", "features": [{"name": "code"}]}
    return graphfeed.preprocess(
        tmp_path_factory.mktemp("plain") / "gräph: 1",
        nodes={"table": users, "features": "wide", "label": "class"},
        edges={**edges, "tasks": [{"name": "links", "kind": "link_prediction"}]},
    )


@pytest.fixture(scope="session")
def typed(spark, users, friendships, tmp_path_factory):
    """No edge leads to a shop, and the items' features have every narrow type."""
    items = spark.range(ITEMS).selectExpr("id", "id % 2 AS bit", "float(id / 4) AS price")
    buys = friendships.selectExpr("src", f"pmod(hash(dst), {ITEMS}) AS item").distinct()
    narrow = [{"name": t, "columns": "bit", "dtype": t} for t in ("bool", "uint8", "int16")]
    narrow += [{"name": t, "columns": "price", "dtype": t} for t in ("float16", "bfloat16")]
    stars = {"name": "stars", "kind": "classification", "label": "stars"}
    return graphfeed.preprocess(
        tmp_path_factory.mktemp("typed") / "out",
        nodes=[
            {"type": "user", "table": users, "features": "wide", "label": "class"},
            {
                "type": "item",
                "table": items,
                "features": [*narrow, {"name": "y", "columns": "bit"}],
            },
            {"type": "shop"},
        ],
        edges=[
            {"type": "user:knows:user", "table": friendships, "features": [{"name": "code"}]},
            {
                "type": ("user", "buys", "item"),
                "table": buys.selectExpr("*", "item % 5 AS stars"),
                "reverse": "bought_by",
                "tasks": [stars],
            },
            {"type": "shop:sells:item", "table": items.selectExpr("id % 7", "id")},
        ],
    )


@pytest.fixture(scope="session")
def public(spark, tmp_path_factory):
    if "DATA" not in os.environ:
        pytest.skip("DATA names no data folder")
    import prepare

    root, made = tmp_path_factory.mktemp("public"), {}

    def dataset(job):
        if job not in made:
            folder = Path(os.environ["DATA"]) / ("cora" if job == "cora" else "ml-latest-small")
            made[job] = getattr(prepare, job)(spark, str(folder), str(root / job))
        return made[job]

    return dataset


def command_line(*arguments):
    class_path = os.pathsep.join(map(str, _java.class_path()))
    command = [_java.executable(), *_java.options(), "-cp", class_path, "io.graphfeed.cli.Main"]
    done = subprocess.run([*command, *map(str, arguments)], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def snapshot(batch):
    return {name: tensor.clone() for name, tensor in batch.items()}


def same(first, second):
    return list(first) == list(second) and all(
        first[name].dtype == second[name].dtype and first[name].equal(second[name])
        for name in first
    )


def user_numbers(loader, rows, node_type=None):
    return np.array([int(name[1:]) for name in loader.original_ids(rows, node_type)], np.int64)
