"""Random-walk neighbourhoods in PyG's form, beside the same batch as plain tensors."""

import itertools

import pytest
import torch
from graphfeed import Loader, OptionError, Seeds

WALKS = dict(walks=6, walk_length=3, fanout=[3, 2], expand="new", shuffle=False, device="cpu")


def visits(batch):
    """Each edge's source, destination and visit count, with global numbers."""
    edges = set()
    for hop in range(2):
        destinations = torch.repeat_interleave(batch[f"indptr_{hop}"].diff())
        ends = batch["nodes"][batch[f"indices_{hop}"]], batch["nodes"][destinations]
        edges |= set(map(tuple, torch.stack([*ends, batch[f"visit_counts_{hop}"]], 1).tolist()))
    return edges


def weights(store, sources, destinations):
    assert store.edge_weight.dtype == torch.float32
    assert sum(store.num_sampled_edges) == len(store.edge_weight)
    ends = sources[store.edge_index[0]], destinations[store.edge_index[1]]
    return set(map(tuple, torch.stack([*ends, store.edge_weight.long()], 1).tolist()))


def test_visit_counts_are_the_edge_weights(dense):
    seeds = [5, 9, 5, 700]
    [plain] = Loader(dense, seeds=seeds, **WALKS)
    [data] = Loader(dense, seeds=seeds, output="pyg", **WALKS)
    assert plain["visit_counts_0"].dtype == torch.int32
    assert data.validate() and weights(data, data.n_id, data.n_id) == visits(plain) != set()


def test_a_typed_graphs_walks_get_an_edge_type_for_each_pair_of_node_types(shop):
    seeds = Seeds([0, 2, 0, 1], type="user")
    [plain] = loader = Loader(shop, seeds=seeds, **WALKS)
    [data] = Loader(shop, seeds=seeds, output="pyg", **WALKS)
    firsts = itertools.accumulate(loader.node_types.values(), initial=0)
    nodes = {name: data[name].n_id + next(firsts) for name in loader.node_types}
    found = {key: weights(data[key], nodes[key[0]], nodes[key[2]]) for key in data.edge_types}
    assert set().union(*found.values()) == visits(plain)
    assert found["item", "walk", "user"] and found["user", "walk", "user"]
    assert set(loader.edge_types) == set(data.edge_types)


def test_walks_refuse_a_fanout_per_edge_type(shop):
    with pytest.raises(OptionError, match="cross edge types"):
        Loader(shop, output="pyg", per_edge_type=True, **WALKS)
