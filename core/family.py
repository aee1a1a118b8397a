"""The kind of response: how coefficients become predictions, and predictions errors."""

from abc import ABC, abstractmethod

import numpy as np

from .arrays import Floats


class Family(ABC):
    """The loss is the squared residual. `columns` are rows of a `Design`: √w · (1, x, y)."""

    name: str

    @abstractmethod
    def mean(self, linear: Floats) -> Floats:
        """The expected response, from the linear predictor in the file's units."""

    @abstractmethod
    def residuals(self, coefficients: Floats, columns: Floats) -> Floats:
        """Model by row, in the design's units."""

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


LINEAR = Linear()
