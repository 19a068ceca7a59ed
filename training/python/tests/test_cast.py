"""``cast=`` beside torch's own conversions."""

import os

import numpy as np
import pytest
import torch
from graphfeed import Loader

NODES = 2000
HAS_GPU = torch.cuda.is_available() or "CUDASIM" in os.environ


def stored_values():
    """Every float16, and wider floats on and beside the ties between 16-bit values."""
    halves = np.resize(np.arange(1 << 16, dtype=np.uint16), (NODES, 33)).view(np.float16)
    random = np.random.default_rng(0)
    ties = random.integers(0, 1 << 20, (NODES, 16), np.uint32) << 12
    singles = (ties + random.integers(-1, 2, ties.shape)).astype(np.uint32).view(np.float32)
    doubles = random.normal(size=(NODES, 3)) * 10.0 ** random.integers(-50, 50, (NODES, 3))
    return {"half": halves, "single": singles, "double": doubles}


@pytest.mark.parametrize("device", ["cpu", "cuda"] if HAS_GPU else ["cpu"])
@pytest.mark.parametrize("cast", [torch.float32, "float16", torch.bfloat16])
@pytest.mark.filterwarnings("ignore:batches are made on a GPU")
def test_features_arrive_as_torch_would_convert_them(dense, tmp_path, device, cast):
    stored = stored_values() | {"whole": np.arange(NODES)[:, None]}
    for name, values in stored.items():
        np.save(tmp_path / name, values)
    attach = {name: tmp_path / f"{name}.npy" for name in stored}
    options = dict(all_nodes=True, fanout=0, batch_size=NODES, attach=attach)
    [batch] = Loader(dense, device=device, cast=cast, **options)
    batch, dtype = batch.to("cpu"), getattr(torch, cast) if isinstance(cast, str) else cast
    for name, values in stored.items():
        rows = torch.from_numpy(values)[batch["nodes"].long()]
        expected = rows if name == "whole" else rows.float().to(dtype)
        torch.testing.assert_close(batch[name], expected, rtol=0, atol=0, equal_nan=True)
