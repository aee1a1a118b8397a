"""The rows that a population really needs, found by running the procedure on many samples."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from core import Settings
from core.models.procedures import PROCEDURES

from .populations import Known

TOLERANCE = Settings.tolerance


@dataclass(frozen=True)
class Truth:
    rows_needed: int
    errors: dict[float, float]  # the mean true error at these multiples of the rows needed


def _mean(draw: Callable[[], float], least: int, most: int, precision: float = 0.03) -> float:
    draws = [draw() for _ in range(least)]
    while len(draws) < most and np.std(draws) > precision * np.mean(draws) * np.sqrt(len(draws)):
        draws.append(draw())
    return float(np.mean(draws))


def solve_rows(
    shortfall: Callable[[int], float],
    start: int = 200,
    repeats: int = 600,
    fewest: int = 20,
    least: int = 10,
) -> int:
    """The rows at which the mean of `shortfall(rows)`, a random draw, meets the tolerance.

    Three rough rounds come near. Six more take ever smaller steps (Robbins–Monro), which assumes
    nothing of how fast the shortfall falls. After `least` draws, a round ends once it is precise.
    """

    def mean_ratio(rows: float, count: int) -> float:
        draw = partial(shortfall, max(fewest, round(rows)))
        return _mean(draw, min(least, count), count) / TOLERANCE

    rows = float(start)
    for count in (repeats // 60, repeats // 30, repeats // 15):
        rows *= np.clip(mean_ratio(rows, max(count, 4)), 0.2, 8) ** 0.8
    for step in range(1, 7):
        rows *= np.exp(min(mean_ratio(rows, repeats // 6) - 1, 1.5) / (step + 0.25))
    return max(fewest, round(rows))


def truth_of(population: Known, procedure: str = "forward", repeats: int = 1200) -> Truth:
    """A wide table's samples cost far more, and differ less, so fewer of them are drawn."""
    rng, fit = np.random.default_rng(1), PROCEDURES[procedure]
    repeats //= 8 if population.is_wide else 1
    fewest = 20 if fit.tunes else population.columns + 10

    def shortfall(rows: int) -> float:
        return population.rehearse(fit, rows, rng) / population.stake

    needed = solve_rows(
        shortfall, max(10 * population.columns, 200), repeats, fewest, repeats // 15
    )
    shortfalls = {1: TOLERANCE}
    for multiple in (0.5, 2, 4):
        count = max(round(repeats / 30 / multiple**2), 3)
        draw = partial(shortfall, max(round(needed * multiple), fewest))
        shortfalls[multiple] = _mean(draw, count, count)
    errors = {at: population.floor + each * population.stake for at, each in shortfalls.items()}
    return Truth(needed, errors)
