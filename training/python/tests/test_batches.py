import re
import warnings

import graphfeed
import numpy as np
import pytest
import torch
from conftest import USERS, WIDTH, command_line, same, snapshot, user_numbers
from graphfeed import Loader, OptionError, Seeds

pytestmark = pytest.mark.needs_spark

CASES = {
    "labor": (
        "plain",
        dict(batch_dependency=3, layer_dependency=True, weighted=True, edge_features="code"),
        "--batch-dependency=3 --layer-dependency --weighted --edge-features=code",
    ),
    "links": (
        "plain",
        dict(task="links", negatives=2, temporal="recent", as_of=30, window=20, shuffle=False),
        "--task=links --negatives=2 --temporal=recent --as-of=30 --window=20 --no-shuffle",
    ),
    "typed": (
        "typed",
        dict(type_fanout={("user", "knows", "user"): [2, 0], "shop:sells:item": [1, 1]}),
        "--type-fanout=user:knows:user=2,0 --type-fanout=shop:sells:item=1,1",
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_tensors_are_those_that_the_command_dumps(case, request, tmp_path):
    fixture, options, flags = CASES[case]
    path = request.getfixturevalue(fixture)
    common = "--device=cpu --fanout=4,3 --batch-size=200 --seed=5 --epochs=2 --max-batches=3"
    command_line("load", path, "--dump", tmp_path, *common.split(), *flags.split())
    with Loader(path, fanout=(4, 3), batch_size=200, seed=5, max_batches=3, **options) as loader:
        batches = [*loader, *loader]
    dumped = [np.load(file) for file in sorted(tmp_path.iterdir())]
    assert len(batches) == len(dumped) == 6
    for batch, arrays in zip(batches, dumped, strict=True):
        assert list(batch) == list(arrays)
        for name, tensor in batch.items():
            bits = tensor.view(torch.int16) if tensor.dtype == torch.bfloat16 else tensor
            np.testing.assert_array_equal(bits.numpy(), arrays[name], strict=True)


def test_only_the_jvm_knows_the_options(plain, monkeypatch):
    monkeypatch.delitem(graphfeed.Options.__annotations__, "batch_size")
    assert len(next(iter(Loader(plain, batch_size=7)))["seeds"]) == 7
    # Every hinted keyword is declared there, and even one that is None is checked.
    assert len(Loader(plain, **dict.fromkeys(graphfeed.Options.__annotations__))) > 0
    with pytest.raises(OptionError, match="no option 'Rank'; did you mean 'rank'"):
        Loader(plain, Rank=None)


def test_features_and_labels_belong_to_the_original_ids(plain):
    with Loader(plain, fanout=[5, 5], batch_size=100) as loader:
        assert loader.num_classes == 3 and loader.row_shapes["feat"] == (WIDTH,)
        for batch in loader:
            numbers = user_numbers(loader, batch["nodes"])
            assert np.array_equal(batch["feat"], numbers[:, None] + np.arange(WIDTH) / 256)
            classes = [loader.class_names[label] for label in batch["labels"]]
            assert classes == [f"c{n % 3}" for n in user_numbers(loader, batch["seeds"])]


def test_narrow_types_keep_their_values(typed):
    with Loader(typed, all_nodes=True, fanout=1) as loader:
        [batch] = loader
    rows = batch["item/nodes"]
    for name in ("bool", "uint8", "int16", "float16", "bfloat16"):
        expected = rows / 4 if "float" in name else rows % 2
        assert batch[f"item/{name}"].equal(expected.to(getattr(torch, name))[:, None])
        assert batch[f"item/{name}"].dtype == getattr(torch, name)


def test_a_cache_changes_only_the_counts(plain):
    options = dict(fanout=[3, 3], batch_size=40)
    cache = dict(num_cpu_cached_features=200, cpu_feature_cache_policy="sieve")
    with Loader(plain, **options) as mapped, Loader(plain, **options, **cache) as cached:
        assert all(same(*pair) for pair in zip(mapped, cached, strict=True))
        assert "sieve" in cached.plan() and mapped.stats().cpu_cache_miss is None
        assert 0 < cached.stats().cpu_cache_miss < 1 and cached.stats().disk_bytes_read > 0


def test_epochs_advance_and_resume(plain):
    with Loader(plain, fanout=[3], batch_size=100) as loader:
        first, second = list(loader), list(loader)
        assert len(first) == len(loader) and not same(first[0], second[0])
        rest = list(loader.epoch(1, start_batch=2))
        assert [(b.epoch, b.number) for b in rest] == [(1, n) for n in range(2, len(loader))]
        assert all(map(same, rest, second[2:]))
        assert next(iter(loader)).epoch == 2
        loader.set_epoch(0)
        assert same(next(iter(loader)), first[0])


def test_an_older_iterator_fails_and_skips_nothing(plain):
    with Loader(plain, fanout=[3], batch_size=100) as loader:
        older, newer = iter(loader), iter(loader)
        with pytest.raises(graphfeed.GraphFeedError, match="newer iterator"):
            next(older)
        assert next(newer).number == 0
    with pytest.raises(graphfeed.GraphFeedError, match="closed"):
        next(newer)


@pytest.mark.parametrize(
    "seeds",
    [
        [7, 30],
        np.array([7, 30], np.uint8),
        torch.tensor([7, 30]),
        torch.isin(torch.arange(USERS), torch.tensor([7, 30])),
    ],
)
def test_rows_in_any_container(plain, seeds):
    [batch] = Loader(plain, seeds=seeds, shuffle=False)
    assert batch["seeds"].tolist() == [7, 30]


def test_listed_nodes_have_their_tasks_labels(plain, typed):
    mask = torch.arange(USERS) % 7 == 0
    for path, prefix, kind in ((plain, "", None), (typed, "user/", "user")):
        for rows in (mask, [9, 4, 9]):
            with Loader(path, seeds=Seeds(rows, type=kind)) as loader:
                [batch] = loader
                numbers = user_numbers(loader, batch[f"{prefix}seeds"], kind)
                labels = batch[f"{prefix}labels"]
                assert loader.num_classes == 3 and labels.shape == numbers.shape
                assert [loader.class_names[n] for n in labels] == [f"c{n % 3}" for n in numbers]
    with Loader(plain, seeds=Seeds([1], labels=[7])) as loader:
        assert next(iter(loader))["labels"].tolist() == [7] and loader.num_classes is None


def test_listed_edges_with_all_their_parts(plain):
    labels = torch.tensor([0.25, float("nan")], dtype=torch.bfloat16)
    pairs, others = [["u1", "u2"], ["u30", "u4"]], [["u5"], ["u6"]]
    seeds = Seeds(ids=pairs, labels=labels, times=[9, 40], negatives=others)
    with Loader(plain, seeds=seeds, temporal="uniform", shuffle=False) as loader:
        [batch] = loader
        assert user_numbers(loader, batch["seeds"].flatten()).tolist() == [1, 2, 30, 4]
        assert user_numbers(loader, batch["negatives"].flatten()).tolist() == [5, 6]
    np.testing.assert_array_equal(batch["labels"], [0.25, np.nan])
    assert batch["seed_times"].tolist() == [9, 40]


@pytest.mark.parametrize(
    "labels", [[3, 4], [[3], [4]], [0.5, 1.0], [[0.5], [1.0]], [[0.5, 2.0]] * 2]
)
def test_listed_labels_keep_their_shape_and_kind(plain, labels):
    [batch] = Loader(plain, seeds=Seeds([1, 2], labels=labels), shuffle=False)
    torch.testing.assert_close(batch["labels"], torch.tensor(labels))


def test_seeds_of_two_types_and_none_at_all(typed):
    seeds = [Seeds([4, 2], type="item", labels=[1, 0]), Seeds(ids=["u9"], type="user", labels=[5])]
    with Loader(typed, seeds=seeds, shuffle=False) as loader:
        [batch] = loader
        assert batch["item/seeds"].tolist() == [4, 2] and batch["user/labels"].tolist() == [5]
        assert loader.original_ids(batch["user/seeds"], "user") == ["u9"]
    assert list(Loader(typed, seeds=Seeds([], type="user"))) == []


def test_paths_are_relative_to_the_current_folder(plain, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "--graph").symlink_to(plain)
    np.save("a, b.npy", np.arange(USERS)[:, None])
    batch = snapshot(next(iter(Loader("--graph", attach={"row": "a, b.npy"}))))
    assert batch["row"].flatten().equal(batch["nodes"].long())


def test_an_option_with_no_effect_warns(plain):
    with pytest.warns(UserWarning, match="^num_gpu_cached_features has no effect"):
        Loader(plain, num_gpu_cached_features=5)
    with pytest.warns(UserWarning, match="^gpu_reserve has no effect"):
        Loader(plain, gpu_reserve="1g")
    with pytest.warns(UserWarning, match="^cast has no effect"):
        Loader(plain, features=[], cast="float16")
    with warnings.catch_warnings(action="error"):
        assert "feat" not in next(iter(Loader(plain, features=[], task=None)))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (dict(num_neighbors=[1]), "no option 'num_neighbors'; did you mean 'fanout'"),
        (dict(fanout={"a:r:b": [1]}), "type_fanout"),
        (dict(attach="h.npy"), "attach is a dict"),
        (dict(features=[], features_on="cpu"), "conflicts with features_on"),
        (dict(seeds=("node", [1, 2])), r"Seeds\(rows, type"),
        (dict(seeds=np.ones(3, bool)), "the mask has 3 entries"),
        (dict(as_of="soon"), "as_of"),
        (dict(fanouts=[1]), "did you mean 'fanout'"),
        (dict(batch_size=0), "the batch size is 1 to"),
        (dict(batch_size="many"), "'batch_size'.*'many'"),
        (dict(weighted=True, mask="code"), "^weighted conflicts with mask$"),
        (dict(features="nope"), "'nope'"),
        (dict(seeds=[1], split="test"), "excludes a split"),
        (dict(seeds=[1.5]), "rows are integers"),
        (dict(seeds=["u1"]), r"not text; original ids go in Seeds\(ids"),
        (dict(seeds="users.txt"), "cannot be a file"),
        (dict(gpu=1), "did you mean 'device'"),
        (dict(seeds=Seeds(ids=[1.0])), "text or an integer"),
        (dict(seeds=torch.zeros(2, 3, dtype=torch.int64)), r"\(N, 2\) for edges"),
        (dict(device="tpu"), "device is"),
        (dict(output="jax"), "output is"),
        (dict(handoff="ipc"), "no option 'handoff'"),
        (dict(cast="int8"), "int8"),
        (dict(output="pyg", expand="all"), "expand='new'"),
    ],
)
def test_wrong_options_name_their_cause(plain, options, message):
    with pytest.raises(OptionError, match=message):
        Loader(plain, **options)


def test_bad_data_names_its_cause(plain, tmp_path):
    with pytest.raises(graphfeed.GraphFeedError, match=re.escape(str(tmp_path))):
        Loader(tmp_path)
    with pytest.raises(graphfeed.GraphFeedError, match="nobody"):
        Loader(plain, seeds=Seeds(ids=["u1", "nobody"]))
    with Loader(plain) as loader, pytest.raises(OptionError, match=f"no row {USERS}"):
        loader.original_ids([USERS])
    with Loader(plain) as loader, pytest.raises(OptionError, match="an integer, not '1g'"):
        loader.free_gpu_memory("1g")
