"""A population like the sample in which the truth is known, to rehearse the procedure on."""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats
from ..sample.design import Design
from ..sample.sample import Sample
from ..sample.units import Units
from ..selection.curves import Curves
from ..selection.leave_one_out import cross_validate
from ..selection.rules import level_point


@dataclass(frozen=True, eq=False)
class World:
    """The sample's own rows, each with its own held-out residual under a random sign.

    Real rows keep the skew, the leverage and the unequal noise that normal ones would lack, and
    the random sign makes `coefficients` exactly the best model. Errors are in the design's units.
    """

    design: Design
    factor: Floats  # gives any prediction the same length as the rows do
    coefficients: Floats
    fitted: Floats
    residuals: Floats
    terms: int  # about how many the procedure will keep

    @property
    def noise(self) -> float:
        return float(self.residuals @ self.residuals) / self.design.rows

    @property
    def signal(self) -> float:
        return float(self.fitted @ self.fitted) / self.design.rows

    @property
    def stake(self) -> float:
        """What a shortfall is a share of: min(F, V − F)."""
        return min(self.noise, self.signal)

    def rehearse(self, rows: float, drawn: int, rng: np.random.Generator) -> tuple[float, int]:
        """Run the procedure on a new sample of `rows`: the error above the best, and its K1.

        Only `drawn` rows are drawn. Less noise on fewer rows gives the same precision.
        """
        pick = rng.integers(self.design.rows, size=drawn)
        columns = self.design.columns[pick]
        noise = np.copysign(self.residuals[pick], rng.random(drawn) - 0.5)
        columns[:, -1] = self.fitted[pick] + noise * math.sqrt(drawn / rows)
        validated = cross_validate(
            replace(self.design, columns=columns),
            Units.rows(drawn),
            None,
            first_try=3 * self.terms // 2 + 6,
        )
        losses = validated.residuals**2
        k = level_point(losses.mean(axis=1), losses, self.stake)
        miss = self.factor @ (validated.path.coefficients(k)[k] - self.coefficients)
        # Estimating r parameters costs r/(n − r), not r/n: take out what the short cut added.
        rank = validated.path.ranks[k]
        crowding = (1 - rank / drawn) / (1 - rank / max(rows, drawn))
        return float(miss @ miss) / self.design.rows * crowding, k


def world_like(sample: Sample, curves: Curves, k: int, r2: float) -> World:
    """The refits' average model of k terms, made as strong as `r2` says."""
    design = sample.design
    coefficients = np.mean([fit.coefficients[k] for fit in curves.refits], axis=0)
    coefficients[0] = 0.0
    fitted = design.x @ coefficients
    variance = float(design.y @ design.y)
    strength = math.sqrt(r2 * variance / max(fitted @ fitted, 1e-300))
    residuals = curves.residuals
    residuals = residuals * math.sqrt((1 - r2) * variance / (residuals @ residuals))
    factor = curves.path.factor[:, :-1]
    return World(design, factor, coefficients * strength, fitted * strength, residuals, k)
