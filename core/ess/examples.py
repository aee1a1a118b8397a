"""Small worked examples, one for each way in which rows lose their worth."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..sample.simulate import autoregress
from .result import EffectiveSize
from .size import effective_size


@dataclass(frozen=True)
class WorkedExample:
    title: str
    description: str
    compute: Callable[[], EffectiveSize]


def _pupils() -> EffectiveSize:
    rng = np.random.default_rng(4)
    school = np.repeat(np.arange(24), rng.integers(12, 30, 24))
    score = 60 + 5 * rng.normal(size=24)[school] + 10 * rng.normal(size=len(school))
    frame = pd.DataFrame({"School": school + 1, "Test score": score.round()})
    return effective_size(frame, "Test score", group="School")


def _survey() -> EffectiveSize:
    rng = np.random.default_rng(5)
    frame = pd.DataFrame(
        {"Weight": rng.lognormal(5, 0.9, 500), "Hours of sleep": rng.normal(7, 1.1, 500).round(1)}
    )
    return effective_size(frame, "Hours of sleep", weights="Weight")


def _river() -> EffectiveSize:
    level = 180 + 25 * autoregress(np.random.default_rng(2).normal(size=365), 0.8)
    frame = pd.DataFrame({"Day": np.arange(1, 366), "River level (cm)": level.round()})
    return effective_size(frame, "River level (cm)", time="Day")


def example_chains() -> list[pd.DataFrame]:
    """Four simulated chains of three parameters, of which "sigma" mixes slowly."""
    rng = np.random.default_rng(3)
    shapes = {"alpha": (2.0, 0.5, 0.1), "beta": (-0.7, 0.2, 0.5), "sigma": (1.5, 0.15, 0.9)}
    return [
        pd.DataFrame(
            {
                name: mean + sd * autoregress(rng.normal(size=1000), rho)
                for name, (mean, sd, rho) in shapes.items()
            }
        )
        for _ in range(4)
    ]


WORKED_EXAMPLES = {
    "groups": WorkedExample(
        "Pupils in schools",
        "Simulated test scores from 24 schools. Pupils of one school are a little alike, so each "
        "further pupil from it says less that is new.",
        _pupils,
    ),
    "weights": WorkedExample(
        "A weighted survey",
        "A simulated survey in which some people stand for many more than others. The mean "
        "rests mostly on those few.",
        _survey,
    ),
    "series": WorkedExample(
        "Daily readings",
        "A simulated year of river levels. Each day is much like the day before, so it says "
        "little that is new.",
        _river,
    ),
}
