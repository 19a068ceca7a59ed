#!/usr/bin/env python3
"""Time graphfeed's CPU loader beside DGL GraphBolt's on one dataset, in alternating runs.

Run it with a Python that has DGL. Both sides take fanout 10,10,10 and batches of 1,024 from the
first task's training seeds, and warm up before they are timed.
"""

import argparse
import itertools
import json
import multiprocessing
import os
import statistics
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path

LAUNCHER = Path(__file__).resolve().parents[1] / "graphfeed"
FANOUT = [10, 10, 10]
BATCH_SIZE = 1024
DGL_WARM_UP = 10
DGL_BATCHES = 40


@dataclass(frozen=True)
class Rates:
    batches_per_second: float
    nodes_per_batch: float
    edges_per_batch: float


@dataclass(frozen=True)
class Work:
    name: str
    features: bool
    labor: bool = False
    batch_dependency: int = 1


WORK = (
    Work("Sampling", features=False),
    Work("Sampling and features", features=True),
    Work("LABOR", features=False, labor=True),
    Work("LABOR and features", features=True, labor=True),
    Work("LABOR, batch dependency 64", features=False, labor=True, batch_dependency=64),
)


def time_graphfeed(dataset: Path, work: Work) -> Rates:
    command = [str(LAUNCHER), "load", str(dataset), "--device=cpu", "--epochs=2", "--json"]
    command += [f"--fanout={','.join(map(str, FANOUT))}", f"--batch-size={BATCH_SIZE}"]
    command.append("--features=feat" if work.features else "--features-on=none")
    if work.labor:
        command.append("--sample-mode=sample_layer_neighbor")
        command.append(f"--batch-dependency={work.batch_dependency}")
    epoch = json.loads(subprocess.check_output(command))["epochs"][1]
    return Rates(epoch["batches_per_second"], epoch["nodes_per_batch"], epoch["edges_per_batch"])


def time_dgl(dataset: Path, work: Work) -> Rates:
    os.environ.setdefault("DGLBACKEND", "pytorch")
    import dgl.graphbolt as gb

    with redirect_stdout(sys.stderr):
        data = gb.OnDiskDataset(str(dataset), force_preprocess=False).load()
    stages = gb.ItemSampler(data.tasks[0].train_set, BATCH_SIZE, shuffle=True)
    if work.labor:
        stages = stages.sample_layer_neighbor(
            data.graph, FANOUT[::-1], batch_dependency=work.batch_dependency
        )
    else:
        stages = stages.sample_neighbor(data.graph, FANOUT[::-1])
    if work.features:
        stages = stages.fetch_feature(data.feature, node_feature_keys=["feat"])
    epochs = itertools.chain.from_iterable(itertools.repeat(gb.DataLoader(stages)))
    for _ in range(DGL_WARM_UP):
        next(epochs)
    nodes = edges = 0
    start = time.perf_counter()
    for batch in itertools.islice(epochs, DGL_BATCHES):
        nodes += len(batch.input_nodes)
        edges += sum(len(hop.sampled_csc.indices) for hop in batch.sampled_subgraphs)
    seconds = time.perf_counter() - start
    return Rates(DGL_BATCHES / seconds, nodes / DGL_BATCHES, edges / DGL_BATCHES)


def time_dgl_in_new_process(dataset: Path, work: Work) -> Rates:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(time_dgl, dataset, work).result()


def table_row(name: str, pairs: list[tuple[Rates, Rates]]) -> str:
    ratios = [ours.batches_per_second / dgl.batches_per_second for ours, dgl in pairs]
    ours, dgl = pairs[0]
    cells = [
        name,
        f"{statistics.median(pair[0].batches_per_second for pair in pairs):.1f}",
        f"{statistics.median(pair[1].batches_per_second for pair in pairs):.2f}",
        f"{statistics.median(ratios):.1f}x ({min(ratios):.1f} to {max(ratios):.1f})",
        f"{ours.nodes_per_batch / dgl.nodes_per_batch - 1:+.1%}",
        f"{ours.edges_per_batch / dgl.edges_per_batch - 1:+.1%}",
    ]
    return "| " + " | ".join(cells) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", type=Path, help="a graphfeed dataset with the feature 'feat'")
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    print("| Work | graphfeed, batches/s | DGL, batches/s | Ratio (range) | Nodes | Edges |")
    print("|---|---|---|---|---|---|")
    for work in WORK:
        pairs = [
            (
                time_graphfeed(args.dataset, work),
                time_dgl_in_new_process(args.dataset, work),
            )
            for _ in range(args.runs)
        ]
        print(table_row(work.name, pairs), flush=True)


if __name__ == "__main__":
    main()
