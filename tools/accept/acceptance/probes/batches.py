"""Compares the tensors of Python's loaders on the GPU with those of one on the CPU."""

import traceback
from collections.abc import Mapping, Sequence
from typing import Any

import graphfeed

from acceptance.cases import Case
from acceptance.probes.consumers import CONSUMERS, Delay
from acceptance.probes.devices import cuda_loader, tensor_device
from acceptance.probes.digests import digest

Digests = Sequence[Mapping[str, object]]


def main(
    cases: list[dict[str, Any]], consumers: list[str], delay_matrix_width: int, simulated: bool
) -> dict[str, str | None]:
    device = tensor_device(simulated)
    delay = Delay(delay_matrix_width, device)
    verdicts = {}
    for case in (Case(**fields) for fields in cases):
        with graphfeed.Loader(case.dataset, device="cpu", **case.options) as on_cpu:
            expected = [digest(batch.to(device)).read() for batch in on_cpu.epoch(0)]
        for place, placement in case.placements.items():
            name = f"{case.name}, {place}"
            try:
                with cuda_loader(case.dataset, {**case.options, **placement}, device) as loader:
                    for consumer in consumers:
                        found = [d.read() for d in CONSUMERS[consumer](loader.epoch(0), delay)]
                        verdicts[f"{name}, {consumer} reader"] = difference(found, expected)
            except graphfeed.GraphFeedError as error:
                traceback.print_exc()
                verdicts[name] = repr(error)
    return verdicts


def difference(found: Digests, expected: Digests) -> str | None:
    if not found or len(found) != len(expected):
        return f"{len(found)} batches, and the CPU made {len(expected)}"
    for number, (own, cpu) in enumerate(zip(found, expected, strict=True)):
        if wrong := [name for name in {**cpu, **own} if own.get(name) != cpu.get(name)]:
            return f"batch {number} differs from the CPU's in {', '.join(wrong)}"
    return None
