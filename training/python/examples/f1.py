"""RelBench's driver tasks on Formula 1 results, with a GraphSAGE that sees only each seed's past.

graphfeed preprocess f1.yaml --out f1
python f1.py f1 driver-dnf    # or driver-top3, or driver-position
"""

import sys
from typing import Any

import torch
from graphfeed.pyg import NeighborLoader
from torch import Tensor, nn
from torch_geometric.nn import HeteroConv, SAGEConv
from torch_geometric.utils import trim_to_layer

WIDTH, EPOCHS = 64, 6
DAY = 86_400_000_000  # The dataset's times count microseconds.
SAMPLING: dict[str, Any] = {
    "num_neighbors": [16, 4],
    "temporal_strategy": "last",
    "batch_size": 128,
}


class Model(nn.Module):
    def __init__(self, data: Any) -> None:
        super().__init__()
        # Each row also gets two measures of its age at the seed's time.
        widths = {name: x.shape[1] + 2 for name, x in data.x_dict.items()}
        self.inputs = nn.ModuleDict({name: nn.Linear(n, WIDTH) for name, n in widths.items()})
        self.layers = nn.ModuleList(
            HeteroConv({edges: SAGEConv(WIDTH, WIDTH) for edges in data.edge_types}) for _ in "12"
        )
        self.head = nn.Sequential(nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, 1))

    def forward(self, batch: Any) -> Tensor:
        drivers, rows = batch["drivers"], {}
        for name, store in batch.node_items():
            now = drivers.seed_time[store.batch]
            days = ((now - store.get("time", now)) / DAY)[:, None]
            x = torch.cat([store.x, days.log1p() / 3, (-days / 60).exp()], 1)
            rows[name] = self.inputs[name](x).relu()
        edges, counts = (
            batch.edge_index_dict,
            (batch.num_sampled_nodes_dict, batch.num_sampled_edges_dict),
        )
        for hop, layer in enumerate(self.layers):
            rows, edges, _ = trim_to_layer(hop, *counts, rows, edges)
            rows = {
                k: nn.functional.layer_norm(h, [WIDTH]).relu()
                for k, h in layer(rows, edges).items()
            }
        scores: Tensor = self.head(rows["drivers"][: drivers.batch_size])
        return scores.flatten()


@torch.no_grad()
def score(model: Model, loader: Any, is_regression: bool) -> float:
    """The mean absolute error, or else the area under the ROC curve."""
    pairs = [(model(batch), batch["drivers"].y.flatten()) for batch in loader]
    found, labels = (torch.cat(parts) for parts in zip(*pairs, strict=True))
    if is_regression:
        return float((found - labels).abs().mean())
    return 50 + 50 * float((found[labels == 1, None] - found[labels == 0]).sign().mean())


def fit(train: Any, validation: Any, test: Any) -> float:
    """Gives the test score of the epoch that is best on the validation seeds."""
    labels = next(iter(train))["drivers"].y
    is_regression = labels.is_floating_point()
    loss_of = nn.L1Loss() if is_regression else nn.BCEWithLogitsLoss()
    model = Model(train.data)
    if is_regression:
        nn.init.constant_(model.head.get_parameter("2.bias"), float(labels.median()))
    optimizer = torch.optim.Adam(model.parameters(), lr=0.002)
    scores = []
    for _ in range(EPOCHS):
        for batch in train:
            optimizer.zero_grad()
            loss_of(model(batch), batch["drivers"].y.flatten().float()).backward()
            optimizer.step()
        scores.append([score(model, loader, is_regression) for loader in (validation, test)])
    return (min if is_regression else max)(scores)[1]


def loaders(path: str, task: str) -> list[NeighborLoader]:
    return [
        NeighborLoader(path, task=task, split=split, shuffle=split == "train", **SAMPLING)
        for split in ("train", "validation", "test")
    ]


if __name__ == "__main__":
    torch.manual_seed(0)
    print(f"test score: {fit(*loaders(*sys.argv[1:])):.2f}")
