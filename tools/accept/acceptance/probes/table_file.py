"""Writes a table whose rows can be checked without reading it again."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from acceptance import machine

# A prime, so that an offset that wraps at a power of two lands on other values.
_PATTERN_ROWS = 65_521


def pattern(columns: int) -> NDArray[np.int32]:
    return np.random.default_rng(0).integers(1 << 31, size=(_PATTERN_ROWS, columns), dtype=np.int32)


def main(file: str, rows: int, columns: int) -> None:
    """The pattern over and over, with each row's number in its first column."""
    repeated = pattern(columns)
    table = np.lib.format.open_memmap(file, "w+", np.int32, (rows, columns))

    def fill(first: int) -> None:
        stretch = table[first : first + len(repeated)]
        stretch[:] = repeated[: len(stretch)]
        stretch[:, 0] = np.arange(first, first + len(stretch))

    with ThreadPoolExecutor(machine.cores()) as threads:
        list(threads.map(fill, range(0, rows, len(repeated))))
