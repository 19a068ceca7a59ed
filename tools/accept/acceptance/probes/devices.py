"""Where the tensors are: on the GPU, or on the CPU if the kernels run in the simulator."""

from collections.abc import Mapping
from typing import Any

import graphfeed
import torch


def tensor_device(simulated: bool) -> torch.device:
    if simulated:
        return torch.device("cpu")
    if not torch.cuda.is_available():
        raise RuntimeError(f"torch {torch.__version__} cannot use the GPU")
    return torch.device("cuda", torch.cuda.current_device())


def cuda_loader(dataset: str, options: Mapping[str, Any], device: torch.device) -> Any:
    loader = graphfeed.Loader(dataset, **{**options, "device": "cuda"})
    plan = loader.plan()
    if loader.device.type != device.type or not plan.startswith("cuda"):
        loader.close()
        raise RuntimeError(f"the tensors are on {loader.device}, and the plan is {plan}")
    return loader


def wait_for_stream(device: torch.device) -> None:
    """Not for the whole device: CUDA refuses that while a loader records a graph."""
    if device.type == "cuda":
        torch.cuda.current_stream(device).synchronize()
