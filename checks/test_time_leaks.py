"""No seed sees its future or its answer, and each sees its past, by the input tables."""

import os
import shutil
from collections import Counter
from dataclasses import replace

import dgl.graphbolt as gb
import dgl_made
import numpy as np
import pytest
import timed_graphs
from commands import Commands
from dgl_made import opened
from real_data import DATA
from time_audit import SPLITS, Audit, Promise, Truth, faults

needs_cuda = pytest.mark.skipif("CUDASIM" not in os.environ, reason="The simulator is not on")
needs_data = pytest.mark.skipif("DATA" not in os.environ, reason="DATA names no data folder")
LABOR = "--sample-mode=sample_layer_neighbor"
# Flags, and what they promise.
SAMPLERS = {
    "uniform": ([], {}),
    "all": ([], {"fanouts": (-1, -1)}),
    "labor": ([LABOR], {}),
    "replace": (["--replace"], {"replace": True}),
    "weighted": (["--weighted"], {"weighted": True}),
    "all three": ([LABOR, "--weighted", "--replace"], {"weighted": True, "replace": True}),
    "recent": (["--temporal=recent"], {"recent": True}),
    "window": (["--window=4"], {"window": 4, "fanouts": (-1, 2)}),
    "expand new": (["--expand=new"], {"expand_new": True, "fanouts": (2, 2, 2)}),
}
ALL = (-1, -1)


@pytest.fixture(scope="module")
def commands(tmp_path_factory):
    running = Commands(tmp_path_factory.mktemp("commands"))
    yield running
    running.close()


@pytest.fixture(scope="module", params=["typed-1", "typed-4", "plain-2"])
def graph(request, commands, tmp_path_factory):
    shape, seed = request.param.split("-")
    made = getattr(timed_graphs, shape)(tmp_path_factory.mktemp(shape), int(seed))
    return made.preprocess(commands)


def request_for(graph, task, split, fanouts=(2, 2), **promised):
    """The flags that choose the seeds, and the promise of the defaults."""
    seeds = graph.splits[task][split]
    on_nodes = len(seeds[0].ids) == 1
    flags = [f"--task={task}", f"--split={split}", "--fanout=" + ",".join(map(str, fanouts))]
    flags += ["--batch-size=16", "--edge-features=key", *([] if on_nodes else ["--negatives=2"])]
    return flags, Promise(seeds, fanouts, **{"equal_times": on_nodes} | promised)


def audit(commands, graph, task, split, *flags, **promised):
    chosen, promise = request_for(graph, task, split, **promised)
    return faults(commands.batches(graph.path, *chosen, *flags), graph.truth, promise)


def assert_clean(found):
    assert found and not {case: counts for case, counts in found.items() if counts}


def cases(graph, turn):
    """Every task, with a split that changes from turn to turn."""
    return [(task, SPLITS[(turn + i) % 3]) for i, task in enumerate(graph.splits)]


@pytest.mark.parametrize("sampler", SAMPLERS)
def test_every_sampler_takes_the_past_and_nothing_else(commands, graph, sampler):
    flags, promised = SAMPLERS[sampler]
    turns = range(3) if sampler == "all" else [list(SAMPLERS).index(sampler)]
    chosen = [case for turn in turns for case in cases(graph, turn)]
    assert_clean({case: audit(commands, graph, *case, *flags, **promised) for case in chosen})


@pytest.mark.parametrize("rule", ["include", "exclude"])
def test_equal_times_can_be_chosen(commands, graph, rule):
    found = {}
    for task, split in cases(graph, len(rule)):
        held_out = split != "train" and len(graph.splits[task][split][0].ids) == 2
        hides = rule == "include" and (held_out or graph.kinds[task] == "link_prediction")
        promised = {"fanouts": ALL, "equal_times": rule == "include", "hides_seeds": hides}
        flag = f"--equal-times={rule}"
        found[task, split] = audit(commands, graph, task, split, flag, **promised)
    assert_clean(found)


@pytest.mark.parametrize("time", [7, 14, 30])
def test_as_of_shows_only_held_out_edges_before_every_seed(commands, graph, time):
    found = {}
    for task, split in cases(graph, time):
        hides = split == "train" and graph.kinds[task] == "link_prediction"
        promised = {"fanouts": ALL, "as_of": time, "hides_seeds": hides}
        found[task, split] = audit(commands, graph, task, split, f"--as-of={time}", **promised)
    assert_clean(found)


def test_listed_edges_are_hidden_and_see_all_other_history(commands, graph, tmp_path):
    seeds = [s._replace(time=30) for s in graph.splits[graph.tasks("link_prediction")[0]]["test"]]
    (tmp_path / "seeds.csv").write_text("".join(",".join(seed.ids) + "\n" for seed in seeds))
    flags = [f"--seeds={tmp_path}/seeds.csv", f"--seed-type={seeds[0].type}", "--no-header"]
    flags += ["--as-of=30", "--fanout=-1,-1", "--edge-features=key"]
    promise = Promise(seeds, ALL, equal_times=False, as_of=30, hides_seeds=True)
    assert not faults(commands.batches(graph.path, *flags), graph.truth, promise)


def test_time_off_is_caught_but_shows_no_held_out_edge(commands, graph):
    found, flags = Counter(), ["--temporal=off", "--per-edge-type"]
    for case in cases(graph, 0) + cases(graph, 1):
        found += audit(commands, graph, *case, *flags, fanouts=ALL)
    assert set(found) == {"future edge", "future node", "future negative", "misfilled"}


def test_the_audit_catches_each_broken_promise(commands, graph):
    task = graph.tasks("link_prediction")[0]
    flags, promise = request_for(graph, task, "test")
    batches, truth = commands.batches(graph.path, *flags), graph.truth
    for fault, change in {
        "misfilled": {"equal_times": True, "fanouts": ALL},
        "too old": {"window": 2},
        "not the latest": {"recent": True},
        "weightless": {"weighted": True},
        "held out": {"as_of": 30},
        "wrong seed": {"seeds": promise.seeds[1:]},
    }.items():
        assert fault in faults(batches, truth, replace(promise, **change))
    other_keys = [edge._replace(key=edge.key + edge.held_out) for edge in truth.edges]
    assert "unreal" in faults(batches, Truth(truth.ids, truth.node_times, other_keys), promise)


@pytest.mark.parametrize("rebuilt", [False, True])
def test_graphbolt_has_no_held_out_edge(graph, rebuilt, tmp_path):
    if rebuilt:
        copy = shutil.copytree(graph.path, tmp_path / "copy")
        data = gb.OnDiskDataset(str(copy), include_original_edge_id=True, force_preprocess=True)
        stored = data.load().graph
    else:
        stored = opened(graph.path).graph
    ids = np.concatenate([graph.truth.ids[name] for name in stored.node_type_to_id or "a"])
    destinations = np.repeat(ids, np.diff(stored.csc_indptr))
    pairs = Counter(zip(ids[stored.indices], destinations, strict=True))
    assert pairs == Counter((edge.src, edge.dst) for edge in graph.edges if not edge.held_out)


def test_a_link_task_cannot_keep_its_held_out_edges_in_sight(commands, tmp_path):
    graph = timed_graphs.plain(tmp_path, 3)
    [task] = graph.job["edges"][0]["tasks"]
    task["keep_held_out_edges"] = True
    graph.preprocess(commands)
    for split in SPLITS:
        assert not audit(commands, graph, task["name"], split, fanouts=ALL)
        for flag, as_of in (("--temporal=off", None), ("--as-of=30", 30)):
            found = audit(commands, graph, task["name"], split, flag, fanouts=ALL, as_of=as_of)
            assert "held out" not in found


def assert_same_on_cuda(commands, dataset, *flags):
    cpu, cuda = (commands.checksum(dataset, d, *flags, "--max-batches=1") for d in ("cpu", "cuda"))
    assert cpu == cuda, flags


@needs_cuda
def test_cuda_gives_the_same_batches(commands, graph):
    tasks = [graph.tasks("link_prediction")[0], graph.tasks("classification")[0]]
    choices = [flags for flags, _ in SAMPLERS.values()]
    choices += [["--as-of=14"], ["--equal-times=include"]]
    for turn, flags in enumerate(choices):
        chosen, _ = request_for(graph, tasks[turn % 2], "test", (2, -1 if turn < 2 else 2))
        assert_same_on_cuda(commands, graph.path, *chosen, *flags)


def test_sql_gives_the_same_batches(commands, graph):
    task = graph.tasks("link_prediction")[0]
    flags, _ = request_for(graph, task, "test")
    options = dict(flag[2:].replace("-", "_").split("=") for flag in flags)
    rows = commands.sql_batches(graph.path, **options)
    for row, batch in zip(rows, commands.batches(graph.path, *flags), strict=True):
        assert "seed_times" in row
        assert {name: row[name] for name in batch} == {
            name: array.ravel().tolist() for name, array in batch.items()
        }


@needs_data
def test_formula_1_has_no_future_race(commands, tmp_path):
    graph = timed_graphs.formula_1(tmp_path, DATA).preprocess(commands)
    [task], some = graph.splits, {"fanouts": (3, 3, 2), "whole_epoch": False}
    for split, flags in zip(SPLITS, ([], [LABOR], ["--temporal=recent"]), strict=True):
        flags = [*flags, "--max-batches=2"]
        assert not audit(commands, graph, task, split, *flags, recent=split == "test", **some)
    flags = ["--temporal=off", "--per-edge-type", "--max-batches=1"]
    assert "future node" in audit(commands, graph, task, "train", *flags, **some)


@needs_data
def test_movielens_seeds_see_all_of_their_past(commands, tmp_path):
    graph = timed_graphs.movielens(tmp_path, DATA).preprocess(commands)
    [task], some = graph.splits, ["--shuffle", "--max-batches=2"]
    for split in SPLITS:
        for fanouts in ((-1,), (3, 2)):
            found = audit(commands, graph, task, split, *some, fanouts=fanouts, whole_epoch=False)
            assert not found

    promise = Promise(graph.splits[task]["test"], (1,), equal_times=False)
    blind = []
    for batch in commands.batches(graph.path, "--split=test", "--fanout=1", "--edge-features=key"):
        seen = Audit(batch, graph.truth, promise)
        users = {entry[1:] for entry in seen.sampled("movie:rated_by:user", 0)}
        blind += [seed for seed in seen.seeds if (seed.ids[0], seed.time) not in users]
    ratings = graph.truth.into["movie:rated_by:user"]
    starts = {user: min(edge.time for edge in edges) for user, edges in ratings.items()}
    assert sorted(blind) == sorted(s for s in promise.seeds if s.time == starts[s.ids[0]])
    assert (len(blind), len(promise.seeds)) == (44, 8167)


@pytest.fixture(scope="module", params=["attributes", "attributes in order", "features"])
def made_by_dgl(request, tmp_path_factory):
    folder, form = tmp_path_factory.mktemp("dgl"), request.param
    return timed_graphs.MadeByDgl(folder, "attributes" in form, "in order" in form)


@pytest.mark.parametrize("edge_format", ["numpy", "csv"])
def test_times_find_their_edges_where_dgl_stored_no_edge_ids(commands, tmp_path, edge_format):
    raw, rng = dgl_made.Raw(tmp_path), np.random.default_rng(5)
    ends, times = rng.integers(0, 12, (2, 200)), rng.integers(0, 50, 200)
    edges = raw.entry("edges", ends)
    if edge_format == "csv":
        np.savetxt(tmp_path / "edges.csv", ends.T, fmt="%d", delimiter=",")
        edges = {"format": "csv", "path": "edges.csv"}
    seeds = [raw.entry("seeds", np.arange(12)), raw.entry("timestamp", np.full(12, 9))]
    attributes = [raw.entry("timestamp", times, domain="edge")]
    graph = {"nodes": [{"num": 12}], "edges": [edges], "feature_data": attributes}
    raw.preprocess({"graph": graph, "tasks": [{"name": "t", "train_set": [{"data": seeds}]}]})
    [batch] = commands.batches(tmp_path, "--fanout=-1", "--no-shuffle")
    destinations = np.repeat(np.arange(12), np.diff(batch["indptr_0"]))
    sampled = zip(batch["nodes"][batch["indices_0"]], destinations, strict=True)
    assert sorted(sampled) == sorted(map(tuple, ends.T[times <= 9]))


@pytest.mark.parametrize("sampler", [n for n in SAMPLERS if "weighted" not in SAMPLERS[n][1]])
def test_a_graph_that_dgl_preprocessed_is_sampled_by_time(commands, made_by_dgl, sampler):
    flags, promised = SAMPLERS[sampler]
    for task in made_by_dgl.splits:
        assert not audit(commands, made_by_dgl, task, "test", *flags, **promised)


@needs_cuda
def test_a_graph_that_dgl_preprocessed_is_the_same_on_cuda(commands, made_by_dgl):
    flags, _ = request_for(made_by_dgl, "a_knows_a", "test")
    assert_same_on_cuda(commands, made_by_dgl.path, *flags)


def sights(commands, dataset, *flags):
    """For each seed, in order, the ids of all the nodes that it alone reaches."""
    views = ["--batch-size=1", "--no-shuffle", "--dump-views=original-ids"]
    return [sorted(batch["original_ids"]) for batch in commands.batches(dataset, *views, *flags)]


def named_case(commands, folder, job, **tables):
    for name, rows in tables.items():
        (folder / f"{name}.csv").write_text("\n".join(rows.split()) + "\n")
    (folder / "job.yaml").write_text(job)
    return commands.preprocess(folder / "job.yaml")


def test_a_paper_sees_no_later_paper_through_citations_with_no_time(commands, tmp_path):
    job = """
    nodes:
    - {type: paper, path: papers.csv, id: id, time: year,
       tasks: [{name: t, kind: classification, label: y, split: {time: [2016, 2018]}}]}
    - {type: author}
    edges:
    - {type: "paper:cites:paper", path: cites.csv, undirected: true}
    - {type: "author:writes:paper", path: writes.csv, time: year}
    """
    papers = "id,year,y p2010,2010,0 p2015,2015,1 p2020,2020,0"
    cites, writes = "src,dst p2015,p2010 p2020,p2010 p2020,p2015", "src,dst,year w1,p2010,2009"
    dataset = named_case(commands, tmp_path, job, papers=papers, cites=cites, writes=writes)
    assert sights(commands, dataset, "--fanout=-1") == [["p2010", "w1"], ["p2010", "p2015"]]


def test_an_item_is_no_negative_before_it_exists(commands, tmp_path):
    job = """
    nodes: [{type: user}, {type: item, path: items.csv, id: id, time: created}]
    edges:
    - {type: "user:clicks:item", path: clicks.csv, time: t, reverse: by,
       tasks: [{name: lp, kind: link_prediction, split: {time: [940, 980]}}]}
    """
    items = "id,created i1,0 i2,0 i3,0 late1,900 late2,900"
    clicks = "user,item,t u1,i1,10 u1,i2,20 u2,i1,20 u2,i3,30 u1,i1,30 u1,late1,950 u2,late2,990"
    dataset = named_case(commands, tmp_path, job, items=items, clicks=clicks)
    for split, late in (("train", set()), ("test", {"late1", "late2"})):
        [batch] = commands.batches(dataset, f"--split={split}", "--negatives=60")
        negatives = timed_graphs.id_maps(dataset)["item"][batch["user:clicks:item/negatives"]]
        assert set(negatives.ravel()) == {"i1", "i2", "i3"} | late


def test_an_order_keeps_its_customer_and_sees_no_later_order(commands, tmp_path):
    job = """
    nodes:
    - {type: user}
    - {type: order, path: orders.csv, id: id, time: day, features: [{name: amount}],
       tasks: [{name: fraud, kind: classification, label: fraud,
                split: {time: [2024-03-01, 2024-09-01]}}]}
    edges: [{type: "order:placed:user", path: placed.csv, time: day, reverse: rev_placed}]
    """
    orders = "id,day,amount,fraud 1,2024-01-01,10,0 2,2024-02-01,20,0 3,2024-06-01,999,1"
    placed = "order,user,day 1,7,2024-01-01 2,7,2024-02-01 3,7,2024-06-01"
    dataset = named_case(commands, tmp_path, job, orders=orders, placed=placed)
    assert sights(commands, dataset, "--fanout=-1,-1") == [["1", "7"], ["1", "2", "7"]]


def test_held_out_clicks_are_history_for_later_ones(commands, tmp_path):
    job = """
    edges:
    - {type: "user:clicks:item", path: clicks.csv, time: t, reverse: clicked_by,
       tasks: [{name: next, kind: link_prediction, split: {time: [10, 20]}}]}
    """
    clicks = "src,dst,t 0,10,1 0,11,5 1,10,12 1,11,14 1,12,21 1,13,25"
    dataset = named_case(commands, tmp_path, job, clicks=clicks)
    seen = sights(commands, dataset, "--split=test", "--fanout=-1")
    assert seen == [["1", "10", "11", "12"], ["1", "10", "11", "12", "13"]]


def test_as_of_takes_a_date_where_the_job_read_dates(commands, tmp_path):
    job = "edges: [{type: 'n:to:n', path: dates.csv, time: t}]"
    dates = "src,dst,t a,z,2020-01-01 b,z,2023-01-01 c,z,2026-01-01"
    dataset = named_case(commands, tmp_path, job, dates=dates, seeds="z")
    flags = [f"--seeds={tmp_path}/seeds.csv", "--no-header", "--as-of=2022-01-01", "--fanout=-1"]
    assert sights(commands, dataset, *flags) == [["a", "z"]]
