"""What ``save`` records in the manifest, so that a graph's attributes come back as they were.

A loader's ``saved`` is None for any other dataset, and otherwise has these keys:

- ``typed``: whether it was a ``HeteroData``
- ``node_types``, ``edge_types``: PyG's type for each of the dataset's, in PyG's order. It is None
  for a ``Data``, and a list for an edge type
- ``time_attr``: the attribute that the feature ``timestamp`` was made from, or None
- ``features``: for each its ``domain``, ``type`` and ``name`` in the dataset, and the
  ``attribute``, ``dtype`` and ``row_shape`` that it had
- ``attributes``: the other ones, each with PyG's ``type``, its ``attribute`` and its value
"""

import base64
import json
from typing import Any

import torch

from graphfeed import _loans

MOST_BYTES = 1 << 16


def describe_rows(tensor: torch.Tensor) -> dict[str, Any]:
    return {"dtype": str(tensor.dtype).removeprefix("torch."), "row_shape": list(tensor.shape[1:])}


def restore_rows(rows: torch.Tensor, feature: Any) -> torch.Tensor:
    """Rows of one of ``features``, in the attribute's dtype and shape."""
    return rows.view(getattr(torch, feature["dtype"])).reshape(len(rows), *feature["row_shape"])


def describe_value(value: Any) -> dict[str, Any] | None:
    """None unless it is small, and would come back the same."""
    if _loans.is_dense(value):
        if value.numel() * value.element_size() > MOST_BYTES:
            return None
        flat = _loans.as_feature(_loans.plain(value).detach().cpu().flatten())
        return {
            "dtype": str(value.dtype).removeprefix("torch."),
            "shape": list(value.shape),
            "base64": base64.b64encode(bytes(flat.flatten().view(torch.uint8).tolist())).decode(),
        }
    # As text, since the manifest's own numbers cannot be NaN.
    if _is_json(value) and len(text := json.dumps(value)) <= MOST_BYTES:
        return {"json": text}
    return None


def restore_value(attribute: Any) -> Any:
    """The value of one of ``attributes``."""
    if "json" in attribute:
        return json.loads(attribute["json"])
    tensor = torch.empty(attribute["shape"], dtype=getattr(torch, attribute["dtype"]))
    if raw := base64.b64decode(attribute["base64"]):
        tensor.view(-1).view(torch.uint8)[:] = torch.frombuffer(bytearray(raw), dtype=torch.uint8)
    return tensor


def _is_json(value: Any) -> bool:
    if type(value) is dict:
        return all(isinstance(key, str) and _is_json(entry) for key, entry in value.items())
    if type(value) is list:
        return all(map(_is_json, value))
    return isinstance(value, str | int | float | None)
