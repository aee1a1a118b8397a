"""Values in time order: their autocorrelations, and what those cost a mean."""

import math
from importlib import import_module
from typing import Any

import numpy as np

from ..arrays import Floats

_DIRECT_LAGS = 16  # beyond this many lags one FFT is cheaper than a product for each
_RANGE_WIDTH = 2.0  # standard errors; wider than the normal 1.28, as real series are not AR(1)
_TREND_P_VALUE = 0.005
_SMALLEST_TREND = 0.02  # share of the variance; a long series makes any slope significant
_PLAIN_TREND = 0.8  # share of the variance past which no test is needed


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


def arviz() -> Any:
    """arviz-stats' functions on (chain, draw) arrays. Loading them takes a second."""
    return import_module("arviz_stats.base").array_stats


def ceiling(n: int) -> float:
    """The most that n values are credited with: n·log10(n), as in Stan, and never under n."""
    return n * math.log10(max(n, 10))


def standardised(values: Floats) -> Floats:
    """Centred, and scaled into [-1, 1]. The values must vary."""
    centred = values - values.mean()
    return np.asarray(centred / np.abs(centred).max())


def autoregressive_ess(values: Floats) -> float:
    """n·s²/S(0), with S the spectrum of the Yule-Walker autoregression that AIC picks.

    This is R's `coda::effectiveSize`. Order 0 gives n.
    """
    n = len(values)
    rho = autocorrelations(standardised(values), min(n - 2, int(10 * math.log10(n))))
    coefficients, unexplained = np.empty(0), 1.0
    lowest_aic, ess = 0.0, float(n)
    for order in range(1, len(rho)):  # Levinson's recursion
        partial = (rho[order] - coefficients @ rho[order - 1 : 0 : -1]) / unexplained
        coefficients = np.append(coefficients - partial * coefficients[::-1], partial)
        unexplained *= 1 - partial**2
        aic = n * math.log(unexplained) + 2 * order
        if aic < lowest_aic:
            innovation_share = unexplained * (n - 1) / (n - order - 1)
            lowest_aic, ess = aic, n * (1 - coefficients.sum()) ** 2 / innovation_share
    return float(min(ess, ceiling(n)))


def geyer_ess(values: Floats, *, split: bool = False) -> float:
    """Geyer's (1992) initial monotone sequence; `split` treats the halves as two chains."""
    # Standardised, since arviz takes any range under 1e-15 for a constant.
    chain = standardised(values)[None, :]
    return float(arviz().ess(chain, method="mean" if split else "identity"))


def likely_range(n: int, lower: float, higher: float) -> tuple[float, float]:
    """An 80% range around the two estimates (benchmarks/series_estimators.py measures it).

    For AR(1) the log of an estimate has variance (τ + 2 + 1/τ)/n, with τ = n/n_eff.
    """
    tau = n / lower
    widening = math.exp(_RANGE_WIDTH * math.sqrt((tau + 2 + 1 / tau) / n))
    return min(max(lower / widening, 1.0), lower), min(higher * widening, ceiling(n))


def looks_independent(values: Floats) -> bool:
    """Whether Ljung and Box's test of the first ten lags finds nothing at the 5% level."""
    from scipy.special import chdtrc

    n = len(values)
    rho = autocorrelations(values, min(10, n // 4))[1:]
    statistic = n * (n + 2) * float((rho**2 / (n - 1 - np.arange(len(rho)))).sum())
    return bool(chdtrc(len(rho), statistic) > 0.05)


def linear_trend(times: Floats, values: Floats) -> Floats | None:
    """The fitted line, if it is steeper than the series' own wandering explains."""
    from scipy.special import stdtr

    t = standardised(times)
    centred = values - values.mean()
    line = t * (t @ centred) / (t @ t)
    residuals = centred - line
    explained, unexplained = float(line @ line), float(residuals @ residuals)
    if explained < _SMALLEST_TREND * (explained + unexplained):
        return None
    if explained < _PLAIN_TREND * (explained + unexplained):
        free = max(min(autoregressive_ess(residuals), geyer_ess(residuals), len(t)) - 2, 1.0)
        if 2 * stdtr(free, -math.sqrt(free * explained / unexplained)) > _TREND_P_VALUE:
            return None
    return np.asarray(values.mean() + line)
