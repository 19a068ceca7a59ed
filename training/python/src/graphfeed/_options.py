"""The loader's options: those of ``graphfeed load``, as keywords."""

import difflib
import math
import operator
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import timedelta
from typing import Any, Literal, TypedDict

import numpy as np
import torch

from graphfeed import _times
from graphfeed._errors import OptionError

_Names = str | Sequence[str]
_Size = int | str
_Place = Literal["gpu", "pinned", "cpu", "disk"]


class Options(TypedDict, total=False):
    """Each is the flag of that name. One that is None keeps its default."""

    task: str | None
    split: Literal["train", "validation", "test"] | None
    all_nodes: bool
    layerwise: bool
    shuffle: bool | None
    batch_size: int
    seed: int
    max_batches: int | None

    fanout: int | Sequence[int]
    expand: Literal["all", "new"]
    sample_mode: Literal["sample_neighbor", "sample_layer_neighbor"] | None
    batch_dependency: int | None
    layer_dependency: bool
    walks: int | None
    walk_length: int | None
    replace: bool
    weighted: bool
    weight_feature: str | None
    mask: str | None
    per_edge_type: bool
    type_fanout: Mapping[Any, Sequence[int]] | None
    temporal: Literal["uniform", "recent", "off"] | bool | None
    window: int | str | timedelta | np.timedelta64 | None
    as_of: int | str | _times.Moment | None
    equal_times: Literal["include", "exclude"] | None

    negatives: int | None
    never_true_negatives: bool
    fixed_negatives: bool
    exclude: Literal["none", "seeds", "seeds-and-reverses"] | None
    reverse_type: Mapping[Any, Any] | None

    features: _Names | None
    attach: Mapping[str, str | os.PathLike[str]] | None
    edge_ids: bool
    edge_features: _Names | None
    cast: Literal["float32", "float16", "bfloat16"] | torch.dtype | None

    graph_on: Literal["gpu", "pinned", "cpu"] | None
    features_on: _Place | Literal["none"] | Mapping[str, _Place] | None
    mode: str | None
    gpu_reserve: _Size | None
    ram_budget: _Size | None
    host_processes: int | None
    no_verify: bool
    num_gpu_cached_features: int | None
    gpu_cache_bytes: _Size | None
    num_cpu_cached_features: int | None
    cpu_cache_bytes: _Size | None
    cpu_feature_cache_policy: Literal["lookahead", "s3-fifo", "sieve", "lru", "clock"] | None
    lookahead: int | None
    prewarm: int | None
    num_gpu_cached_edges: int | None
    gpu_graph_caching_threshold: int | None
    overlap_graph_fetch: bool

    rank: int | None
    ranks: int | None
    remainder: Literal["empty", "pad", "drop", "uneven"] | None
    threads: int | None
    prefetch: int | None


_KNOWN = [*Options.__annotations__, "device"]


_MAPPINGS = ("type_fanout", "reverse_type", "attach")
_OTHER_LOADERS_OPTIONS = {
    "num_neighbors": "fanout",
    "input_nodes": "seeds",
    "edge_label_index": "seeds",
    "neg_sampling_ratio": "negatives",
    "num_workers": "threads",
    "drop_last": "remainder",
    "gpu": "device",
}


def checked(given: Mapping[str, object]) -> dict[str, Any]:
    """Those that are not None."""
    for name, value in given.items():
        if name not in _KNOWN:
            near = difflib.get_close_matches(name, [*_KNOWN, "seeds", "output", "run"], 1)
            meant = _OTHER_LOADERS_OPTIONS.get(name, near[0] if near else None)
            hint = f"; did you mean '{meant}'?" if meant else ""
            raise OptionError(f"the loader has no option '{name}'{hint}")
        if name in _MAPPINGS and not isinstance(value, Mapping | None):
            raise OptionError(f"{name} is a dict, not {value!r}")
        if name not in (*_MAPPINGS, "features_on") and isinstance(value, Mapping):
            hint = "; an edge type's own go in type_fanout" if name == "fanout" else ""
            raise OptionError(f"{name} cannot be a dict{hint}")
    return {name: value for name, value in given.items() if value is not None}


def encode(options: Mapping[str, Any]) -> dict[str, Any]:
    """As the JVM takes them: JSON's strings, numbers, booleans, lists and dicts."""
    options = dict(options)
    if "attach" in options:
        options["attach"] = {key: os.path.abspath(f) for key, f in options["attach"].items()}
    if "reverse_type" in options:
        options["reverse_type"] = {k: type_name(v) for k, v in options["reverse_type"].items()}
    if isinstance(options.get("temporal"), bool):
        options["temporal"] = "uniform" if options["temporal"] else "off"
    if "as_of" in options:
        options["as_of"] = _times.moment("as_of", options["as_of"])
    if "window" in options:
        options["window"] = _times.duration("window", options["window"])
    return {name: _json_value(value) for name, value in options.items()}


def type_name(name: str | tuple[str, str, str]) -> str:
    """An edge type may be spelt as PyG and DGL do."""
    return name if isinstance(name, str) else ":".join(name)


def _json_value(value: Any) -> Any:
    if isinstance(value, torch.dtype):
        return str(value).removeprefix("torch.")
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, Mapping):
        return {type_name(key): _json_value(entry) for key, entry in value.items()}
    if isinstance(value, Iterable):
        return [_json_value(element) for element in value]
    return str(value)


def location(path: str | os.PathLike[str]) -> str:
    """A URI or an absolute path, since the JVM has a working folder of its own."""
    text = os.fspath(path)
    return text if re.match(r"[A-Za-z][A-Za-z0-9+.-]+:/", text) else os.path.abspath(text)


def whole(name: str, value: Any, limit: int) -> int:
    if not hasattr(value, "__index__"):
        raise OptionError(f"{name} is an integer, not {value!r}")
    number = operator.index(value)
    if not 0 <= number < limit:
        raise OptionError(f"{name} is 0 to {limit - 1}, not {number}")
    return number
