"""The kind of response: how coefficients become predictions, and predictions errors."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from .arrays import Floats, Ints, unweighted
from .logistic import Newton, chance


class Family(ABC):
    """The loss is the squared residual. `columns` are rows of a `Design`: √w · (1, x, y)."""

    name: ClassVar[str]
    effort: ClassVar[int] = 1  # of a fit, beside least squares'

    @abstractmethod
    def mean(self, linear: Floats) -> Floats:
        """The expected response, from the linear predictor in the file's units."""

    @abstractmethod
    def residuals(self, coefficients: Floats, columns: Floats) -> Floats:
        """Model by row, in the design's units."""

    def solver(self, columns: Floats, used: Ints) -> Newton | None:
        """For the response on these of the columns; None where least squares is the fit."""
        return None

    def most_parameters(self, columns: Floats) -> float:
        """That a model chosen on these rows may have, whatever their number."""
        return math.inf

    def working(self, coefficients: Floats, columns: Floats) -> Floats:
        """Columns on which least squares gives this fit, and its standard errors."""
        return columns

    def null_residuals(self, columns: Floats, training_sums: Floats) -> Floats:
        """Of the mean alone, fitted to rows whose `null_parts` add up to these sums."""
        mean = training_sums[..., 1] / training_sums[..., 0]
        return columns[:, -1] - mean * columns[:, 0]

    def null_parts(self, columns: Floats) -> Floats:
        """Each row's weight and weighted response."""
        return columns[:, [0, -1]] * columns[:, :1]


class Linear(Family):
    name = "linear"

    def mean(self, linear: Floats) -> Floats:
        return linear

    def residuals(self, coefficients: Floats, columns: Floats) -> Floats:
        ones = np.ones((*coefficients.shape[:-1], 1))
        return np.concatenate([-coefficients, ones], axis=-1) @ columns.T


@dataclass(frozen=True)
class Logistic(Family):
    """For a response of 0 and 1, whose mean squared error is the Brier score.

    The design centres the response, so log odds are counted from the same centre.
    """

    centre: float  # the share of events
    prior: float = 1.0  # the weak prior's weight: less where each row stands for several
    name = "logistic"
    effort = 5

    @property
    def variance(self) -> float:
        """Of the outcome."""
        return self.centre * (1 - self.centre)

    def mean(self, linear: Floats) -> Floats:
        return chance(linear)

    def log_odds(self, coefficients: Floats, columns: Floats) -> Floats:
        log_odds: Floats = coefficients @ columns[:, :-1].T / columns[:, 0] + self.centre
        return log_odds

    def outcomes(self, columns: Floats) -> Floats:
        return columns[:, -1] / columns[:, 0] + self.centre

    def residuals(self, coefficients: Floats, columns: Floats) -> Floats:
        return self.residuals_at(self.log_odds(coefficients, columns), columns)

    def residuals_at(self, log_odds: Floats, columns: Floats) -> Floats:
        return columns[:, -1] - columns[:, 0] * (chance(log_odds) - self.centre)

    def solver(self, columns: Floats, used: Ints) -> Newton:
        plain, weights = unweighted(columns, used), columns[:, 0] ** 2
        return Newton(plain, self.outcomes(columns), weights, self.centre, self.prior)

    def most_parameters(self, columns: Floats) -> float:
        """Past two events to each, chance alone all but separates the outcomes."""
        events = float(self.outcomes(columns).sum())
        return 1 + min(events, len(columns) - events) / self.prior / 2

    def working(self, coefficients: Floats, columns: Floats) -> Floats:
        fitted = chance(self.log_odds(coefficients, columns))
        spread = np.sqrt(np.maximum(fitted * (1 - fitted), 1e-12))
        working: Floats = columns * spread[:, None]
        left = self.residuals(coefficients, columns) / spread
        working[:, -1] = working[:, :-1] @ coefficients + left
        return working


LINEAR = Linear()
