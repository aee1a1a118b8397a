"""A population with a yes/no response, whose log odds are normally distributed.

Its figures are integrals over one or two normals, summed on a grid: for functions this smooth
that is good to many figures.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Bools, Floats
from ..logistic import chance


def _grid(step: float, reach: float) -> tuple[Floats, Floats]:
    """Values of a standard normal, and their probabilities."""
    count = math.ceil(reach / step)
    values = np.linspace(-count * step, count * step, 2 * count + 1)
    density = np.exp(-values * values / 2)
    return values, density / density.sum()


_S, _SHARES = _grid(0.01, 8)
_ACROSS, _ACROSS_SHARES = _grid(0.25, 5)


@dataclass(frozen=True)
class Risks:
    """The log odds of the event are intercept + slope·s, for a standard normal signal s."""

    intercept: float
    slope: float

    def of_signal(self, signal: Floats) -> Floats:
        return chance(self.intercept + self.slope * signal)

    def events(self, signal: Floats, noise: Floats) -> Bools:
        """From standard normal noise, which may be alike from row to row: the risks still hold."""
        from scipy.special import ndtr

        happened: Bools = ndtr(-noise) < self.of_signal(signal)
        return happened

    @cached_property
    def _risks(self) -> Floats:
        return self.of_signal(_S)

    @property
    def prevalence(self) -> float:
        return float(_SHARES @ self._risks)

    @property
    def floor(self) -> float:
        """The Brier score of the true risks."""
        return float(self.information(1)[0, 0])

    def floor_if_seen(self, share: float) -> float:
        """The same where the predictors show only this share of the signal's variance."""
        s, shares = self._coarse
        unseen = math.sqrt(max(1 - share, 0)) * s
        best = self.of_signal(math.sqrt(share) * s[:, None] + unseen) @ shares
        return float(shares @ (best * (1 - best)))

    @property
    def _coarse(self) -> tuple[Floats, Floats]:
        return _grid(min(0.125, 1 / max(self.slope, 1)), 6)

    @property
    def auc(self) -> float:
        cases, others = _SHARES * self._risks, _SHARES * (1 - self._risks)
        return float(cases @ (others.cumsum() - others / 2) / cases.sum() / others.sum())

    @property
    def cox_snell(self) -> float:
        """R² = 1 − exp(−the likelihood-ratio statistic for each row)."""
        from scipy.special import entr

        risks, share = self._risks, self.prevalence
        gain = entr(share) + entr(1 - share) - _SHARES @ (entr(risks) + entr(1 - risks))
        return -math.expm1(-2 * gain)

    def information(self, power: int) -> Floats:
        """The mean of (p(1 − p))^power · (1, s)(1, s)ᵀ."""
        weights = _SHARES * (self._risks * (1 - self._risks)) ** power
        moments = [float(weights @ _S**order) for order in range(3)]
        return np.array([moments[:2], moments[1:]])

    def excess(self, intercept: ArrayLike, along: ArrayLike, across: ArrayLike) -> Floats:
        """The Brier score above the floor of log odds intercept + along·s + across·t.

        t is a standard normal that has nothing to do with the outcome.
        """
        a, b, c = (np.asarray(each, float)[..., None, None] for each in (intercept, along, across))
        s, shares = self._coarse
        miss = chance(a + b * s[:, None] + c * _ACROSS) - self.of_signal(s)[:, None]
        excess: Floats = (miss * miss) @ _ACROSS_SHARES @ shares
        return excess


@lru_cache(maxsize=256)
def risks_with_slope(slope: float, prevalence: float) -> Risks:
    reach = 10 + 8 * slope
    return Risks(_root(lambda a: Risks(a, slope).prevalence - prevalence, -reach, reach), slope)


@lru_cache(maxsize=256)
def risks_with_auc(auc: float, prevalence: float) -> Risks:
    slope = _root(lambda slope: risks_with_slope(slope, prevalence).auc - auc, 0, 30)
    return risks_with_slope(slope, prevalence)


@lru_cache(maxsize=256)
def latent_correlation(correlation: float, prevalence: float) -> float:
    """Of two normals whose events, each with this prevalence, have this correlation."""
    from scipy.special import ndtri, owens_t

    def of_events(latent: float) -> float:
        apart = 2 * owens_t(float(ndtri(prevalence)), math.sqrt((1 - latent) / (1 + latent)))
        return float(1 - apart / (prevalence * (1 - prevalence)))

    return _root(lambda latent: of_events(latent) - correlation, -0.5, 1) if correlation else 0.0


def _root(function: Callable[[float], float], low: float, high: float) -> float:
    from scipy.optimize import brentq

    return float(brentq(function, low, high, xtol=1e-9))
