"""Do plans come true? python -m benchmarks.plans.

Each plan's rows are drawn in full, as a table, and go through the stages that give a check its
model. That model is scored on fresh rows. Nothing here uses the plan's own population.
"""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import expit, ndtr
from scipy.stats import multivariate_normal, norm, rankdata

from core import Settings, plan
from core.check import Stages
from core.planning.assumptions import Assumptions
from core.validation.evaluate import recommend

PLANS = [
    {"predictors": 10, "r2": 0.3},
    {"predictors": 10, "r2": 0.3, "procedure": "forward"},
    {"predictors": 20, "r2": 0.1, "procedure": "forward", "correlation": 0.5},
    {"predictors": 30, "r2": 0.6, "procedure": "ridge", "correlation": 0.3},
    {"predictors": 10, "r2": 0.3, "cluster_size": 20, "icc": 0.3},
    {"predictors": 5, "r2": 0.4, "cluster_size": 10, "icc": 0.1, "predictor_icc": 1},
    {"predictors": 8, "r2": 0.3, "cluster_size": 10, "icc": 0.3, "procedure": "forward"},
    {"predictors": 10, "auc": 0.8, "prevalence": 0.2},
    {"predictors": 6, "auc": 0.75, "prevalence": 0.03},
    {"predictors": 10, "auc": 0.8, "prevalence": 0.2, "procedure": "forward"},
    {"predictors": 6, "auc": 0.8, "prevalence": 0.3, "cluster_size": 20, "icc": 0.1},
]
_FRESH = 50_000
_SIGNAL = norm.ppf((np.arange(100_000) + 0.5) / 100_000)


@cache
def _logistic(auc: float, prevalence: float) -> tuple[float, float]:
    """The intercept and slope on a standard normal signal, from the rank form of the AUC."""

    def intercept(slope):
        return brentq(lambda a: expit(a + slope * _SIGNAL).mean() - prevalence, -60, 60)

    def area(slope):
        risks = expit(intercept(slope) + slope * _SIGNAL)
        events = risks.sum()
        return (risks @ rankdata(_SIGNAL) - events * (events + 1) / 2) / events / (1 - risks).sum()

    slope = brentq(lambda slope: area(slope) - auc, 0.01, 10, xtol=1e-4)
    return intercept(slope), slope


@cache
def _latent(icc: float, prevalence: float) -> float:
    def of_events(latent):
        both = multivariate_normal([0, 0], [[1, latent], [latent, 1]]).cdf(
            [norm.ppf(prevalence)] * 2
        )
        return (both - prevalence**2) / (prevalence * (1 - prevalence))

    return brentq(lambda latent: of_events(latent) - icc, 0, 0.99, xtol=1e-4) if icc else 0.0


def draw(given: Assumptions, rows: int, size: int, rng: np.random.Generator):
    """The predictors, the response, and its true mean."""
    p, icc = given.predictors, given.icc or 0

    def normals(columns, share):
        shared = rng.standard_normal((rows // size, columns)).repeat(size, axis=0)
        return share**0.5 * shared + (1 - share) ** 0.5 * rng.standard_normal((rows, columns))

    among = np.full((p, p), given.correlation) + (1 - given.correlation) * np.eye(p)
    effects = (-1.0) ** np.arange(p) / np.arange(1, p + 1)
    x = normals(p, given.predictor_icc or icc) @ np.linalg.cholesky(among).T
    signal = x @ effects / np.sqrt(effects @ among @ effects)
    if given.auc:
        intercept, slope = _logistic(given.auc, given.prevalence)
        risks = expit(intercept + slope * signal)
        return x, 1.0 * (ndtr(normals(1, _latent(icc, given.prevalence))[:, 0]) < risks), risks
    mean = given.r2**0.5 * signal
    return x, mean + (1 - given.r2) ** 0.5 * normals(1, icc)[:, 0], mean


def stages_of(given: Assumptions, rows: int, rng: np.random.Generator) -> Stages:
    x, y, _ = draw(given, rows, given.cluster_size, rng)
    frame = pd.DataFrame(x).add_prefix("x").assign(y=y)
    settings = Settings(
        "y", procedure=given.procedure, family="logistic" if given.auc else "linear"
    )
    if given.cluster_size == 1:
        return Stages(frame, replace(settings, independent=True))
    frame["cluster"] = np.arange(rows) // given.cluster_size
    return Stages(frame, replace(settings, group="cluster"))


def coefficients_of(stages: Stages) -> np.ndarray:
    sample = stages.sample
    model = recommend(sample.procedure, sample.design, sample.units)
    return sample.design.unscaled(model.coefficients)


def shortfalls(given: Assumptions, rows: int, repeats: int) -> np.ndarray:
    rng = np.random.default_rng(1)
    x, _, mean = draw(given, _FRESH, 1, rng)
    floor = (mean * (1 - mean)).mean() if given.auc else 1 - given.r2
    found = []
    for _ in range(repeats):
        coefficients = coefficients_of(stages_of(given, rows, rng))
        predicted = coefficients[0] + x @ coefficients[1:]
        found.append((((expit(predicted) if given.auc else predicted) - mean) ** 2).mean())
    return np.array(found) / min(floor, mean.var())


if __name__ == "__main__":
    print("| plan | rows | true shortfall, aiming at 10% | samples over 10% |\n|---|---|---|---|")
    for options in PLANS:
        made = plan(**options)
        true = 100 * shortfalls(made.given, made.rows, 400)
        line = made.given.command_line.removeprefix("samplecheck plan ")
        error = true.std() / len(true) ** 0.5
        found = f"{true.mean():.1f}% ± {error:.1f} | {(true > 10).mean():.0%}"
        print(f"| `{line}` | {made.rows:,} | {found} |", flush=True)
