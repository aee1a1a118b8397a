"""A node: the whole sample with some chosen columns projected out.

Every fold that has chosen those columns shares it. It is a factor of the columns, as a rule
triangular (the response last), whose rows from `top` down hold what the chosen columns leave
unexplained, and a table of sums with one entry for each column.
"""

import math
from collections.abc import Callable
from typing import cast

import numpy as np

from ....arrays import Floats, Ints
from .compiled import inlined

# Rows of the table of sums.
SQUARE = 0  # z·z, z being the column with the chosen ones projected out
CROSS = 1  # z·e, e being the response's residual
MEASURED = 2  # z·z when last summed afresh; negative once the column can add no rank
OFFERED = 3  # 1 for a one-column term whose parents are in
WITHIN = 4  # row WITHIN + i: z times the column i + 1 places before it in the same factor

_REMEASURE = 1e-5  # a sum kept up by subtraction is trusted until it has shrunk this far

# Loops over unsigned indices need no wrap-around check, so they vectorise.
index = cast(Callable[[int], int], np.uint64)
signed = cast(Callable[[int], int], np.int64)


@inlined
def measure(factor: Floats, sums: Floats, top: int, first: int, floor: Floats) -> None:
    """Sum the squares and products afresh, and retire columns with nothing left."""
    end = index(factor.shape[1])
    for j in range(index(first), end):
        sums[SQUARE, j] = sums[CROSS, j] = 0.0
    for i in range(index(top), index(len(factor))):
        response = factor[i, -1]
        for j in range(index(first), end):
            sums[SQUARE, j] += factor[i, j] * factor[i, j]
            sums[CROSS, j] += factor[i, j] * response
    for j in range(index(first), end):
        alive = sums[MEASURED, j] >= 0.0 and sums[SQUARE, j] > floor[j]
        sums[MEASURED, j] = sums[SQUARE, j] if alive else -1.0


@inlined
def add_within(factor: Floats, sums: Floats, row: int, blocks: Ints, sign: float) -> None:
    """Add one row's products among the columns of each factor."""
    for block in range(len(blocks)):
        start, end = index(blocks[block, 1]), index(blocks[block, 2])
        filled = False
        for j in range(start, end):
            filled |= factor[row, j] != 0.0
        for lag in range(index(1), end - start if filled else index(1)):
            for j in range(start + lag, end):
                sums[index(WITHIN - 1) + lag, j] += sign * factor[row, j] * factor[row, j - lag]


@inlined
def pivot(factor: Floats, top: int, first: int, column: int) -> int:
    """Rotate the rows from `top` down until `column` has its one entry in row `top`.

    Returns the number of rotations: one for each open column before it. Columns come in the whole
    sample's order of entry, which folds seldom stray far from, so it is usually next to none.
    """
    rotations = 0
    for row in range(len(factor) - 1, top, -1):
        below, above = index(row), index(row - 1)
        if factor[below, index(column)] == 0.0:
            continue
        keep, drop = factor[above, index(column)], factor[below, index(column)]
        length = math.sqrt(keep * keep + drop * drop)
        if length > 1e-150:
            cos, sin = keep / length, drop / length
            for j in range(index(first), index(factor.shape[1])):
                u, v = factor[above, j], factor[below, j]
                factor[above, j] = cos * u + sin * v
                factor[below, j] = cos * v - sin * u
        factor[below, index(column)] = 0.0
        rotations += 1
    return rotations


@inlined
def project_out(
    factor: Floats, sums: Floats, top: int, first: int, column: int, floor: Floats, blocks: Ints
) -> None:
    """Take the pivoted row `top` out of the sums."""
    sums[MEASURED, column] = -1.0
    row, response, shrunk = index(top), factor[top, -1], 0
    for j in range(index(first), index(factor.shape[1])):
        square = sums[SQUARE, j] - factor[row, j] * factor[row, j]
        sums[SQUARE, j] = square
        sums[CROSS, j] -= factor[row, j] * response
        shrunk += (sums[MEASURED, j] > 0.0) & (square < _REMEASURE * sums[MEASURED, j] + floor[j])
    add_within(factor, sums, top, blocks, -1.0)
    if shrunk:
        measure(factor, sums, top + 1, first, floor)
