"""Writes a PyG graph as a dataset, without Spark."""

import functools
import operator
import os
from collections.abc import Mapping
from types import EllipsisType
from typing import TYPE_CHECKING, Any

import torch

from graphfeed import _loans, _options, _runs, _saved
from graphfeed._attributes import Attributes, default_time_attr
from graphfeed._errors import GraphFeedError, OptionError
from graphfeed._memory_graph import MemoryGraph, avoiding, is_graph, label
from graphfeed._pinned import PinnedMemory
from graphfeed._session import Session

if TYPE_CHECKING:
    from torch_geometric.data import Data, HeteroData

_TIMES = "timestamp"


def save(
    data: "Data | HeteroData",
    path: str | os.PathLike[str],
    *,
    time_attr: str | EllipsisType | None = ...,
    overwrite: bool = False,
    conf: Mapping[str, str] | None = None,
) -> str:
    """Writes a graph as a dataset, which appears whole or not at all, and gives its location.

    Each tensor with a row per node or edge becomes a feature, and ``y`` with ``train_mask``,
    ``val_mask`` and ``test_mask`` also becomes a task. The edge feature ``original_id`` is an
    edge's position in ``edge_index``.

    :param path: a folder, or with Spark's jars a URI
    :param time_attr: the attribute with the nodes' or the edges' times, or None for no times. By
        default ``time`` or ``edge_time``, if it holds integers
    :param overwrite: whether it may replace a dataset
    :param conf: Hadoop settings for a URI, as for ``--conf``
    """
    if not is_graph(data):
        raise OptionError(f"save takes a Data or HeteroData first, not a {type(data).__name__}")
    time_attr = default_time_attr(data) if isinstance(time_attr, EllipsisType) else time_attr
    found = Attributes(data)
    attributes = _small_attributes(found)
    graph = MemoryGraph(
        data,
        time_attr=time_attr,
        features=found.features,
        on_request=found.answers | {key for key in found.features if key[1] == time_attr},
        tasks=found.tasks(),
    )
    features, described = _stored_features(graph, found, time_attr)
    # GraphBolt numbers the types in order of name.
    types = {
        domain: sorted(graph.request[domain], key=operator.itemgetter("name"))
        for domain in ("nodes", "edges")
    }
    saved = {
        "typed": None not in graph.node_names,
        "node_types": {name: key for key, name in graph.node_names.items()},
        "edge_types": {name: key for key, name in graph.edge_names.items()},
        "time_attr": time_attr,
        "features": described,
        "attributes": attributes,
    }
    location = _options.location(path)
    # It asks for no GPU memory.
    session = Session(functools.partial(PinnedMemory, 0), graph)
    try:
        session.call(
            "save",
            location=location,
            graph=graph.request | types | {"features": features},
            overwrite=bool(overwrite),
            conf=dict(conf or {}),
            saved=saved,
        )
    except GraphFeedError as failure:
        raise type(failure)(str(failure).replace("--overwrite", "overwrite=True")) from None
    finally:
        session.close()
    _runs.note_written(location)
    return location


def _small_attributes(found: Attributes) -> list[dict[str, Any]]:
    """Those that are no features. It raises if any attribute would be lost."""
    others = found.others | {k: v for k, v in found.unfit.items() if isinstance(v, torch.Tensor)}
    values = {key: _saved.describe_value(value) for key, value in others.items()}
    if lost := {k: v for k, v in (others | found.unfit).items() if values.get(k) is None}:
        named = ", ".join(f"{label(*key)} ({_kind(value)})" for key, value in lost.items())
        raise OptionError(
            f"cannot save {named}. A dataset holds dense tensors with a row for each node or edge,"
            f" and other tensors, numbers and text of up to {_saved.MOST_BYTES >> 10} KiB; convert"
            " these attributes, or delete them from the graph"
        )
    return [
        {"type": of_type, "attribute": name, **(value or {})}
        for (of_type, name), value in values.items()
    ]


def _kind(value: Any) -> str:
    size = f" of {value.nbytes >> 10} KiB" if _loans.is_dense(value) else ""
    return type(value).__name__ + size


def _stored_features(
    graph: MemoryGraph, found: Attributes, time_attr: str | None
) -> tuple[list[dict[str, Any]], list[dict[str, Any]]]:
    """The features to write, and the record of each attribute among them."""
    lent = graph.request["features"]
    features, described = [], []
    for ((_, attribute), tensor), feature in zip(found.features.items(), lent, strict=True):
        name = feature["name"]
        # The times are written under this name anyway.
        if not (name == _TIMES == time_attr and tensor.dtype == torch.int64):
            name = name if time_attr is None else avoiding(_TIMES, name)
            features.append(feature | {"name": name})
        place = {"domain": feature["domain"], "type": feature["type"], "name": name}
        described.append(place | {"attribute": attribute} | _saved.describe_rows(tensor))
    return features, described
