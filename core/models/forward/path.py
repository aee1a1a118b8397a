"""Forward selection on one set of rows."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...sample.design import Layout
from .kernel.f_test import log_p_value
from .kernel.search import COLUMN_FLOOR, search, solve_steps

_ONE_EMPTY_FOLD = np.zeros(2, np.int64)


def triangular(columns: Floats) -> Floats:
    """An upper triangle R with RᵀR = columnsᵀcolumns: all that least squares needs of the rows."""
    if len(columns) > columns.shape[1]:
        # Cholesky is several times quicker than QR, and keeps 11 digits while every column has
        # a part in 10,000 of its own.
        products = columns.T @ columns
        with suppress(np.linalg.LinAlgError):
            factor = np.linalg.cholesky(products, upper=True)
            if (factor.diagonal() ** 2 / products.diagonal()).min() > 1e-4:
                return np.ascontiguousarray(factor, np.float64)
    return np.ascontiguousarray(np.linalg.qr(columns, mode="r"), np.float64)


def run_search(
    factor: Floats,
    layout: Layout,
    rows: int,
    max_terms: int,
    left_out: Floats,
    bounds: Ints,
    single: bool,
) -> tuple[Floats, Ints, Floats, Ints, Ints]:
    terms = (layout.starts, layout.parents, layout.priority, layout.forced)
    return search(factor, *terms, rows, max_terms, left_out, bounds, single)


@dataclass(frozen=True, eq=False)
class Path:
    """The models that forward selection passes through. Arrays are indexed by k, from 0."""

    layout: Layout
    rows: int
    factor: Floats  # triangular in the order of `pivots`
    pivots: Ints  # the columns in use, in order of entry
    ranks: Ints  # parameters in each model, the intercept included
    refitted: Floats | None = None  # each k's coefficients, where least squares only set the order

    @property
    def steps(self) -> int:
        return len(self.ranks) - 1

    @property
    def order(self) -> Ints:
        """The terms in order of entry, forced ones aside."""
        return self.layout.term_of_column[self.pivots[self.ranks[:-1]]]

    @property
    def rss(self) -> Floats:
        left: Floats = np.append((self.factor[::-1, -1] ** 2).cumsum()[::-1], 0.0)
        return left[self.ranks]

    @property
    def total(self) -> float:
        """The sum of squares about the mean."""
        return float(self.factor[1:, -1] @ self.factor[1:, -1])

    def coefficients(self, max_terms: int) -> Floats:
        """A row for each k up to `max_terms`; a path that ends sooner keeps its last model."""
        if self.refitted is not None:
            return self.refitted[np.minimum(np.arange(max_terms + 1), len(self.refitted) - 1)]
        ranks = self.ranks[np.minimum(np.arange(max_terms + 1), self.steps)]
        return solve_steps(self.factor, self.pivots, ranks)

    def columns(self, k: int) -> Ints:
        return self.pivots[: self.ranks[k]]

    def orthonormal(self, columns: Floats, k: int) -> tuple[Floats, Floats]:
        """A basis of the k-term model, and the matrix that turns its columns into that."""
        used = self.columns(k)
        inverse = np.linalg.inv(self.factor[: len(used), used]).astype(np.float64)
        return columns.take(used, axis=1) @ inverse, inverse

    def redundant_terms(self) -> Ints:
        """Terms that cannot enter, although the rows have room for more: they add no rank."""
        if self.ranks[-1] >= self.rows - 1:
            return self.order[:0]
        squares = self.factor[:, :-1] ** 2
        alive = squares[self.ranks[-1] :].sum(axis=0) > COLUMN_FLOOR * squares.sum(axis=0)
        alive[self.pivots] = True
        return np.flatnonzero(~np.logical_or.reduceat(alive, self.layout.starts[:-1]))

    @property
    def p_to_enter(self) -> Floats:
        """The partial F test's p value for steps 1, 2, …"""
        rss, widths = self.rss, np.diff(self.ranks)
        shares = 1 - rss[1:] / np.maximum(rss[:-1], 1e-300)
        tests = zip(shares, widths, self.rows - self.ranks[1:], strict=True)
        return np.exp([log_p_value(*test) for test in tests])

    def f_test_terms(self, alpha: float = 0.05) -> int:
        """How many terms enter before the first step with p ≥ alpha."""
        return int(np.append(self.p_to_enter >= alpha, True).argmax())


def select(columns: Floats, layout: Layout, max_terms: int, rows: int | None = None) -> Path:
    """Add the term that lowers the residual sum of squares most, up to `max_terms` times.

    `rows` is how many rows `columns` stands for, where some are condensed into a triangle.
    """
    rows = rows or len(columns)
    max_terms = min(max_terms, rows)
    _, _, factor, pivots, ranks = run_search(
        triangular(columns),
        layout,
        rows,
        max_terms,
        np.empty((0, columns.shape[1])),
        _ONE_EMPTY_FOLD,
        False,
    )
    return Path(layout, rows, factor.copy(), pivots, ranks[ranks > 0])
