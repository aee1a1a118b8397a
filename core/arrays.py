"""Short names for the array types, and what NumPy does slowly on long tables."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]

TINY = 1e-300  # keeps a divisor or a logarithm's argument above 0
_CACHED_VALUES = 60_000  # that stay in the processor's cache from one pass to the next
_PIECE = 2**20  # numbers in a temporary array


def cached_blocks(columns: Floats) -> list[slice]:
    """The rows, in runs that fit in the processor's cache."""
    step = max(_CACHED_VALUES // columns.shape[1] + 1, 32)
    return [slice(start, start + step) for start in range(0, len(columns), step)]


def pieces(count: int, numbers_each: int) -> list[slice]:
    """So many things in runs that keep a temporary array small."""
    step = max(1, _PIECE // numbers_each)
    return [slice(start, start + step) for start in range(0, count, step)]


def unweighted(columns: Floats, used: Ints) -> Floats:
    """Column by row: these of a design's columns, each over the first."""
    plain = np.empty((len(used), len(columns)))
    for rows in cached_blocks(columns):
        block = columns[rows]
        plain[:, rows] = (block.take(used, axis=1) / block[:, :1]).T
    return plain
