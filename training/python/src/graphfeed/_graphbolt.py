"""A dataset as GraphBolt's own ``OnDiskDataset``, with features that stay on disk."""

import importlib
import mmap
import os
from typing import Any

import numpy as np
import torch

# Linux's value; Python names it from 3.13. Without it, a file larger than RAM cannot be mapped.
_MAP_NORESERVE = 0x4000


def on_disk_dataset(path: str | os.PathLike[str]) -> Any:
    """A loaded ``dgl.graphbolt.OnDiskDataset`` that reads a feature's rows as they are used.

    GraphBolt itself either reads a whole feature or opens its file for writing. This needs only
    read access, and ``feature.update`` changes this process's rows but never the dataset.
    """
    graphbolt = importlib.import_module("dgl.graphbolt")
    data = graphbolt.OnDiskDataset(os.fspath(path), force_preprocess=False)
    entries, data.yaml_data["feature_data"] = data.yaml_data.get("feature_data", []), []
    data.load()
    features = {
        (entry["domain"], entry.get("type"), entry["name"]): graphbolt.TorchBasedFeature(
            _copy_on_write(os.path.join(path, entry["path"])), metadata={}
        )
        for entry in entries
    }
    # The store has no method that adds a feature.
    graphbolt.BasicFeatureStore.__init__(data.feature, features)
    return data


def _copy_on_write(file: str) -> torch.Tensor:
    header = np.load(file, mmap_mode="r")
    with open(file, "rb") as opened:
        pages = mmap.mmap(opened.fileno(), 0, flags=mmap.MAP_PRIVATE | _MAP_NORESERVE)
    return torch.from_numpy(
        np.ndarray(header.shape, header.dtype, pages, header.offset, header.strides)
    )
