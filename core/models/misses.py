"""How far held-out predictions missed, which gives a new prediction its interval."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Floats, Ints

_LEVELS = np.linspace(0, 1, 401)
_MOST = 20_000  # misses that are sorted


@dataclass(frozen=True, eq=False)
class Misses:
    """Observed less predicted, in the units of the response as modelled."""

    values: Floats
    weights: Floats
    owners: Ints  # the row that each was made on
    rows: float  # effective ones, behind them

    @classmethod
    def of(cls, misses: Floats, weights: Floats, rows: float) -> Self:
        """From refit by row, NaN where a row was not tested on."""
        tested = ~np.isnan(misses)
        step = int(tested.sum()) // _MOST + 1
        owners = np.nonzero(tested)[1][::step].copy()
        return cls(misses[tested][::step].copy(), weights[owners], owners, rows)

    def over(self, factors: Floats) -> Self:
        """Each divided by its row's factor."""
        return replace(self, values=self.values / factors[self.owners])

    @cached_property
    def quantiles(self) -> Floats:
        """Evenly spaced, from the lowest to the highest."""
        order = self.values.argsort()
        weights = self.weights[order]
        places = (weights.cumsum() - weights / 2) / weights.sum()
        return np.interp(_LEVELS, places, self.values[order])

    def interval(self, level: float) -> tuple[float, float]:
        """A new miss is as likely to take any of the N + 1 places among N earlier ones."""
        tail = ((1 - level) / 2 * (self.rows + 1) - 0.5) / self.rows
        low, high = np.interp([tail, 1 - tail], _LEVELS, self.quantiles).tolist()
        if tail < 0.5 / self.rows:  # further out than these rows reach
            from scipy.special import stdtrit

            spread = float(np.sqrt(np.mean(self.quantiles**2)))
            reach = spread * float(stdtrit(max(self.rows - 1, 1), (1 + level) / 2))
            low, high = min(low, -reach), max(high, reach)
        return float(low), float(high)
