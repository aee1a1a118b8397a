"""How the error above the best possible falls as rows are added."""

import math
from dataclasses import dataclass
from statistics import median_low
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..models.procedure import Procedure
from ..progress import Progress
from .pilot import Pilot

# The budget counts work, in units of about a nanosecond, and not time: results must not depend
# on the machine. Samples that took longer to read get more.
_WORK = 1e8
_WORK_PER_VALUE = 400
_PRECISION = 0.03  # relative standard error at which to stop early
_VAGUE = 0.1  # and above which a sample with extreme rows gets up to three times the budget
_ERRATIC = 2  # the costs' variance over their squared mean: without such rows it stays below this
# A draw that lacks one extreme row can miss it by any amount, and must not decide the answer alone.
_WILDEST = 500  # times the median cost
_BANDWIDTH = 0.3  # in log rows


@dataclass(frozen=True, eq=False)
class LearningCurve:
    """Expected mean squared error against rows."""

    rows: Floats
    excess: Floats  # above the floor; past the last of `rows` it falls as 1/N
    floor: float  # the best that these candidates can do
    goal: float  # the error that counts as enough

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

    def scaled(self, rows: float, error: float) -> "LearningCurve":
        return LearningCurve(
            self.rows * rows, self.excess * error, self.floor * error, self.goal * error
        )


class Rehearsals:
    """Runs of a procedure on one population, at several sizes, within a fixed budget."""

    def __init__(
        self, pilot: Pilot, procedure: Procedure[Any], rng: np.random.Generator, progress: Progress
    ) -> None:
        self._pilot, self._procedure, self._rng, self._progress = pilot, procedure, rng, progress
        # A model that cannot shrink spends so many rows before it gains from any.
        self._sunk = 0 if procedure.tunes else len(pilot.coefficients) + 1
        self._log_rows: list[float] = []
        self._costs: list[float] = []  # excess × rows to spare: nearly constant, so it smooths well
        self._budget = min(max(_WORK, _WORK_PER_VALUE * pilot.design.columns.size), 4 * _WORK)
        self._spent = 0.0

    def run(self, rows: float, until_spent: float, at_least: int) -> None:
        """Rehearse at this size until that share of the budget is gone, or the mean is precise."""
        pilot, procedure, earlier = self._pilot, self._procedure, self._costs
        rows = max(rows, self._sunk + pilot.fewest)
        share = pilot.work(procedure, rows) / self._budget
        precision = _PRECISION if procedure.tunes else _PRECISION / 2  # its range is narrower
        costs: list[float] = []
        while len(costs) < at_least or self._spent < until_spent:
            self._progress("Rehearsing on larger and smaller samples", min(self._spent, 1.0))
            costs.append(pilot.rehearse(procedure, rows, self._rng) * (rows - self._sunk))
            self._log_rows.append(math.log(rows))
            self._spent += share
            if len(costs) % (10 if procedure.tunes else 40) == 0:
                self._costs = earlier + _reined_in(costs)
                if self.relative_error(rows) < precision:
                    break
        self._costs = earlier + _reined_in(costs)

    def solve(self, goal: float) -> None:
        """Spend the rest of the budget closing in on the size at which the error is `goal`."""
        for until_spent, at_least in ((0.25, 2), (0.45, 2), (1.0, 4)):
            self.run(self.curve(goal).rows_for(goal), until_spent, at_least)
        for until_spent in (1.5, 2.0, 2.5, 3.0):
            rows = self.curve(goal).rows_for(goal)
            if self._spread(rows) <= _ERRATIC or self.relative_error(rows) <= _VAGUE:
                break
            self.run(rows, until_spent, at_least=0)

    def relative_error(self, rows: float) -> float:
        """Of the excess at this size, from the number of rehearsals alone."""
        weights = self._weights(np.array([rows]))[0]
        # A few rehearsals cannot show their own spread; that of a χ² bounds it from below.
        least = 2 / (self._pilot.terms(rows) + 2)
        return math.sqrt(np.clip(self._spread(rows), least, _WILDEST) * (weights @ weights))

    def curve(self, goal: float = 0.0) -> LearningCurve:
        pilot = self._pilot
        rows = np.geomspace(max(self._sunk + 1, 4), 2 * math.exp(max(self._log_rows)), 120)
        sizes = np.unique(self._log_rows)
        at_sizes = np.maximum(self._weights(np.exp(sizes)) @ np.array(self._costs), 1e-300)
        cost = np.exp(np.interp(np.log(rows), sizes, np.log(at_sizes)))
        excess = cost / (rows - self._sunk)
        if self._procedure.tunes:  # with very few rows it falls back on the mean
            excess = np.minimum(excess, pilot.variance - pilot.floor + 4 * pilot.variance / rows)
        falling = np.minimum.accumulate(excess) * rows**-1e-9
        return LearningCurve(rows, np.maximum(falling, 1e-300), pilot.floor, goal)

    def _spread(self, rows: float) -> float:
        weights, costs = self._weights(np.array([rows]))[0], np.array(self._costs)
        return float(weights @ (costs / (weights @ costs) - 1) ** 2)

    def _weights(self, rows: Floats) -> Floats:
        distance = ((np.log(rows)[:, None] - self._log_rows) / _BANDWIDTH) ** 2
        weights: Floats = np.exp((distance.min(axis=1, keepdims=True) - distance) / 2)
        weights /= weights.sum(axis=1, keepdims=True)
        return weights


def _reined_in(costs: list[float]) -> list[float]:
    ceiling = _WILDEST * median_low(costs or [0.0])
    return [min(cost, ceiling) for cost in costs]
