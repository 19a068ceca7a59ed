"""The keywords ``all_of`` and ``as_of``: every node of one type that exists at one time."""

from typing import Any

import torch

from graphfeed import _options
from graphfeed._errors import OptionError
from graphfeed.pyg._graph import Graph
from graphfeed.pyg._stored import StoredGraph


def resolved(
    graph: Graph, arguments: dict[str, Any], all_of: str | None, as_of: Any
) -> dict[str, Any]:
    """A ``NeighborLoader``'s arguments, with those that the two keywords stand for."""
    if all_of is None and as_of is None:
        return arguments
    if not isinstance(graph, StoredGraph):
        raise OptionError("all_of and as_of are for a stored dataset, and this graph is in memory")
    stored, nodes = graph._stored, arguments["input_nodes"]
    others = arguments["input_time"], arguments.get("split"), all_of and nodes
    if any(other is not None for other in others) or not isinstance(nodes, str | None):
        raise OptionError(
            "all_of and as_of take every node of a type, and so conflict with split, input_time"
            " and other seeds"
        )
    keys = {name: key for key, name in stored.node_names.items()}
    name = all_of or stored.node_names.get(nodes, nodes)
    if name not in keys:
        raise OptionError(f"all_of is one of the node types {list(keys)}, not {name!r}")
    key, time_attr = keys[name], graph.time_attr(arguments["time_attr"])
    if as_of is None:
        if time_attr is not None:
            raise OptionError("sampling by time needs as_of, such as as_of='latest', with all_of")
        return arguments | {"input_nodes": key}
    options = _options.encode({"all_of": name, "as_of": as_of, "fanout": 0})
    time = graph._feed.call("asof", options=options)
    times = stored.node_times().get(key)
    rows = (
        torch.arange(stored.node_counts[key]) if times is None else (times <= time).nonzero()[:, 0]
    )
    saved = graph._feed.saved
    return arguments | {
        "input_nodes": rows if key is None else (key, rows),
        "input_time": torch.tensor(time).expand(len(rows)),
        "time_attr": time_attr or (saved["time_attr"] if saved else "time"),
    }
