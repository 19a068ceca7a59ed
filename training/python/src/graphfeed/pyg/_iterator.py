"""One pass of a PyG loader over its seeds."""

import itertools
from collections import deque
from collections.abc import Callable, Iterator
from typing import Any

from graphfeed.pyg._sampler import Sampler, random_seed


class BatchIterator(Iterator[Any]):
    """It asks for batches ahead of its consumer. After Ctrl-C, it goes on with the same batch."""

    def __init__(self, loader: Any, sampler: Sampler, neg_sampling: Any) -> None:
        self._coming: deque[Callable[[], Any]] = deque()
        self._loader = loader
        self._sampler = sampler
        self._neg_sampling = neg_sampling
        # DataLoader draws in this order, so the same torch seed gives the same shuffle.
        self._indices = enumerate(loader.batch_sampler)
        self._seed = random_seed(loader.generator)

    def __len__(self) -> int:
        return len(self._loader)

    def __next__(self) -> Any:
        room = max(0, self._sampler.queue.depth - len(self._coming))
        for number, index in itertools.islice(self._indices, room):
            inputs = self._loader.input_data[index]
            self._coming.append(self._sampler.ask(inputs, self._neg_sampling, self._seed, number))
        if not self._coming:
            raise StopIteration
        sample = self._coming[0]()
        self._coming.popleft()
        return self._loader.finish(sample)

    def __del__(self) -> None:
        if self._coming:
            self._coming.clear()
            self._sampler.queue.cancel_dropped()
