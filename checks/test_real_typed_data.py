"""DGL opens typed graphs of public data, and agrees with pandas on every edge and feature."""

import json
import os
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from conftest import graphfeed, manifest
from real_data import DATA, preprocess, raw
from test_dgl import open_copy

pytestmark = pytest.mark.skipif("DATA" not in os.environ, reason="DATA names no data folder")
both_openings = pytest.mark.parametrize(
    "options",
    [{"force_preprocess": False}, {"include_original_edge_id": True}],
    ids=["as_written", "rebuilt"],
)


def rows(*columns):
    return Counter(zip(*(np.asarray(column).tolist() for column in columns), strict=True))


class Seen:
    """What DGL sees, by original id."""

    def __init__(self, stored, folder, options):
        self.ids, self.data = stored.ids, open_copy(stored.path, folder, **options)
        self.graph = self.data.graph

    def edges(self, edge_type, *features):
        graph, (source, _, destination) = self.graph, edge_type.split(":")
        chosen = np.flatnonzero(graph.type_per_edge.numpy() == graph.edge_type_to_id[edge_type])
        destinations = np.searchsorted(graph.csc_indptr.numpy(), chosen, side="right") - 1
        edge_ids = graph.edge_attributes["_ORIGINAL_EDGE_ID"].numpy()[chosen]
        return rows(
            self.original(source, graph.indices.numpy()[chosen]),
            self.original(destination, destinations),
            *(self.data.feature.read("edge", edge_type, f).numpy()[edge_ids, 0] for f in features),
        )

    def original(self, node_type, global_ids):
        local = global_ids - int(self.graph.node_type_offset[self.graph.node_type_to_id[node_type]])
        assert (local >= 0).all()
        return self.ids[node_type][local]

    def feature(self, node_type, name):
        return self.data.feature.read("node", node_type, name).numpy()

    def links(self, split):
        """The seeds of the only task, as rows of type, source and destination."""
        found = Counter()
        for edge_type, items in getattr(self.data.tasks[0], f"{split}_set")._itemsets.items():
            seeds = items[:] if len(items.names) == 1 else items[:][0]
            source, _, destination = edge_type.split(":")
            ends = self.ids[source][seeds[:, 0].numpy()], self.ids[destination][seeds[:, 1].numpy()]
            found += rows([edge_type] * len(seeds), *ends)
        return found


def in_id_order(texts):
    """Canonical integers by value, then the rest by their bytes."""
    numbers = {text for text in texts if text.lstrip("-").isdigit() and str(int(text)) == text}
    return sorted(numbers, key=int) + sorted(set(texts) - numbers, key=str.encode)


@both_openings
def test_movielens(movielens, options, tmp_path):
    seen = Seen(movielens, tmp_path, options)
    ratings, tags, movies, links = (
        raw(f"ml-latest-small/{name}.csv") for name in ("ratings", "tags", "movies", "links")
    )
    ratings = ratings.astype({"rating": float, "timestamp": int})
    ever = seen.edges("user:ever_rates:movie", "weight", "timestamp")
    assert ever == rows(ratings.userId, ratings.movieId, ratings.rating, ratings.timestamp)
    _, _, stars, times = zip(*ever.elements(), strict=True)
    assert (sum(stars), len(set(stars)), min(times), max(times)) == (
        353083,
        10,
        828124615,
        1537799250,
    )

    split = np.digitize(ratings.timestamp, [1450000000, 1500000000])
    for number, name in enumerate(["train", "validation", "test"]):
        part = ratings[split == number]
        assert seen.links(name) == rows(["user:rates:movie"] * len(part), part.userId, part.movieId)
    train = ratings[split == 0]
    values = train.rating, train.timestamp
    assert seen.edges("user:rates:movie", "rating", "timestamp") == rows(
        train.userId, train.movieId, *values
    )
    assert seen.edges("movie:rated_by:user", "rating", "timestamp") == rows(
        train.movieId, train.userId, *values
    )

    codes = {tag: code for code, tag in enumerate(in_id_order(tags.tag))}
    assert len(codes) == 1589
    assert seen.edges("user:tags:movie", "tag", "timestamp") == rows(
        tags.userId, tags.movieId, tags.tag.map(codes), tags.timestamp.astype(int)
    )

    order = seen.ids["movie"]
    genres = movies.set_index("movieId").genres.str.get_dummies("|")
    np.testing.assert_array_equal(seen.feature("movie", "genres"), genres.loc[order])
    tmdb = links.set_index("movieId").tmdbId.replace("", "-1").astype(int)
    np.testing.assert_array_equal(seen.feature("movie", "tmdb")[:, 0], tmdb[order])
    assert (seen.feature("movie", "tmdb") == -1).sum() == 8


def test_later_ratings_are_stored_beside_the_graph(movielens):
    stored = manifest(movielens.path)
    later = raw("ml-latest-small/ratings.csv").astype({"rating": float, "timestamp": int})
    later = later[later.timestamp >= 1450000000]
    ends = {"user": later.userId, "movie": later.movieId}
    history = {kind["name"]: kind for kind in stored["edge_types"] if kind["held_out"]}
    assert set(history) == {"user:rates:movie", "movie:rated_by:user"}
    for name, kind in history.items():
        source, _, destination = name.split(":")
        pairs = np.load(movielens.path / kind["held_out"]["path"])
        rating, time = (
            np.load(movielens.path / feature["array"]["path"])[kind["count"] :, 0]
            for feature in stored["features"]
            if feature["type"] == name
        )
        found = movielens.ids[source][pairs[:, 0]], movielens.ids[destination][pairs[:, 1]]
        assert rows(*found, rating, time) == rows(
            ends[source], ends[destination], later.rating, later.timestamp
        )


def test_tags_that_run_against_ratings_are_no_mirror(tmp_path):
    folder = DATA / "ml-latest-small"
    task = {"name": "links", "kind": "link_prediction"}
    rates = {"type": "user:rates:movie", "path": str(folder / "ratings.csv"), "tasks": [task]}
    tags = {"type": "movie:tagged_by:user", "path": str(folder / "tags.csv"), "src": 1, "dst": 0}
    (tmp_path / "job.yaml").write_text(json.dumps({"edges": [rates, tags]}))
    graphfeed("preprocess", tmp_path / "job.yaml", "--out", tmp_path / "graph")
    assert manifest(tmp_path / "graph")["edge_types"][0]["count"] == 3683


def with_inverses(triples):
    return triples + Counter(
        (name.replace(":", ":inverse", 1), tail, head) for name, head, tail in triples
    )


@both_openings
def test_wordnet(wordnet, options, tmp_path):
    seen = Seen(wordnet, tmp_path, options)
    triples = {}
    for split, file in [
        ("train", "train.txt.gz"),
        ("validation", "valid.txt"),
        ("test", "test.txt"),
    ]:
        table = raw(f"wn18rr/{file}", sep="\t", header=None)
        triples[split] = rows("synset:" + table[1] + ":synset", table[0], table[2])
        assert seen.links(split) == triples[split]
    assert (len(seen.ids["synset"]), len(seen.graph.edge_type_to_id)) == (40943, 22)
    graph = Counter(
        (name, *edge) for name in seen.graph.edge_type_to_id for edge in seen.edges(name).elements()
    )
    assert graph == with_inverses(triples["train"])
    assert not graph & with_inverses(triples["validation"] + triples["test"])


@pytest.fixture(scope="module")
def openflights(tmp_path_factory):
    job = r"""
bad_rows: reject
defaults: {header: false, null: \N}
nodes:
  - type: airport
    path: data/openflights/airports.dat
    features:
      - {name: place, columns: [6, 7, 8], dtype: float64}
      - {name: country, columns: 3, transform: category_index}
      - {name: code, columns: 4, transform: category_index}
  - type: airline
    path: data/openflights/airlines.dat
    features: [{name: active, columns: 7, transform: one_hot}]
edges:
  - type: airport:route:airport
    path: data/openflights/routes.dat
    src: 3
    dst: 5
    features: [{name: stops, columns: 7, dtype: int8}]
  - type: airline:leaves:airport
    path: data/openflights/routes.dat
    src: 1
    dst: 3
    reverse: hosts
    dedup: true
"""
    return preprocess(tmp_path_factory.mktemp("openflights"), job)


def flights():
    airports, airlines, routes = (
        raw(f"openflights/{name}.dat", header=None) for name in ("airports", "airlines", "routes")
    )
    known_source = routes[3].isin(airports[0])
    whole = known_source & routes[5].isin(airports[0]), known_source & routes[1].isin(airlines[0])
    return airports.set_index(0), airlines.set_index(0), routes, whole


@both_openings
def test_openflights(openflights, options, tmp_path):
    seen = Seen(openflights, tmp_path, options)
    airports, airlines, routes, whole = flights()
    flown, run = routes[whole[0]], routes[whole[1]].drop_duplicates([1, 3])
    assert seen.edges("airport:route:airport", "stops") == rows(
        flown[3], flown[5], flown[7].astype(int)
    )
    assert seen.edges("airline:leaves:airport") == rows(run[1], run[3])
    assert seen.edges("airport:hosts:airline") == rows(run[3], run[1])

    airports, airlines = airports.loc[seen.ids["airport"]], airlines.loc[seen.ids["airline"]]
    assert (len(airports), len(airlines)) == (7698, 6162)
    np.testing.assert_array_equal(seen.feature("airport", "place"), airports[[6, 7, 8]].map(float))
    np.testing.assert_array_equal(seen.feature("airline", "active"), pd.get_dummies(airlines[7]))
    for name, column in [("country", 3), ("code", 4)]:
        categories = [*in_id_order(set(airports[column]) - {r"\N"}), r"\N"]
        decoded = np.array(categories)[seen.feature("airport", name)[:, 0]]
        np.testing.assert_array_equal(decoded, airports[column])
    assert (decoded == r"\N").sum() == 1626


def test_openflights_rejects(openflights):
    _, _, routes, whole = flights()
    lines = (openflights.path / openflights.manifest["rejects"]).read_text().splitlines()
    rejects = [json.loads(line) for line in lines]
    assert openflights.counts["rejected_rows"] == len(rejects) == 892 + 950
    assert all(reject["file"].endswith("routes.dat") and reject["reason"] for reject in rejects)
    # A row with an empty end is known by its line, and one with an unknown end by its two ids.
    lines, ends = Counter(), Counter()
    for columns, kept in zip([[3, 5], [1, 3]], whole, strict=True):
        bad = routes[columns][~kept]
        empty = (bad == r"\N").any(axis=1)
        lines.update(bad.index[empty] + 1)
        ends.update(bad[~empty].agg(" -> ".join, axis=1))
    assert Counter(reject["line"] for reject in rejects if reject["line"]) == lines
    assert Counter(reject["row"] for reject in rejects if not reject["line"]) == ends
