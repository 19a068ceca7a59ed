"""Each sampler includes edges as often as GraphBolt's does, alone and in pairs.

The graph is many copies of one neighbourhood. Each copy has two centres with the same in-edges, so
that LABOR's agreement between nodes shows too. A sample is how often each of those edges was taken.
"""

from dataclasses import dataclass
from functools import cache

import dgl.graphbolt as gb
import numpy as np
import pandas as pd
import pytest
import torch
from conftest import graphfeed, load_batches
from dgl_made import opened

COPIES, FANOUT, SEED_TIME = 1000, 3, 50
NEAR, FAR = "source:near:centre", "source:far:centre"
EDGES = pd.DataFrame(
    {
        "type": [FAR] * 4 + [NEAR] * 7,
        "weight": [1, 0, 6, 2, 0.5, 12, 1, 3, 0, 1, 4],
        "keep": [1, 1, 0, 1, 1, 0, 1, 0, 1, 1, 1],
        "time": [5, 45, 50, 35, 20, 49, 10, 30, 40, 70, 42],
    }
)
JOB = """
nodes:
  - {type: source, count: %d}
  - type: centre
    path: centres.parquet
    time: time
    tasks: [{name: centres, kind: seeds, split: [1, 0, 0]}]
edges:
  - {type: 'source:*:centre', type_from: relation, path: edges.parquet, weight: weight, time: time,
     features: [{name: keep, dtype: bool}]}
"""
# Of some 275 statistics, one passes this by chance in fewer than one comparison in 5,000.
MOST_STANDARD_ERRORS = 5


@dataclass(frozen=True)
class Options:
    """GraphBolt's arguments. Its fanouts by type are for FAR, then NEAR."""

    labor: bool = False
    replace: bool = False
    probs: str | None = None
    fanouts: tuple = (FANOUT,)
    temporal: bool = False
    window: int | None = None


LABOR = "--sample-mode=sample_layer_neighbor"
# GraphBolt takes only what is strictly earlier than a seed.
TIME = "--equal-times=exclude"
EACH = (FANOUT, FANOUT)
CASES = {
    "": Options(),
    "--weighted": Options(probs="weight"),
    "--mask=keep": Options(probs="keep"),
    "--replace": Options(replace=True),
    "--replace --weight-feature=weight": Options(replace=True, probs="weight"),
    LABOR: Options(labor=True),
    f"{LABOR} --weighted": Options(labor=True, probs="weight"),
    f"{LABOR} --mask=keep --per-edge-type": Options(labor=True, probs="keep", fanouts=EACH),
    f"--type-fanout={FAR}=1": Options(fanouts=(1, FANOUT)),
    f"--type-fanout={FAR}=2 --weighted": Options(probs="weight", fanouts=(2, FANOUT)),
    TIME: Options(temporal=True, fanouts=EACH),
    f"{TIME} --weighted": Options(temporal=True, probs="weight", fanouts=EACH),
    f"{TIME} --replace": Options(temporal=True, replace=True, fanouts=EACH),
    # GraphBolt's window leaves out its first instant, and graphfeed's has it.
    f"{TIME} --window=20": Options(temporal=True, window=21, fanouts=EACH),
}


def rounds(temporal):
    """GraphBolt's temporal sampler is slow."""
    return 3 if temporal else 20


def sample_of(centres, sources):
    """A row per copy, and a column per centre and edge."""
    assert (centres // 2 == sources // len(EDGES)).all()
    cells = centres * len(EDGES) + sources % len(EDGES)
    return np.bincount(cells, minlength=2 * COPIES * len(EDGES)).reshape(COPIES, -1)


@pytest.fixture(scope="module")
def copies(tmp_path_factory):
    folder, centres = tmp_path_factory.mktemp("copies"), np.arange(2 * COPIES)
    edges = pd.DataFrame({"dst": centres}).merge(EDGES.reset_index(), how="cross")
    edges.insert(0, "src", edges.dst // 2 * len(EDGES) + edges.pop("index"))
    edges["relation"] = edges.type.str.split(":").str[1]
    edges.to_parquet(folder / "edges.parquet")
    pd.DataFrame({"id": centres, "time": SEED_TIME}).to_parquet(folder / "centres.parquet")
    (folder / "job.yaml").write_text(JOB % (COPIES * len(EDGES)))
    graphfeed("preprocess", folder / "job.yaml", "--out", folder / "out")
    return folder / "out"


@pytest.fixture(scope="module")
def ours(copies, tmp_path_factory):
    @cache
    def sample(flags):
        flags = [*flags.split(), f"--epochs={rounds(TIME in flags)}", f"--fanout={FANOUT}"]
        if TIME not in flags:
            flags.append("--temporal=off")
        flags += ["--task=centres", f"--batch-size={2 * COPIES}", "--features-on=none"]
        _, batches = load_batches(copies, tmp_path_factory.mktemp("dump"), *flags)
        return np.concatenate([sample_of(*ends(batch)) for batch in batches])

    def ends(batch):
        nodes, degrees = batch["nodes"], np.diff(batch["indptr_0"])
        return np.repeat(nodes[: len(degrees)], degrees), nodes[batch["indices_0"]] - 2 * COPIES

    return sample


@pytest.fixture(scope="module")
def theirs(copies):
    graph, centres = opened(copies).graph, torch.arange(2 * COPIES, dtype=torch.int32)
    keep = EDGES.keep.to_numpy(bool)[(graph.indices.numpy() - 2 * COPIES) % len(EDGES)]
    graph.add_edge_attribute("keep", torch.tensor(keep))

    def for_all(value):
        return {"centre": torch.full((len(centres),), value)}

    def draw(options):
        seeds, fanouts = {"centre": centres}, torch.tensor(options.fanouts)
        if options.temporal:
            window = for_all(options.window) if options.window else None
            return graph.temporal_sample_neighbors(
                *(seeds, for_all(SEED_TIME), fanouts, options.replace, window, options.probs),
                edge_timestamp_attr_name="timestamp",
            )
        sampler = graph.sample_layer_neighbors if options.labor else graph.sample_neighbors
        return sampler(seeds, fanouts, options.replace, options.probs)

    def once(options):
        return sum(
            sample_of(np.repeat(centres.numpy(), csc.indptr.diff()), csc.indices.numpy())
            for csc in draw(options).sampled_csc.values()
        )

    @cache
    def sample(options):
        gb.seed(1)
        torch.manual_seed(1)
        return np.concatenate([once(options) for _ in range(rounds(options.temporal))])

    # Each of GraphBolt's threads has its own random numbers.
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield sample
    torch.set_num_threads(threads)


def moments(sample):
    """The mean of each count and of each product of two, and the variances of those means."""
    counts = np.column_stack([np.ones(len(sample)), sample])
    means, squares = counts.T @ counts / len(counts), (counts**2).T @ counts**2 / len(counts)
    return means, (squares - means**2) / len(counts)


def standard_errors(one, other):
    """A two-sample z for each moment; the first row is for the counts themselves."""
    (mean, variance), (other_mean, other_variance) = moments(one), moments(other)
    return abs(mean - other_mean) / np.sqrt(variance + other_variance + 1e-12)


def agree(one, other):
    return standard_errors(one, other).max() < MOST_STANDARD_ERRORS


@pytest.mark.parametrize("flags", CASES)
def test_a_sampler_agrees_with_graphbolts_and_with_no_other(ours, theirs, flags):
    assert standard_errors(ours(flags), theirs(CASES[flags])).max() < MOST_STANDARD_ERRORS
    assert [other for other in CASES if agree(ours(flags), theirs(CASES[other]))] == [flags]


def test_only_graphfeeds_window_has_its_first_instant(ours, theirs):
    [first] = np.flatnonzero(EDGES.time == SEED_TIME - 20)
    assert ours(f"{TIME} --window=20")[:, first].any()
    assert not theirs(Options(temporal=True, window=20, fanouts=EACH))[:, first].any()


def distinct_edges(sample):
    return np.count_nonzero(sample, axis=1)


@pytest.mark.parametrize("probs", [None, "weight"])
def test_labor_with_replacement_draws_as_graphbolts_neighbor_sampler_does(ours, theirs, probs):
    """GraphBolt's LABOR differs: it draws without replacement from FANOUT copies of each edge."""
    first, second = np.hsplit(ours(f"{LABOR} --replace" + " --weighted" * bool(probs)), 2)
    labor, other = np.hsplit(theirs(Options(labor=True, replace=True, probs=probs)), 2)
    neighbor, _ = np.hsplit(theirs(Options(replace=True, probs=probs)), 2)
    assert (first == second).all() and (labor == other).all()
    assert agree(first, neighbor) and agree(distinct_edges(first), distinct_edges(neighbor))
    assert not agree(distinct_edges(labor), distinct_edges(neighbor))


def test_labor_with_replacement_takes_an_edge_as_often_as_graphbolts(ours, theirs):
    graphbolts = theirs(Options(labor=True, replace=True))
    assert standard_errors(ours(f"{LABOR} --replace"), graphbolts)[0].max() < MOST_STANDARD_ERRORS
    urn = np.random.default_rng(1).multivariate_hypergeometric([FANOUT] * len(EDGES), FANOUT, 20000)
    assert agree(graphbolts[:, : len(EDGES)], urn)
