"""Forward selection on one set of rows."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...progress import pulse
from ...sample.design import Design, Layout
from ...triangle import triangular
from . import shortlist
from .kernel.f_test import log_p_value
from .kernel.search import COLUMN_FLOOR, search, solve_steps

_ONE_EMPTY_FOLD = np.zeros(2, np.int64)
_LONGEST_WALK = 2e9  # steps × the factor's cells


def run_search(
    factor: Floats,
    layout: Layout,
    rows: int,
    max_terms: int,
    left_out: Floats,
    bounds: Ints,
    single: bool,
    gone: Floats,
) -> tuple[Floats, Ints, Floats, Ints, Ints, float]:
    pulse()
    terms = (layout.starts, layout.parents, layout.priority, layout.forced)
    try:
        return search(factor, *terms, rows, max_terms, left_out, bounds, single, gone)
    except SystemError as error:
        # Ctrl-C, or whatever else a signal raises, arrives while Numba is handing back the arrays.
        cause: BaseException = error
        while isinstance(cause, SystemError) and cause.__cause__:
            cause = cause.__cause__
        raise cause from None


@dataclass(frozen=True, eq=False)
class Path:
    """The models that forward selection passes through. Arrays are indexed by k, from 0."""

    layout: Layout
    rows: int
    factor: Floats  # triangular in the order of `pivots`
    pivots: Ints  # the columns in use, in order of entry
    ranks: Ints  # parameters in each model, the intercept included
    # Each k's coefficients, where least squares only set the order.
    refitted: Callable[[], Floats] | None = None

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
            refitted = self.refitted()
            return refitted[np.minimum(np.arange(max_terms + 1), len(refitted) - 1)]
        ranks = self.ranks[np.minimum(np.arange(max_terms + 1), self.steps)]
        coefficients = np.zeros((len(ranks), self.factor.shape[1] - 1))
        solve_steps(self.factor, self.pivots, ranks, coefficients)
        return coefficients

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
        whole, rest = self.factor[:, :-1], self.factor[self.ranks[-1] :, :-1]
        left = np.einsum("ij,ij->j", rest, rest)
        alive = left > COLUMN_FLOOR * np.einsum("ij,ij->j", whole, whole)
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


def most_steps(columns: Floats, layout: Layout) -> int:
    """How far a path is followed where nothing else ends it: to the end, unless that takes long."""
    cells = min(columns.shape) * columns.shape[1]
    return min(layout.candidates, int(_LONGEST_WALK / cells))


def select(
    columns: Floats, layout: Layout, max_terms: int, rows: int | None = None, lean: bool = False
) -> Path:
    """Add the term that lowers the residual sum of squares most, up to `max_terms` times.

    `rows` is how many rows `columns` stands for, where some are condensed into a triangle.
    A `lean` path's factor serves its own models only: it drops what they leave of the candidates.
    """
    rows = rows or len(columns)
    max_terms = min(max_terms, rows)
    if shortlist.pays(layout, max_terms):
        return _by_shortlist(columns, layout, max_terms, rows, lean)
    return _among_all(triangular(columns), layout, max_terms, rows, lean)


def select_on(design: Design, layout: Layout, max_terms: int, lean: bool = False) -> Path:
    """The same, by way of the design's own triangle where that is of use."""
    max_terms = min(max_terms, design.rows)
    if design.is_tall and not shortlist.pays(layout, max_terms):
        return _among_all(design.condensed, layout, max_terms, design.rows, lean)
    columns = design.columns if lean else design.condensed
    return select(columns, layout, max_terms, design.rows, lean)


def _among_all(triangle: Floats, layout: Layout, max_terms: int, rows: int, lean: bool) -> Path:
    none = np.empty((0, triangle.shape[1])), _ONE_EMPTY_FOLD, False, np.zeros(triangle.shape[1])
    _, _, factor, pivots, ranks, _ = run_search(triangle, layout, rows, max_terms, *none)
    if lean and len(factor) > (rank := ranks[-1]) + 1:
        factor = _lean(factor[:rank], factor[rank:, -1])
    return Path(layout, rows, factor, pivots, ranks)


def _by_shortlist(columns: Floats, layout: Layout, max_terms: int, rows: int, lean: bool) -> Path:
    if not lean and len(columns) > columns.shape[1]:
        columns = triangular(columns)
    listed, y = shortlist.Shortlist(columns, layout, max_terms), columns[:, -1]
    while True:
        place = np.append(layout.columns_of(terms := listed.terms), -1)
        part = columns.take(place, axis=1)
        path = _among_all(triangular(part), layout.reordered(terms), max_terms, rows, False)
        basis = np.linalg.qr(part[:, path.pivots]).Q
        residuals = y - basis @ (y @ basis)
        products = np.vstack([basis.T, residuals]) @ columns
        if not listed.grows(products[:-1], path.ranks, products[-1]):
            break
    pivots, rank = place[path.pivots], len(path.pivots)
    if lean:
        factor = _lean(products[:-1], residuals)
    else:
        factor = np.empty((rank + len(columns), columns.shape[1]))
        factor[:rank] = products[:-1]
        np.subtract(columns, np.matmul(basis, factor[:rank], out=factor[rank:]), out=factor[rank:])
    factor[:, pivots] = np.triu(factor[:, pivots])
    return Path(layout, rows, factor, pivots, path.ranks)


def _lean(head: Floats, residuals: Floats) -> Floats:
    factor = np.zeros((len(head) + 1, head.shape[1]))
    factor[:-1], factor[-1, -1] = head, np.sqrt(residuals @ residuals)
    return factor
