"""What the search for structure looks at, and the one test that it puts to any arrangement.

Rows give each other away when they are alike both in what the predictors leave unexplained and in
the predictors themselves. A treatment fails the second half, and a sorted file the first.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from .scanned import FEWEST_LEVELS, ScannedColumn

P_VALUE = 0.001  # of the residuals' likeness
SMALLEST_LIKENESS = 0.08  # the residuals' correlation times the predictors'

_PROBES = 30  # columns that stand for all the predictors


@dataclass(frozen=True, eq=False)
class QuickFit:
    terms: Floats  # row by column, the intercept aside
    residuals: Floats  # all 0 for an exact fit


@dataclass(frozen=True, eq=False)
class Scan:
    """Every array is on the rows in use, in order of the response."""

    columns: list[ScannedColumn]
    response: Floats
    positions: Ints  # in the frame
    predictors: Collection[str]
    fit_without: Callable[[str | None], QuickFit]  # that column of the table
    of_a_mean: bool = False

    @property
    def rows(self) -> int:
        return len(self.response)

    @property
    def times(self) -> list[ScannedColumn]:
        """Those that put every row in order: the more finely, the earlier."""
        known = [column for column in self.columns if column.is_time and column.is_complete]
        return sorted(known, key=lambda column: -len(column.sizes))

    def probes(self, without: Collection[str] = ()) -> list[ScannedColumn]:
        """A spread of the predictors. A label with many levels may be the groups themselves."""
        pool = [
            column
            for column in self.columns
            if column.name in self.predictors
            and column.name not in without
            and not (column.is_words and len(column.sizes) >= FEWEST_LEVELS)
        ]
        return pool[:: -(-len(pool) // _PROBES) or 1]


def side_by_side(columns: list[ScannedColumn], rows: Ints | slice = slice(None)) -> Floats:
    """Row by column, centred and on one scale, with gaps at the mean."""
    if not columns:
        return np.empty((len(np.r_[rows]), 0))
    values = np.array([column.filled[rows] for column in columns]).T
    values -= values.mean(axis=0)
    return np.asarray(values / np.maximum(np.abs(values).mean(axis=0), np.finfo(float).tiny))


def clipped(residuals: Floats) -> Floats:
    """So that a few outliers that happen to lie together cannot pass for dependence."""
    limit = 3 * residuals.std()
    return residuals.clip(-limit, limit)


def curve_in(values: Floats, count: int) -> Floats:
    """Columns that span a smooth curve in `values`, as supple as `count` points can afford."""
    centred = values - (values.max() + values.min()) / 2
    unit = centred / (np.abs(centred).max() or 1.0)
    return np.asarray(np.polynomial.chebyshev.chebvander(unit, min(1 + count // 10, 7)), float)


def orthonormal(columns: Floats) -> Floats:
    """A basis of the same space, however redundant the columns."""
    basis, lengths, _ = np.linalg.svd(columns, full_matrices=False)
    return np.asarray(basis[:, lengths > 1e-9 * lengths[0]], float)


def beyond(basis: Floats, values: Floats) -> Floats:
    """The columns that an orthonormal basis does not account for, less what it explains."""
    left = values - basis @ (basis.T @ values)
    return np.asarray(left[:, left.var(axis=0) > 1e-6 * values.var(axis=0) + 1e-30])
