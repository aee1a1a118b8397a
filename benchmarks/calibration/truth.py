"""The rows that a population really needs, found by running the procedure on many samples."""

from collections.abc import Callable

import numpy as np

from core import Settings
from core.report.model import Model
from core.sample.prepare import prepare
from core.validation.leave_one_out import cross_validate, unit_losses
from core.validation.rules import level_point

from .populations import Population, Real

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


def recommended_model(frame, settings: Settings) -> Model:
    """Algorithm 2's model, without the rest of a check. Near the rows needed signal is certain."""
    sample = prepare(frame, settings)
    validated = cross_validate(sample.design, sample.units, None)
    losses = unit_losses(validated.residuals, sample.units)
    k = level_point(losses.mean(axis=1), losses)
    values = sample.design.unscaled(validated.path.coefficients(k)[k])
    return Model((), values[0], dict(zip(sample.labels, values[1:], strict=True)))


def true_rows_needed(population: Population, repeats: int = 600) -> int:
    rng = np.random.default_rng(1)

    def shortfall(rows: int) -> float:
        model = recommended_model(population.draw(rows, rng), Settings("y"))
        return population.shortfall(population.error(model))

    if isinstance(population, Real):  # rare samples miss by a great deal, and must be waited for
        return solve_rows(shortfall, repeats=5 * repeats, precision=0)
    return solve_rows(shortfall, repeats=repeats)
