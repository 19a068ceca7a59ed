"""Gives each repeat of a seed a node of its own, since PyG and DGL label the first nodes."""

from collections.abc import Mapping
from typing import Any

import torch


class Repeats:
    """One node type's new numbering in a batch: a node for each seed, and then the others."""

    def __init__(self, positions: torch.Tensor, distinct: int, count: int) -> None:
        self.added = len(positions) - distinct
        numbers = torch.arange(count + self.added, device=positions.device)
        self.originals = torch.cat([positions, numbers[distinct:count]])
        """For each new node, the old one that it stands for."""
        self.firsts = numbers.new_empty(count)
        """For each old node, the first new one that stands for it."""
        self.firsts.scatter_reduce_(0, self.originals, numbers, "amin", include_self=False)


def take(tensors: Mapping[str, torch.Tensor], rows: torch.Tensor | None) -> dict[str, Any]:
    return {name: tensor if rows is None else tensor[rows] for name, tensor in tensors.items()}


def rewire(
    sources: torch.Tensor,
    degrees: torch.Tensor,
    of_sources: Repeats | None,
    of_destinations: Repeats | None,
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Gives each copy of a node that node's in-edges. Edges come and go in order of destination.

    The result has each new edge's source, each new destination's degree, and each edge's old place.
    """
    added = of_destinations.added if of_destinations else 0
    nodes = torch.arange(len(degrees) + added, device=sources.device)
    originals = of_destinations.originals[: len(nodes)] if of_destinations else nodes
    new_degrees = degrees[originals]
    destinations = torch.repeat_interleave(new_degrees)
    shifts = degrees.cumsum(0)[originals] - new_degrees.cumsum(0)
    places = torch.arange(len(destinations), device=sources.device) + shifts[destinations]
    old_sources = sources[places]
    new_sources = of_sources.firsts[old_sources] if of_sources else old_sources
    if of_sources and of_sources is of_destinations:
        # A loop stays a loop, or a layer that adds the missing ones would give a copy two.
        new_sources = destinations.where(old_sources == originals[destinations], new_sources)
    return new_sources, new_degrees, places
