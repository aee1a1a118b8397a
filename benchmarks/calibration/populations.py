"""Populations in which the true error of any model can be computed."""

import subprocess
from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from core import Settings
from core.arrays import Floats
from core.sample.prepare import prepare
from core.sample.sample import Sample
from core.sufficiency.population import Population
from core.validation.curves import Curves
from core.validation.evaluate import Chosen

CACHE = Path(__file__).resolve().parent.parent / ".cache"
# Data sets that R loads under another name.
_TOPICS = {"apipop": "api", "rotterdam": "cancer", "nafld1": "nafld"}


class Known(Population[Sample]):
    """Its response is the column "y"."""

    options: ClassVar[dict[str, Any]] = {}

    @abstractmethod
    def table(self, rows: int, rng: np.random.Generator) -> pd.DataFrame: ...

    @abstractmethod
    def reference(self) -> pd.DataFrame:
        """Rows that stand for the whole population."""

    @cached_property
    def _moments(self) -> tuple[dict[str, int], Floats, Floats]:
        frame = self.reference()
        x = pd.get_dummies(frame.drop(columns="y"), prefix_sep=" = ", dtype=float)
        values = np.column_stack([x, frame["y"]])
        return {name: i for i, name in enumerate(x)}, values.mean(0), np.cov(values.T, ddof=0)

    @property
    def variance(self) -> float:
        return float(self._moments[2][-1, -1])

    @cached_property
    def floor(self) -> float:
        """The error of the best model."""
        covariance = self._moments[2]
        scale = np.sqrt(covariance.diagonal())
        r = covariance / np.outer(scale, scale)
        best = np.linalg.lstsq(r[:-1, :-1], r[:-1, -1], rcond=1e-10)[0]
        return self.variance * float(1 - r[-1, :-1] @ best)

    def draw(self, rows: float, rng: np.random.Generator) -> Sample:
        return prepare(self.table(round(rows), rng), Settings("y"))

    def excess_loss(self, draw: Sample, model: Chosen) -> float:
        return self.error(draw, model.coefficients) - self.floor

    def error(self, sample: Sample, coefficients: Floats) -> float:
        place, mean, covariance = self._moments
        intercept, *slopes = sample.design.unscaled(coefficients)
        weights = np.append(np.zeros(len(place)), -1.0)
        weights[[place[name] for name in sample.labels]] = slopes
        return float(weights @ covariance @ weights + (intercept + weights @ mean) ** 2)

    def errors_along(self, sample: Sample, curves: Curves) -> Floats:
        return np.array([self.error(sample, each) for each in curves.coefficients])


@dataclass(frozen=True)
class Synthetic(Known):
    pattern: str  # sparse, tapering or dense
    candidates: int
    r2: float
    predictors: str = "normal"  # or correlated, skewed, factors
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
        frame = pd.DataFrame(x, columns=[f"x{j + 1}" for j in range(count)])
        if self.predictors == "factors":
            for j in range(1, count, 4):
                level = np.digitize(x[:, j], [-0.25, 0.52, 1.28])
                frame[f"x{j + 1}"] = pd.Categorical.from_codes(level, list("abcd"))
                x[:, j] = np.array([-1.0, 1.0, -0.3, 1.6])[level]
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

    def reference(self) -> pd.DataFrame:
        # The noise is independent of the predictors, so its variance is added exactly instead.
        frame, effect = self._predictors(100_000, np.random.default_rng(0))
        return frame.assign(y=self._strength * effect)

    @cached_property
    def _moments(self) -> tuple[dict[str, int], Floats, Floats]:
        place, mean, covariance = Known._moments.func(self)
        rng = np.random.default_rng(1)
        if self.noise == "unequal":
            first = self._predictors(100_000, rng)[0]["x1"]
            covariance[-1, -1] += np.mean(((0.5 + np.abs(first)) / 1.43) ** 2)
        else:
            covariance[-1, -1] += 1.0
        return place, mean, covariance


@dataclass(frozen=True)
class Real(Known):
    """A large public data set. Pilots are drawn with replacement, which makes them independent."""

    package: str  # an R package, or statsmodels
    dataset: str
    response: str
    leave_out: str = ""
    only: str = ""
    log: bool = False

    # Drawing with replacement repeats rows, which must not be taken for copies.
    options: ClassVar[dict[str, Any]] = {"independent": True}

    @property
    def name(self) -> str:
        return f"{self.dataset} {'log ' * self.log}{self.response}"

    @cached_property
    def _frame(self) -> pd.DataFrame:
        frame = _load(self.package, self.dataset).drop(columns=self.leave_out.split())
        frame = frame[[self.response, *self.only.split()]] if self.only else frame
        frame = frame.dropna().reset_index(drop=True)
        y = frame.pop(self.response).astype(float)
        frame = frame.astype(dict.fromkeys(frame.select_dtypes(exclude="number"), "category"))
        return frame.assign(y=np.log(y) if self.log else y)

    def table(self, rows: int, rng: np.random.Generator) -> pd.DataFrame:
        return self._frame.take(rng.integers(len(self._frame), size=rows)).reset_index(drop=True)

    def reference(self) -> pd.DataFrame:
        return self._frame


def _load(package: str, dataset: str) -> pd.DataFrame:
    if package == "statsmodels":
        from statsmodels import datasets

        return getattr(datasets, dataset).load_pandas().data
    path = CACHE / f"{dataset}.csv"
    if not path.exists():
        topic = _TOPICS.get(dataset, dataset)
        script = f'data({topic}, package="{package}"); write.csv({dataset}, row.names=FALSE)'
        written = subprocess.run(["Rscript", "-e", script], capture_output=True, check=True)
        CACHE.mkdir(exist_ok=True)
        path.write_bytes(written.stdout)
    return pd.read_csv(path)
