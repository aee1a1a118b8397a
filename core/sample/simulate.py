"""Samples from a noisy model whose truth is known, so that any method can be marked against it.

The predictors z are standard normal with one correlation between every pair, and

    y = β·z + γ(z₁² − 1) + σ·e        x = z + predictor_noise·u

with e and u standard normal. The table holds x, not z. `noise` is σ over the signal's standard
deviation, so the true R² is 1/(1 + noise²). y has variance 1 whatever the recipe: the error of the
mean alone is then always 1, and a chart's axis can hold still.

With a `prevalence` the response is 1 where such a y, with logistic noise of the same spread, passes
the threshold that gives that share of ones, and 0 elsewhere. That is a logistic model.
"""

import math
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import InputError
from ..settings import Settings
from .risks import Risks, risks_with_slope

Pattern = Literal["equal", "tapering", "dense"]

PATTERNS: tuple[Pattern, ...] = get_args(Pattern)
TAPER = 0.7  # "tapering": each true effect is this share of the one before
BACKGROUND = 0.3  # "dense": the effect of every other candidate, beside a true term's 1

# Inclusive. Whole-number limits mark the fields that must be whole numbers.
LIMITS: dict[str, tuple[float, float]] = {
    "rows": (8, 100_000),
    "candidates": (1, 200),
    "true_terms": (0, 200),
    "correlation": (0.0, 0.95),
    "curvature": (0.0, 1.0),
    "noise": (0.01, 100.0),
    "predictor_noise": (0.0, 10.0),
    "weight_spread": (0.0, 3.0),
    "cluster_size": (1, 1_000),
    "icc": (0.0, 0.99),
    "autocorrelation": (0.0, 0.99),
    "seed": (0, 2**53 - 1),
    "prevalence": (0.0, 0.999),
}

_LOGISTIC_SD = math.pi / math.sqrt(3)
_RAREST = 0.001
_BLOCK = 8  # columns drawn from one generator


@dataclass(frozen=True)
class Simulation:
    """A recipe for a sample. Recipes with the same seed share their random draws."""

    rows: int = 50
    candidates: int = 20
    true_terms: int = 3  # the first candidates; 0 is pure noise, and any excess is ignored
    pattern: Pattern = "equal"
    correlation: float = 0.0  # between any two candidates
    curvature: float = 0.0  # the share of the signal's variance that lies in z₁²
    noise: float = 0.7  # on the response: its standard deviation over the signal's
    predictor_noise: float = 0.0  # standard deviation of the error in measuring each predictor
    weight_spread: float = 0.0  # standard deviation of the log weights; 0: no weights
    cluster_size: int = 1  # 1: no clusters
    icc: float = 0.5  # within a cluster, of the predictors and of the noise
    autocorrelation: float = 0.0  # AR(1) from row to row, of the predictors and of the noise
    seed: int = 0
    prevalence: float = 0.0  # of the event, for a yes/no response; 0: the response is a number

    def __post_init__(self) -> None:
        for name, (low, high) in LIMITS.items():
            value, whole = getattr(self, name), isinstance(low, int)
            right_kind = isinstance(value, Integral if whole else Real)
            if not (right_kind and low <= value <= high):
                kind = "a whole number" if whole else "a number"
                raise InputError(
                    f"The simulation's {name} must be {kind} from {low:,} to {high:,}, "
                    f"not {value!r}."
                )
        if self.prevalence and (self.curvature or self.prevalence < _RAREST):
            raise InputError(
                f"A simulated yes/no response takes a prevalence of at least {_RAREST}, and no "
                "curvature."
            )
        if self.pattern not in PATTERNS:
            raise InputError(
                f"The simulation's pattern must be one of {', '.join(PATTERNS)}, "
                f"not {self.pattern!r}."
            )

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(f"x{number}" for number in range(1, self.candidates + 1))

    @property
    def settings(self) -> Settings:
        """How to check this sample: its structure declared, and squares offered if it curves."""
        group = "cluster" if self.cluster_size > 1 else None
        time = "time" if self.autocorrelation > 0 else None
        return Settings(
            response="y",
            predictors=self.names,
            functions=("square",) if self.curvature > 0 else (),
            weights="weight" if self.weight_spread > 0 else None,
            group=group,
            predict_for="new_groups" if group else None,
            time=time,
            independent=group is None and time is None,
        )


@dataclass(frozen=True, eq=False)
class Truth:
    """The population behind a sample. Errors are mean squared errors on a new, unrelated row."""

    names: tuple[str, ...]
    coefficients: Floats  # β
    square_coefficient: float  # γ
    correlations: Floats  # of z
    noise: float  # σ
    predictor_noise: float

    @property
    def real(self) -> tuple[str, ...]:
        """The candidates whose own coefficient is not zero."""
        return tuple(name for name, b in zip(self.names, self.coefficients, strict=True) if b)

    @property
    def variance(self) -> float:
        """Of the response: the error of predicting its mean."""
        linear = self.coefficients @ self.correlations @ self.coefficients
        return float(linear + 2 * self.square_coefficient**2 + self.noise**2)

    @property
    def floor(self) -> float:
        """The error of the best model over the candidates and their squares, given endless rows.

        It is σ², and more when the predictors are measured with error.
        """
        explained = sum(link @ np.linalg.solve(among, link) for among, link in self._moments())
        return self.variance - float(explained)

    def shortfall(self, error: float) -> float:
        """(E − F)/min(F, V − F), which the verdict holds against the tolerance."""
        floor = self.floor
        return float((error - floor) / min(floor, self.variance - floor))

    def error(
        self, intercept: ArrayLike, linear: ArrayLike, squares: ArrayLike | None = None
    ) -> Floats:
        """The exact error of predicting intercept + linear·x + squares·x².

        The last axis of `linear` and `squares` runs over the candidates; earlier axes, over models.
        For other functions of x, score the model on a large simulation with another seed.
        """
        slopes = np.asarray(linear, dtype=float)
        bends = np.zeros_like(slopes) if squares is None else np.asarray(squares, dtype=float)
        bias = np.asarray(intercept) + bends.sum(axis=-1) * (1 + self.predictor_noise**2)
        error = self.variance + bias**2
        for fitted, (among, link) in zip((slopes, bends), self._moments(), strict=True):
            error = error + ((fitted @ among) * fitted).sum(axis=-1) - 2 * fitted @ link
        return np.asarray(error, dtype=float)

    def _moments(self) -> tuple[tuple[Floats, Floats], tuple[Floats, Floats]]:
        """Covariances among the x and with y, then the same for the x².

        For centred normals Cov(a², b²) = 2 Cov(a, b)² and Cov(a, b²) = 0 (Isserlis).
        """
        among = self.correlations + self.predictor_noise**2 * np.eye(len(self.names))
        return (
            (among, self.correlations @ self.coefficients),
            (2 * among**2, 2 * self.square_coefficient * self.correlations[0] ** 2),
        )


@dataclass(frozen=True, eq=False)
class YesNoTruth(Truth):
    """Coefficients and models are of the log odds, and errors are Brier scores."""

    risks: Risks

    @property
    def direction(self) -> Floats:
        """The coefficients that give the signal a variance of 1."""
        return self.coefficients / (self.risks.slope or 1.0)

    @property
    def variance(self) -> float:
        return self.risks.prevalence * (1 - self.risks.prevalence)

    @property
    def floor(self) -> float:
        among, link = self._moments()[0][0], self.correlations @ self.direction
        return self.risks.floor_if_seen(float(link @ np.linalg.solve(among, link)))

    def error(
        self, intercept: ArrayLike, linear: ArrayLike, squares: ArrayLike | None = None
    ) -> Floats:
        if np.any(squares):
            raise InputError("The exact error of a logistic model with squares is not known.")
        slopes, among = np.asarray(linear, dtype=float), self._moments()[0][0]
        along = slopes @ self.correlations @ self.direction
        across = np.sqrt(np.maximum(((slopes @ among) * slopes).sum(axis=-1) - along**2, 0))
        return self.risks.floor + self.risks.excess(intercept, along, across)


@dataclass(frozen=True, eq=False)
class Simulated:
    frame: pd.DataFrame
    settings: Settings
    truth: Truth


def simulate(simulation: Simulation) -> Simulated:
    """Draw the sample. More rows or candidates extend it, and leave what was there as it was."""
    rows, candidates = simulation.rows, simulation.candidates
    truth, settings = population(simulation), simulation.settings

    draws = _dependent_normals(simulation, candidates + 2)
    noise, shared, own = draws[:, 0], draws[:, 1:2], draws[:, 2:]
    z = np.sqrt(simulation.correlation) * shared + np.sqrt(1 - simulation.correlation) * own
    y = z @ truth.coefficients + truth.square_coefficient * (z[:, 0] ** 2 - 1) + truth.noise * noise
    if isinstance(truth, YesNoTruth):
        y = truth.risks.events(z @ truth.direction, noise)
    if simulation.predictor_noise > 0:
        z = z + simulation.predictor_noise * _normals(simulation.seed, 2, rows, candidates)

    frame = pd.DataFrame(np.column_stack([y, z]), columns=["y", *truth.names])
    cluster, position = np.divmod(np.arange(rows), simulation.cluster_size)
    if settings.weights:
        log_weights = simulation.weight_spread * _normals(simulation.seed, 3, rows, 1)[:, 0]
        frame[settings.weights] = np.exp(log_weights)
    if settings.group:
        frame[settings.group] = [f"cluster {number + 1}" for number in cluster]
    if settings.time:
        frame[settings.time] = 1 + (position if settings.group else np.arange(rows))
    return Simulated(frame, settings, truth)


def population(simulation: Simulation) -> Truth:
    """The truth alone. It does not depend on the seed, the rows or their structure."""
    index = np.arange(simulation.candidates)
    correlations = np.full((index.size, index.size), float(simulation.correlation))
    np.fill_diagonal(correlations, 1.0)

    coefficients, square, noise = np.zeros(index.size), 0.0, 1.0
    if simulation.true_terms > 0:
        main = TAPER**index if simulation.pattern == "tapering" else 1.0
        rest = BACKGROUND if simulation.pattern == "dense" else 0.0
        # Signs alternate, or one correlated candidate could stand in for all the others.
        effects = np.where(index < simulation.true_terms, main, rest) * (-1.0) ** index
        r2 = 1 / (1 + simulation.noise**2)
        scale = np.sqrt(r2 * (1 - simulation.curvature) / (effects @ correlations @ effects))
        coefficients = effects * scale + 0.0  # no negative zeros
        square, noise = math.sqrt(r2 * simulation.curvature / 2), simulation.noise * math.sqrt(r2)
    names, blur = simulation.names, simulation.predictor_noise
    if not simulation.prevalence:
        return Truth(names, coefficients, square, correlations, noise, blur)
    slope = _LOGISTIC_SD / simulation.noise if simulation.true_terms else 0.0
    risks, log_odds = risks_with_slope(slope, simulation.prevalence), _LOGISTIC_SD / noise
    return YesNoTruth(names, coefficients * log_odds, 0.0, correlations, _LOGISTIC_SD, blur, risks)


def autoregress(innovations: Floats, correlation: float) -> Floats:
    """Turn independent standard normals into stationary AR(1) series along the first axis."""
    series = innovations.copy()
    series[1:] *= np.sqrt(1 - correlation**2)
    lag = 1
    while lag < len(series):  # each pass doubles the past that every row has summed
        series[lag:] += correlation**lag * series[:-lag]
        lag *= 2
    return series


def _dependent_normals(simulation: Simulation, columns: int) -> Floats:
    """Standard normal columns whose rows share a cluster effect, or follow each other, or both."""
    clustered = simulation.cluster_size > 1
    size = simulation.cluster_size if clustered else simulation.rows
    clusters = -(-simulation.rows // size)
    draws = _normals(simulation.seed, 0, clusters * size, columns)
    draws = draws.reshape(clusters, size, columns)
    if simulation.autocorrelation > 0:
        draws = autoregress(draws.swapaxes(0, 1), simulation.autocorrelation).swapaxes(0, 1)
    if clustered:
        effects = _normals(simulation.seed, 1, clusters, columns)[:, None, :]
        draws = np.sqrt(simulation.icc) * effects + np.sqrt(1 - simulation.icc) * draws
    return draws.reshape(-1, columns)[: simulation.rows]


def _normals(seed: int, stream: int, rows: int, columns: int) -> Floats:
    """The top left corner of an endless table of independent standard normals."""
    seeds = [
        np.random.SeedSequence(seed, spawn_key=(stream, start))
        for start in range(0, columns, _BLOCK)
    ]
    blocks = [np.random.default_rng(each).standard_normal((rows, _BLOCK)) for each in seeds]
    return np.hstack(blocks)[:, :columns]
