"""Encodes the loader's keywords for the JVM, which alone knows and checks them."""

import math
import operator
import os
import re
from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Any

import numpy as np
import torch

from graphfeed._errors import OptionError
from graphfeed._times import Moment, duration, moment


def encode(options: Mapping[str, Any]) -> dict[str, Any]:
    """As the JVM takes them: JSON's strings, numbers, booleans, lists and dicts."""
    options = dict(options)
    if isinstance(options.get("attach"), Mapping):
        options["attach"] = {key: os.path.abspath(f) for key, f in options["attach"].items()}
    if isinstance(options.get("temporal"), bool):
        options["temporal"] = "uniform" if options["temporal"] else "off"
    return {name: _json_value(name, value) for name, value in options.items()}


def type_name(name: str | tuple[str, str, str]) -> str:
    """An edge type may be spelt as PyG and DGL do."""
    return name if isinstance(name, str) else ":".join(name)


def _json_value(name: str, value: Any) -> Any:
    if isinstance(value, torch.dtype):
        return str(value).removeprefix("torch.")
    if isinstance(value, Moment):
        return moment(name, value)
    if isinstance(value, timedelta | np.timedelta64):
        return duration(name, value)
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value)):
        return value
    if isinstance(value, Mapping):
        return {type_name(key): _dict_value(name, entry) for key, entry in value.items()}
    if isinstance(value, Iterable):
        return [_json_value(name, element) for element in value]
    return str(value)


def _dict_value(name: str, value: Any) -> Any:
    is_type = isinstance(value, tuple | list) and value and all(isinstance(p, str) for p in value)
    return type_name(value) if is_type else _json_value(name, value)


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
