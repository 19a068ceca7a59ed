"""The work that loaders are timed on: each as graphfeed's flags and as GraphBolt's stages.

The typed, temporal and link rows take their fanouts and batch sizes from GraphBolt's examples
hetero_rgcn.py, temporal_link_prediction.py and link_prediction.py.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

# Adds the stages that sample to those that give seeds, from the graph and GraphBolt's fanouts.
Sampling = Callable[[Any, Any, list[int]], Any]


def uniform(seeds: Any, graph: Any, fanouts: list[int]) -> Any:
    return seeds.sample_neighbor(graph, fanouts)


def labor(seeds: Any, graph: Any, fanouts: list[int], batch_dependency: int = 1) -> Any:
    return seeds.sample_layer_neighbor(graph, fanouts, batch_dependency=batch_dependency)


def weighted(seeds: Any, graph: Any, fanouts: list[int]) -> Any:
    return seeds.sample_neighbor(graph, fanouts, prob_name="weight")


def typed(seeds: Any, graph: Any, fanouts: list[int]) -> Any:
    import torch

    types = len(graph.edge_type_to_id)
    # With these, GraphBolt would also look up each edge's id, which graphfeed is not asked for.
    graph.edge_attributes = {}
    return seeds.sample_neighbor(graph, [torch.full((types,), fanout) for fanout in fanouts])


def temporal(seeds: Any, graph: Any, fanouts: list[int]) -> Any:
    return seeds.temporal_sample_neighbor(graph, fanouts, edge_timestamp_attr_name="timestamp")


def links(seeds: Any, graph: Any, fanouts: list[int]) -> Any:
    import dgl.graphbolt as gb

    stages = seeds.sample_uniform_negative(graph, 1).sample_neighbor(graph, fanouts)
    return stages.transform(partial(gb.exclude_seed_edges, include_reverse_edges=True))


@dataclass(frozen=True)
class Work:
    title: str
    sampling: Sampling
    flags: str = ""
    derived: str | None = None
    task: str | None = None
    fanout: tuple[int, ...] = (10, 10, 10)
    batch_size: int = 1024
    feature: str | None = None
    on_disk: bool = False
    on_gpu: bool = False
    batches: int | None = None

    def batches_per_epoch(self) -> int:
        return self.batches or (50 if self.feature else 100)

    def graphfeed_flags(self) -> list[str]:
        flags = [f"--fanout={','.join(map(str, self.fanout))}", f"--batch-size={self.batch_size}"]
        flags += [f"--max-batches={self.batches_per_epoch()}"]
        flags += ["--device=cuda" if self.on_gpu else "--device=cpu"]
        flags.append(f"--features={self.feature}" if self.feature else "--features-on=none")
        if self.task:
            flags += [f"--task={self.task}", "--split=train"]
        return flags + self.flags.split()

    def graphbolt_stages(self, data: Any) -> Any:
        import dgl.graphbolt as gb

        task = next(task for task in data.tasks if self.task in (None, task.metadata["name"]))
        items = task.train_set
        if "timestamp" in items.names and self.sampling is not temporal:
            # Given times, GraphBolt would not merge the seeds' repeated ends.
            items = gb.ItemSet(items[:][0], names="seeds")
        seeds = gb.ItemSampler(items, self.batch_size, shuffle=True)
        stages = self.sampling(seeds, data.graph, list(reversed(self.fanout)))
        if not self.feature:
            return stages
        node_type, _, name = self.feature.rpartition("/")
        return stages.fetch_feature(data.feature, {node_type: [name]} if node_type else [name])


LABOR = "--sample-mode=sample_layer_neighbor"
typed_work = partial(
    Work, sampling=typed, flags="--per-edge-type", derived="typed", task="nodes", fanout=(10, 25)
)
SAMPLERS = [
    Work("Sampling", uniform),
    Work("Sampling and features", uniform, feature="feat"),
    Work("LABOR", labor, LABOR),
    Work("LABOR and features", labor, LABOR, feature="feat"),
    Work(
        "LABOR, batch dependency 64",
        partial(labor, batch_dependency=64),
        f"{LABOR} --batch-dependency=64",
    ),
    Work("Weighted", weighted, "--weighted --temporal=off", derived="attributed", task="nodes"),
    typed_work("Typed"),
    typed_work("Typed and features", feature="paper/feat"),
    Work(
        "Temporal",
        temporal,
        "--temporal=uniform",
        derived="attributed",
        task="nodes",
        fanout=(20, 20),
    ),
    Work(
        "Links",
        links,
        "--negatives=1 --exclude=seeds-and-reverses --temporal=off",
        derived="attributed",
        task="links",
        fanout=(5, 10, 15),
        batch_size=512,
    ),
]

WHOLE_EPOCH = 1000
# A tier's flags can name {all} of the rows, or a {quarter}.
cpu_tier = partial(Work, sampling=uniform, feature="feat", fanout=(6, 6), batches=WHOLE_EPOCH)
CPU_TIERS = [
    cpu_tier("Mapped", flags="--features-on=cpu"),
    cpu_tier("All in the RAM cache", flags="--num-cpu-cached-features={all} --prewarm=2000"),
    cpu_tier(
        "A quarter in the RAM cache", flags="--num-cpu-cached-features={quarter}", on_disk=True
    ),
    cpu_tier("On disk", flags="--features-on=disk", on_disk=True, batches=15),
]
PAGED = Work("None, and the graph exceeds the RAM", uniform, fanout=(6, 6), batches=30)
gpu_tier = partial(Work, sampling=uniform, feature="feat", on_gpu=True)
GPU_TIERS = [
    gpu_tier("In GPU memory", flags="--mode=cuda-cuda-cuda"),
    gpu_tier(
        "A quarter in the GPU cache",
        flags="--mode=cuda-pinned-cuda --num-gpu-cached-features={quarter}",
    ),
    gpu_tier("Pinned", flags="--mode=cuda-pinned-cuda --num-gpu-cached-features=0"),
]
