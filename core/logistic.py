"""Logistic regression by Newton's method, for a run of models that are each much like the last.

The curvature is kept from one step and one model to the next, and mended only for the rows whose
weight has moved. A model then costs a few passes over the rows. Where the models are too large even
for that, they are fitted side by side, by conjugate gradients.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np

from .arrays import Floats, Ints
from .progress import pulse

PRIOR_SD = 5.0
"""Of the log odds ratio for a yes/no column, or for two standard deviations of any other."""

_DRIFT = 0.25  # of a row's weight, past which the curvature is mended
_CLOSE = 0.02  # squared standard errors from the best fit, which no curve can show
_EXACT = 1e-16
_SETTLED = 1e-3  # the drift that is allowed on the way to an exact fit
_MOST_STEPS = 30  # a fit that has not settled by then is on its way to infinity


def chance(log_odds: Floats) -> Floats:
    chances: Floats = 1 / (1 + np.exp(np.minimum(-log_odds, 700)))
    return chances


def _weak_prior(x: Floats) -> Floats:
    """A precision for each column, too weak to matter unless the outcomes are separated."""
    mean, high, low = x.mean(axis=1), x.max(axis=1), x.min(axis=1)
    variance = np.maximum(np.vecdot(x, x) / x.shape[1] - mean * mean, 0)
    two_valued = variance > 0.999 * (high - mean) * (mean - low)
    precision: Floats = np.where(two_valued, (high - low) ** 2, 4 * variance) / PRIOR_SD**2
    return np.maximum(precision, 1e-4)  # so that even a response that never varies has a fit


@cache
def _lapack() -> Any:
    """NumPy's own wrappers take longer than a small model's sums."""
    from scipy.linalg import lapack

    return lapack


def _lower_root(curvature: Floats, precision: Floats) -> Floats:
    whole = curvature.copy()
    whole.ravel()[:: len(whole) + 1] += precision
    lower, failed = _lapack().dpotrf(whole.T, lower=True, overwrite_a=True)
    if failed:
        raise np.linalg.LinAlgError("The curvature is singular.")
    return np.asarray(lower)


class Newton:
    """Fits to the leading rows of `x`, each of which is a column of the design, unweighted."""

    def __init__(self, x: Floats, y: Floats, weights: Floats, offset: float, prior: float) -> None:
        self._x, self._y, self._weights, self._offset = x, y, weights, offset
        self.slopes, self.prior = np.zeros(0), prior * _weak_prior(x)
        self._close = prior * _CLOSE  # rows that stand for several have smaller standard errors
        self._curvature = np.zeros((len(x), len(x)))
        self._move(np.full(len(y), offset))
        self._stale = self._information.copy()

    def fit(self, precision: Floats, exact: bool = False) -> bool:
        """As many columns as have a prior precision, going on from the last fit. False: no end."""
        known, width = len(self.slopes), len(precision)
        x, curvature = self._x[:width], self._curvature[:width, :width]
        if width > known:
            curvature[known:] = (x[known:] * self._stale) @ x.T
            curvature[:, known:] = curvature[known:].T
            self.slopes = np.concatenate([self.slopes, np.zeros(width - known)])
        self._precision = precision
        for count in range(_MOST_STEPS):
            pulse()
            if self._mend(x, curvature, _SETTLED if exact else _DRIFT) or not count:
                self._lower = _lower_root(curvature, precision)
            gradient = x @ self._scores - precision * self.slopes
            step = _lapack().dpotrs(self._lower, gradient, lower=True)[0]
            gain = float(step @ gradient)
            if exact and gain < _EXACT and np.abs(step).max() < 1e-6:
                return True
            if not exact and count and gain < self._close:
                return True
            self._advance(step, step @ x, gain)
        return False

    def fit_together(
        self, precision: Floats, descent: Callable[[Floats, Floats, Ints], Floats]
    ) -> Floats:
        """The slopes of a model for each row of `precision`, with no curvature worked out.

        `descent(gradients, spreads, models)` is least squares' guess at Newton's step for those
        models. A slope that it never moves stays 0.
        """
        x, y, weights = self._x, self._y, self._weights
        slopes, models = np.zeros(precision.shape), np.arange(len(precision))
        log_odds = np.full((len(models), len(y)), self._offset)
        fitted, gain = chance(log_odds), np.ones(len(models))
        direction = before = np.zeros(precision.shape)
        for _ in range(_MOST_STEPS):
            pulse()
            information, prior = fitted * (1 - fitted), precision[models]
            gradient = (weights * (y - fitted)) @ x.T - prior * slopes[models]
            step = descent(gradient, (information @ weights / weights.sum())[:, None], models)
            kept = np.maximum(np.vecdot(step, gradient - before) / gain, 0)  # Polak and Ribière
            direction, gain = step + kept[:, None] * direction, np.vecdot(step, gradient)
            if not (going := gain > self._close).any():
                break
            models, prior, direction = models[going], prior[going], direction[going]
            log_odds, before, gain = log_odds[going], gradient[going], gain[going]
            shift, rise = direction @ x, np.vecdot(direction, before)
            weighted, pulled = shift * weights, prior * direction
            bend = np.vecdot(information[going] * shift, weighted) + np.vecdot(pulled, direction)
            size = (rise / bend)[:, None]
            for _ in range(_MOST_STEPS):  # halving a step that would end far up the other side
                moved, ends = log_odds + size * shift, slopes[models] + size * direction
                fitted = chance(moved)
                left = np.vecdot(y - fitted, weighted) - np.vecdot(pulled, ends)
                if not (far := left / rise < -0.5).any():
                    break
                size[far] /= 2
            log_odds, slopes[models] = moved, ends
        return slopes

    def unpenalised(self) -> bool:
        """Go on to the maximum of the likelihood. Where separation leaves none, stay: False."""
        kept, precision = self.slopes, self._precision
        with suppress(np.linalg.LinAlgError):
            if self.fit(np.zeros(len(kept)), exact=True):
                return True
        self.start_from(kept)
        self.fit(precision, exact=True)
        return False

    def start_from(self, slopes: Floats) -> None:
        x = self._x[: len(slopes)]
        self.slopes = slopes
        self._move(self._offset + slopes @ x)
        self._stale = self._information.copy()
        self._curvature[: len(x), : len(x)] = (x * self._stale) @ x.T

    def left_out(self) -> Floats:
        """Each row's log odds without it, by one step from the last fit."""
        whitened = _lapack().dtrtri(self._lower, lower=True)[0] @ self._x[: len(self.slopes)]
        variance = np.einsum("ji,ji->i", whitened, whitened)
        free = np.maximum(1 - self._stale * variance, 1e-9)
        log_odds: Floats = self._log_odds - self._scores * variance / free
        return log_odds

    @property
    def spread(self) -> float:
        """The mean of p(1 − p): a change in log odds moves the chance by about this share of it."""
        return float(self._information.sum() / self._weights.sum())

    def _move(self, log_odds: Floats) -> None:
        fitted = chance(log_odds)
        self._log_odds, self._scores = log_odds, self._weights * (self._y - fitted)
        self._information = self._weights * fitted * (1 - fitted)

    def _mend(self, x: Floats, curvature: Floats, drift: float) -> bool:
        """Whether there was anything to mend."""
        change = self._information - self._stale
        moved = (np.abs(change) > drift * self._stale).nonzero()[0]
        if 3 * len(moved) > len(change):
            self._stale = self._information.copy()
            rooted = x * np.sqrt(self._stale)
            curvature[:] = rooted @ rooted.T
        elif len(moved):
            part = x.take(moved, axis=1)
            curvature += (part * change[moved]) @ part.T
            self._stale[moved] = self._information[moved]
        return len(moved) > 0

    def _advance(self, step: Floats, shift: Floats, gain: float) -> None:
        """Halving a step that would end far up the other side."""
        log_odds, size = self._log_odds, 1.0
        for _ in range(_MOST_STEPS):
            self._move(log_odds + size * shift)
            pull = (self._precision * (self.slopes + size * step)) @ step
            if self._scores @ shift - pull > -gain / 2 - _EXACT:
                break
            size /= 2
        self.slopes = self.slopes + size * step
