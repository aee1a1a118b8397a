"""The supposed population of a yes/no response: a logistic model, with Brier scores for errors."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Floats
from ..family import Logistic
from ..sample.design import Design
from ..sample.risks import Risks, latent_correlation, risks_with_auc
from ..sufficiency.rows_needed import FEWEST_TO_JUDGE
from .supposed import Drawn, Supposed

_DRAWN_EVENTS, _DRAWN_FOR_EVENTS = 100, 20_000  # a draw has so many events, in at most so many rows


@dataclass(frozen=True, kw_only=True)
class SupposedYesNo(Supposed):
    """`r2` is that of the Brier score, and follows from the AUC."""

    prevalence: float
    auc: float = 0.5

    effort = 3

    def with_auc(self, auc: float) -> Self:
        floor = risks_with_auc(auc, self.prevalence).floor
        return replace(self, auc=auc, r2=1 - floor / self.variance)

    @property
    def risks(self) -> Risks:
        return risks_with_auc(self.auc, self.prevalence)

    @property
    def variance(self) -> float:
        return self.prevalence * (1 - self.prevalence)

    @property
    def rarer(self) -> float:
        """The share of the rarer outcome."""
        return min(self.prevalence, 1 - self.prevalence)

    @property
    def fewest(self) -> int:
        return max(super().fewest, math.ceil(round(FEWEST_TO_JUDGE / self.rarer, 8)))

    @property
    def strength(self) -> dict[str, float | None]:
        return {"r2": self.r2, "auc": self.auc}

    def weaker(self, share: float) -> Self:
        """The signal goes about as the square of the AUC's distance from a half."""
        auc = 0.5 + (self.auc - 0.5) * math.sqrt(share)
        return self.with_auc(round(auc, 2 if self.auc >= 0.6 else 3))

    @cached_property
    def _information(self) -> tuple[Floats, Floats]:
        return self.risks.information(1), self.risks.information(2)

    @cached_property
    def _cost(self) -> float:
        """With many rows, the coefficients' variance is the inverse of the information."""
        first, second = self._information
        along, across = np.trace(np.linalg.solve(first, second)), second[0, 0] / first[0, 0]
        return float(along + (self.predictors - 1) * across) / (self.predictors + 1)

    @property
    def _rows_per_new_row(self) -> float:
        """Rows whose outcome is all but certain tell little."""
        first, second = self._information
        return super()._rows_per_new_row * float(second[0, 0] / first[0, 0] ** 2)

    @property
    def _most_drawn(self) -> float:
        return max(super()._most_drawn, min(_DRAWN_EVENTS / self.rarer, _DRAWN_FOR_EVENTS))

    def draw(self, rows: float, rng: np.random.Generator) -> Drawn:
        """Where a row stands for several, its response lies between its risk and its outcome."""
        drawn, p, share = self.drawn_for(rows), self.predictors, self.drawn_for(rows) / rows
        z = self._normals(drawn, p, self.predictor_icc, rng)
        latent = self._normals(drawn, 1, latent_correlation(self.icc, self.prevalence), rng)[:, 0]
        signal = z @ self._signal
        noise = (events := self.risks.events(signal, latent)) - self.risks.of_signal(signal)
        design = Design.of(self._mixed(z), events - (1 - math.sqrt(share)) * noise, self._layout)
        design = _in_units_of_chance(design, share)
        first, scores = self._information[0], noise @ z
        felt = (noise.sum() ** 2 + scores @ scores) / (drawn * (p * first[0, 0] + first[1, 1]))
        luck = (felt - 1) * (p + 1) * self._cost / rows
        # In clusters the usual luck has no formula, so none is taken out.
        return Drawn(design, self._units(drawn), rows, 0.0 if self.icc else float(luck))

    def _excess(self, intercept: float, slopes: Floats) -> float:
        along = float(slopes @ self._signal)
        across = np.linalg.norm(slopes - along * self._signal)
        return float(self.risks.excess(intercept, along, across))


def _in_units_of_chance(design: Design, share: float) -> Design:
    """A design scales the response by its range, which is 1 only for plain outcomes."""
    design.columns[:, -1] *= design.scale[-1]
    design.scale[-1] = 1.0
    return replace(design, family=Logistic(float(design.centre[-1]), share))
