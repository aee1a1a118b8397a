"""Lesson 6: effective sample size by its definition, from one design repeated many times.

Every row is standard normal, so n independent rows give a mean with variance 1/n.
"""

import math
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np

from ..arrays import Floats
from ..ess.calculator import ar1_ess
from ..ess.weights import kish_ess
from ..sample.simulate import autoregress

ROWS = 100
REPEATS = 4000
WEIGHT_FALLS = (0.0, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0)
CORRELATIONS = (0.0, 0.2, 0.4, 0.6, 0.8, 0.9, 0.95, 1.0)


@dataclass(frozen=True, eq=False)
class RepeatedMeans:
    example: Floats  # the first repeat's rows
    weights: Floats
    means: Floats  # one for each repeat
    formula: float  # the effective size that theory gives

    @property
    def measured(self) -> float:
        """σ²/Var(mean): how many independent rows would give a mean that varies this much."""
        return float(1 / np.mean(self.means**2))


@dataclass(frozen=True)
class MeanAndMedian:
    """Measured effective sizes of the two estimators, from the same correlated rows."""

    correlation: float
    mean: float
    median: float


def weighted_means(fall: float, seed: int = 0) -> RepeatedMeans:
    """Each row weighs `fall` less than the one before; at 1 the first has all the weight."""
    weights, rows = np.full(ROWS, 1 - fall) ** np.arange(ROWS), _independent_rows(seed)
    return RepeatedMeans(rows[:, 0], weights, weights @ rows / weights.sum(), kish_ess(weights))


def correlated_means(correlation: float, seed: int = 0) -> RepeatedMeans:
    """AR(1) rows; at a correlation of 1 they are all copies of the first."""
    rows = _independent_rows(seed)
    # The series is linear in its innovations, so its mean needs no series to be formed.
    influence = autoregress(np.eye(ROWS), correlation).mean(axis=0)
    example = autoregress(rows[:, 0], correlation)
    return RepeatedMeans(example, np.ones(ROWS), influence @ rows, ar1_ess(ROWS, correlation))


@lru_cache(maxsize=256)
def mean_and_median(correlation: float, seed: int = 0) -> MeanAndMedian:
    medians = np.median(autoregress(_independent_rows(seed), correlation), axis=0)
    median = rows_for_median(float(np.mean(medians**2)))
    return MeanAndMedian(correlation, correlated_means(correlation, seed).measured, median)


def rows_for_median(variance: float) -> float:
    """How many independent rows give a median with this variance."""
    sizes, variances = _median_variances()
    return float(np.interp(1 / variance, 1 / variances, sizes))


@cache
def _median_variances() -> tuple[Floats, Floats]:
    """For odd numbers of independent rows, from the density of the middle one."""
    x, sizes = np.linspace(-7, 7, 1401), np.arange(1.0, 2 * ROWS, 2)
    below = np.array([math.erfc(-value / math.sqrt(2)) / 2 for value in x])
    density = (4 * below * (1 - below)) ** (sizes[:, None] // 2) * np.exp(-(x**2) / 2)
    return sizes, density @ x**2 / density.sum(axis=1)


@lru_cache(maxsize=4)
def _independent_rows(seed: int) -> Floats:
    """Row by repeat."""
    rows = np.random.default_rng([seed, 6]).standard_normal((ROWS, REPEATS))
    rows.flags.writeable = False
    return rows
