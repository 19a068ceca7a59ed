"""Public data sets, straight from their raw files, against their known counts."""

import os
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from conftest import graphfeed
from real_data import DATA, preprocess, raw
from test_dgl import OPENINGS, assert_holds, open_copy, pairs

pytestmark = pytest.mark.skipif("DATA" not in os.environ, reason="DATA names no data folder")


def molecules(name):
    """OGB's raw files have no ids: a row's number is one. One task reads a gzip file in order."""
    return (
        f"(SELECT monotonically_increasing_id() AS n, * FROM csv.`{DATA}/ogbg-molbace/raw/{name}`)"
    )


# Atoms are numbered from 0 in each molecule, so each bond is moved by its molecule's offset.
BONDS = f"""
WITH ends AS (
  SELECT sum(int(a._c0)) OVER (ORDER BY n) - int(a._c0) AS first_atom,
         sum(int(b._c0)) OVER (ORDER BY n) AS end_bond, int(b._c0) AS bonds
  FROM {molecules("num-node-list.csv.gz")} a JOIN {molecules("num-edge-list.csv.gz")} b USING (n)
), offsets AS (SELECT first_atom, explode(sequence(end_bond - bonds, end_bond - 1)) AS n FROM ends)
SELECT first_atom + int(e._c0), first_atom + int(e._c1),
       array(int(f._c0), int(f._c1), int(f._c2)) AS kind
FROM offsets JOIN {molecules("edge.csv.gz")} e USING (n)
             JOIN {molecules("edge-feat.csv.gz")} f USING (n)
"""
MEMBERS = f"""
SELECT explode(sequence(end_atom - atoms, end_atom - 1)), n
FROM (SELECT n, int(_c0) AS atoms, sum(int(_c0)) OVER (ORDER BY n) AS end_atom
      FROM {molecules("num-node-list.csv.gz")})
"""
TWITCH_GAMES = f"""
SELECT explode(from_json(value, 'map<string, array<int>>')) AS (id, games)
FROM text.`{DATA}/twitch-ptbr/PTBR.json`
"""
ROUTES = {"path": "data/openflights/routes.dat", "header": False}
AIRPORTS = {"path": "data/openflights/airports.dat", "header": False}
WORDNET = {"src": 0, "dst": 2, "header": False}

# The two node types and the table of each set of edges.
EDGES = {
    "cora": ("paper", "paper", {"path": "data/cora/cora.cites", "src": 1, "dst": 0}),
    "ratings": ("user", "movie", {"path": "data/ml-latest-small/ratings.csv"}),
    "tags": ("user", "movie", {"path": "data/ml-latest-small/tags.csv"}),
    "routes": (
        "any_airport",
        "any_airport",
        {**ROUTES, "src": 3, "dst": 5, "missing_nodes": "add"},
    ),
    "known_routes": ("airport", "airport", {**ROUTES, "src": 3, "dst": 5, "missing_nodes": "drop"}),
    "departures": (
        "any_airline",
        "any_airport",
        {**ROUTES, "src": 1, "dst": 3, "missing_nodes": "add"},
    ),
    "votes": ("editor", "editor", {"path": "data/wiki-vote/Wiki-Vote.txt"}),
    "twitch": ("streamer", "streamer", {"path": "data/twitch-ptbr/PTBR_edges.csv"}),
    "wn_train": ("synset", "synset", {"path": "data/wn18rr/train.txt.gz", **WORDNET}),
    "wn_valid": ("synset", "synset", {"path": "data/wn18rr/valid.txt", **WORDNET}),
    "wn_test": ("synset", "synset", {"path": "data/wn18rr/test.txt", **WORDNET}),
    "wn_all": ("synset", "synset", {"path": "data/wn18rr/*.txt*", **WORDNET}),
    "netscience": ("author", "author", {"path": "data/netscience/netscience.mtx", "weight": 2}),
    "bonds": ("atom", "atom", {"sql": BONDS, "features": [{"name": "kind", "dtype": "int8"}]}),
    "flights": ("us_airport", "us_airport", {"path": "data/usa-airports/usa-airports.edgelist"}),
}

# Distinct nodes, rows, distinct edges, unordered pairs, self loops, max in-degree and its id.
# A symmetric matrix is expanded, so netscience has twice its stored rows.
TRUTH = {
    "cora": (2708, 5429, 5429, 5278, 0, 166, "35"),
    "ratings": ((610, 9724), 100836, 100836, None, None, 329, "356"),
    "tags": ((58, 1572), 3683, 1775, None, None, 181, "296"),
    "routes": (3334, 67663, 37505, 19205, 19, 911, "3682"),
    "known_routes": (3214, 66771, 36907, 18859, 1, 911, "3682"),
    "departures": ((548, 3321), 67663, 19230, None, None, 915, "3682"),
    "votes": (7115, 103689, 103689, 100762, 0, 457, "4037"),
    "twitch": (1912, 31299, 31299, 31299, 0, 455, "1476"),
    "wn_train": (40559, 86835, 86726, 71839, 7, 476, "08524735"),
    "wn_valid": (5173, 3034, 3034, 3015, 2, 19, "00007846"),
    "wn_test": (5323, 3134, 3134, 3121, 0, 24, "08524735"),
    "wn_all": (40943, 93003, 92879, 75762, 9, 514, "08524735"),
    "netscience": (1461, 5484, 5484, 2742, 0, 34, "34"),
    "bonds": (51577, 55768, 55768, 55768, 0, 3, None),
    "flights": (1190, 13599, 13599, 13599, 0, 217, "10299"),
}


def classify(name, label, **options):
    return {"name": name, "kind": "classification", "label": label, **options}


def encode(name, column, transform):
    return {"name": name, "columns": column, "transform": transform, "dtype": "uint8"}


SCAFFOLD = {
    split: {"path": f"data/ogbg-molbace/split/scaffold/{file}.csv.gz", "header": False}
    for split, file in [("train", "train"), ("validation", "valid"), ("test", "test")]
}
NODES = [
    {
        "type": "paper",
        "path": "data/cora/cora.content.gz",
        "features": [{"name": "words", "columns": "1-1433"}],
        "tasks": [classify("topic", 1434)],
    },
    {
        "type": "movie",
        "path": "data/ml-latest-small/movies.csv",
        "features": [encode("genres", "genres", {"multi_hot": "|"})],
    },
    {"type": "airport", **AIRPORTS, "features": [encode("country", 3, "one_hot")]},
    {"type": "any_airport", **AIRPORTS},
    {"type": "airline", "path": "data/openflights/airlines.dat", "header": False},
    {
        "type": "streamer",
        "path": "data/twitch-ptbr/PTBR_target.csv",
        "id": "new_id",
        "tasks": [classify("mature", "mature"), classify("partner", "partner")],
    },
    {
        "type": "streamer",
        "sql": TWITCH_GAMES,
        "features": [encode("games", "games", {"multi_hot": 3169})],
    },
    {
        "type": "atom",
        "sql": f"SELECT * FROM {molecules('node-feat.csv.gz')}",
        "features": [{"name": "element", "columns": "1-9", "dtype": "int16"}],
    },
    {
        "type": "molecule",
        "sql": f"SELECT * FROM {molecules('graph-label.csv.gz')}",
        "tasks": [classify("binds", 1, split={"lists": SCAFFOLD})],
    },
    {
        "type": "us_airport",
        "path": "data/usa-airports/labels-usa-airports.txt",
        "tasks": [classify("activity", "label")],
    },
    *({"type": name} for name in ["user", "any_airline", "editor", "synset", "author", "work"]),
]


def edge_type(name, form):
    source, destination, _ = EDGES[name]
    return f"{source}:{name}_{form}:{destination}"


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    """One job: each set as it is, deduplicated, and also with its reverses."""
    edges = [
        {
            "type": "airline:known_departures:airport",
            **ROUTES,
            "src": 1,
            "dst": 3,
            "missing_nodes": "drop",
        }
    ]
    edges.append({"type": "atom:in:molecule", "sql": MEMBERS})
    links = {"undirected": True, "tasks": [{"name": "links", "kind": "link_prediction"}]}
    # A node type of its own, since the other copies of Cora would give its answers away.
    edges.append({"type": "work:linked:work", **EDGES["cora"][2], **links})
    for name, (source, destination, table) in EDGES.items():
        edges.append({"type": edge_type(name, "rows"), **table})
        edges.append({"type": edge_type(name, "distinct"), **table, "dedup": True})
        if source == destination:
            edges.append(
                {"type": edge_type(name, "both"), **table, "dedup": True, "undirected": True}
            )
    job = {"dgl": False, "nodes": NODES, "edges": edges}
    return preprocess(tmp_path_factory.mktemp("everything"), job)


@pytest.mark.parametrize("name", EDGES)
def test_edge_counts(everything, name):
    nodes, rows, distinct, unordered, loops, degree, hub = TRUTH[name]
    edges, kept = (everything.edges(edge_type(name, form)) for form in ("rows", "distinct"))
    assert (len(edges), len(kept)) == (rows, distinct)
    assert pairs(kept.src, kept.dst) == Counter(set(pairs(edges.src, edges.dst)))
    degrees = edges.dst.value_counts()
    hubs = list(degrees.index[degrees == degree])
    assert degrees.max() == degree and (hubs == [hub] if hub else len(hubs) == 26)
    if unordered is None:
        assert (edges.src.nunique(), edges.dst.nunique()) == nodes
    else:
        assert pd.concat([edges.src, edges.dst]).nunique() == nodes
        assert (edges.src == edges.dst).sum() == loops
        both = everything.edges(edge_type(name, "both"))
        assert (both.src <= both.dst).sum() == (both.src >= both.dst).sum() == unordered


@pytest.mark.parametrize(
    ("name", "count", "degree"),
    [("cora", 10556, 168), ("twitch", 62598, 767), ("bonds", 111536, 4), ("flights", 27198, 238)],
)
def test_counts_with_reverse_edges(everything, name, count, degree):
    both = everything.edges(edge_type(name, "both"))
    assert (len(both), both.dst.value_counts().max()) == (count, degree)


def test_node_counts_and_missing_endpoints(everything):
    expected = {"paper": 2708, "user": 610, "movie": 9742, "airport": 7698, "airline": 6162}
    expected |= {"editor": 7115, "streamer": 1912, "synset": 40943, "author": 1589}
    expected |= {"atom": 51577, "molecule": 1513, "us_airport": 1190}
    assert {name: everything.counts["node_types"][name] for name in expected} == expected
    assert everything.counts["edge_types"]["airline:known_departures:airport"] == 67663 - 950
    assert everything.counts["rejected_rows"] == 3 * 892 + 950


def test_no_held_out_citation_is_in_the_graph_though_some_papers_cite_each_other(everything):
    seeds = {
        entry["split"]: pairs(*everything.ids["work"][everything.array(entry["seeds"])].T)
        for entry in everything.task("links")["sets"]
    }
    cites = raw("cora/cora.cites", sep="\t", header=None)
    assert sum(seeds.values(), Counter()) == pairs(cites[1], cites[0])
    edges = everything.edges("work:linked:work")
    graph = pairs(edges.src, edges.dst)
    assert graph == seeds["train"] + Counter(pair[::-1] for pair in seeds["train"])
    assert seeds["test"] and not graph & (seeds["validation"] + seeds["test"])


def test_features(everything):
    words = everything.feature("paper", "words")
    assert (words.shape[1], words.sum(), (words.sum(0) == 0).sum()) == (1433, 49216, 1)
    genres = everything.feature("movie", "genres")
    assert (genres.shape[1], genres.sum()) == (20, 22084)
    assert everything.feature("airport", "country").shape == (7698, 237)
    games = everything.feature("streamer", "games")
    assert (games.shape[1], games.sum(), games.any(0).sum()) == (3169, 38019, 1449)
    weights = everything.feature(edge_type("netscience", "rows"), "weight")
    assert weights.sum(dtype=np.float64) / 2 == pytest.approx(1189.9997, abs=1e-4)
    atoms, bonds = (
        raw(f"ogbg-molbace/raw/{of}-feat.csv.gz", header=None) for of in ("node", "edge")
    )
    np.testing.assert_array_equal(everything.feature("atom", "element"), atoms.astype(int))
    kinds = everything.feature(edge_type("bonds", "rows"), "kind")
    assert sorted(kinds.tolist()) == sorted(bonds.astype(int).to_numpy().tolist())


def test_classes(everything):
    assert everything.class_counts("activity") == {"0": 297, "1": 297, "2": 297, "3": 299}
    assert everything.class_counts("mature") == {"False": 1251, "True": 661}
    assert everything.class_counts("partner") == {"False": 1633, "True": 279}
    assert everything.class_counts("binds") == {"0": 822, "1": 691}
    assert everything.class_counts("topic") == {
        "Neural_Networks": 818,
        "Probabilistic_Methods": 426,
        "Genetic_Algorithms": 418,
        "Theory": 351,
        "Case_Based": 298,
        "Reinforcement_Learning": 217,
        "Rule_Learning": 180,
    }
    sizes = {s["split"]: s["seeds"]["shape"][0] for s in everything.task("binds")["sets"]}
    assert sizes == {"train": 1210, "validation": 151, "test": 152}


def test_cora_from_flags_alone(tmp_path):
    cites, content = (DATA / "cora" / f for f in ("cora.cites", "cora.content.gz"))
    out = tmp_path / "cora"
    flags = ["--edges", cites, "--src=1", "--dst=0", "--undirected", "--dedup", "--out", out]
    counts = graphfeed(
        "preprocess", *flags, "--nodes", content, "--features=1-1433", "--label=1434"
    )
    assert (counts["nodes"], counts["edges"]) == (2708, 10556)

    links = pd.read_csv(cites, sep="\t", header=None, dtype=str)
    papers = pd.read_csv(content, sep="\t", header=None, dtype={0: str}).set_index(0)
    edges = Counter(set(pairs(links[0], links[1]) + pairs(links[1], links[0])))
    for number, options in enumerate(OPENINGS):
        data = open_copy(out, tmp_path / str(number), **options)
        assert data.feature.read("node", None, "feat").sum() == 49216
        assert_holds(data, out, edges, papers.iloc[:, :-1], papers[1434])

    load = ["load", out, "--fanout=5,5", "--batch-size=128", "--max-batches=2", "--checksum"]
    expected = graphfeed(*load, "--device=cpu")["checksum"]
    for place in ("gpu", "pinned"):
        assert graphfeed(*load, "--graph-on", place, "--features-on", place)["checksum"] == expected
