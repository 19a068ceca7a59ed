"""Times each loader on one piece of work: graphfeed's from the JVM and Python, DGL's and PyG's."""

import itertools
import json
import math
import multiprocessing
import statistics
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import processes
from pipelines import Work

Sizes = Callable[[Any], tuple[int, int]]


@dataclass(frozen=True)
class Rates:
    batches_per_second: float
    nodes_per_batch: float
    edges_per_batch: float


@dataclass(frozen=True)
class JvmRates(Rates):
    """`last_epoch` is as `load --json` gives it."""

    last_epoch: dict[str, Any]
    peak_bytes: int


def manifest(dataset: Path) -> Any:
    return json.loads((dataset / "graphfeed.json").read_text())


def feature_file(dataset: Path) -> Path:
    return dataset / str(manifest(dataset)["features"][0]["array"]["path"])


class Jvm:
    """Runs `load`, and times the later half of its epochs. It adds epochs if they are too short."""

    def __init__(self, dataset: Path, work: Work, seconds: float, prefix: Sequence[str] = ()):
        self.command = [*prefix, str(processes.LAUNCHER), "load", str(dataset), "--json"]
        self.command += work.graphfeed_flags()
        self.seconds = seconds
        self.epochs = 1

    def __call__(self) -> JvmRates:
        done = processes.run([*self.command, f"--epochs={2 * self.epochs}"])
        epochs = json.loads(done.stdout)["epochs"][self.epochs :]
        seconds = sum(epoch["seconds"] for epoch in epochs)
        if seconds < self.seconds / 2:
            self.epochs = math.ceil(self.epochs * self.seconds / seconds)
            return self()
        return JvmRates(
            sum(epoch["batches"] for epoch in epochs) / seconds,
            statistics.mean(epoch["nodes_per_batch"] for epoch in epochs),
            statistics.mean(epoch["edges_per_batch"] for epoch in epochs),
            epochs[-1],
            done.peak_bytes,
        )


class Peer:
    """Its first run tries each count of worker processes, and later ones use the best."""

    def __init__(self, time_with: Callable[[int], Rates], worker_counts: Iterable[int]):
        self.time_with = time_with
        self.worker_counts = list(worker_counts)

    def __call__(self) -> Rates:
        rates = {workers: self.time_with(workers) for workers in self.worker_counts}
        best = max(rates, key=lambda workers: rates[workers].batches_per_second)
        self.worker_counts = [best]
        return rates[best]


def timed(groups: Iterable[Iterable[Any]], sizes: Sizes, seconds: float) -> Rates:
    """Takes whole groups of batches until the time is up."""
    counts: list[tuple[int, int]] = []
    start = time.perf_counter()
    for group in groups:
        counts += map(sizes, group)
        if time.perf_counter() - start > seconds:
            break
    elapsed = time.perf_counter() - start
    nodes, edges = map(statistics.mean, zip(*counts, strict=True))
    return Rates(len(counts) / elapsed, nodes, edges)


def time_peer(loader: Iterable[Any], sizes: Sizes, seconds: float, workers: int) -> Rates:
    """Workers finish their batches together, so a group has one from each."""
    multiprocessing.set_start_method("fork", force=True)
    batches = itertools.chain.from_iterable(itertools.repeat(loader))
    groups = (itertools.islice(batches, max(1, workers)) for _ in itertools.count())
    timed(groups, sizes, seconds / 3)
    return timed(groups, sizes, seconds)


def data_sizes(batch: Any) -> tuple[int, int]:
    return batch.num_nodes, batch.num_edges


def tensor_sizes(batch: Any) -> tuple[int, int]:
    return len(batch["nodes"]), sum(len(batch[key]) for key in batch if key.startswith("indices_"))


def graphbolt_sizes(batch: Any) -> tuple[int, int]:
    def of_all_types(value: Any) -> list[Any]:
        return list(value.values()) if isinstance(value, dict) else [value]

    parts = (csc for hop in batch.sampled_subgraphs for csc in of_all_types(hop.sampled_csc))
    return sum(map(len, of_all_types(batch.input_nodes))), sum(len(csc.indices) for csc in parts)


def time_python(dataset: Path, work: Work, seconds: float, output: Any) -> Rates:
    import graphfeed

    with graphfeed.Loader(
        dataset,
        output=output,
        device="cpu",
        fanout=work.fanout,
        batch_size=work.batch_size,
        features=work.feature or [],
        max_batches=work.batches_per_epoch(),
    ) as loader:
        sizes = data_sizes if output == "pyg" else tensor_sizes
        timed(itertools.repeat(loader), sizes, seconds)
        return timed(itertools.repeat(loader), sizes, seconds)


def time_dgl(dataset: Path, work: Work, seconds: float, workers: int) -> Rates:
    import dgl.graphbolt as gb

    data = gb.OnDiskDataset(str(dataset), force_preprocess=False).load()
    stages = work.graphbolt_stages(data)
    if workers and not work.feature:
        # GraphBolt gives its workers the stages before a fetch, even one of nothing.
        stages = stages.fetch_feature(data.feature)
    return time_peer(gb.DataLoader(stages, num_workers=workers), graphbolt_sizes, seconds, workers)


def time_pyg(dataset: Path, work: Work, seconds: float, workers: int) -> Rates:
    import torch
    import torch_geometric
    from torch_geometric.loader import NeighborLoader

    assert torch_geometric.typing.WITH_PYG_LIB, "pyg-lib is not installed"
    described = manifest(dataset)

    def tensor(entry: Any) -> torch.Tensor:
        return torch.from_numpy(np.load(dataset / entry["path"]))

    degrees = tensor(described["topology"]["indptr"]).diff().long()
    ends = [tensor(described["topology"]["indices"]).long(), torch.repeat_interleave(degrees)]
    graph = torch_geometric.data.Data(edge_index=torch.stack(ends), num_nodes=len(degrees))
    if work.feature:
        graph.x = tensor(described["features"][0]["array"])
    train = next(one for one in described["tasks"][0]["sets"] if one["split"] == "train")
    loader = NeighborLoader(
        graph,
        list(work.fanout),
        tensor(train["seeds"]).long(),
        is_sorted=True,
        batch_size=work.batch_size,
        shuffle=True,
        num_workers=workers,
        persistent_workers=workers > 0,
    )
    return time_peer(loader, data_sizes, seconds, workers)
