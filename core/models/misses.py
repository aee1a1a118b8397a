"""How far held-out predictions missed, which gives a new prediction its interval."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats

_LEVELS = np.linspace(0, 1, 401)
_MOST = 20_000  # misses that are sorted


@dataclass(frozen=True, eq=False)
class Misses:
    """Observed less predicted, in the units of the response as modelled."""

    quantiles: Floats  # evenly spaced, from the lowest to the highest
    rows: float  # effective ones, behind them

    @classmethod
    def of(cls, misses: Floats, weights: Floats, rows: float) -> Self:
        """From refit by row, NaN where a row was not tested on."""
        tested = ~np.isnan(misses)
        step = int(tested.sum()) // _MOST + 1
        values = misses[tested][::step]
        order = values.argsort()
        weights = np.broadcast_to(weights, misses.shape)[tested][::step][order]
        places = (weights.cumsum() - weights / 2) / weights.sum()
        return cls(np.interp(_LEVELS, places, values[order]), rows)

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
