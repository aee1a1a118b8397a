"""Taking the carry-over out of a series, so that tests on it keep their level."""

import math
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from ..arrays import Floats, Ints, pieces
from ..rows.autoregression import Autoregression
from ..sample.sample import Sample
from .fit import Fit

_FEWEST_STRETCHES = 12


@dataclass(frozen=True, eq=False)
class Decorrelated:
    """A fit whose units are nearly independent. Only a series needs any change for that."""

    fit: Fit
    bounds: Ints  # of the units
    root_weights: Floats
    noise: Autoregression = field(default_factory=Autoregression)

    @classmethod
    def of(cls, sample: Sample, fit: Fit, columns: Floats) -> Self:
        """From the plain fit of the last of `columns` on the others.

        A series is refitted by Prais and Winsten's transformation, and cut into stretches that
        answer for whatever dependence an AR(1) misses.
        """
        root = sample.design.root_weights
        if sample.units.structure != "serial" or fit.df < 3 or fit.rss < 1e-24:
            return cls(fit, sample.units.bounds, root)
        noise = Autoregression.of_noise(np.column_stack([fit.basis, fit.residuals]) / root[:, None])
        stretches = min(fit.rows, max(_FEWEST_STRETCHES, math.isqrt(fit.rows)))
        bounds = np.linspace(0, fit.rows, stretches + 1).round().astype(np.int64)
        whitened = _whitened(columns[:, [*fit.used, -1]], root, noise)
        refit = Fit.of(whitened)
        fit = Fit(fit.used[refit.used], refit.basis, refit.inverse, refit.scores, refit.residuals)
        return cls(fit, bounds, root, noise)

    def like(self, values: Floats, rows: slice = slice(None)) -> Floats:
        """Further columns of plain values, weighted and transformed as the fit's were."""
        root = self.root_weights[rows]
        return _whitened(values * root[:, None], root, self.noise)


def _whitened(columns: Floats, root_weights: Floats, noise: Autoregression) -> Floats:
    if not noise.partials:
        return columns
    root, whitened = root_weights[:, None], np.empty(columns.shape)
    for some in pieces(columns.shape[1], len(columns)):
        whitened[:, some] = noise.filtered(columns[:, some] / root) * root
    return whitened
