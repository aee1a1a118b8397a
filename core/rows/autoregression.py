"""How values carry over from one time to the next, and the filter that takes that out."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats, Ints

_DIRECT_LAGS = 16  # beyond this many lags one FFT is cheaper than a product for each
_CORRELATIONS = np.tanh(np.linspace(-2, 3.8, 59))  # −0.96 to 0.999


def autocorrelations(values: Floats, max_lag: int) -> Floats:
    """Sample autocorrelations at lags 0..max_lag, of a vector or of each column of a matrix.

    Rows are in time order; the result has one row per lag (at most n - 1). Sums are divided by
    n, as in R's `acf`. A constant column gives 0 at every lag.
    """
    n = len(values)
    max_lag = min(max_lag, n - 1)
    centred = np.asarray(values, dtype=float) - values[0]  # makes a constant column exactly 0
    centred -= centred.mean(axis=0)
    if max_lag <= _DIRECT_LAGS:
        sums = np.array(
            [np.einsum("i...,i...", centred[: n - k], centred[k:]) for k in range(max_lag + 1)]
        )
    else:
        length = 1 << (n + max_lag).bit_length()
        power = np.abs(np.fft.rfft(centred, length, axis=0)) ** 2
        sums = np.fft.irfft(power, length, axis=0)[: max_lag + 1]
    return np.asarray(sums / np.where(sums[0] > 0, sums[0], 1.0))


@dataclass(frozen=True)
class Autoregression:
    """A stationary one, by its partial autocorrelations. With none, values are independent."""

    partials: tuple[float, ...] = ()

    @classmethod
    def yule_walker(cls, correlations: Floats) -> Self:
        """The one that has these autocorrelations, from lag 0: Levinson's recursion."""
        fitted = cls()
        for order in range(1, len(correlations)):
            expected = fitted.coefficients @ correlations[order - 1 : 0 : -1]
            partial = (correlations[order] - expected) / fitted.unexplained
            fitted = cls((*fitted.partials, float(partial)))
        return fitted

    @classmethod
    def of_noise(cls, columns: Floats) -> Self:
        """AR(1) for what the other columns leave of the last, by restricted maximum likelihood."""
        rows, width = columns.shape
        columns = columns / np.linalg.norm(columns, axis=0)
        whole, lagged, ends = columns.T @ columns, columns[1:].T @ columns[:-1], columns[[0, -1]]
        inner, lagged = whole - ends.T @ ends, lagged + lagged.T
        whole += 1e-12 * np.eye(width)

        def deviance(rho: float) -> float:
            logs = 2 * np.log(np.linalg.cholesky(whole - rho * lagged + rho**2 * inner).diagonal())
            return float((rows - width + 1) * logs[-1] + logs[:-1].sum() - math.log(1 - rho**2))

        return cls((min(_CORRELATIONS.tolist(), key=deviance),))

    def up_to(self, order: int) -> Self:
        return type(self)(self.partials[:order])

    @property
    def coefficients(self) -> Floats:
        """Of lags 1, 2, …"""
        coefficients = np.empty(0)
        for partial in self.partials:
            coefficients = np.append(coefficients - partial * coefficients[::-1], partial)
        return coefficients

    @property
    def unexplained(self) -> float:
        """The share of the variance that is fresh at each time."""
        return math.prod(1 - partial**2 for partial in self.partials)

    def filtered(self, columns: Floats, age: Ints | None = None) -> Floats:
        """What is fresh in each row, which has `age` rows of its own series before it.

        A row with too short a past is predicted from what it has, and scaled to the others'
        variance. For AR(1) that is Prais and Winsten's transformation.
        """
        full, result = len(self.partials), columns.copy()
        for lag, coefficient in enumerate(self.coefficients, 1):
            result[lag:] -= coefficient * columns[:-lag]
        past = np.maximum(np.arange(len(columns)) if age is None else age, 0)
        for order in range(full):
            rows, shorter = np.flatnonzero(past == order), self.up_to(order)
            result[rows] = columns[rows]
            for lag, coefficient in enumerate(shorter.coefficients, 1):
                result[rows] -= coefficient * columns[rows - lag]
            result[rows] *= math.sqrt(self.unexplained / shorter.unexplained)
        return result
