"""A loader that finds its rank by itself, under each launcher's variables."""

import pytest
import torch
from conftest import same
from graphfeed import GraphFeedError, Loader, OptionError

OPTIONS = dict(device="cpu", fanout=[2], batch_size=25, features=[])


@pytest.fixture
def launch(monkeypatch):
    def set_variables(**variables):
        for name, value in variables.items():
            monkeypatch.setenv(name, str(value))

    return set_variables


def agree(first, second):
    return len(first) == len(second) and all(map(same, first.epoch(0), second.epoch(0)))


@pytest.mark.parametrize(
    ("variables", "rank"),
    [
        (dict(RANK=2, LOCAL_RANK=0), 2),
        (dict(LOCAL_RANK=3), 3),
        (dict(LOCAL_RANK=1, NODE_RANK=0), 1),
        (dict(LOCAL_RANK=1, GROUP_RANK=1, LOCAL_WORLD_SIZE=2), 3),
    ],
)
def test_a_rank_has_its_share_and_fills_its_last_step(dense, launch, variables, rank):
    launch(WORLD_SIZE=4, **variables)
    batches = [(batch.number, len(batch["seeds"])) for batch in Loader(dense, **OPTIONS)]
    assert batches == [(rank, 25), (rank + 4, 25)]


@pytest.mark.needs_spark
@pytest.mark.filterwarnings("ignore:the seeds are divided")
@pytest.mark.parametrize(
    ("options", "trains"),
    [
        (dict(), True),
        (dict(shuffle=False), True),
        (dict(all_nodes=True), True),
        (dict(seeds=range(90)), True),
        (dict(split="validation"), False),
        (dict(split="test", shuffle=True), False),
        (dict(layerwise=True, fanout=None), False),
        (dict(all_nodes=True, shuffle=False), False),
        (dict(seeds=range(90), shuffle=False), False),
    ],
    ids=str,
)
def test_only_training_seeds_are_divided_unless_ranks_are_stated(plain, launch, options, trains):
    launch(RANK=1, WORLD_SIZE=2)
    options = OPTIONS | options
    whole, half = Loader(plain, ranks=1, **options), Loader(plain, rank=1, ranks=2, **options)
    assert len(half) < len(whole)
    assert agree(Loader(plain, **options), half if trains else whole)


def test_lightnings_first_process_learns_of_the_others_later(dense, launch):
    counted, iterated = Loader(dense, **OPTIONS), Loader(dense, **OPTIONS)
    with Loader(dense, **OPTIONS | dict(features=None, fanout=[9, 9])) as peeked:
        early = iter(peeked)
        kept = next(early)["feat"]
        copy = kept.clone()
        launch(WORLD_SIZE=2, LOCAL_RANK=0, NODE_RANK=0)
        assert len(counted) == 4 and [batch.number for batch in iterated] == [0, 2, 4, 6]
        assert agree(counted, Loader(dense, rank=0, ranks=2, **OPTIONS))
        assert len(list(peeked)) == 4 and kept.equal(copy)
        with pytest.raises(GraphFeedError, match="a new rank"):
            next(early)


def test_listed_seeds_warn_when_they_come_to_be_divided(dense, launch):
    loader = Loader(dense, seeds=torch.arange(100), **OPTIONS)
    launch(WORLD_SIZE=4, RANK=2)
    with pytest.warns(match="divided among 4 ranks"):
        assert len(loader) == 1
    with pytest.warns(match="divided among 4 ranks"):
        Loader(dense, seeds=torch.arange(100), **OPTIONS)


def test_a_world_size_with_no_rank_is_an_error(dense, launch):
    launch(WORLD_SIZE=2)
    with pytest.raises(OptionError, match="rank is not known yet"):
        len(Loader(dense, **OPTIONS))


def test_a_later_host_of_lightning_needs_the_process_group(dense, launch, monkeypatch):
    launch(WORLD_SIZE=4, LOCAL_RANK=1, NODE_RANK=1)
    loader = Loader(dense, **OPTIONS)
    for use in (len, iter):
        with pytest.raises(OptionError, match="rank is not known yet"):
            use(loader)
    assert len(Loader(dense, all_nodes=True, shuffle=False, **OPTIONS)) == 80
    for name, value in dict(is_initialized=True, get_rank=3, get_world_size=4).items():
        monkeypatch.setattr(torch.distributed, name, lambda value=value: value)
    assert [batch.number for batch in loader] == [3, 7]
