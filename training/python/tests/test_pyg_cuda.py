"""graphfeed.pyg gives the same bits from a GPU: a real one if torch has it, or the simulator."""

import os

import graphfeed.pyg as ours
import pytest
import torch
from pyg_oracle import BUYS, assert_same, graph

pytestmark = [
    pytest.mark.skipif(
        not torch.cuda.is_available() and "CUDASIM" not in os.environ, reason="no GPU or simulator"
    ),
    pytest.mark.filterwarnings("ignore:batches are made on a GPU"),
]


@pytest.mark.parametrize(
    ("typed", "kind", "options", "place"),
    [
        (0, "NeighborLoader", {"weight_attr": "edge_weight"}, {}),
        (0, "NeighborLoader", {"subgraph_type": "induced"}, {"graph_on": "cpu"}),
        (1, "NeighborLoader", {"input_nodes": "user", "time_attr": "time"}, {}),
        (
            1,
            "LinkNeighborLoader",
            {"edge_label_index": BUYS, "neg_sampling": "triplet", "subgraph_type": "bidirectional"},
            {"features_on": "pinned", "num_gpu_cached_features": 20},
        ),
        (
            1,
            "LinkNeighborLoader",
            {"edge_label_index": BUYS, "time_attr": "time", "edge_label_time": torch.arange(45)},
            {},
        ),
    ],
)
def test_cuda_gives_the_cpus_batches(typed, kind, options, place):
    data, found = graph(0, typed, "time"), []
    for device in {"device": "cpu"}, {"device": "cuda", **place}:
        with getattr(ours, kind)(data, [2, 2], batch_size=16, **options, **device) as loader:
            assert loader.plan().startswith(device["device"])
            torch.manual_seed(0)
            # The call needs more room than the loader has.
            found.append([*loader, loader(list(range(20)))])
    for on_cpu, on_gpu in zip(*found, strict=True):
        assert_same(on_gpu.cpu(), on_cpu)
