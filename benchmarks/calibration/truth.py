"""The rows that a population really needs, found by running the procedure on many samples."""

from collections.abc import Callable

import numpy as np

from core import Settings
from core.models.procedures import PROCEDURES

from .populations import Known, Real

TOLERANCE = Settings("y").tolerance


def solve_rows(
    shortfall: Callable[[int], float],
    start: int = 200,
    repeats: int = 600,
    fewest: int = 20,
    precision: float = 0.03,
) -> int:
    """The rows at which the mean of `shortfall(rows)`, a random draw, meets the tolerance.

    Three rough rounds come near. Six more take ever smaller steps (Robbins–Monro), which assumes
    nothing of how fast the shortfall falls. A round ends once its mean is known to `precision`.
    """

    def mean_ratio(rows: float, count: int) -> float:
        draws: list[float] = []
        while len(draws) < count and (len(draws) < 10 or _relative_error(draws) > precision):
            draws.append(shortfall(max(fewest, round(rows))))
        return float(np.mean(draws)) / TOLERANCE

    rows = float(start)
    for count in (repeats // 60, repeats // 30, repeats // 15):
        rows *= np.clip(mean_ratio(rows, max(count, 10)), 0.2, 8) ** 0.8
    for step in range(1, 7):
        rows *= np.exp(min(mean_ratio(rows, repeats // 6) - 1, 1.5) / (step + 0.25))
    return max(fewest, round(rows))


def _relative_error(draws: list[float]) -> float:
    return float(np.std(draws) / np.mean(draws) / np.sqrt(len(draws)))


def true_rows_needed(population: Known, repeats: int = 600, procedure: str = "forward") -> int:
    """Near the rows needed signal is certain, so the procedure runs without the test for it."""
    rng = np.random.default_rng(1)

    def shortfall(rows: int) -> float:
        return population.rehearse(PROCEDURES[procedure], rows, rng) / population.stake

    if isinstance(population, Real):  # rare samples miss by a great deal, and must be waited for
        return solve_rows(shortfall, repeats=5 * repeats, precision=0)
    return solve_rows(shortfall, repeats=repeats)
