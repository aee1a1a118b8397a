"""`predict` holds a value that lies far outside its fitted range. This does so on a design."""

from collections.abc import Sequence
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

_GLANCE = 2000  # rows, whose range usually shows that a longer table has no value to hold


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
    def _values(self) -> Floats:
        """Held column by row. `used` always counts among these."""
        return self.design.unweighted(self.held)

    @cached_property
    def _ends(self) -> Ints:
        """The rows with each one's lowest and highest value."""
        return np.array([self._values.argmin(axis=1), self._values.argmax(axis=1)])

    @cached_property
    def _span(self) -> Floats:
        return np.take_along_axis(self._values.T, self._ends, axis=0)

    def beyond(self, fitted: Floats, coefficients: Floats) -> tuple[Ints, Floats]:
        """The rows that a model would hold, and their columns once held.

        `fitted` is √w · (1, x) of the rows that the model was fitted to.
        """
        used = coefficients[self.held].nonzero()[0]
        return self._beyond(used, fitted.T[self.held[used]] / fitted[:, 0])

    def tested(self, splits: Sequence[Split], coefficients: Floats) -> Floats:
        """Refit by row: each one's residuals on its test rows, and NaN on the others."""
        design, values = self.design, self._values
        residuals = design.family.residuals(coefficients, design.columns)
        for split, own, left in zip(splits, coefficients, residuals, strict=True):
            used = (split.test[self._ends].any(axis=0) & (own[self.held] != 0)).nonzero()[0]
            if len(used) and design.rows > 4 * _GLANCE:
                step = design.rows // _GLANCE
                if (seen := split.train[::step]).any():
                    used = self._passing(used, values[used, ::step][:, seen])[0]
            if len(used):
                rows, columns = self._beyond(used, values[used].compress(split.train, axis=1))
                left[rows] = design.family.residuals(own, columns)
            left[~split.test] = np.nan
        return residuals

    def cost(self, coefficients: Floats, spared: int) -> float:
        """The mean squared change in predictions, had so many rows at each end not been seen."""
        design, used = self.design, coefficients[self.held].nonzero()[0]
        places = [spared, -1 - spared]
        ends = np.partition(self._values[used], places)[:, places]
        varies = ends[:, 0] < ends[:, 1]
        rows, held = self._beyond(used[varies], ends[varies])
        residuals = design.family.residuals
        moved = residuals(coefficients, held) - residuals(coefficients, design.columns[rows])
        return float(moved @ moved) / design.rows

    def outlying(self, units: Units) -> Ints:
        """The units that would be held by a model fitted to the others, the furthest out first."""
        furthest = np.zeros(units.count)
        for values, ends in zip(self._values, units.codes[self._ends].T, strict=True):
            for unit in ends:
                own = slice(units.bounds[unit], units.bounds[unit + 1])
                others = np.delete(values, own)
                low, high = limits(others.min(), others.max())
                if np.ptp(others) and (
                    past := np.abs(values[own].clip(low, high) - values[own]).max()
                ):
                    furthest[unit] = max(furthest[unit], past)
        return (-furthest).argsort(kind="stable")[: np.count_nonzero(furthest)]

    def _passing(self, used: Ints, fitted: Floats) -> tuple[Ints, Floats, Floats]:
        """The columns in which some row passes the limits of these values, and those limits."""
        low, high = limits(fitted.min(axis=1), fitted.max(axis=1))
        passed: Bools = (self._span[0, used] < low) | (self._span[1, used] > high)
        return used[passed], low[passed], high[passed]

    def _beyond(self, used: Ints, fitted: Floats) -> tuple[Ints, Floats]:
        used, low, high = self._passing(used, fitted)
        if not len(used):
            return used, self.design.columns[:0]
        values, outside = self._values, np.zeros(self.design.rows, bool)
        for column, lowest, highest in zip(used, low, high, strict=True):
            outside |= (values[column] < lowest) | (values[column] > highest)
        rows = outside.nonzero()[0]
        columns = self.design.columns[rows]
        columns[:, self.held[used]] = values[used[:, None], rows].T.clip(low, high) * columns[:, :1]
        return rows, columns
