"""Rows that are in the table more than once."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from ..progress import pulse

_SMALLEST_SHARE = 0.05  # of the rows, that repeat an earlier one
_FEWEST_PATTERNS = 10  # chance repeats so many an even number of times once in a thousand


def may_hold_copies(values: Floats) -> bool:
    return len(pd.unique(values)) < (1 - _SMALLEST_SHARE) * len(values)


def copy_codes(columns: Iterable[Floats]) -> Ints | None:
    """A code per distinct row, in order of first appearance, if rows were copied; else None.

    Rows that tie by chance, as on rating scales, have many near twins that differ in one
    column. Copies have few, unless such a table was copied whole, which its counts show.
    """
    hashes = _cell_hashes(columns)
    if not len(hashes) or not may_hold_copies(rows := hashes.sum(axis=0)):
        return None
    codes, patterns = pd.factorize(rows)
    counts = np.bincount(codes)
    if len(counts) < _FEWEST_PATTERNS:
        return None
    if np.gcd.reduce(counts) > 1:
        return np.asarray(codes, np.int64)
    has_twin = np.zeros(len(patterns), dtype=bool)
    for column in hashes[:, np.unique(codes, return_index=True)[1]]:
        has_twin |= pd.Index(patterns - column).duplicated(keep=False)
    return codes if (counts > 1).sum() > max(2 * has_twin.sum(), _FEWEST_PATTERNS / 2) else None


def counts_rows(values: Floats, rows_read: int) -> bool:
    """Whole numbers that never repeat, and lie too close together for that to be chance."""
    dense = np.ptp(values) < 3 * rows_read
    return bool(dense and not (values % 1).any() and len(pd.unique(values)) == len(values))


def _cell_hashes(columns: Iterable[Floats]) -> NDArray[np.uint64]:
    """(column, row), salted by column so that a row's hash can be the sum of its cells'.

    A column that is constant, or only another in new units, tells no rows apart and is skipped.
    There are none if one column alone tells nearly all the rows apart.
    """
    distinct: dict[bytes, Ints] = {}
    for column in columns:
        pulse()
        if not may_hold_copies(column):
            return np.array([], np.uint64)
        ranks = pd.factorize(column, sort=True)[0].astype(np.int64)
        if ranks.min() < ranks.max() and (ranks.max() - ranks).tobytes() not in distinct:
            distinct[ranks.tobytes()] = ranks
    hashes = [pd.util.hash_array(ranks + (j << 32)) for j, ranks in enumerate(distinct.values())]
    return np.array(hashes, dtype=np.uint64)
