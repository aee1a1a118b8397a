"""The values whose mean is wanted, with their weights."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Observations:
    name: str
    values: Floats  # finite
    weights: Floats  # above 0; their scale does not matter

    @property
    def n(self) -> int:
        return len(self.values)

    @property
    def varies(self) -> bool:
        return bool(self.values.min() < self.values.max())

    @cached_property
    def shares(self) -> Floats:
        """The weights, summing to 1."""
        scaled = self.weights / self.weights.max()
        return np.asarray(scaled / scaled.sum())

    @cached_property
    def mean(self) -> float:
        return float(self.values[0] + self.shares @ (self.values - self.values[0]))

    @cached_property
    def sd(self) -> float:
        """The weighted standard deviation, with n - 1 as R's `survey::svyvar` has it."""
        deviations = self.values - self.mean
        scale = np.abs(deviations).max()  # keeps the squares in range
        return float(scale * math.sqrt(self.shares @ (deviations / scale) ** 2 / (1 - 1 / self.n)))

    @cached_property
    def scores(self) -> Floats:
        """Each value's distance from the mean, in standard deviations."""
        return (self.values - self.mean) / self.sd

    def standard_error(self, size: float) -> float:
        """Of the mean of this many independent values."""
        return self.sd / math.sqrt(size)

    def pulls(self, codes: Ints) -> Floats:
        """How far the rows of each code together pull the mean, in standard deviations."""
        return np.asarray(np.bincount(codes, self.shares * self.scores), dtype=float)

    def means(self, codes: Ints) -> Floats:
        return self.mean + self.sd * self.pulls(codes) / np.bincount(codes, self.shares)

    def linearised_ess(self, codes: Ints) -> float:
        """σ²/Var(mean), with the variance from independent units by Taylor linearisation.

        This is n over the design effect of `survey::svymean(deff = "replace")`.
        """
        pulls = self.pulls(codes)
        variance = float(pulls @ pulls) / (1 - 1 / len(pulls))
        return 1 / variance if variance > 1e-24 else math.inf
