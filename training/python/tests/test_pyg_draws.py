"""Where chance decides, graphfeed.pyg draws as PyG's loaders do, and torch's seed decides how."""

import graphfeed.pyg as ours
import pytest
import torch
import torch_geometric.loader as theirs
from pyg_oracle import BUYS, assert_same, graph

DRAWS = 3000


def assert_alike(found, wanted):
    """Two histograms, within five standard deviations in every cell."""
    assert wanted.sum() >= DRAWS
    assert ((found - wanted).abs() <= 5 * (found + wanted).sqrt()).all(), (found, wanted)


@pytest.mark.parametrize("typed", [0, 1])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"replace": True},
        {"weight_attr": "weight"},
        {"weight_attr": "weight", "replace": True},
        {"time_attr": "time"},
        {"time_attr": "edge_time", "replace": True},
        {"time_attr": "edge_time", "temporal_strategy": "last", "replace": True},
    ],
    ids=str,
)
def test_each_edge_is_drawn_as_often(typed, options):
    data = graph(1, typed, options.get("time_attr"))
    for store in data.edge_stores:
        store.weight = torch.rand(store.num_edges) ** 3 + 0.01
    hub = (data[BUYS] if typed else data).edge_index[1].mode().values
    nodes = hub.repeat(DRAWS)
    if "time_attr" in options:
        options = options | {"input_time": torch.full((DRAWS,), 45)}
    counts = []
    for module in ours, theirs:
        seeds = ("item", nodes) if typed else nodes
        loader = module.NeighborLoader(
            data, [2, 2], seeds, disjoint=True, batch_size=500, **options
        )
        counts.append(
            sum(
                torch.cat(
                    [
                        store.e_id.bincount(minlength=own.num_edges)
                        for store, own in zip(batch.edge_stores, data.edge_stores, strict=True)
                    ]
                )
                for batch in loader
            )
        )
    assert_alike(*counts)


@pytest.mark.parametrize("mode", ["binary", "triplet"])
def test_negatives_are_as_frequent_and_exist_at_the_seeds_time(mode):
    data = graph(2, False, "time")
    pairs, times = data.edge_index[:, :1].repeat(1, DRAWS), torch.full((DRAWS,), 30)
    options = {"edge_label_time": times, "time_attr": "time", "neg_sampling": mode}
    counts = []
    for module in ours, theirs:
        drawn = torch.cat(
            [
                b.n_id[b.dst_neg_index if mode == "triplet" else b.edge_label_index[1, 100:]]
                for b in module.LinkNeighborLoader(data, [1], pairs, batch_size=100, **options)
            ]
        )
        assert data.time[drawn].max() <= 30
        counts.append(drawn.bincount(minlength=30))
    assert_alike(*counts)


def test_torchs_seed_decides_the_draws_whatever_the_threads_and_the_model_do():
    data = graph(0, False)

    def epochs(seed, between=lambda: None, **options):
        loader = ours.LinkNeighborLoader(
            data, [2, 2], neg_sampling_ratio=1.5, batch_size=4, shuffle=True, **options
        )
        torch.manual_seed(seed)
        return [[(batch, between())[0] for batch in loader] for _ in range(2)]

    first, second = epochs(0)
    again = epochs(0, lambda: torch.rand(3), threads=1, prefetch=7)[0]
    for found, wanted in zip(again, first, strict=True):
        assert_same(found, wanted)
    for other in second, epochs(1)[0]:
        assert [b.e_id.tolist() for b in other] != [b.e_id.tolist() for b in first]
    own = [epochs(seed, generator=torch.Generator().manual_seed(5))[1] for seed in (0, 1)]
    for found, wanted in zip(*own, strict=True):
        assert_same(found, wanted)


def test_unshuffled_epochs_and_batches_draw_anew():
    loader = ours.NeighborLoader(graph(0, False), [1, 1], torch.arange(30).repeat(2), batch_size=30)
    drawn = {tuple(batch.e_id.tolist()) for _ in range(2) for batch in loader}
    assert len(drawn) == 4
