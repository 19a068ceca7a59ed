"""Times graphfeed.pyg.NeighborLoader beside PyG's own, on one `Data` in memory.

It needs PyG, pyg-lib and pyarrow. At full scale and with Cora, it writes docs/benchmarks.md.
"""

import argparse
import importlib
import os
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import graphs
import headline
import loading
import numpy as np
import page
import processes
import sides

HEAD = ["Graph", "Work", "Batches/s", "PyG's (workers)", "Ratio (range)", "Nodes (beside PyG's)"]
HEAD += ["First batch, s", "PyG's, s"]
LATEST = 1_000_000


def dense(scale: float, features: bool, times: bool) -> tuple[Any, dict[str, Any]]:
    """Its edges are in no order, and 8% of its nodes are seeds."""
    import torch
    from torch_geometric.data import Data

    shape, rng = graphs.SHAPES["dense"].scaled(scale), np.random.default_rng(0)
    community = graphs.communities(rng, shape)
    files = graphs.edge_files(rng, community, shape.edges)
    ends = np.concatenate([[file["src"], file["dst"]] for file in files], axis=1)
    torch.manual_seed(0)
    data = Data(edge_index=torch.from_numpy(ends), num_nodes=shape.nodes)
    if features:
        data.x = torch.randn(shape.nodes, shape.width)
        data.y = torch.from_numpy(community % graphs.CLASSES)
    seeds = torch.randperm(shape.nodes)[: int(shape.nodes * graphs.SPLIT_ENDS["train_set"])]
    if not times:
        return data, {"input_nodes": seeds, "num_neighbors": [10, 10, 10], "batch_size": 1024}
    data.edge_time = torch.randint(LATEST, (shape.edges,))
    temporal = {"time_attr": "edge_time", "input_time": torch.randint(LATEST, seeds.shape)}
    return data, {"input_nodes": seeds, "num_neighbors": [128, 64], "batch_size": 512, **temporal}


def cora(folder: Path) -> tuple[Any, dict[str, Any]]:
    """From LINQS' files, with the attributes that PyG's Planetoid gives it."""
    import torch
    from torch_geometric.data import Data
    from torch_geometric.transforms import RandomNodeSplit, ToUndirected

    cells = np.concatenate([np.loadtxt(f, str) for f in sorted(folder.glob("cora.content*"))])
    rows = {name: row for row, name in enumerate(cells[:, 0])}
    cited = [[rows[name] for name in pair] for pair in np.loadtxt(folder / "cora.cites", str)]
    data = Data(
        x=torch.from_numpy(cells[:, 1:-1].astype(np.float32)),
        y=torch.from_numpy(np.unique(cells[:, -1], return_inverse=True)[1]),
        edge_index=torch.tensor(cited).T,
    )
    return RandomNodeSplit()(ToUndirected()(data)), {"num_neighbors": [10, 10], "batch_size": 32}


def started(module: str, data: Any, options: dict[str, Any]) -> tuple[Any, float]:
    """A loader, and the seconds from its module's import to its first batch."""
    start = time.perf_counter()
    loader = importlib.import_module(module).NeighborLoader(data, shuffle=True, **options)
    next(iter(loader))
    return loader, time.perf_counter() - start


def measure(make: Callable[[], tuple[Any, dict[str, Any]]], runs: int, seconds: float) -> list[str]:
    data, options = make()
    # A copy, since graphfeed moves the features that it reads into huge pages.
    loader, own_start = started("graphfeed.pyg", data.clone(), options)
    plain, peer_start = started("torch_geometric.loader", data, options)

    def time_pyg(workers: int) -> sides.Rates:
        more = {"num_workers": workers, "persistent_workers": workers > 0, "shuffle": True}
        own = type(plain)(data, neighbor_sampler=plain.node_sampler, **options, **more)
        return sides.time_peer(own, sides.data_sizes, seconds, workers)

    peer = sides.Peer(time_pyg, sorted({0, 1, len(os.sched_getaffinity(0))}))
    turns = [(sides.time_peer(loader, sides.data_sizes, seconds, 0), peer()) for _ in range(runs)]
    ours, theirs = zip(*turns, strict=True)
    return [
        page.rate(loading.speeds(ours)),
        f"{page.rate(loading.speeds(theirs))} ({peer.worker_counts[0]})",
        loading.ratio(ours, theirs),
        loading.nodes(ours, theirs),
        *(page.rate([start]) for start in (own_start, peer_start)),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cora", type=Path, help="a folder with cora.content and cora.cites")
    parser.add_argument("--scale", type=float, default=1.0, help="of the dense graph")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=6.0, help="how long a loader is timed")
    chosen = parser.parse_args()
    works: list[tuple[str, str, Callable[[], Any]]] = [
        ("dense", "Features", partial(dense, chosen.scale, True, False)),
        ("dense", "Disjoint and temporal", partial(dense, chosen.scale, False, True)),
        ("dense", "The same with features", partial(dense, chosen.scale, True, True)),
    ]
    if chosen.cora:
        works.append(("Cora", "Batches of 32", partial(cora, chosen.cora.resolve())))
    print(page.table(HEAD, []), flush=True)
    rows = []
    for graph, title, make in works:
        rows.append([graph, title, *processes.call(measure, make, chosen.runs, chosen.seconds)])
        print(page.line(rows[-1]), flush=True)
    if chosen.scale == 1 and chosen.cora:
        page.replace(headline.BENCHMARKS, "drop-in", page.table(HEAD, rows))


if __name__ == "__main__":
    # Under its own name, so that another process can find its functions.
    importlib.import_module("drop_in").main()
