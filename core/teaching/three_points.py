"""Lesson 1: a line and a parabola through three noisy points (the paper's Figures 1 to 4)."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats

DEGREES = {"line": 1, "parabola": 2}
X = np.array([3.0, 5.0, 7.0])
SPAN = (0.0, 10.0)  # new points fall evenly over this
NOISE = 1.0
MOST_NEW = 40


@dataclass(frozen=True, eq=False)
class ThreePoints:
    bend: float  # how far the true curve's ends lie above its tangent at the middle
    y: Floats
    new_x: Floats
    new_y: Floats

    def truth(self, x: ArrayLike) -> Floats:
        return _true_curve(np.asarray(x, float), self.bend)

    def predict(self, model: str, x: ArrayLike) -> Floats:
        return _influence(model, x) @ self.y

    def fitted_error(self, model: str) -> float:
        return float(np.mean((self.y - self.predict(model, X)) ** 2))

    def new_error(self, model: str) -> float:
        return float(np.mean((self.new_y - self.predict(model, self.new_x)) ** 2))

    def long_run_error(self, model: str) -> float:
        """Over all samples and all new points: noise² + bias² + variance, exactly."""
        nodes, weights = np.polynomial.legendre.leggauss(3)  # exact up to x⁵
        x = np.interp(nodes, (-1, 1), SPAN)
        influence = _influence(model, x)
        bias = influence @ self.truth(X) - self.truth(x)
        return float(weights @ (bias**2 + NOISE**2 * (1 + (influence**2).sum(axis=1))) / 2)


def three_points(new_points: int, bend: float = 0.0, seed: int = 0) -> ThreePoints:
    """More new points join those that were there."""
    rng = np.random.default_rng([seed, 1])
    y = _true_curve(X, bend) + NOISE * rng.standard_normal(len(X))
    x = rng.uniform(*SPAN, MOST_NEW)
    new_y = _true_curve(x, bend) + NOISE * rng.standard_normal(MOST_NEW)
    return ThreePoints(bend, y, x[:new_points], new_y[:new_points])


def _true_curve(x: Floats, bend: float) -> Floats:
    curve: Floats = 2 + 0.6 * x + bend * (((x - 5) / 5) ** 2 - 0.3)
    return curve


def _influence(model: str, x: ArrayLike) -> Floats:
    """Least squares as a matrix: the predictions at x are this times the three responses."""
    columns = DEGREES[model] + 1
    fit = np.linalg.pinv(np.vander(X, columns))
    return np.asarray(np.vander(np.asarray(x, float), columns) @ fit, float)
