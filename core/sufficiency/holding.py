"""`predict` holds a value that lies far outside its fitted range. This does so on a design."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..rows.trends import trends
from ..sample.design import Design
from ..sample.encoder import limits
from ..sample.sample import Sample
from ..sample.splits import Split
from ..sample.units import Units


@dataclass(frozen=True, eq=False)
class Holding:
    """A function of a predictor is held by its own range, which is near enough."""

    design: Design
    held: Ints  # the design's columns that are neither a category nor a trend in time

    @classmethod
    def of(cls, sample: Sample) -> Self:
        free = trends(sample)
        held = [
            term.function != "factor" and free.isdisjoint(term.sources) for term in sample.terms
        ]
        return cls(
            sample.design, np.repeat([False, *held], sample.design.layout.widths).nonzero()[0]
        )

    @cached_property
    def values(self) -> Floats:
        """Held column by row."""
        return np.divide(self.design.columns.T[self.held], self.design.root_weights, order="C")

    @cached_property
    def _ends(self) -> Ints:
        """The rows with each one's lowest and highest value."""
        return np.array([self.values.argmin(axis=1), self.values.argmax(axis=1)])

    @cached_property
    def _span(self) -> Floats:
        return np.take_along_axis(self.values.T, self._ends, axis=0)

    def beyond(self, fitted: Floats, coefficients: Floats) -> tuple[Ints, Floats]:
        """The rows that a model would hold, and their columns once held.

        `fitted` is √w · (1, x) of the rows that the model was fitted to.
        """
        used = coefficients[self.held].nonzero()[0]
        return self._beyond(used, fitted.T[self.held[used]] / fitted[:, 0])

    def tested(self, split: Split, coefficients: Floats) -> Floats:
        """A refit's residuals on its test rows, and NaN on the others."""
        design, test = self.design, split.test
        residuals = design.family.residuals(coefficients, design.columns)
        used = (test[self._ends].any(axis=0) & (coefficients[self.held] != 0)).nonzero()[0]
        if len(used):
            rows, columns = self._beyond(used, self.values[used].compress(split.train, axis=1))
            residuals[rows] = design.family.residuals(coefficients, columns)
        return np.where(test, residuals, np.nan)

    def outlying(self, units: Units) -> Ints:
        """The units that would be held by a model fitted to the others, the furthest out first."""
        furthest = np.zeros(units.count)
        for values, ends in zip(self.values, units.codes[self._ends].T, strict=True):
            for unit in ends:
                own = slice(units.bounds[unit], units.bounds[unit + 1])
                others = np.delete(values, own)
                low, high = limits(others.min(), others.max())
                if np.ptp(others) and (
                    past := np.abs(values[own].clip(low, high) - values[own]).max()
                ):
                    furthest[unit] = max(furthest[unit], past)
        return (-furthest).argsort(kind="stable")[: np.count_nonzero(furthest)]

    def _beyond(self, used: Ints, fitted: Floats) -> tuple[Ints, Floats]:
        low, high = limits(fitted.min(axis=1), fitted.max(axis=1))
        passed: Bools = (self._span[0, used] < low) | (self._span[1, used] > high)
        if not passed.any():
            return used[:0], self.design.columns[:0]
        used, low, high = used[passed], low[passed, None], high[passed, None]
        values = self.values[used]
        rows = ((values < low) | (values > high)).any(axis=0).nonzero()[0]
        columns = self.design.columns[rows]
        columns[:, self.held[used]] = values[:, rows].clip(low, high).T * columns[:, :1]
        return rows, columns
