"""Minibatches of a graphfeed dataset as torch tensors, PyG graphs or DGL blocks.

>>> with graphfeed.Loader("cora", fanout=[10, 10], batch_size=256, output="pyg") as loader:
...     for batch in loader:
...         scores = model(batch.x, batch.edge_index)[: batch.batch_size]
"""

from graphfeed._batch import Batch
from graphfeed._errors import GraphFeedError, OptionError
from graphfeed._graphbolt import on_disk_dataset
from graphfeed._java import JAR
from graphfeed._loader import Loader
from graphfeed._option_hints import Options
from graphfeed._seeds import Seeds
from graphfeed._spark import preprocess
from graphfeed._stats import Stats

__all__ = [
    "JAR",
    "Batch",
    "GraphFeedError",
    "Loader",
    "OptionError",
    "Options",
    "Seeds",
    "Stats",
    "on_disk_dataset",
    "preprocess",
]
