"""Takes a loader's batches as tensors: in place if they are in Python's memory, or else copied."""

import itertools
import weakref
from typing import Any

import torch

from graphfeed._memory import Memory
from graphfeed._outputs import Delivery, Output
from graphfeed._session import Session

# Smaller tensors are copied, so that keeping a batch's labels does not keep all its buffers.
_SMALL_BYTES = 64 << 10
_BYTES_AT_ONCE = 16 << 20


class Receiver:
    def __init__(self, session: Session, outputs: list[Output], retain_limit: int) -> None:
        self._session = session
        self._outputs = outputs
        self._retain_limit = retain_limit
        # A GPU's loader gets new blocks for each batch. The CPU's reuses its own.
        self._reuses_blocks = session.lender.gpu is None
        self.memory: Memory = session.lender.gpu or session.lender.host
        # By batch: what lives as long as each tensor that was taken in place.
        self._views: dict[int, list[weakref.ref[Any]]] = {}
        self._serials = itertools.count()
        session.call("arrange", outputs=[{"pieces": output.pieces} for output in outputs])

    def next_batches(self, wanted: list[dict[str, Any]], most: int) -> list[Delivery]:
        """Several only if they are small, since a change of threads then costs the most."""
        batches = self._session.run(lambda: self._take_several(wanted, most))
        for batch in batches:
            self.memory.hand_over(batch.tensors)
        return batches

    def _take_several(self, wanted: list[dict[str, Any]], most: int) -> list[Delivery]:
        summary = self._session.request("next", done=self._forget_dropped(), wanted=wanted)
        size = sum(output[0] for output in summary["outputs"])
        count = max(1, min(most, _BYTES_AT_ONCE // (size + 1))) if self._reuses_blocks else 1
        batches = []
        for left in reversed(range(count)):
            batch, summary = self._take(summary, and_next=left > 0)
            batches.append(batch)
        return batches

    def _take(self, summary: Any, and_next: bool) -> tuple[Delivery, Any]:
        """The batch, and the summary of the one after it if that is asked for."""
        in_place = len(self._views) < self._retain_limit
        tensors, targets, views = [], [], []
        for output, (size, block, offset) in zip(self._outputs, summary["outputs"], strict=True):
            if in_place and block and size > _SMALL_BYTES:
                data, owner = self.memory.view(self._session.lender.blocks[block], offset, size)
                tensors.append(data.view(output.dtype).view(output.shape(size)))
                views.append(weakref.ref(owner))
                targets.append(0)
            else:
                tensors.append(self._empty(output, size))
                targets.append(tensors[-1].data_ptr())
        keep_as = None
        if views:
            self._views[serial := next(self._serials)] = views
            keep_as = serial if self._reuses_blocks else None
        after = self._session.request(
            "deliver", targets=targets, keep_as=keep_as, and_next=and_next
        )
        counts = summary["node_counts"], summary["rows"]
        return Delivery(summary["epoch"], summary["number"], *counts, tensors), after

    def _forget_dropped(self) -> list[int]:
        done = [batch for batch, views in self._views.items() if all(v() is None for v in views)]
        for batch in done:
            del self._views[batch]
        return done

    def _empty(self, output: Output, size: int) -> torch.Tensor:
        while True:
            try:
                return self.memory.empty(output.shape(size), output.dtype)
            except torch.cuda.OutOfMemoryError:
                if not self._session.request("free", bytes=size):
                    raise
