"""The population that a plan supposes: normal predictors, with straight-line effects."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, Self, get_args

import numpy as np

from ..arrays import Floats
from ..models.procedure import Procedure
from ..sample.design import Design, Layout
from ..sample.units import FEWEST_GROUPS, Units
from ..sufficiency.miniature import AMPLE, PER_PARAMETER, crowding
from ..sufficiency.population import Rehearsable
from ..sufficiency.rows_needed import FEWEST_TO_JUDGE
from ..validation.evaluate import Chosen, recommend

Spread = Literal["tapering", "few", "equal"]
"""Of the signal: effects of 1, 1/2, 1/3, …; on three predictors alone; or on all alike."""

SPREADS: tuple[Spread, ...] = get_args(Spread)
FEW = 3

_DRAWN_CLUSTERS = 40  # at least
_PER_VALUE = 25  # nanoseconds to draw one
_TIMES_A_CHECKS = 6  # budget


@dataclass(frozen=True, eq=False)
class Drawn:
    design: Design
    units: Units
    rows: float  # that it stands for
    luck: float  # the part of its excess that its noise alone foretells: 0 on average


@dataclass(frozen=True)
class Supposed(Rehearsable[Drawn]):
    """The response has variance 1.

    Sums are done on z, the independent normals from which the predictors are mixed.
    """

    predictors: int
    r2: float
    correlation: float = 0.0
    cluster_size: int = 1
    icc: float = 0.0
    predictor_icc: float = 0.0
    spread: Spread = "tapering"

    effort = 1  # of one rehearsal, against least squares

    @property
    def floor(self) -> float:
        return self.variance * (1 - self.r2)

    @property
    def variance(self) -> float:
        return 1.0

    @property
    def fewest(self) -> int:
        clusters = FEWEST_GROUPS + self.predictors * (self.predictor_icc == 1)
        return max(FEWEST_TO_JUDGE, clusters * self.cluster_size)

    @cached_property
    def coefficients(self) -> Floats:  # type: ignore[override]
        """The intercept and the slopes, up to their scale. Signs alternate, or one correlated
        predictor could stand in for all the others."""
        place = np.arange(self.predictors)
        sizes = {
            "tapering": 1 / (place + 1),
            "few": 1.0 * (place < FEW),
            "equal": np.ones(len(place)),
        }
        return np.append(0.0, sizes[self.spread] * (-1.0) ** place)

    def work(self, procedure: Procedure[Any], rows: float) -> float:
        """Counted low, for more rehearsals: nothing else in a plan is in doubt, so chance shows."""
        drawn, width = self.drawn_for(rows), self.predictors + 2
        work = _PER_VALUE * drawn * width + procedure.work(drawn, width, width)
        return self.effort * work / _TIMES_A_CHECKS

    @property
    def strength(self) -> dict[str, float | None]:
        return {"r2": self.r2, "auc": None}

    def weaker(self, share: float) -> Self:
        """With this share of the signal."""
        return replace(self, r2=float(f"{self.r2 * share + 1e-12:.2g}"))

    def design_effect(self, predictor_icc: float) -> float:
        """Of a slope, for a predictor that is so alike within a cluster; 1 gives the mean's."""
        return 1 + (self.cluster_size - 1) * self.icc * predictor_icc

    @property
    def crowded_at(self) -> float:
        """The rows at which the error of a model with all terms becomes infinite."""
        return (self.predictors + 2) * self._rows_per_new_row

    @property
    def _rows_per_new_row(self) -> float:
        return 1 + (self.cluster_size - 1) * self.predictor_icc**2

    def all_terms_excess(self, rows: float) -> float:
        """For independent rows it is exactly σ²((1 + 1/n)(n − 2)/(n − p − 2) − 1).

        It is exact too where the predictors describe whole clusters, and close in between.
        """
        if rows <= self.crowded_at:
            return math.inf
        slopes = self.predictors * self.design_effect(self.predictor_icc)
        slopes *= (1 + self._rows_per_new_row / rows) / (rows - self.crowded_at)
        return self._cost * (self.design_effect(1) / rows + slopes)

    @property
    def _cost(self) -> float:
        """Of one parameter, times the rows."""
        return self.floor

    @property
    def variance_inflation(self) -> float:
        """Of one slope, by its predictor's correlation with the others."""
        c, others = self.correlation, self.predictors - 1
        return 1 / (1 - others * c * c / (1 + (others - 1) * c))

    def drawn_for(self, rows: float) -> int:
        """Past a point, fewer rows with less noise behave as more would, and are quicker."""
        return self.cluster_size * int(min(rows, self._most_drawn) / self.cluster_size)

    @property
    def _most_drawn(self) -> float:
        clusters = _DRAWN_CLUSTERS * self.cluster_size
        return max(AMPLE, clusters, PER_PARAMETER * self.crowded_at)

    def draw(self, rows: float, rng: np.random.Generator) -> Drawn:
        drawn, p = self.drawn_for(rows), self.predictors
        z = self._normals(drawn, p, self.predictor_icc, rng)
        noise = self._normals(drawn, 1, self.icc, rng)[:, 0]
        y = math.sqrt(self.r2) * (z @ self._signal) + math.sqrt(self.floor * drawn / rows) * noise
        scores = noise @ z
        usual = drawn * (self.design_effect(1) + p * self.design_effect(self.predictor_icc))
        luck = float(noise.sum() ** 2 + scores @ scores - usual) / drawn * self._cost / rows
        return Drawn(Design.of(self._mixed(z), y, self._layout), self._units(drawn), rows, luck)

    def fitted(self, procedure: Procedure[Any], draw: Drawn) -> Chosen[Any]:
        """A draw with less noise cannot tell from its own curve how much is at stake."""
        small = draw.design.rows + self.cluster_size < draw.rows
        stake = self.stake / draw.design.error_unit if small else None
        return recommend(procedure, draw.design, draw.units, stake=stake)

    def excess_loss(self, draw: Drawn, model: Chosen[Any]) -> float:
        coefficients = draw.design.unscaled(model.coefficients)
        excess = self._excess(coefficients[0], self._mixed(coefficients[1:]))
        spent = model.parameters * self._rows_per_new_row
        return excess * crowding(spent, draw.design.rows, draw.rows)

    def _excess(self, intercept: float, slopes: Floats) -> float:
        miss = slopes - math.sqrt(self.r2) * self._signal
        return float(intercept**2 + miss @ miss)

    @cached_property
    def _signal(self) -> Floats:
        """Its direction in z."""
        direction = self._mixed(self.coefficients[1:])
        return direction / float(np.linalg.norm(direction))

    def _mixed(self, z: Floats) -> Floats:
        """Times the square root of the predictors' correlation matrix, along the last axis."""
        own = math.sqrt(1 - self.correlation)
        common = math.sqrt(1 + (self.predictors - 1) * self.correlation) - own
        mixed: Floats = own * z + common * z.mean(axis=-1, keepdims=True) if common else z
        return mixed

    def _normals(self, rows: int, columns: int, icc: float, rng: np.random.Generator) -> Floats:
        own = rng.standard_normal((rows, columns))
        if not icc:
            return own
        shared = rng.standard_normal((rows // self.cluster_size, columns))
        return math.sqrt(1 - icc) * own + math.sqrt(icc) * shared.repeat(self.cluster_size, axis=0)

    @cached_property
    def _layout(self) -> Layout:
        return Layout.of(np.ones(self.predictors, np.int64))

    def _units(self, rows: int) -> Units:
        if self.cluster_size == 1:
            return Units.rows(rows)
        return Units.groups(np.arange(rows) // self.cluster_size)
