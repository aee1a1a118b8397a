"""Taking the carry-over out of a series, so that tests on it keep their level."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats, Ints
from ..sample.sample import Sample
from .fit import Fit

_CORRELATIONS = np.tanh(np.linspace(-2, 3.8, 59))  # −0.96 to 0.999
_FEWEST_STRETCHES = 12


@dataclass(frozen=True, eq=False)
class Decorrelated:
    """A fit whose units are nearly independent. Only a series needs any change for that."""

    fit: Fit
    bounds: Ints  # of the units
    root_weights: Floats
    carry_over: float = 0.0  # the noise's correlation from one row to the next

    @classmethod
    def of(cls, sample: Sample, fit: Fit, columns: Floats) -> Self:
        """From the plain fit of the last of `columns` on the others.

        A series is refitted by Prais and Winsten's transformation, and cut into stretches that
        answer for whatever dependence an AR(1) misses.
        """
        root = sample.design.root_weights
        if sample.units.structure != "serial" or fit.df < 3 or fit.rss < 1e-24:
            return cls(fit, sample.units.bounds, root)
        carry_over = _most_likely(np.column_stack([fit.basis, fit.residuals]) / root[:, None])
        stretches = min(fit.rows, max(_FEWEST_STRETCHES, math.isqrt(fit.rows)))
        bounds = np.linspace(0, fit.rows, stretches + 1).round().astype(np.int64)
        whitened = whiten(columns[:, [*fit.used, -1]], root, carry_over)
        refit = Fit.of(whitened)
        fit = Fit(fit.used[refit.used], refit.basis, refit.inverse, refit.scores, refit.residuals)
        return cls(fit, bounds, root, carry_over)

    def like(self, values: Floats, rows: slice = slice(None)) -> Floats:
        """Further columns of plain values, weighted and transformed as the fit's were."""
        root = self.root_weights[rows]
        return whiten(values * root[:, None], root, self.carry_over)


def whiten(columns: Floats, root_weights: Floats, carry_over: float) -> Floats:
    if not carry_over:
        return columns
    result = columns.copy()
    result[1:] -= columns[:-1] * (carry_over * root_weights[1:] / root_weights[:-1])[:, None]
    result[0] *= math.sqrt(1 - carry_over**2)
    return result


def _most_likely(columns: Floats) -> float:
    """The AR(1) correlation of the last column's noise, by restricted maximum likelihood."""
    rows, width = columns.shape
    columns = columns / np.linalg.norm(columns, axis=0)
    whole, lagged, ends = columns.T @ columns, columns[1:].T @ columns[:-1], columns[[0, -1]]
    inner, lagged = whole - ends.T @ ends, lagged + lagged.T
    whole += 1e-12 * np.eye(width)

    def deviance(rho: float) -> float:
        logs = 2 * np.log(np.linalg.cholesky(whole - rho * lagged + rho**2 * inner).diagonal())
        return float((rows - width + 1) * logs[-1] + logs[:-1].sum() - math.log(1 - rho**2))

    return float(min(_CORRELATIONS.tolist(), key=deviance))
