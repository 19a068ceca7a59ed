"""Link batches leak nothing and lack nothing, by the raw files, and are the same on CUDA."""

import json
import os
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from conftest import graphfeed, load_batches
from link_audit import Promise, Truth, faults
from real_data import raw
from test_real_typed_data import in_id_order

needs_cuda = pytest.mark.skipif("CUDASIM" not in os.environ, reason="The simulator is not on")
RATES, RATED_BY, EVER_RATES = "user:rates:movie", "movie:rated_by:user", "user:ever_rates:movie"
SAFE = ["--exclude=seeds-and-reverses", "--never-true-negatives"]
MOVIELENS = ["--task=next", "--fanout=4,3", "--max-batches=2", "--negatives=2"]
MOVIELENS += ["--edge-features=rating,timestamp,tag", "--features=movie/genres,movie/tmdb"]
# ever_rates has every rating, held out or not.
MOVIELENS_SAFE = [*MOVIELENS, *SAFE, f"--type-fanout={EVER_RATES}=0,0"]
MOVIELENS_PROMISE = Promise("train", (4, 3), {EVER_RATES: (0, 0)}, temporal=True)
WORDNET = ["--task=complete", "--fanout=3,2", "--per-edge-type", "--negatives=3", "--max-batches=2"]
SHOP = ["--task=links", "--fanout=4,2", "--type-fanout=user:knows:user=1,5", "--batch-size=32"]
SHOP += ["--negatives=2", "--edge-features=price"]
SHOP_PROMISE = Promise("train", (4, 2), {"user:knows:user": (1, 5)})


def reversed_as(edges, name):
    return edges.assign(type=name, src=edges.dst, dst=edges.src)


@pytest.fixture(scope="module")
def ratings(movielens):
    rated, tags = (
        raw(f"ml-latest-small/{name}.csv")
        .rename(columns={"userId": "src", "movieId": "dst"})
        .astype({"timestamp": float})
        for name in ("ratings", "tags")
    )
    rated = rated.assign(type=RATES).astype({"rating": float})
    codes = {tag: code for code, tag in enumerate(in_id_order(tags.tag))}
    tags = tags.assign(type="user:tags:movie", tag=tags.tag.map(codes))
    split = np.digitize(rated.timestamp, [1450000000, 1500000000])
    splits = {name: rated[split == i] for i, name in enumerate(["train", "validation", "test"])}
    train, later = splits["train"], rated[split > 0]
    ever = rated.assign(type=EVER_RATES, rating=np.nan)
    return Truth(
        movielens.ids,
        graph=pd.concat([train, reversed_as(train, RATED_BY), tags, ever]),
        splits=splits,
        held_out=pd.concat([later, reversed_as(later, RATED_BY), later.assign(type=EVER_RATES)]),
        features=["rating", "timestamp", "tag"],
        history=pd.concat([later, reversed_as(later, RATED_BY)]),
    )


@pytest.mark.parametrize("split, rule", [("train", "uniform"), ("validation", "recent")])
def test_movielens_leaks_nothing(movielens, ratings, split, rule, tmp_path):
    flags = [*MOVIELENS_SAFE, f"--split={split}", f"--temporal={rule}"]
    _, batches = load_batches(movielens.path, tmp_path, *flags)
    assert not faults(batches, ratings, replace(MOVIELENS_PROMISE, split=split))
    genres = raw("ml-latest-small/movies.csv").set_index("movieId").genres.str.get_dummies("|")
    for batch in batches:
        movies = movielens.ids["movie"][batch["movie/nodes"]]
        np.testing.assert_array_equal(batch["movie/genres"], genres.loc[movies])


def test_movielens_leaks_with_time_and_exclusion_off(movielens, ratings, tmp_path):
    flags = [*MOVIELENS, "--per-edge-type", "--temporal=off", "--exclude=none"]
    _, batches = load_batches(movielens.path, tmp_path, *flags)
    found = faults(batches[:1], ratings, MOVIELENS_PROMISE)
    assert set(found) == {"future", "seed", "reverse", "held out", "misfilled", "true negative"}


def test_time_alone_lets_a_seed_see_earlier_seeds_of_its_batch(movielens, ratings, tmp_path):
    flags = [*MOVIELENS, "--temporal=uniform", "--never-true-negatives", "--no-shuffle"]
    _, batches = load_batches(movielens.path, tmp_path, *flags, f"--type-fanout={EVER_RATES}=0,0")
    found = faults(batches[:1], ratings, MOVIELENS_PROMISE)
    assert {"seed", "reverse"} & set(found) and set(found) <= {"seed", "reverse", "misfilled"}


def inverse(name):
    return name.replace(":", ":inverse", 1)


@pytest.fixture(scope="module")
def triples(wordnet):
    def read(file):
        table = raw(f"wn18rr/{file}", sep="\t", names=["src", "type", "dst"])
        return table.assign(type="synset:" + table.type + ":synset")

    def with_inverses(edges):
        return pd.concat([edges, reversed_as(edges, edges.type.map(inverse))])

    splits = {"train": read("train.txt.gz"), "validation": read("valid.txt")}
    splits["test"] = read("test.txt")
    held_out = with_inverses(pd.concat([splits["validation"], splits["test"]], ignore_index=True))
    return Truth(wordnet.ids, with_inverses(splits["train"]), splits, held_out)


@pytest.mark.parametrize("split, named", [("train", False), ("train", True), ("test", False)])
def test_wordnet_leaks_nothing(wordnet, triples, split, named, tmp_path):
    reverses = {name: inverse(name) for name in triples.splits["train"].type.unique() if named}
    flags = [f"--reverse-type={name}={reverse}" for name, reverse in reverses.items()]
    _, batches = load_batches(wordnet.path, tmp_path, *WORDNET, *SAFE, f"--split={split}", *flags)
    assert not faults(batches, triples, Promise(split, (3, 2), reverses=reverses))


def test_wordnet_leaks_reverses_if_only_seeds_are_excluded(wordnet, triples, tmp_path):
    flags = [*WORDNET, "--exclude=seeds", "--never-true-negatives"]
    _, batches = load_batches(wordnet.path, tmp_path, *flags)
    assert set(faults(batches[:1], triples, Promise("train", (3, 2)))) == {"reverse", "misfilled"}


def test_a_graph_that_dgl_preprocessed_leaks_nothing(shop, tmp_path):
    train = pd.concat(
        shop.edges[shop.edges.type == name][:40] for name in ("user:buys:item", "user:knows:user")
    )
    truth = Truth(shop.ids, shop.edges, {"train": train}, train[:0], ["price"])
    _, batches = load_batches(shop.path, tmp_path, *SHOP, *SAFE)
    assert sum(len(batch["seeds"]) for batch in batches) == len(train)
    assert not faults(batches, truth, SHOP_PROMISE)

    batches[0]["user:buys:item/price_1"][0] += 1
    assert faults(batches, truth, SHOP_PROMISE) == {"unreal": 1}


def test_no_negative_is_the_reverse_of_a_held_out_undirected_edge(tmp_path):
    rows = ["0,1,train", "2,0,test", "3,0,validation", "0,4,test", "5,6,train"]
    (tmp_path / "edges.csv").write_text("\n".join(["src,dst,fold", *rows]))
    task = {"name": "links", "kind": "link_prediction", "split": {"column": "fold"}}
    edges = {"type": "n:knows:n", "path": "edges.csv", "undirected": True, "tasks": [task]}
    (tmp_path / "job.yaml").write_text(json.dumps({"edges": [edges]}))
    graphfeed("preprocess", tmp_path / "job.yaml", "--out", tmp_path / "graph")
    flags = ["--split=test", "--negatives=200", "--never-true-negatives"]
    _, [batch] = load_batches(tmp_path / "graph", tmp_path / "dump", *flags)
    assert set(batch["negatives"][batch["seeds"].tolist().index([0, 4])]) == {5, 6}


def on_both_devices(dataset, flags, places=()):
    cpu = graphfeed("load", dataset, *flags, "--checksum", "--device=cpu")
    cuda = graphfeed("load", dataset, *flags, "--checksum", "--device=cuda", *places)
    assert cuda["device"] == "cuda" and cuda["checksum"] == cpu["checksum"]
    return cuda["epochs"][0]


@needs_cuda
def test_movielens_is_the_same_on_cuda_through_every_tier(movielens):
    places = ["--gpu-cache-bytes=1m", "--cpu-cache-bytes=4m", "--features-on=disk", "--prewarm=2"]
    flags = [*MOVIELENS_SAFE, "--temporal=uniform", "--batch-size=64"]
    counts = on_both_devices(movielens.path, flags, places)
    assert 0 < counts["gpu_cache_miss"] < 1 and 0 < counts["cpu_cache_miss"] < 1
    assert counts["disk_bytes_read"] > 0


@needs_cuda
def test_wordnet_is_the_same_on_cuda(wordnet):
    on_both_devices(wordnet.path, [*WORDNET, *SAFE, "--edge-ids", "--batch-size=64"])


@needs_cuda
def test_a_graph_that_dgl_preprocessed_is_the_same_on_cuda(shop):
    on_both_devices(shop.path, [*SHOP, *SAFE])
