"""The rows that a population really needs, found by running the procedure on many samples."""

from collections.abc import Callable

import numpy as np

from core import Settings
from core.sample.prepare import prepare
from core.selection.leave_one_out import cross_validate, unit_losses
from core.selection.rules import level_point

from .populations import Model, Population

TOLERANCE = Settings("y").tolerance


def solve_rows(
    shortfall: Callable[[int], float], start: int = 200, repeats: int = 600, fewest: int = 20
) -> int:
    """The rows at which the mean of `shortfall(rows)`, a random draw, meets the tolerance.

    A few rough rounds come near; the last three are pooled, taking shortfall to fall as 1/N. A
    round ends early once its mean is known to 3%.
    """
    rows, estimates = start, []
    for count in (10, 20, 40, repeats // 3, repeats // 3, repeats // 3):
        draws: list[float] = []
        while len(draws) < count and (len(draws) < 10 or _relative_error(draws) > 0.03):
            draws.append(shortfall(rows))
        estimates.append(rows * float(np.mean(draws)) / TOLERANCE)
        # The step is damped, as the shortfall can fall faster than 1/N.
        rows = max(fewest, round(rows * np.clip(estimates[-1] / rows, 0.2, 8) ** 0.8))
    return round(float(np.mean(estimates[-3:])))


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

    return solve_rows(shortfall, repeats=repeats)
