"""A quick model of a few terms, whose residuals show how the rows hang together.

It is kept small on purpose. Among dependent rows, each further term explains away some of the
dependence that is being looked for.
"""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..models.forward.path import select, triangular
from ..sample.sample import Sample

FEWEST_TO_SCAN = 12
FEWEST_LEVELS = 8  # a column with fewer is an ordinary factor

_TERMS = 3
_PROBES = 30  # columns that stand for all the candidates
_EXACT = 1e-18  # of the response's variance: the residuals are rounding error


@dataclass(frozen=True, eq=False)
class QuickFit:
    columns: Ints  # of the design, in order of entry
    residuals: Floats  # unweighted; all 0 for an exact fit


class QuickModel:
    def __init__(self, sample: Sample) -> None:
        self.sample, self._design = sample, sample.design
        layout = self._design.layout
        self._factor = triangular(self._design.columns)
        # A factor with many levels may be the groups themselves, or hide them.
        wide = layout.widths >= FEWEST_LEVELS - 1
        wide[: layout.forced] = False
        self._open = ~wide[layout.term_of_column]
        self.fit = self._fit(self._open)
        self._without: dict[str, QuickFit] = {}

    def without(self, name: str) -> QuickFit:
        """The model that makes no use of this column of the table."""
        if not any(self._uses(column, name) for column in self.fit.columns[1:]):
            return self.fit
        if name not in self._without:
            uses = np.array([False, *(name in term.sources for term in self.sample.terms)])
            self._without[name] = self._fit(self._open & ~uses[self._design.layout.term_of_column])
        return self._without[name]

    def probes(self, without: str | None = None) -> Ints:
        """A spread of the candidates' columns."""
        pool = np.flatnonzero(self._open)[1:]
        spread = pool[:: -(-len(pool) // _PROBES) or 1]
        return spread[[not self._uses(column, without) for column in spread]]

    def values(self, columns: Ints, rows: Ints | None = None) -> Floats:
        """These columns of the design, unweighted."""
        design = self._design
        if rows is None:
            return design.columns[:, columns] / design.root_weights[:, None]
        return design.columns[np.ix_(rows, columns)] / design.root_weights[rows, None]

    def _uses(self, column: int, name: str | None) -> bool:
        term = self._design.layout.starts.searchsorted(column, side="right") - 1
        return name in self.sample.terms[term - 1].sources

    def _fit(self, allowed: Bools) -> QuickFit:
        design = self._design
        factor = self._factor * np.append(allowed, True)
        path = select(factor, design.layout, min(_TERMS, design.layout.candidates), design.rows)
        rss = np.maximum(path.rss, _EXACT * path.total)
        k = int((design.rows * np.log(rss) + path.ranks * math.log(design.rows)).argmin())  # BIC
        residuals = (design.y - design.x @ path.coefficients(k)[k]) / design.root_weights
        return QuickFit(
            path.pivots[: path.ranks[k]], residuals * (path.rss[k] > _EXACT * path.total)
        )


def clipped(residuals: Floats) -> Floats:
    """So that a few outliers that happen to lie together cannot pass for dependence."""
    limit = 3 * residuals.std()
    return residuals.clip(-limit, limit)


def polynomials(values: Floats, degree: int) -> Floats:
    """Columns that span the polynomials in `values`, the constant included."""
    centred = values - (values.max() + values.min()) / 2
    unit = centred / (np.abs(centred).max() or 1.0)
    return np.asarray(np.polynomial.chebyshev.chebvander(unit, degree), float)


def orthonormal(columns: Floats) -> Floats:
    """A basis of the same space, however redundant the columns."""
    basis, lengths, _ = np.linalg.svd(columns, full_matrices=False)
    return np.asarray(basis[:, lengths > 1e-9 * lengths[0]], float)


def beyond(basis: Floats, values: Floats) -> Floats:
    """What an orthonormal basis leaves unexplained."""
    return values - basis @ (basis.T @ values)
