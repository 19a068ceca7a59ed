"""A task's own negatives, in the form of PyG's triplets."""

import copy
from typing import Any, Self

import torch
from torch_geometric.sampler import NegativeSampling


class ListedNegatives(NegativeSampling):  # type: ignore[misc]
    def __init__(self, rows: torch.Tensor) -> None:
        """``rows`` has the false destinations of each seed."""
        super().__init__("triplet", rows.shape[1])
        self._rows = rows

    def of_batch(self, input_id: torch.Tensor, disjoint: bool) -> Self:
        own, rows = copy.copy(self), self._rows[input_id].long()
        # PyG expects a disjoint batch's negatives in rounds, with one for every seed in each.
        own._rows = rows.T if disjoint else rows
        return own

    def sample(self, *_: Any) -> torch.Tensor:
        return self._rows.flatten()
