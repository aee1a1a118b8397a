"""Lesson 5: K1 and the shortfall, on average, as one setting of the simulation moves."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..arrays import Floats
from ..models.procedures import FORWARD
from ..progress import Progress, silent
from ..sample.prepare import prepare
from ..sample.simulate import Simulation, simulate
from ..validation.evaluate import recommend
from .marking import models_on
from .repeat import replicas, run_each

BASE = Simulation(rows=150, candidates=12, true_terms=5, noise=1.0)
VALUES: dict[str, tuple[Any, ...]] = {
    "rows": (25, 40, 60, 100, 150, 250, 400),
    "noise": (0.1, 0.2, 0.4, 0.7, 1.0, 1.5, 2.0, 3.0),
    "candidates": (5, 8, 12, 20, 30, 50),
}
REPEATS = 100


@dataclass(frozen=True, eq=False)
class Sweep:
    """Means over samples, with an entry for each of the setting's values."""

    setting: str
    values: tuple[Any, ...]
    repeats: int
    k1: Floats  # Algorithm 2's
    real: Floats  # how many of those terms are real
    shortfall: Floats  # (E − F)/min(F, V − F), which the verdict holds against the tolerance


def varied(setting: str, value: Any, seed: int = 0) -> Simulation:
    return replace(BASE, seed=seed, **{setting: value})


def sweep(
    setting: str,
    repeats: int = REPEATS,
    *,
    seed: int = 0,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Sweep:
    values = VALUES[setting]
    recipes = [each for value in values for each in replicas(varied(setting, value, seed), repeats)]
    results = np.reshape(run_each(_one_sample, recipes, jobs, progress), (len(values), repeats, -1))
    return Sweep(setting, values, repeats, *results.mean(axis=1).T)


def _one_sample(simulation: Simulation) -> tuple[float, float, float]:
    """Algorithm 2 alone, since the other curves would take most of the time."""
    simulated = simulate(simulation)
    sample, truth = prepare(simulated.frame, simulated.settings), simulated.truth
    chosen = recommend(FORWARD, sample.design, sample.units)
    k1, models = chosen.size, models_on(chosen.fits, sample, truth)
    return k1, k1 - models.garbage(k1), truth.shortfall(models.true_error[k1])
