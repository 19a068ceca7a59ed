import itertools
from collections.abc import Iterator

import pytest
import torch
from acceptance.probes.consumers import CONSUMERS, Delay
from acceptance.probes.digests import digest
from acceptance.probes.plain_sampler import PlainSampler

DELAY = Delay(4, torch.device("cpu"))


@pytest.mark.parametrize("dtype", [torch.uint8, torch.float16, torch.float32, torch.int64])
def test_a_digest_sees_values_order_and_shape(dtype: torch.dtype) -> None:
    rows = torch.arange(12).reshape(4, 3).to(dtype)
    variants = [rows, rows + (rows == 0), rows[[1, 0, 2, 3]], rows.reshape(3, 4), rows[:0]]
    assert len({digest({"x": variant}).read()["x"] for variant in variants}) == len(variants)
    assert digest({"x": rows}).read() == digest({"x": rows.clone()}).read()


def test_the_slow_reader_sees_a_buffer_that_is_reused_too_soon() -> None:
    def double_buffered() -> Iterator[dict[str, torch.Tensor]]:
        for number, buffer in zip(range(6), itertools.cycle(torch.zeros(2, 5))):
            yield {"x": buffer.fill_(number)}

    prompt, slow = (CONSUMERS[name](double_buffered(), DELAY) for name in ("prompt", "slow"))
    assert len(prompt) == len(slow)
    assert prompt[0].read() != slow[0].read()


def test_the_plain_sampler_takes_as_many_distinct_in_edges_as_the_loader() -> None:
    degrees = torch.tensor([0, 1, 4, 5, 6, 9, 1000])
    indptr = torch.cat([degrees[:1], degrees.cumsum(0)]).int()
    unused = torch.empty(0)
    sampler = PlainSampler(indptr, torch.arange(int(indptr[-1])), unused, unused, unused)
    edges, nodes = sampler.draw(torch.arange(len(degrees), dtype=torch.int32), 5)
    assert nodes.bincount().tolist() == degrees.clamp(max=5).tolist()
    assert len(edges.unique()) == len(edges)
    assert ((indptr[nodes] <= edges) & (edges < indptr[nodes + 1])).all()
