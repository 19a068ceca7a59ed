"""The samplers and placements whose batches must equal the CPU's."""

from dataclasses import dataclass

from acceptance.run import Options, Run
from acceptance.workloads import Sampling

IN_GPU_MEMORY = {"graph_on": "gpu", "features_on": "gpu"}
PINNED_FEATURES = {"graph_on": "gpu", "features_on": "pinned"}
_DISK = "the disk behind both caches"
_SUBGRAPHS: dict[str, Options] = {
    "disjoint and bidirectional": {"disjoint": True, "subgraph": "bidirectional", "expand": "new"},
    "induced": {"subgraph": "induced", "edge_ids": True},
}


@dataclass(frozen=True)
class Case:
    """One sequence of batches, and the placements that must all give it."""

    name: str
    dataset: str
    options: Options
    placements: dict[str, Options]


def batch_options(sampling: Sampling) -> Options:
    return {"batch_size": sampling.batch_size, "fanout": sampling.fanout}


def _placements(nodes: int) -> dict[str, Options]:
    gpu_cache = {"num_gpu_cached_features": nodes // 5}
    pinned = {"graph_on": "pinned", "features_on": "pinned"}
    return {
        _DISK: {
            "graph_on": "gpu",
            "features_on": "disk",
            "num_cpu_cached_features": nodes // 2,
            **gpu_cache,
        },
        "GPU memory": IN_GPU_MEMORY,
        "pinned features": PINNED_FEATURES,
        "a GPU cache": PINNED_FEATURES | gpu_cache,
        "all pinned": pinned,
        "a graph cache": {**pinned, "num_gpu_cached_edges": 5 * nodes, "overlap_graph_fetch": True},
        "mapped files": {"graph_on": "cpu", "features_on": "cpu", "threads": 4},
    }


def _samplers(sampling: Sampling) -> dict[str, Options]:
    return {
        "uniform": {},
        "LABOR": {"sample_mode": "sample_layer_neighbor", "batch_dependency": 4},
        "weighted": {"weighted": True, "edge_ids": True},
        "with replacement": {"replace": True, "expand": "new"},
        "whole neighbourhoods": {"fanout": (-1, sampling.fanout[0])},
        # An edge's time is the row of its source.
        "most recent": {"temporal": "recent", "as_of": sampling.nodes // 2},
    }


def all_cases(run: Run, sampling: Sampling, every_combination: bool) -> list[Case]:
    """Short of every combination, each sampler and each placement is still there once."""
    graph = str(run.graph(sampling))
    common = {**batch_options(sampling), "max_batches": sampling.batches}
    places = list(_placements(sampling.nodes).items())
    cached = dict(places)["a GPU cache"]
    samplers = _samplers(sampling)
    cases = []
    for turn, (name, options) in enumerate(samplers.items()):
        chosen = dict(places if every_combination else places[turn :: len(samplers)])
        if turn > 0:
            # Every batch reads most of the file, which takes too long to do for each sampler.
            chosen.pop(_DISK, None)
        cases.append(Case(name, graph, {**common, **options}, chosen))
    cast = Case("cast to float16", graph, {**common, "cast": "float16"}, {"a GPU cache": cached})
    shapes = [
        Case(name, graph, {**common, **options}, {"GPU memory": IN_GPU_MEMORY})
        for name, options in _SUBGRAPHS.items()
    ]
    return [*cases, cast, *shapes, _typed_links(run)]


def _typed_links(run: Run) -> Case:
    """The generated graph has neither types nor a task on edges."""
    options = {
        "task": "next",
        "batch_size": 16,
        "fanout": (3, 3),
        "per_edge_type": True,
        "negatives": 2,
        "never_true_negatives": True,
        "edge_features": "stars",
    }
    dataset = str(run.bundle / "datasets/format-2/dataset")
    return Case("typed links", dataset, options, {"GPU memory": IN_GPU_MEMORY})
