"""Checks and times rows from a pinned table that is too large for the GPU's address caches."""

from typing import Any

import torch

from acceptance.probes import table_file
from acceptance.probes.devices import cuda_loader, tensor_device
from acceptance.probes.pinned import beside_the_bus


def main(
    graph: str, options: dict[str, Any], file: str, simulated: bool, **timing: Any
) -> dict[str, list[float]]:
    device = tensor_device(simulated)
    attached = {**options, "attach": {"table": file}, "features": "table"}
    with cuda_loader(graph, attached, device) as loader:
        pattern = torch.from_numpy(table_file.pattern(*loader.row_shapes["table"])).to(device)
        for batch in loader:
            expected = pattern[batch["nodes"] % len(pattern)]
            expected[:, 0] = batch["nodes"]
            if not torch.equal(batch["table"], expected):
                raise RuntimeError(f"batch {batch.number} differs from the table")
        return beside_the_bus(loader, "table", **timing)
