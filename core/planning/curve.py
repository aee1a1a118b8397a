"""A plan's learning curve, by formula or by rehearsal. A goal only reads it."""

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..diagnostics.search import fewest
from ..models.procedure import Procedure
from ..progress import Progress, silent
from ..settings import Settings
from ..sufficiency.learning import LearningCurve, Rehearsals
from .supposed import Supposed


@dataclass(frozen=True)
class Formula:
    """For a model with all terms. Stretched along the rows, it is a first guess at any curve."""

    population: Supposed
    stretch: float = 1.0

    def error_at(self, rows: ArrayLike) -> Floats:
        each = np.vectorize(self.population.all_terms_excess, otypes=[float])
        error: Floats = self.population.floor + each(np.divide(rows, self.stretch))
        return error

    def rows_for(self, error: float) -> float:
        """The fewest that bring it down to this error; infinite if none do."""
        excess, allowed = self.population.all_terms_excess, error - self.population.floor
        return fewest(lambda rows: excess(rows / self.stretch) <= allowed, 1) or math.inf

    @property
    def usual_need(self) -> float:
        """The rows needed at the default tolerance."""
        return self.rows_for(self.population.floor + Settings.tolerance * self.population.stake)


def rehearsed(
    population: Supposed, procedure: Procedure[Any], seed: int, progress: Progress = silent
) -> LearningCurve:
    """It is kept, so that a new goal needs no new rehearsal."""
    if not (kept := _kept(population, procedure, seed)):
        start, rng = Formula(population).usual_need, np.random.default_rng(seed)
        kept.append(Rehearsals(population, procedure, start, rng, progress).curve())
    return kept[0]


@lru_cache(maxsize=256)
def _kept(population: Supposed, procedure: Procedure[Any], seed: int) -> list[LearningCurve]:
    return []
