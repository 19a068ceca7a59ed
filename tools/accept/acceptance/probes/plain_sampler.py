"""The peer: neighbour sampling and a gather in plain torch, with everything on one device."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch


@dataclass(frozen=True)
class PlainSampler:
    indptr: torch.Tensor
    indices: torch.Tensor
    features: torch.Tensor
    seeds: torch.Tensor
    labels: torch.Tensor

    @staticmethod
    def of(graph: Path, device: torch.device) -> "PlainSampler":
        manifest = json.loads((graph / "graphfeed.json").read_text())
        topology, [train] = manifest["topology"], manifest["tasks"][0]["sets"]
        arrays = [topology["indptr"], topology["indices"], manifest["features"][0]["array"]]
        arrays += [train["seeds"], train["labels"]]
        return PlainSampler(
            *(torch.from_numpy(np.load(graph / a["path"])).to(device) for a in arrays)
        )

    def epoch(self, batch_size: int, fanout: Sequence[int]) -> Iterator[dict[str, torch.Tensor]]:
        for chosen in torch.randperm(len(self.seeds), device=self.seeds.device).split(batch_size):
            nodes = self.seeds[chosen]
            batch = {"labels": self.labels[chosen]}
            for hop, limit in enumerate(fanout):
                sources, batch[f"destinations_{hop}"] = self.draw(nodes, limit)
                nodes, positions = torch.cat([nodes, sources]).unique(return_inverse=True)
                batch[f"positions_{hop}"] = positions
            yield batch | {"nodes": nodes, "feat": self.features.index_select(0, nodes)}

    def draw(self, nodes: torch.Tensor, fanout: int) -> tuple[torch.Tensor, torch.Tensor]:
        """The sources of up to ``fanout`` in-edges of each node, and its place in ``nodes``.

        One edge from each of as many stretches of its column: all differ, and nothing is sorted.
        """
        first = self.indptr[nodes]
        degree = self.indptr[nodes + 1] - first
        taken = torch.arange(fanout, device=nodes.device) < degree[:, None]
        destinations, stretch = taken.nonzero(as_tuple=True)
        degree = degree[destinations]
        stretches = degree.clamp(max=fanout)
        low, high = stretch * degree // stretches, (stretch + 1) * degree // stretches
        offsets = low + torch.randint_like(low, 1 << 30) % (high - low)
        return self.indices[first[destinations] + offsets], destinations
