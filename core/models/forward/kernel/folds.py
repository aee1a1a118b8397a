"""Folds: training sets described by the rows that they leave out.

With Z the left-out rows after the node's columns are projected out, and V their held-out
residuals (each column predicted from the chosen ones by the training rows alone), the training
set's cross-products are the node's minus ZᵀV. For a single row V = Z/(1 − leverage), so only
that ratio is kept.

A fold may lose a column altogether, as when it leaves out a level's only row. Its model then goes
without that column, so V stays as it is. For a single row Z becomes 0, and V is kept in its place.
"""

from typing import NamedTuple

from ....arrays import Floats, Ints
from .compiled import inlined
from .node import CROSS, SQUARE, index

# A fold that keeps less than this share of a column's sum of squares has lost too many digits
# to the subtraction; it is handed back to be fitted from its own rows.
SINGULAR = 1e-6
# Unless the column has just two values and keeps no more than this. Then nothing is left of it.
GONE = 1e-9


class Folds(NamedTuple):
    bounds: Ints  # fold f leaves out rows bounds[f] to bounds[f + 1]
    z: Floats
    v: Floats  # empty when each fold leaves out one row
    inflation: Floats  # 1/(1 − leverage), when each fold leaves out one row
    single: bool
    lost: Ints  # how many of the node's chosen columns add no rank in each fold
    gone: Floats  # for each column: GONE, or negative where so small a share may be real


@inlined
def training_sums(folds: Folds, fold: int, sums: Floats, first: int, out: Floats) -> None:
    """The node's squares and products as this fold's training rows have them."""
    z, v, end = folds.z, folds.v, index(sums.shape[1])
    if folds.single:
        row, inflation = index(fold), folds.inflation[fold]
        held_out = inflation * z[row, -1]
        for j in range(index(first), end):
            out[SQUARE, j] = sums[SQUARE, j] - inflation * z[row, j] * z[row, j]
            out[CROSS, j] = sums[CROSS, j] - z[row, j] * held_out
        return
    for j in range(index(first), end):
        out[SQUARE, j], out[CROSS, j] = sums[SQUARE, j], sums[CROSS, j]
    for row in range(index(folds.bounds[fold]), index(folds.bounds[fold + 1])):
        held_out = v[row, -1]
        for j in range(index(first), end):
            out[SQUARE, j] -= z[row, j] * v[row, j]
            out[CROSS, j] -= z[row, j] * held_out


@inlined
def advance(
    folds: Folds, fold: int, factor: Floats, top: int, first: int, column: int, scratch: Floats
) -> bool:
    """Add the node's pivoted column to one fold. False where that is near singular."""
    z, v, end = folds.z, folds.v, index(factor.shape[1])
    at, pivot_row = index(column), index(top)
    length = factor[pivot_row, at]
    if folds.single:
        row = index(fold)
        share = z[row, at] / length
        kept = 1.0 - folds.inflation[row] * share * share
        if abs(kept) <= folds.gone[at]:
            for j in range(index(first), end):
                z[row, j] *= folds.inflation[row]
            folds.inflation[row], folds.lost[row] = 0.0, 1
            return True
        folds.inflation[row] /= kept
        for j in range(index(first), end):
            z[row, j] -= share * factor[pivot_row, j]
        return bool(kept > SINGULAR)
    start, stop = index(folds.bounds[fold]), index(folds.bounds[fold + 1])
    for j in range(index(first), end):
        scratch[0, j] = length * factor[pivot_row, j]
    for row in range(start, stop):
        share, held_out = z[row, at] / length, v[row, at]
        for j in range(index(first), end):
            scratch[0, j] -= held_out * z[row, j]
            z[row, j] -= share * factor[pivot_row, j]
    square = scratch[0, at]
    if abs(square) <= folds.gone[at] * length * length:
        folds.lost[fold] += 1
        return True
    for row in range(start, stop):
        share = v[row, at] / square
        for j in range(index(first), end):
            v[row, j] -= share * scratch[0, j]
    return bool(square > SINGULAR * length * length)


@inlined
def record(folds: Folds, fold: int, k: int, residuals: Floats) -> None:
    """Write down the fold's held-out residuals for k terms."""
    if folds.single:
        row = index(fold)
        residuals[index(k), row] = (folds.inflation[row] + folds.lost[row]) * folds.z[row, -1]
    else:
        for row in range(index(folds.bounds[fold]), index(folds.bounds[fold + 1])):
            residuals[index(k), row] = folds.v[row, -1]
