"""Seeded random PyG graphs, and the comparison of a batch with the one that PyG gives."""

import torch
from torch_geometric.data import Data, HeteroData

# Neither the node types nor the edge types are in the order of their names.
COUNTS = {"user": 23, "item": 17, "a shop/x": 5, "nobody": 0}
FOLLOWS, BUYS = ("user", "follows", "user"), ("user", "buys", "item")
BOUGHT_BY, SELLS = ("item", "rev_buys", "user"), ("a shop/x", "sells", "item")
EMPTY = ("nobody", "likes", "user")


def fill_nodes(store, count, timed):
    store.x = torch.randn(count, 3)
    store.y = torch.randint(4, (count,))
    store.train_mask = torch.rand(count) < 0.5
    store.image = torch.randn(count, 2, 2, dtype=torch.float64)
    store.strided = torch.randn(count, 4)[:, ::2]
    store.array = torch.randn(count, 2).numpy()
    if timed:
        store.time = torch.randperm(count) * 3 - 20


def fill_edges(store, edge_index, timed):
    count = edge_index.shape[1]
    store.edge_index = edge_index
    store.edge_attr = torch.randn(count, 2)
    store.edge_weight = torch.randint(3, (count,)).float()
    if timed:
        store.edge_time = torch.randperm(count) - 20


def pairs(sources, destinations, count, distinct):
    ends = torch.stack([torch.randint(max(n, 1), (count,)) for n in (sources, destinations)])
    if distinct:
        ends = ends.unique(dim=1)
    return ends[:, torch.randperm(ends.shape[1])]


def graph(seed, typed, time_attr=None, distinct=False):
    """With no tie in time, unless parallel edges have their sources' times."""
    torch.manual_seed(seed)
    if not typed:
        data = Data(name="plain", scale=torch.tensor(2.0))
        fill_nodes(data, 30, time_attr == "time")
        fill_edges(data, pairs(30, 28, 80, distinct), time_attr == "edge_time")
        return data
    data = HeteroData(name="typed")
    for name, count in COUNTS.items():
        fill_nodes(data[name], count, time_attr == "time" and name != "a shop/x")
    buys = pairs(23, 17, 45, distinct)
    edges = {FOLLOWS: pairs(23, 23, 40, distinct), BUYS: buys, BOUGHT_BY: buys.flip(0)[:, 2:]}
    edges |= {SELLS: pairs(5, 17, 9, True), EMPTY: pairs(0, 23, 0, False)}
    for key, ends in edges.items():
        fill_edges(data[key], ends, time_attr == "edge_time" and key != SELLS)
    return data


def sorted_graph():
    """PyG's sort is not stable, so only with ``is_sorted`` do its batches have one order."""
    data = graph(0, False)
    data.edge_index = data.edge_index[:, data.edge_index[1].argsort()]
    return data


def as_dicts(batch):
    if isinstance(batch, HeteroData):
        return {store._key: dict(store) for store in batch.stores}
    return {None: batch.to_dict()}


def assert_same(ours, theirs, ignored=()):
    """Attribute for attribute, and element for element."""
    assert type(ours) is type(theirs)
    ours, theirs = as_dicts(ours), as_dicts(theirs)
    assert ours.keys() == theirs.keys()
    for key, store in theirs.items():
        assert ours[key].keys() == store.keys(), key
        for name in store.keys() - set(ignored):
            found, wanted = ours[key][name], store[name]
            assert type(found) is type(wanted), (key, name)
            if isinstance(wanted, torch.Tensor):
                torch.testing.assert_close(found, wanted, rtol=0, atol=0, msg=f"{key} {name}")
            else:
                assert found == wanted, (key, name)


def seed_count(batch, node_type):
    nodes, edges = stores_of(batch)
    used = [nodes[node_type].get(f"{name}_index") for name in ("src", "dst_pos", "dst_neg")]
    for key, store in edges.items():
        if "edge_label_index" in store:
            used += [store.edge_label_index[end] for end in (0, -1) if key[end] == node_type]
    most = max((int(places.max()) for places in used if places is not None), default=-1)
    return nodes[node_type].get("batch_size", most + 1)


def stores_of(batch):
    if isinstance(batch, HeteroData):
        return dict(batch.node_items()), dict(batch.edge_items())
    return {None: batch.stores[0]}, {(None, None, None): batch.stores[0]}


def in_one_order(batch):
    """With each hop's nodes and edges sorted, since PyG does not define their order."""
    nodes, edges = stores_of(batch)
    roots, first = {}, 0
    for name, store in nodes.items():
        roots[name] = torch.full_like(store.n_id, -1)
        seeds = seed_count(batch, name)
        roots[name][:seeds] = torch.arange(first, first + seeds)
        first += seeds
    starts = {name: root.clone() for name, root in roots.items()}
    is_disjoint = all("batch" in store for store in nodes.values())
    for _ in range(4 * is_disjoint):
        for (source, _, destination), store in edges.items():
            row, column = store.edge_index
            roots[source].scatter_reduce_(0, row, roots[destination][column], "amax")
    places = {}
    for name, store in nodes.items():
        seed_first = starts[name].where(starts[name] >= 0, first)
        order = sort_by(store, "num_sampled_nodes", seed_first, roots[name], store.n_id)
        places[name] = order.argsort()
        reorder(store, order, ("x", "y", "train_mask", "image", "strided", "array", "time"))
        reorder(store, order, ("n_id", "batch"))
    for (source, _, destination), store in edges.items():
        ends = places[source][store.edge_index[0]], places[destination][store.edge_index[1]]
        order = sort_by(store, "num_sampled_edges", *ends, store.get("e_id", ends[0]))
        store.edge_index = torch.stack(ends)[:, order]
        reorder(store, order, ("edge_attr", "edge_weight", "edge_time", "e_id"))
    return batch


def sort_by(store, counts, *keys):
    sizes = torch.tensor(store.get(counts, [len(keys[0])]), dtype=torch.long)
    rows = list(
        zip(*(key.tolist() for key in (torch.repeat_interleave(sizes), *keys)), strict=True)
    )
    return torch.tensor(sorted(range(len(rows)), key=rows.__getitem__), dtype=torch.long)


def reorder(store, order, names):
    for name in set(store.keys()) & set(names):
        store[name] = store[name][order]
