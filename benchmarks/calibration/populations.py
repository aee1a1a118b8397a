"""Populations in which the true error of any model can be computed."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from core import Report, Settings
from core.arrays import Floats
from core.sample.design import Design
from core.sample.encoder import RowNotes
from core.sample.missing_codes import CodeInDoubtError, without_codes
from core.sample.prepare import prepare
from core.sample.sample import Sample
from core.sample.units import Units
from core.sufficiency.holding import Holding
from core.sufficiency.population import Population
from core.validation.evaluate import Chosen

from .tables import WIDE, load

_REFERENCE_ROWS = 10_000


@dataclass(frozen=True, eq=False)
class Rows:
    design: Design
    units: Units


class Known(Population[Rows]):
    """Its response is the column "y". Every error is that of `predict`, which holds wild values."""

    options: ClassVar[dict[str, Any]] = {}

    @abstractmethod
    def table(self, rows: int, rng: np.random.Generator) -> pd.DataFrame: ...

    @property
    @abstractmethod
    def reference(self) -> pd.DataFrame:
        """Rows that stand for the whole population."""

    @cached_property
    def _whole(self) -> Sample:
        return prepare(self.reference, Settings("y"))

    @cached_property
    def _holding(self) -> Holding:
        return Holding.of(self._whole)

    @property
    def columns(self) -> int:
        return self._whole.design.x.shape[1] - 1

    @property
    def is_wide(self) -> bool:
        return self.columns > WIDE

    @property
    def variance(self) -> float:
        return float(self._whole.response.var())

    @cached_property
    def floor(self) -> float:
        design = self._whole.design
        return float(np.mean(_left(design.x, design.y) ** 2)) * design.error_unit

    def draw(self, rows: float, rng: np.random.Generator) -> Rows:
        """Straight from the design, as the truth takes many thousands of draws."""
        design = self._whole.design
        columns = design.columns[rng.integers(design.rows, size=round(rows))]
        return Rows(replace(design, columns=columns), Units.rows(len(columns)))

    def excess_loss(self, draw: Rows, model: Chosen) -> float:
        design, coefficients = self._whole.design, model.coefficients
        residuals = design.family.residuals(coefficients, design.columns)
        rows, held = self._holding.beyond(draw.design.columns, coefficients)
        residuals[rows] = design.family.residuals(coefficients, held)
        return float(np.mean(residuals**2)) * design.error_unit - self.floor

    def error(self, report: Report) -> float:
        predicted = report.predict(self.reference)["prediction"]
        return float(np.mean((self.reference["y"] - predicted) ** 2))

    def errors_along(self, report: Report) -> Floats:
        """Of each model on forward selection's path."""
        sample, curves, frame = report.sample, report.curves, self.reference
        x = sample.encoder(curves.order).encode(frame, RowNotes(len(frame)), None)
        place = {label: column for column, label in enumerate(sample.labels, 1)}
        values = sample.design.unscaled(curves.coefficients)
        slopes = values[:, [place[label] for term in curves.order for label in term.labels]]
        return ((frame["y"].to_numpy() - values[:, :1] - slopes @ x.T) ** 2).mean(axis=1)


def _left(x: Floats, y: Floats) -> Floats:
    return y - x @ np.linalg.lstsq(x, y, rcond=1e-9)[0]


@dataclass(frozen=True)
class Synthetic(Known):
    pattern: str  # sparse, tapering or dense
    candidates: int
    r2: float
    predictors: str = "normal"  # or correlated, skewed, wild, factors, categories
    noise: str = "normal"  # or heavy, unequal, skewed

    @property
    def name(self) -> str:
        return f"{self.pattern} {self.candidates} R²={self.r2} {self.predictors}/{self.noise}"

    def _predictors(self, rows: int, rng: np.random.Generator) -> tuple[pd.DataFrame, Floats]:
        """The candidates, and their combined effect at some scale."""
        count = self.candidates
        x = rng.standard_normal((rows, count))
        if self.predictors == "correlated":
            x = 0.5**0.5 * (x + rng.standard_normal((rows, 1)))
        elif self.predictors == "skewed":
            x = (np.exp(0.7 * x) - np.exp(0.245)) / 1.016
        elif self.predictors == "wild":
            x = np.exp(1.3 * x) / 5
        frame = pd.DataFrame(x, columns=[f"x{j + 1}" for j in range(count)])
        if self.predictors == "factors":
            for j in range(1, count, 4):
                level = np.digitize(x[:, j], [-0.25, 0.52, 1.28])
                frame[f"x{j + 1}"] = pd.Categorical.from_codes(level, list("abcd"))
                x[:, j] = np.array([-1.0, 1.0, -0.3, 1.6])[level]
        elif self.predictors == "categories":  # twelve to each, most of them rare
            chances = 1 / np.arange(1, 13) ** 1.5
            for j in range(1, count, 2):
                level = rng.choice(12, rows, p=chances / chances.sum())
                frame[f"x{j + 1}"] = pd.Categorical.from_codes(level, list("abcdefghijkl"))
                x[:, j] = np.sin(j + 2.0 * level)
        rank = np.arange(count)
        size = {
            "sparse": rank < 2 + int(np.log(count)),
            "tapering": 1 / (rank + 1),
            "dense": np.ones(count),
        }[self.pattern]
        return frame, x @ (size * np.where(rank % 3 == 2, -1.0, 1.0))

    def _noise(self, frame: pd.DataFrame, rng: np.random.Generator) -> Floats:
        """With mean 0 and variance 1."""
        rows = len(frame)
        if self.noise == "heavy":
            return rng.standard_t(5, rows) * 0.6**0.5
        if self.noise == "skewed":
            return (rng.lognormal(0, 1, rows) - np.exp(0.5)) / np.sqrt(np.e * (np.e - 1))
        noise = rng.standard_normal(rows)
        if self.noise == "unequal":
            noise *= (0.5 + np.abs(frame["x1"].to_numpy())) / 1.43
        return noise

    @cached_property
    def _strength(self) -> float:
        effect = self._predictors(100_000, np.random.default_rng(0))[1]
        return float(np.sqrt(self.r2 / (1 - self.r2)) / effect.std())

    def table(self, rows: int, rng: np.random.Generator) -> pd.DataFrame:
        frame, effect = self._predictors(rows, rng)
        return frame.assign(y=self._strength * effect + self._noise(frame, rng))

    @cached_property
    def reference(self) -> pd.DataFrame:
        """With its noise made orthogonal to the candidates, so that useless ones stay useless."""
        rng = np.random.default_rng(0)
        frame, effect = self._predictors(_REFERENCE_ROWS, rng)
        x = pd.get_dummies(frame, drop_first=True).assign(intercept=1).to_numpy(float)
        noise = _left(x, self._noise(frame, rng))
        return frame.assign(y=self._strength * effect + noise / noise.std())


@dataclass(frozen=True)
class Real(Known):
    """A whole public table. Pilots are drawn with replacement, which makes them independent."""

    package: str
    item: str
    response: str

    # Drawing with replacement repeats rows, which must not be taken for copies.
    options: ClassVar[dict[str, Any]] = {"independent": True}

    @property
    def name(self) -> str:
        return f"{self.item} {self.response}"

    @cached_property
    def reference(self) -> pd.DataFrame:
        """The rows and columns that a check of the whole table uses."""
        frame = load(self.package, self.item)
        settings = Settings(self.response, independent=True)
        try:
            whole = prepare(frame, settings)
        except CodeInDoubtError as asked:  # answered with "missing"
            frame = without_codes(frame, tuple((code.column, code.value) for code in asked.codes))
            whole = prepare(frame, settings)
        frame = frame.iloc[np.sort(whole.positions)].reset_index(drop=True)
        y = frame.pop(self.response).astype(float)
        return frame.drop(columns=list(whole.left_out)).rename(columns={"y": "y_"}).assign(y=y)

    def table(self, rows: int, rng: np.random.Generator) -> pd.DataFrame:
        frame = self.reference
        return frame.take(rng.integers(len(frame), size=rows)).reset_index(drop=True)
