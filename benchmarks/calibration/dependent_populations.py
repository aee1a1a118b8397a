"""True relations among dependent rows, in which the error of any model is known."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from core import Settings
from core.arrays import Floats
from core.sample.simulate import Pattern, Simulation, Truth, autoregress, population

from .dependent_scenarios import Rng, table_of


@dataclass(frozen=True)
class Related:
    """A true relation among rows whose weights, groups or time are declared.

    Every column is standard normal, so the simulator's `Truth` gives any model's exact error.
    """

    name: str
    candidates: int = 10
    true_terms: int = 3
    r2: float = 0.5
    pattern: Pattern = "equal"
    weight_spread: float = 0.0
    size: int = 1  # mean rows in a group
    uneven: bool = False
    icc: tuple[float, float] = (0.0, 0.0)  # of the predictors and of the noise
    persistence: tuple[float, float] = (0.0, 0.0)  # AR(1), likewise
    fresh: float = 0.0  # share of the noise that is new in every row
    own_slopes: float = 0.0  # share of the noise that is each group's own slope on x1
    mixed: bool = False  # every second predictor is independent from row to row

    @cached_property
    def truth(self) -> Truth:
        recipe = {"candidates": self.candidates, "true_terms": self.true_terms}
        noise = (1 / self.r2 - 1) ** 0.5
        return population(Simulation(**recipe, pattern=self.pattern, noise=noise))

    @property
    def settings(self) -> Settings:
        return Settings(
            "y",
            weights="w" if self.weight_spread else None,
            group="g" if self.size > 1 else None,
            time="t" if any(self.persistence) else None,
            predict_for="new_groups" if self.size > 1 else None,
        )

    def draw(self, rows: int, rng: Rng) -> pd.DataFrame:
        group = np.arange(rows) // self.size
        if self.uneven:
            sizes = np.ceil(rng.gamma(2, (self.size - 0.5) / 2, rows)).astype(int)
            group = np.arange(rows).repeat(sizes)[:rows]

        def dependent(columns: int, part: int) -> Floats:
            within = autoregress(rng.standard_normal((rows, columns)), self.persistence[part])
            shared = rng.standard_normal((group[-1] + 1, columns))[group]
            return _blend(within, shared, self.icc[part])

        x, noise = dependent(self.candidates, 0), dependent(1, 1)[:, 0]
        if self.mixed:
            x[:, ::2] = rng.standard_normal(x[:, ::2].shape)
        noise = _blend(noise, rng.standard_normal(rows), self.fresh)
        noise = _blend(noise, rng.standard_normal(group[-1] + 1)[group] * x[:, 0], self.own_slopes)
        frame = table_of(
            np.column_stack([x @ self.truth.coefficients + self.truth.noise * noise, x])
        )
        weights = np.exp(self.weight_spread * rng.standard_normal(rows))
        roles = {self.settings.weights: weights, self.settings.group: group}
        roles[self.settings.time] = np.arange(rows)
        return frame.assign(**{name: values for name, values in roles.items() if name})

    def error(self, intercept: float, coefficients: dict[str, float]) -> float:
        slopes = [coefficients.get(name, 0.0) for name in self.truth.names]
        return float(self.truth.error(intercept, slopes))

    def shortfall(self, intercept: float, coefficients: dict[str, float]) -> float:
        truth = self.truth
        return (self.error(intercept, coefficients) - truth.floor) / min(
            truth.floor, truth.variance - truth.floor
        )


def _blend(first: Floats, second: Floats, share: float) -> Floats:
    return math.sqrt(1 - share) * first + math.sqrt(share) * second


# The constants in core/sufficiency/dependence.py were chosen on these ...
TUNING = [
    Related("weights", weight_spread=0.6),
    Related("groups of 8", size=8, icc=(0.5, 0.5)),
    Related("groups of 25", 6, 2, 0.7, size=25, icc=(0.8, 0.3)),
    Related("groups of 3", 20, 5, 0.4, "tapering", size=3, icc=(0.9, 0.7)),
    Related("groups, independent predictors", size=15, icc=(0.0, 0.5)),
    Related("groups, mixed predictors", 12, 4, 0.3, size=10, icc=(1.0, 0.4), mixed=True),
    Related("groups, own slopes", 5, 3, 0.6, size=12, icc=(0.2, 0.3), own_slopes=0.4),
    Related("uneven groups, weights", size=6, uneven=True, icc=(0.6, 0.4), weight_spread=0.5),
    Related("AR(1) 0.6", persistence=(0.6, 0.6)),
    Related("AR(1) 0.9", 6, 2, 0.6, persistence=(0.9, 0.9)),
    Related("AR(1), mixed predictors", 20, 4, 0.3, persistence=(0.9, 0.7), mixed=True),
    Related("AR(1) under fresh noise", 8, 8, 0.7, persistence=(0.95, 0.9), fresh=0.5),
    Related("panel", size=10, icc=(0.3, 0.3), persistence=(0.7, 0.5)),
]

# ... and the published figures come from these.
REPORTED = [
    Related("weights, spread 0.8", 15, 4, 0.4, weight_spread=0.8),
    Related("weights, spread 0.4", 6, 6, 0.8, "tapering", weight_spread=0.4),
    Related("groups of 10, ICC 0.5", 15, 4, 0.6, size=10, icc=(0.5, 0.5)),
    Related("groups of 30, ICC 0.15", 8, 3, 0.3, size=30, icc=(0.4, 0.15)),
    Related("pairs, ICC 0.9", 10, 10, 0.7, size=2, icc=(0.9, 0.9)),
    Related(
        "uneven groups, mixed predictors", 10, 5, size=12, uneven=True, icc=(1.0, 0.3), mixed=True
    ),
    Related(
        "groups with own slopes, weights",
        8,
        size=8,
        icc=(0.4, 0.4),
        own_slopes=0.3,
        weight_spread=0.5,
    ),
    Related("AR(1) 0.5", 20, 5, 0.4, "tapering", persistence=(0.5, 0.5)),
    Related("AR(1) 0.8", 10, 3, 0.7, persistence=(0.8, 0.8)),
    Related("AR(1) 0.95 and 0.85", 5, 3, 0.5, persistence=(0.95, 0.85)),
    Related(
        "AR(1) under fresh noise, weights", persistence=(0.8, 0.9), fresh=0.3, weight_spread=0.5
    ),
    Related("panel of 6 times", 12, 4, 0.6, size=6, icc=(0.5, 0.4), persistence=(0.5, 0.5)),
]

# For the expected error of a short series.
SLOW = [
    Related("AR(1) 0.7", 6, 3, 0.6, persistence=(0.7, 0.7)),
    Related("AR(1) 0.85", 8, 2, 0.7, persistence=(0.85, 0.85)),
    Related("AR(1) 0.9", 5, 3, 0.6, persistence=(0.9, 0.9)),
    Related("AR(1) 0.97 and 0.6", 4, 2, 0.9, persistence=(0.97, 0.6)),
    Related("AR(1) 0.4 and 0.93", 6, 2, 0.7, persistence=(0.4, 0.93)),
    Related("AR(1) 0.96", 6, 3, 0.8, persistence=(0.96, 0.96)),
]
