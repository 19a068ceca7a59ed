"""Whose memory a tensor is, and for how long."""

import gc
import os
import threading
import weakref

import pytest
import torch
from conftest import same, snapshot
from graphfeed import GraphFeedError, Loader
from graphfeed._memory import HostMemory

OPTIONS = dict(device="cpu", all_nodes=True, fanout=[6, 6], batch_size=64, prefetch=1)


def blocks_of(loader):
    return list(loader._feed._session.lender.blocks.values())


def is_in(blocks, tensor):
    return any(0 <= tensor.data_ptr() - block.ctypes.data < block.size for block in blocks)


@pytest.fixture(scope="module")
def expected(dense):
    with Loader(dense, **OPTIONS) as loader:
        return [snapshot(batch) for batch in loader]


def test_large_tensors_are_the_loaders_buffers_and_those_are_reused(dense):
    with Loader(dense, **OPTIONS) as loader:
        addresses, seeds = set(), []
        for _ in range(5):
            for batch in loader:
                if batch["feat"].nbytes > 100_000:
                    assert is_in(blocks_of(loader), batch["feat"])
                    addresses.add(batch["feat"].data_ptr())
                seeds.append(batch["seeds"])
        assert 0 < len(addresses) < 12 < len(seeds) / 10


def test_a_list_of_all_batches_is_intact_and_holds_few_buffers(dense, expected):
    with Loader(dense, retain_limit=3, **OPTIONS) as loader:
        kept = list(loader)
        for _ in loader:
            pass
        assert sum(is_in(blocks_of(loader), batch["feat"]) for batch in kept) == 3
    assert len(kept) > 20 and all(map(same, kept, expected))


@pytest.mark.parametrize(
    "keep",
    [lambda x: x[3:5], lambda x: x.numpy()[3:5], lambda x: x.detach().t().t()[3:5]],
    ids=["slice", "numpy", "view"],
)
def test_any_alias_keeps_its_rows(dense, expected, keep):
    with Loader(dense, retain_limit=1000, **OPTIONS) as loader:
        kept = [keep(batch["feat"]) for batch in loader]
        for _ in loader:
            pass
    for rows, batch in zip(kept, expected, strict=True):
        assert torch.as_tensor(rows).equal(batch["feat"][3:5])


def test_an_edge_index_is_reused_only_once_its_last_view_is_gone(dense, monkeypatch):
    monkeypatch.setattr("graphfeed._memory._SMALLEST_REUSED", 1)
    with Loader(dense, output="pyg", **OPTIONS) as loader:
        copies = [batch.edge_index[1].clone() for batch in loader.epoch(0)]
        assert len({batch.edge_index.data_ptr() for batch in loader}) < len(copies) / 2
        views = [batch.edge_index[1].numpy()[1:] for batch in loader.epoch(0)]
    assert [view.tolist() for view in views] == [copy[1:].tolist() for copy in copies]


def test_autograd_keeps_what_it_saved(dense, expected):
    weights = torch.zeros(expected[0]["feat"].shape[1], requires_grad=True, dtype=torch.float32)
    with Loader(dense, **OPTIONS) as loader:
        losses = [(batch["feat"] @ weights)[0] for batch in loader]
    for loss, batch in zip(losses, expected, strict=True):
        assert torch.autograd.grad(loss, weights)[0].equal(batch["feat"][0])


@pytest.mark.parametrize("cache", [None, 10])
def test_writing_into_batches_harms_no_later_one(shop, cache, monkeypatch):
    monkeypatch.setattr("graphfeed._receiver._SMALL_BYTES", 0)
    options = dict(OPTIONS, batch_size=4, per_edge_type=True, edge_ids=True)
    options["num_cpu_cached_features"] = cache
    with Loader(shop, **options) as loader:
        clean = [snapshot(batch) for batch in loader.epoch(0)]
        for batch, wanted in zip(loader.epoch(0), clean, strict=True):
            assert same(batch, wanted)
            for tensor in batch.values():
                tensor.view(-1).view(torch.uint8).fill_(0x7F)


def test_closing_frees_all_but_what_is_kept(dense):
    with Loader(dense, **OPTIONS) as loader:
        kept = next(iter(loader))["feat"]
        assert sum(1 for _ in loader) > 20
        blocks = [weakref.ref(block) for block in blocks_of(loader)]
    [left] = [block for block in blocks if block() is not None]
    assert len(blocks) > 10 and is_in([left()], kept)
    del kept
    assert left() is None


def test_a_forked_child_keeps_what_it_inherited(dense, expected):
    with Loader(dense, **OPTIONS) as loader:
        inherited = next(iter(loader))["feat"].numpy()
        assert is_in(blocks_of(loader), torch.from_numpy(inherited))
        reading, writing = os.pipe()
        if (child := os.fork()) == 0:
            os.read(reading, 1)
            os._exit(int((inherited != expected[0]["feat"].numpy()).any()))
        del inherited
        for _ in range(3):
            assert len([batch.number for batch in loader]) == len(expected)
        os.write(writing, b"!")
        assert os.waitpid(child, 0)[1] == 0


def test_a_loader_that_is_collected_on_anothers_threads(dense, expected, monkeypatch):
    others = [Loader(dense, **OPTIONS) for _ in range(6)]
    refusals, lock = [], threading.Lock()

    def with_finalizer(method):
        def finalize(*arguments):
            with lock:
                other = others.pop() if others else None
            if other is not None:
                try:
                    other.stats()
                except GraphFeedError as refusal:
                    refusals.append(str(refusal))
                other.close()
                gc.collect()
            return method(*arguments)

        return finalize

    with Loader(dense, **OPTIONS) as loader:
        monkeypatch.setattr(HostMemory, "block", with_finalizer(HostMemory.block))
        monkeypatch.setattr(HostMemory, "empty", with_finalizer(HostMemory.empty))
        kept = list(loader)
    assert len(refusals) == 6 and all("finalizer" in refusal for refusal in refusals)
    assert all(same(*pair) for pair in zip(kept, expected, strict=True))


def test_ram_that_cannot_be_had_is_an_error_with_its_cause(dense, monkeypatch):
    def refuse(*_):
        raise MemoryError("none left")

    monkeypatch.setattr(HostMemory, "block", refuse)
    with pytest.raises(GraphFeedError, match="cannot allocate") as raised:
        Loader(dense, **OPTIONS)
    assert isinstance(raised.value.__cause__, MemoryError)


def test_threads_with_a_loader_each(dense, expected):
    found = {}

    def run(number):
        with Loader(dense, **OPTIONS) as loader:
            found[number] = all(same(*pair) for pair in zip(loader, expected, strict=True))

    threads = [threading.Thread(target=run, args=(number,)) for number in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert found == dict.fromkeys(range(4), True)
