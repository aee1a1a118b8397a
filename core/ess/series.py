"""Values in time order: what their autocorrelations cost a mean."""

import math
from importlib import import_module
from typing import Any

import numpy as np

from ..arrays import Floats
from ..rows.autoregression import Autoregression, autocorrelations

_RANGE_WIDTH = 2.0  # standard errors; wider than the normal 1.28, as real series are not AR(1)
_TREND_P_VALUE = 0.005
_SMALLEST_TREND = 0.02  # share of the variance; a long series makes any slope significant
_PLAIN_TREND = 0.8  # share of the variance past which no test is needed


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
    longest = Autoregression.yule_walker(rho)
    orders = [longest.up_to(order) for order in range(len(rho))]
    best = min(orders, key=lambda each: n * math.log(each.unexplained) + 2 * len(each.partials))
    innovation_share = best.unexplained * (n - 1) / (n - len(best.partials) - 1)
    return float(min(n * (1 - best.coefficients.sum()) ** 2 / innovation_share, ceiling(n)))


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
