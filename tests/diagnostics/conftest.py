"""Samples with known truth, in each of the row structures."""

import numpy as np
import pandas as pd
import pytest

from core.sample.prepare import prepare
from core.settings import Settings

GROUP_SIZE = 10


def _series(rng, rows, width, rho):
    values = rng.normal(size=(rows, width))
    for i in range(1, rows):
        values[i] = rho * values[i - 1] + (np.sqrt(1 - rho**2) or 1) * values[i]
    return values


def _draw(rng, kind, rows, width=5, **options):
    """y = 0.3·x0 + 0.25·x1 + 0.6·x2 + noise, where the weak x1 confounds x0."""
    values, roles = rng.normal(size=(rows, width + 1)), {}
    if kind in ("groups", "group-level"):
        roles["group"] = group = np.arange(rows) // GROUP_SIZE
        shared = rng.normal(size=(group[-1] + 1, width + 1))[group]
        values = 0.7 * (values + shared)
        if kind == "group-level":
            values[:, :3] = shared[:, :3]
    if kind in ("series", "walks"):
        roles["time"] = np.arange(rows)
        values = _series(rng, rows, width + 1, 0.9 if kind == "series" else 1)
    if kind == "weights":
        roles["weights"] = np.exp(rng.normal(size=rows))
    x, noise = values[:, :-1], values[:, -1]
    x[:, 0] = 0.7 * (x[:, 0] + x[:, 1])
    if kind == "unequal":
        noise = noise * 1.3 * np.abs(x[:, 0])
    if kind == "skewed":
        x, noise = np.exp(0.7 * x), np.exp(noise) / 2
    y = x[:, :3] @ [0.3, 0.25, 0.6] + noise
    frame = pd.DataFrame(x).add_prefix("x").assign(y=y, **roles)
    predictors = tuple(f"x{i}" for i in range(width))
    return prepare(frame, Settings("y", predictors, **{role: role for role in roles}, **options))


@pytest.fixture(scope="session")
def draw():
    return _draw


@pytest.fixture
def rng():
    return np.random.default_rng(0)
