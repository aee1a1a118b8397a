"""How the error above the best possible falls as rows are added."""

import math
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import TINY, Floats
from ..models.procedure import Procedure
from ..progress import Progress, pulse
from ..settings import Settings
from .population import Rehearsable

# The budget counts work, in units of about a nanosecond, and not time: results must not depend
# on the machine.
_WORK = 1.3e8
_OVERHEAD = 1.3e5  # of one rehearsal, beside the procedure's own work
_SPAN = 4
_LADDER = (1, 1, 1 / _SPAN, _SPAN, 1, 1, 1)  # sizes, over the rows needed as known so far
_STEADY, _MORE = 0.1, 4  # an answer with more chance in it gets up to so many budgets more
_BANDWIDTH = 0.3  # in log rows
_POINTS = 120
# A draw with nearly collinear columns can miss by any amount, and must not decide the answer alone.
_WILDEST = 30  # times the median cost, or one parameter's if that is more


@dataclass(frozen=True, eq=False)
class LearningCurve:
    """Expected mean squared error against rows."""

    rows: Floats
    excess: Floats  # above the floor; past the last of `rows` it falls as 1/N
    floor: float  # the best that these candidates can do
    stake: float  # what a tolerance is a share of

    def error_at(self, rows: ArrayLike) -> Floats:
        wanted = np.log(np.asarray(rows, float))
        known = np.log(self.rows)
        beyond = np.maximum(wanted - known[-1], 0)
        error: Floats = self.floor + np.exp(np.interp(wanted, known, np.log(self.excess)) - beyond)
        return error

    def rows_for(self, error: float) -> float:
        """The rows at which the curve comes down to this error; infinite if it never does."""
        if error <= self.floor:
            return math.inf
        wanted, known = -math.log(error - self.floor), -np.log(self.excess)
        return math.exp(np.interp(wanted, known, np.log(self.rows)) + max(wanted - known[-1], 0))

    def within(self, tolerance: float) -> float:
        """The error that falls short of the best by this much."""
        return self.floor + tolerance * self.stake

    @property
    def usual_need(self) -> float:
        """The rows needed at the default tolerance."""
        return self.rows_for(self.within(Settings.tolerance))

    def stretched(self, rows: float) -> Self:
        return replace(self, rows=self.rows * rows)

    def scaled(self, error: float) -> Self:
        return type(self)(self.rows, self.excess * error, self.floor * error, self.stake * error)


class Rehearsals:
    """Runs of a procedure on one population, within a fixed budget. No goal has a say in them."""

    def __init__(
        self,
        pilot: Rehearsable[Any],
        procedure: Procedure[Any],
        rows: float,
        rng: np.random.Generator,
        progress: Progress,
    ) -> None:
        self._pilot, self._procedure, self._rng = pilot, procedure, rng
        # A model that cannot shrink spends so many rows before it gains from any.
        self._sunk = 0 if procedure.tunes else len(pilot.coefficients) + 1
        self._runs: list[tuple[float, float, float]] = []  # rows, excess and luck
        spent, rungs = 0.0, len(_LADDER) + 1
        for rung, multiple in enumerate((None, *_LADDER)):
            progress("Rehearsing on larger and smaller samples", rung / rungs)
            size = multiple * self.curve().usual_need if multiple else rows
            spent += self._rehearse(size, (rung + 1) / rungs - spent)
        spent = 0.0
        while spent < _MORE and self.relative_error(size := self.curve().usual_need) > _STEADY:
            progress("Rehearsing further", spent / _MORE)
            spent += self._rehearse(size, 1 / _MORE)

    def _rehearse(self, rows: float, budget: float) -> float:
        """At least once. Gives the share of a budget that it took."""
        pilot, procedure = self._pilot, self._procedure
        rows = max(rows, self._sunk + pilot.fewest)
        share = (_OVERHEAD + pilot.work(procedure, rows)) / _WORK
        count = max(round(budget / share), 1)
        for _ in range(count):
            pulse()
            draw = pilot.draw(rows, self._rng)
            excess = pilot.excess_loss(draw, pilot.fitted(procedure, draw))
            self._runs.append((rows, max(excess, TINY), draw.luck))
        return count * share

    def curve(self) -> LearningCurve:
        pilot, sizes = self._pilot, np.unique([run[0] for run in self._runs])
        weights, (costs, luck) = self._weights(sizes), self._costs()
        means = weights @ costs
        at_sizes = np.log(means) - np.clip(weights @ luck / means, -1, 1)
        rows = np.geomspace(self._sunk + 1, sizes[-1], _POINTS)
        excess = np.exp(np.interp(np.log(rows), np.log(sizes), at_sizes)) / (rows - self._sunk)
        if not self._sunk:  # with very few rows it falls back on the mean
            mean_alone = pilot.variance * (1 + 1 / rows) - pilot.floor
            excess = np.minimum(excess, np.maximum(mean_alone, means[0] / sizes[0]))
        falling = np.minimum.accumulate(excess) * rows**-1e-9
        return LearningCurve(rows, np.maximum(falling, TINY), pilot.floor, pilot.stake)

    def relative_error(self, rows: float) -> float:
        """Of the excess at this size, from the number of rehearsals alone."""
        weights, (costs, luck) = self._weights(np.array([rows]))[0], self._costs()
        left = costs - luck
        spread = weights @ ((left - weights @ left) / (weights @ costs)) ** 2
        return math.sqrt(spread * (weights @ weights))

    def _costs(self) -> tuple[Floats, Floats]:
        """Excess × rows to spare, which is nearly constant, and the part of it that is luck.

        A draw's luck averages 0, so taking it out leaves the mean alone and steadies it.
        """
        rows, excess, luck = np.array(self._runs).T
        costs, luck = excess * (rows - self._sunk), luck * (rows - self._sunk)
        costs = np.minimum(costs, _WILDEST * max(np.median(costs), self._pilot.floor))
        centred = luck - luck.mean()
        return costs, luck * np.clip(centred @ costs / (centred @ centred + TINY), 0, 1)

    def _weights(self, rows: Floats) -> Floats:
        run_at = np.log([run[0] for run in self._runs])
        distance = ((np.log(rows)[:, None] - run_at) / _BANDWIDTH) ** 2
        weights: Floats = np.exp((distance.min(axis=1, keepdims=True) - distance) / 2)
        weights /= weights.sum(axis=1, keepdims=True)
        return weights
