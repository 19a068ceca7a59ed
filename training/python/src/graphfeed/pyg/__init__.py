"""PyG's ``NeighborLoader`` and ``LinkNeighborLoader``, with graphfeed making their batches.

>>> from graphfeed.pyg import NeighborLoader
>>> for batch in NeighborLoader(data, [10, 10], batch_size=256, input_nodes=data.train_mask):
...     scores = model(batch.x, batch.edge_index)[: batch.batch_size]
"""

from graphfeed.pyg._link_loader import LinkNeighborLoader
from graphfeed.pyg._node_loader import NeighborLoader

__all__ = ["LinkNeighborLoader", "NeighborLoader"]
