"""Seeds that the user lists, in place of a task's."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import numpy.typing as npt
import torch

from graphfeed import _times
from graphfeed._errors import OptionError
from graphfeed._options import type_name


class _ArrayLike(Protocol):
    """A tensor, a NumPy array, or pandas' Series or Index."""

    def __array__(self) -> Any: ...


Values = _ArrayLike | Sequence[Any]


@dataclass(frozen=True, eq=False)
class Seeds:
    """The nodes or edges of one type to sample from. Order and repeats are kept.

    Give either ``rows`` or original ``ids``, with shape (N) for nodes and (N, 2) for edges.
    ``rows`` may also be a boolean mask. ``negatives`` has shape (N, K), and is spelt as the seeds.
    ``times`` are dates, times or ISO-8601 text, or else integers in the dataset's unit.
    """

    rows: Values | None = None
    ids: Values | None = None
    type: str | tuple[str, str, str] | None = None
    labels: Values | None = None
    times: Values | None = None
    negatives: Values | None = None


class Listed:
    """Seeds as the JVM takes them, and what it does not keep of them."""

    def __init__(self, seeds: Any) -> None:
        parts = _parts(seeds)
        self.encoded = [_encode(part) for part in parts]
        labels = [_array(part.labels) for part in parts if part.labels is not None]
        self.label_shape = labels[0].shape[1:] if labels else None
        self.labels_start_at_zero = min((a.min() for a in labels if a.size), default=None) == 0
        rows = [(part.type, _array(part.rows)) for part in parts if part.rows is not None]
        self._masks = [(kind, len(array)) for kind, array in rows if array.dtype == bool]

    def check_masks(self, node_types: dict[str, int]) -> None:
        for kind, length in self._masks:
            count = node_types[type_name(kind) if kind else next(iter(node_types))]
            if length != count:
                raise OptionError(f"the mask has {length} entries, but there are {count} nodes")


def _parts(seeds: Any) -> Sequence[Seeds]:
    if seeds is None:
        return []
    if isinstance(seeds, Sequence) and seeds and all(isinstance(one, Seeds) for one in seeds):
        return seeds
    if isinstance(seeds, str | os.PathLike):
        raise OptionError("seeds cannot be a file; read its ids, and give Seeds(ids=...)")
    if isinstance(seeds, Mapping) or (isinstance(seeds, tuple) and _starts_with_type(seeds)):
        raise OptionError("the seeds of a type are Seeds(rows, type=...), one for each type")
    return [seeds if isinstance(seeds, Seeds) else Seeds(seeds)]


def _starts_with_type(seeds: tuple[Any, ...]) -> bool:
    return len(seeds) == 2 and np.asarray(seeds[0]).dtype.kind == "U"


def _encode(seeds: Seeds) -> dict[str, Any]:
    if (seeds.rows is None) == (seeds.ids is None):
        raise OptionError("Seeds takes either rows or ids")
    by_row = seeds.ids is None
    nodes = _rows(seeds.rows) if by_row else _ids(seeds.ids)
    if nodes.shape[1:] not in ((), (2,)) or nodes.ndim == 0:
        raise OptionError(f"seeds have shape (N) for nodes or (N, 2) for edges, not {nodes.shape}")
    encoded: dict[str, Any] = {"rows" if by_row else "ids": np.atleast_2d(nodes.T).tolist()}
    if seeds.type is not None:
        encoded["type"] = type_name(seeds.type)
    if seeds.labels is not None:
        encoded |= _labels(_array(seeds.labels))
    if seeds.times is not None:
        encoded |= _seed_times(seeds.times)
    if seeds.negatives is not None and by_row:
        encoded["negative_rows"] = integers("negatives", seeds.negatives, 2).tolist()
    elif seeds.negatives is not None:
        encoded["negative_ids"] = _shaped("negatives", _ids(seeds.negatives), 2).tolist()
    return encoded


def _array(values: Any, dtype: type | None = None) -> npt.NDArray[Any]:
    if isinstance(values, torch.Tensor):
        values = values.float() if values.is_floating_point() else values
        values = values.numpy(force=True)
    return np.asarray(values, dtype)


def _shaped(what: str, array: npt.NDArray[Any], dimensions: int | None) -> npt.NDArray[Any]:
    if dimensions not in (None, array.ndim):
        raise OptionError(f"{what} have {dimensions} dimension(s), not the shape {array.shape}")
    return array


def integers(what: str, values: Any, dimensions: int | None = None) -> npt.NDArray[np.int64]:
    array = _shaped(what, _array(values), dimensions)
    if array.size and array.dtype.kind not in "iu":
        hint = "; original ids go in Seeds(ids=...)" if what == "rows" else ""
        kind = "text" if array.dtype.kind == "U" else array.dtype
        raise OptionError(f"{what} are integers, not {kind}{hint}")
    return array.astype(np.int64)


def _rows(values: Any) -> npt.NDArray[Any]:
    array = _array(values)
    if array.dtype == bool and array.ndim == 1:
        return np.flatnonzero(array)
    if array.dtype == np.uint8 and array.ndim == 1 and array.size and array.max() <= 1:
        raise OptionError(
            "uint8 seeds of only 0 and 1 could be a mask, as torch reads them, or the rows 0 and 1;"
            " convert them to bool for a mask, or to int64 for rows"
        )
    return integers("rows", array)


def _ids(values: Any) -> npt.NDArray[Any]:
    array = _array(values, object)
    for one in array.flat:
        # An id matches by its spelling, which a float has lost.
        if isinstance(one, bool) or not isinstance(one, str | int | np.integer):
            raise OptionError(f"an id is text or an integer, not {one!r}")
    return np.array([str(one) for one in array.flat], object).reshape(array.shape)


def _seed_times(values: Any) -> dict[str, Any]:
    array = _shaped("times", _array(values), 1)
    if not array.size or array.dtype.kind not in "MOUT":
        return {"times": integers("times", array).tolist()}
    # NumPy gives a list's times one unit, which may not hold them all.
    unit, counts = _times.counted("times", values if isinstance(values, Sequence) else array)
    return {"times": counts, "time_unit": unit}


def _labels(array: npt.NDArray[Any]) -> dict[str, Any]:
    if array.ndim and array.shape[1:] in ((), (1,)) and array.dtype.kind in "biu":
        return {"classes": array.astype(np.int64).flatten().tolist()}
    if array.ndim not in (1, 2) or array.dtype.kind not in "biuf":
        raise OptionError(
            f"labels are numbers of shape (N) or (N, k), not {array.dtype} of shape {array.shape}"
        )
    rows = array[:, None] if array.ndim == 1 else array
    return {"values": rows.astype(np.float32).tolist()}
