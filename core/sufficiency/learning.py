"""How the error above the best possible falls as rows are added."""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..progress import Progress
from .world import World

_WORK = 1e8  # for all rehearsals together, in units of about a nanosecond
_PRECISION = 0.03  # relative standard error at which to stop early
_FEWEST_DRAWN = 8
_BANDWIDTH = 0.3  # in log rows


@dataclass(frozen=True, eq=False)
class LearningCurve:
    """Expected mean squared error against rows, in the response's squared units."""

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


class Rehearsals:
    """Runs of the whole procedure in one world, at several sizes, within a fixed budget."""

    def __init__(self, world: World, rng: np.random.Generator, progress: Progress) -> None:
        self._world, self._rng, self._progress = world, rng, progress
        self._log_rows: list[float] = []
        self._costs: list[float] = []  # excess × rows: nearly constant, so it smooths well
        self._spent = 0.0

    def run(self, rows: float, until_spent: float, at_least: int) -> None:
        """Rehearse at this size until that share of the budget is gone, or the mean is precise."""
        world, width = self._world, self._world.design.columns.shape[1]
        fewest = _FEWEST_DRAWN + int(world.design.layout.starts[world.design.layout.forced])
        rows = max(rows, fewest)
        drawn = round(min(rows, max(400, 10 * world.terms + 2 * fewest)))
        terms = min(3 * world.terms // 2 + 6, width)
        work = 2e5 + drawn * (terms * (80 + width) + width * min(width, drawn) / 20)
        if width > drawn:
            work += drawn * terms * width * drawn / 4
        for done in range(1, 1000):
            self._progress("Rehearsing on larger and smaller samples", min(self._spent, 1.0))
            self._log_rows.append(math.log(rows))
            self._costs.append(world.rehearse(rows, drawn, self._rng)[0] * rows)
            self._spent += work / _WORK
            if done >= at_least and self._spent >= until_spent:
                break
            if done % 10 == 0 and self.relative_error(rows) < _PRECISION:
                break

    def _weights(self, rows: Floats) -> Floats:
        distance = ((np.log(rows)[:, None] - self._log_rows) / _BANDWIDTH) ** 2
        weights: Floats = np.exp((distance.min(axis=1, keepdims=True) - distance) / 2)
        return weights / weights.sum(axis=1, keepdims=True)

    def relative_error(self, rows: float) -> float:
        """Of the excess at this size, from the number of rehearsals alone."""
        weights, costs = self._weights(np.array([rows]))[0], np.array(self._costs)
        mean, share = weights @ costs, weights @ weights
        # A few rehearsals cannot show their own spread; that of a χ² bounds it from below.
        spread = max(weights @ (costs / mean - 1) ** 2, 2 / (self._world.terms + 2))
        return math.sqrt(spread * share)

    def curve(self) -> LearningCurve:
        """In the design's units, with a floor of 0."""
        world = self._world
        rows = np.geomspace(4, 2 * math.exp(max(self._log_rows)), 120)
        cost = self._weights(rows) @ np.array(self._costs)
        # With very few rows the procedure falls back on the mean, which bounds its error.
        excess = np.minimum(cost / rows, world.signal + 4 * (world.signal + world.noise) / rows)
        falling = np.minimum.accumulate(excess) * rows**-1e-9
        return LearningCurve(rows, np.maximum(falling, 1e-300), 0.0, 0.0)

    def solve(self, excess: float) -> float:
        """The rows at which the expected excess is this much."""
        for until_spent, at_least in ((0.3, 2), (0.5, 2), (1.0, 4)):
            self.run(self.curve().rows_for(excess), until_spent, at_least)
        return self.curve().rows_for(excess)


def in_users_units(
    curve: LearningCurve, design_effect: float, error_unit: float, floor: float, goal: float
) -> LearningCurve:
    rows, excess = curve.rows * design_effect, curve.excess * error_unit
    return replace(curve, rows=rows, excess=excess, floor=floor, goal=goal)
