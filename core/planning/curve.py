"""A plan's learning curve: the error above the best possible, against rows.

There is one curve for a population and a procedure. A goal only reads it.
"""

import math
from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Protocol

import numpy as np

from ..diagnostics.search import fewest
from ..models.procedure import Procedure
from ..progress import Progress, silent
from ..settings import Settings
from .supposed import Supposed

_PRECISION = 0.012  # relative standard error at which a rung is done
_WORK = 2e8  # for a rung, counted in about nanoseconds: results must not depend on the machine
_PER_DRAW, _PER_VALUE = 3e5, 25
_BATCH, _FEWEST_REHEARSALS = 40, 4
_HIGHEST_RUNG = 40


class Curve(Protocol):
    def excess(self, rows: float) -> float: ...

    def rows_for(self, excess: float) -> int | None:
        """The fewest rows that bring it down to this; None if no number does."""


@dataclass(frozen=True)
class Formula:
    """For a model with all terms. Stretched along the rows, it is a first guess at any curve."""

    population: Supposed
    stretch: float = 1.0

    def excess(self, rows: float) -> float:
        return self.population.all_terms_excess(rows / self.stretch)

    def rows_for(self, excess: float) -> int | None:
        return fewest(lambda rows: self.excess(rows) <= excess, 1)


def usual_rows(population: Supposed) -> int:
    """By the formula, at the default tolerance."""
    rows = Formula(population).rows_for(Settings.tolerance * population.stake)
    assert rows is not None
    return rows


@dataclass(frozen=True)
class Rehearsed:
    """The procedure run on fresh samples, at a ladder of sizes that double, each when first needed.

    Rung 0 is at the `usual_rows`, so the ladder follows the signal
    smoothly, and every rung starts from the same seed.
    """

    population: Supposed
    procedure: Procedure[Any]
    smallest: int  # rows that the procedure can be run on
    seed: int = 0
    progress: Progress = silent

    def excess(self, rows: float) -> float:
        rows = max(rows, self.smallest)
        rung = 0
        while self._rows(rung) > rows:
            rung -= 1
        while self._rows(rung + 1) <= rows:
            rung += 1
        below, above = self._rows(rung), self._rows(rung + 1)
        if rows == below:
            return self._mean_excess(below)
        spare = np.log(np.array([rows, below, above]) - self._sunk)
        ends = np.log([self._mean_excess(below), self._mean_excess(above)])
        return math.exp(np.interp(spare[0], spare[1:], ends))

    def rows_for(self, excess: float) -> int | None:
        if excess <= 0:
            return None
        rung = 0
        while self._mean_excess(self._rows(rung)) > excess:
            if (rung := rung + 1) > _HIGHEST_RUNG:
                return None
        while self._mean_excess(self._rows(rung)) <= excess:
            if self._rows(rung) == self.smallest:
                return self.smallest
            rung -= 1
        between = range(self._rows(rung), self._rows(rung + 1) + 1)
        return between[bisect_left(between[:-1], True, key=lambda n: self.excess(n) <= excess)]

    @property
    def _sunk(self) -> int:
        """A model that cannot shrink spends so many rows before it gains from any."""
        return 0 if self.procedure.tunes else self.population.predictors + 1

    @cached_property
    def _middle(self) -> int:
        return usual_rows(self.population)

    def _rows(self, rung: int) -> int:
        size, rows = self.population.cluster_size, (self._middle - self._sunk) * 2.0**rung
        return max(size * math.ceil((self._sunk + rows) / size), self.smallest)

    def _mean_excess(self, rows: int) -> float:
        known = _known(self.population, self.procedure, self.seed)
        if rows not in known:
            known[rows] = self._rehearse(rows)
        return known[rows]

    def _rehearse(self, rows: int) -> float:
        population, procedure = self.population, self.procedure
        drawn, width = population.drawn_for(rows), population.predictors + 2
        work = _PER_DRAW + _PER_VALUE * drawn * width + procedure.work(drawn, width, width)
        most = max(int(_WORK / work / population.effort), _FEWEST_REHEARSALS)
        rng, runs = np.random.default_rng(self.seed), []
        for done in range(1, most + 1):
            self.progress(f"Rehearsing on samples of {rows:,} rows", done / most)
            draw = population.draw(rows, rng)
            runs.append(
                (population.excess_loss(draw, population.fitted(procedure, draw)), draw.luck)
            )
            if done % _BATCH == 0 and _without_luck(runs)[1] < _PRECISION:
                break
        return _without_luck(runs)[0]


@lru_cache(maxsize=256)
def _known(population: Supposed, procedure: Procedure[Any], seed: int) -> dict[int, float]:
    """The mean excess by rows, so that a new goal needs no new rehearsal."""
    return {}


def _without_luck(runs: list[tuple[float, float]]) -> tuple[float, float]:
    """The mean excess and its relative standard error, with luck as a control variate."""
    excess, luck = np.array(runs).T
    relative, centred = excess / excess.mean(), luck / luck.mean() - 1
    slope = float(np.clip(relative @ centred / max(centred @ centred, 1e-300), 0, 1))
    error = float(np.std(relative - slope * centred, ddof=1)) / math.sqrt(len(runs))
    return float(excess.mean() / luck.mean() ** slope), error
