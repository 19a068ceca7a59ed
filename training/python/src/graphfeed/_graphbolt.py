"""A dataset as GraphBolt's own ``OnDiskDataset``, with features that stay on disk."""

import importlib
import os
from typing import Any

import numpy as np
import torch

from graphfeed import _mapped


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
    dtype = torch.from_numpy(np.empty(0, header.dtype)).dtype
    return _mapped.copy_on_write(file, header.offset, dtype, header.shape)
