"""Checks and times rows from a pinned table that is too large for the GPU's address caches."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import torch

from acceptance import machine
from acceptance.probes.devices import cuda_loader, tensor_device
from acceptance.probes.pinned import beside_the_bus

# A prime, so that an offset that wraps at a power of two lands on other values.
_PATTERN_ROWS = 65_521


def measure(
    graph: str, options: dict[str, Any], file: str, shape: list[int], simulated: bool, **timing: Any
) -> dict[str, list[float]]:
    device = tensor_device(simulated)
    rows, columns = shape
    pattern = torch.randint(1 << 30, (_PATTERN_ROWS, columns), dtype=torch.int32)
    _write(file, rows, pattern)
    pattern = pattern.to(device)
    attached = {**options, "attach": {"table": file}, "features": "table"}
    with cuda_loader(graph, attached, device) as loader:
        for batch in loader:
            expected = pattern[batch["nodes"] % _PATTERN_ROWS]
            expected[:, 0] = batch["nodes"]
            if not torch.equal(batch["table"], expected):
                raise RuntimeError(f"batch {batch.number} differs from the table")
        return beside_the_bus(loader, "table", **timing)


def _write(file: str, rows: int, pattern: torch.Tensor) -> None:
    """The pattern over and over, with each row's number in its first column."""
    table = np.lib.format.open_memmap(file, "w+", np.int32, (rows, pattern.shape[1]))

    def fill(first: int) -> None:
        stretch = table[first : first + _PATTERN_ROWS]
        stretch[:] = pattern.numpy()[: len(stretch)]
        stretch[:, 0] = np.arange(first, first + len(stretch))

    with ThreadPoolExecutor(machine.cores()) as threads:
        list(threads.map(fill, range(0, rows, _PATTERN_ROWS)))
    # A later write-back could change the file's time, which a loader takes for damage.
    table.flush()
