"""Batches that a GPU makes: a real one if torch has it, or else the CUDA simulator."""

import os
import threading

import numpy as np
import pytest
import simulator
import torch
import torch_geometric  # noqa: F401 (it must not take the simulated torch.cuda for a real one)
from conftest import same
from graphfeed import Loader

REAL = torch.cuda.is_available()
DENSE = dict(fanout=[5, 5], batch_size=32)
TYPED = dict(fanout=[3, 3], batch_size=5, per_edge_type=True, edge_features="stars")

pytestmark = pytest.mark.skipif(
    not REAL and "CUDASIM" not in os.environ, reason="no GPU or simulator"
)


class RealCuda:
    """What :class:`simulator.SimulatedCuda` offers the tests."""

    def free_bytes(self):
        return torch.cuda.mem_get_info()[0]

    def owns(self, tensor):
        start = tensor.untyped_storage().data_ptr()
        segments = torch.cuda.memory_snapshot()
        return any(0 <= start - one["address"] < one["total_size"] for one in segments)

    def to_host(self, tensor):
        return tensor.to("cpu", non_blocking=True)

    def occupy_stream(self):
        torch.cuda._sleep(2_000_000_000)
        return torch.cuda.current_stream().record_event().query


@pytest.fixture
def gpu(monkeypatch):
    cuda = RealCuda() if REAL else simulator.SimulatedCuda(monkeypatch)
    yield cuda
    torch.cuda.synchronize()
    torch.cuda.empty_cache()


def tensors(batch):
    stores = getattr(batch, "stores", [batch])
    return {
        (place, name): value
        for place, store in enumerate(stores)
        for name, value in store.items()
        if torch.is_tensor(value)
    }


def on_host(gpu, batch):
    return {name: gpu.to_host(tensor) for name, tensor in tensors(batch).items()}


def assert_like_the_cpus(found, path, **options):
    with Loader(path, device="cpu", **options) as loader:
        expected = [tensors(batch) for batch in loader]
    assert len(expected) > 1
    assert all(same(*pair) for pair in zip(found, expected, strict=True))


@pytest.mark.parametrize("output", ["tensors", "pyg"])
@pytest.mark.parametrize(
    "place",
    [
        {},
        dict(features_on="pinned", num_gpu_cached_features=300),
        dict(graph_on="cpu", num_gpu_cached_features=300, num_cpu_cached_features=500),
    ],
    ids=["gpu", "pinned", "host"],
)
def test_tensors_are_torchs_own_and_hold_the_cpus_batches(gpu, dense, output, place):
    with Loader(dense, device="cuda", output=output, **DENSE, **place) as loader:
        assert loader.plan().startswith("cuda") and loader.device == torch.device("cuda", 0)
        found = []
        for batch in loader:
            assert all(map(gpu.owns, tensors(batch).values()))
            found.append(on_host(gpu, batch))
        torch.cuda.synchronize()
    assert_like_the_cpus(found, dense, output=output, **DENSE)


@pytest.mark.parametrize("output", ["tensors", "pyg"])
@pytest.mark.parametrize(
    "seeds", [{}, dict(task="next", negatives=2, temporal="uniform"), dict(cast="float32")]
)
@pytest.mark.filterwarnings("ignore:batches are made on a GPU")
def test_typed_batches_and_links_are_the_cpus(shop, output, seeds):
    options = dict(TYPED, output=output, max_batches=3, **seeds)
    with Loader(shop, device="cuda", **options) as loader:
        found = [{name: t.cpu() for name, t in tensors(batch).items()} for batch in loader]
    assert_like_the_cpus(found, shop, **options)


def test_a_slow_model_holds_up_neither_the_host_nor_the_loader(gpu, dense):
    with Loader(dense, output="pyg", **DENSE) as loader:
        # So that torch has the memory already: getting more from the driver may wait.
        spare = [on_host(gpu, batch) for batch in list(loader)]
        torch.cuda.synchronize()
        del spare
        model_has_run = gpu.occupy_stream()
        found = [on_host(gpu, batch) for batch in loader.epoch(0)]
        # With an even seed, the simulator runs all queued work whenever anything waits.
        assert not model_has_run() or int(os.environ.get("CUDASIM_SEED", 1)) % 2 == 0
        torch.cuda.synchronize()
        assert model_has_run()
    assert_like_the_cpus(found, dense, output="pyg", **DENSE)


def test_a_side_stream_reads_batches_that_were_dropped(gpu, dense):
    side, found = torch.cuda.Stream(), []
    with Loader(dense, output="pyg", prefetch=0, **DENSE) as loader:
        with torch.cuda.stream(side):
            gpu.occupy_stream()
        for batch in loader:
            side.wait_stream(torch.cuda.current_stream())
            with torch.cuda.stream(side):
                found.append(on_host(gpu, batch))
            for tensor in tensors(batch).values():
                tensor.record_stream(side)
    torch.cuda.synchronize()
    assert_like_the_cpus(found, dense, output="pyg", **DENSE)


def test_kept_batches_outlive_their_loader_and_only_a_few_hold_spare_room(gpu, dense):
    with Loader(dense, retain_limit=2, **DENSE) as loader:
        kept = list(loader)
        assert sum(1 for _ in loader) == len(kept)
    with Loader(dense, **DENSE) as second:
        assert sum(1 for _ in second.epoch(3)) == len(kept)
    roomy = [batch["feat"].untyped_storage().nbytes() > batch["feat"].nbytes for batch in kept]
    assert roomy == [True, True, False, False, False]
    found = [on_host(gpu, batch) for batch in kept]
    torch.cuda.synchronize()
    assert_like_the_cpus(found, dense, **DENSE)


def test_torch_may_allocate_on_another_thread_while_loaders_record(gpu, dense):
    stop, failures = threading.Event(), []

    def allocate():
        size = 1 << 12
        while not stop.wait(0.001):
            try:
                size = 2 * size if size < 1 << 22 else 1 << 12
                held.append(torch.empty((size,), dtype=torch.uint8, device="cuda"))
                del held[:-20]
            except Exception as failure:
                failures.append(failure)

    held = []
    (thread := threading.Thread(target=allocate)).start()
    try:
        for _ in range(3):
            with Loader(dense, **DENSE) as loader:
                found = [on_host(gpu, batch) for batch in loader]
    finally:
        stop.set()
        thread.join()
    torch.cuda.synchronize()
    assert held and not failures
    assert_like_the_cpus(found, dense, **DENSE)


def test_the_loader_makes_room_after_torchs_out_of_memory_error(gpu, dense, tmp_path):
    np.save(tmp_path / "wide.npy", np.random.default_rng(0).random((2000, 4096), np.float32))
    options = dict(fanout=[1], batch_size=32, attach={"wide": tmp_path / "wide.npy"})
    with Loader(dense, **options) as loader:
        batches = iter(loader)
        found = [on_host(gpu, next(batches))]
        assert "pinned" not in loader.plan()
        before = gpu.free_bytes()
        freed = loader.free_gpu_memory(20 << 20)
        assert freed == 2000 * 4096 * 4 and gpu.free_bytes() - before > 0.9 * freed
        assert "pinned" in loader.plan()
        found += [on_host(gpu, batch) for batch in batches]
        assert loader.free_gpu_memory() > 0 == loader.free_gpu_memory()
    torch.cuda.synchronize()
    assert_like_the_cpus(found, dense, **options)


def test_a_reserve_keeps_data_off_the_gpu_even_if_an_earlier_loader_put_it_there(gpu, dense):
    everything = gpu.free_bytes() + (1 << 30)
    with Loader(dense, gpu_reserve=everything, **DENSE) as loader:
        assert "in GPU memory" not in loader.plan()
    with Loader(dense, **DENSE) as first:
        assert "pinned" not in first.plan()
        with Loader(dense, gpu_reserve=everything, **DENSE) as second:
            assert "in GPU memory" not in first.plan() + second.plan()
            found = [on_host(gpu, batch) for batch in first]
            torch.cuda.synchronize()
    assert_like_the_cpus(found, dense, **DENSE)


if not REAL:

    def steady_counts(path, **options):
        with Loader(path, output="pyg", **options) as loader:
            for _ in range(2):
                steps = sum(1 for _ in loader)
            torch.cuda.synchronize()
            with simulator.counting() as counts:
                assert sum(1 for _ in loader) == steps
                torch.cuda.synchronize()
        return steps, counts

    def test_no_feature_or_index_crosses_the_bus(gpu, dense):
        steps, counts = steady_counts(dense, fanout=[3, 3, 3], batch_size=32)
        assert counts["bytes"]["deviceToHost"] == 320 * steps
        for kernel in counts["kernels"].values():
            assert kernel["bytesRead"]["host"] == kernel["bytesWritten"]["host"] == 0
        assert counts["kernels"]["export_arrays"]["launches"] == steps
        assert sum(kernel["launches"] for kernel in counts["kernels"].values()) <= 20 * steps
        # The last wait is the test's own.
        assert counts["graphLaunches"] == 2 * steps and counts["blockingSyncs"] == steps + 1

    def test_a_batch_takes_memory_from_the_caches_once_torch_has_none(gpu, dense):
        with Loader(dense, **DENSE) as loader:
            model = []
            for bits in range(29, 16, -1):
                while gpu.free_bytes() >= 1 << bits:
                    model.append(torch.empty((1 << bits,), dtype=torch.uint8, device="cuda"))
            found = []
            for batch in loader:
                found.append(on_host(gpu, batch))
            assert "pinned" in loader.plan()
            torch.cuda.synchronize()
        assert_like_the_cpus(found, dense, **DENSE)

    def test_with_a_torch_that_has_no_gpu_batches_arrive_on_the_cpu(dense):
        with pytest.warns(match="arrive on the CPU"):
            loader = Loader(dense, device="cuda", retain_limit=2, **DENSE)
        with loader:
            assert loader.plan().startswith("cuda") and loader.device.type == "cpu"
            kept = list(loader)
            assert sum(1 for _ in loader) == len(kept)
        assert_like_the_cpus([tensors(batch) for batch in kept], dense, **DENSE)
