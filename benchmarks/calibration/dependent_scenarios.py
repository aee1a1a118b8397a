"""Tables whose rows depend on each other, and tables that only look as if they might."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from core.arrays import Floats
from core.sample.simulate import Simulation, autoregress, simulate

Rng = np.random.Generator
Draw = Callable[[Rng], pd.DataFrame]
ROWS = 200


def table_of(values: Floats) -> pd.DataFrame:
    return pd.DataFrame(values, columns=["y", *(f"x{j}" for j in range(1, values.shape[1]))])


def _simulated(rng: Rng, **recipe: Any) -> pd.DataFrame:
    recipe = {"rows": ROWS, "candidates": 10, "true_terms": 0, **recipe}
    return simulate(Simulation(seed=int(rng.integers(2**32)), **recipe)).frame


def _shuffled(frame: pd.DataFrame, rng: Rng) -> pd.DataFrame:
    return frame.take(rng.permutation(len(frame))).reset_index(drop=True)


def clusters(
    rng: Rng,
    size: int = 10,
    icc: float = 0.5,
    candidates: int = 10,
    coded: bool = False,
    **recipe: Any,
) -> pd.DataFrame:
    """In no order, under a name that gives nothing away."""
    frame = _simulated(rng, cluster_size=size, icc=icc, candidates=candidates, **recipe)
    labels = frame.pop("cluster")
    return _shuffled(frame.assign(g=pd.factorize(labels)[0] + 1 if coded else labels), rng)


def autoregressive(
    rng: Rng, correlation: float = 0.9, candidates: int = 10, rows: int = ROWS
) -> pd.DataFrame:
    recipe = {"autocorrelation": correlation, "candidates": candidates, "rows": rows}
    return _simulated(rng, **recipe).drop(columns="time")


def walks(
    rng: Rng, drift: float = 0.0, candidates: int = 10, rows: int = ROWS, dated: bool = False
) -> pd.DataFrame:
    frame = table_of((drift + rng.standard_normal((rows, candidates + 1))).cumsum(axis=0))
    return frame.assign(year=2020 - rows + np.arange(rows)) if dated else frame


def copies(rng: Rng, times: int = 5, numbered: bool = False) -> pd.DataFrame:
    distinct = _simulated(rng, rows=ROWS // times)
    frame = _shuffled(pd.concat([distinct] * times), rng)
    return frame.assign(ticket=np.arange(len(frame)) + 5001) if numbered else frame


def some_copies(rng: Rng) -> pd.DataFrame:
    return _simulated(rng, rows=80).take(rng.integers(80, size=ROWS)).reset_index(drop=True)


def near_copies(
    rng: Rng, times: int = 10, jitter: float = 0.0, imputed: float = 0.0, own_noise: float = 0.0
) -> pd.DataFrame:
    """Each case is measured again with a small error, or has its gaps imputed anew."""
    cases = 2 * ROWS // times
    values = np.tile(rng.standard_normal((cases, 9)), (times, 1))
    gaps = np.tile(rng.random((cases, 9)) < imputed, (times, 1)) & (np.arange(9) > 0)
    values = np.where(gaps, rng.standard_normal(values.shape), values)
    values += jitter * rng.standard_normal(values.shape)
    values[:, 0] += own_noise * rng.standard_normal(len(values))
    return _shuffled(table_of(values).assign(round=np.arange(len(values)) // cases + 1), rng)


def panel_without_id(rng: Rng) -> pd.DataFrame:
    return _simulated(rng, cluster_size=5, icc=0.8).drop(columns="cluster")


def few_schools(rng: Rng, schools: int = 5) -> pd.DataFrame:
    frame = clusters(rng, size=40, rows=40 * schools)
    return frame.rename(columns={"g": "school"})


def own_lags(rng: Rng, correlation: float = 0.5, lags: int = 1) -> pd.DataFrame:
    """Ten candidates: lags of the response, and other series as persistent as it is."""
    frame = table_of(autoregress(rng.standard_normal((ROWS + lags, 11 - lags)), correlation))
    past = {f"past{lag}": frame["y"].shift(lag) for lag in range(1, lags + 1)}
    return frame.assign(**past, t=np.arange(len(frame))).iloc[lags:]


def measured_in_groups(
    rng: Rng, name: str = "school", size: int = 20, icc: float = 0.2, coded: bool = False
) -> pd.DataFrame:
    """Only the response is alike within a group."""
    frame = clusters(rng, size, icc, candidates=2, coded=coded, rows=2 * ROWS)
    return frame.assign(x1=rng.normal(size=2 * ROWS), x2=rng.normal(size=2 * ROWS)).rename(
        columns={"g": name}
    )


def dated(rng: Rng, correlation: float = 0.7, name: str = "date") -> pd.DataFrame:
    times = pd.date_range("2020-01-01", periods=ROWS) if name == "date" else np.arange(ROWS) + 1820
    return _shuffled(autoregressive(rng, correlation, candidates=2).assign(**{name: times}), rng)


def independent(rng: Rng, by: str | None = None, **recipe: Any) -> pd.DataFrame:
    frame = _simulated(rng, **{"true_terms": 4, "correlation": 0.4, **recipe})
    return frame.sort_values(by, ignore_index=True) if by else frame


def sorted_by_curved_predictor(rng: Rng) -> pd.DataFrame:
    frame = independent(rng, by="x1", noise=0.2)
    return frame.assign(y=frame["y"] + np.sin(3 * frame["x1"]), x1_squared=frame["x1"] ** 2)


def ratings(rng: Rng, items: int = 4, points: int = 5, rows: int = ROWS) -> pd.DataFrame:
    opinion = 0.7 * rng.standard_normal((rows, 1)) + 0.7 * rng.standard_normal((rows, items + 1))
    return table_of(np.clip(np.round(opinion * points / 4 + 0.6 * points), 1, points))


def treatment(
    rng: Rng, levels: int = 4, coded: bool = False, by: str | None = None
) -> pd.DataFrame:
    """Each level has its own effect. The file is in order of level, and then of `by`."""
    frame, arm = independent(rng), np.arange(ROWS) * levels // ROWS
    frame["y"] += rng.standard_normal(levels)[arm]
    frame["arm"] = arm + 1 if coded else [f"T{level + 1:02}" for level in arm]
    return frame.sort_values(["arm", by], ignore_index=True) if by else frame


# No true relation. Each comes with the plan that should be found.
UNRELATED: dict[str, tuple[str, Draw]] = {
    "20 clusters of 10, ICC 0.5": ("grouped", clusters),
    "10 clusters of 20, ICC 0.8, coded 1 to 10": (
        "grouped",
        partial(clusters, size=20, icc=0.8, coded=True),
    ),
    "40 clusters of 5, ICC 0.6, 25 candidates": (
        "grouped",
        partial(clusters, size=5, icc=0.6, candidates=25),
    ),
    "panel of 20 by 10, AR(1) 0.8": ("grouped", partial(clusters, autocorrelation=0.8)),
    "AR(1) 0.9": ("serial", autoregressive),
    "AR(1) 0.95, 25 candidates": (
        "serial",
        partial(autoregressive, correlation=0.95, candidates=25),
    ),
    "random walks": ("serial", walks),
    "random walks, 3 candidates": ("serial", partial(walks, candidates=3)),
    "random walks, drift 0.3": ("serial", partial(walks, drift=0.3)),
    "random walks, drift 1.5": ("serial", partial(walks, drift=1.5)),
    "40 rows copied 5 times": ("copies", copies),
    "100 rows copied twice, then numbered": ("copies", partial(copies, times=2, numbered=True)),
    "200 draws from 80 rows": ("copies", some_copies),
}

# No true relation either. Each comes with the settings that it is checked under.
_NEW_GROUPS = {"predict_for": "new_groups"}
HARD_TO_SEE: dict[str, tuple[Draw, dict[str, Any]]] = {
    "40 cases imputed 10 times, 10% of cells": (partial(near_copies, imputed=0.1), {}),
    "80 cases imputed 5 times, 30% of cells": (partial(near_copies, times=5, imputed=0.3), {}),
    "40 cases measured 10 times, error 0.1": (partial(near_copies, jitter=0.1), {}),
    "40 cases measured 10 times, error 0.3": (partial(near_copies, jitter=0.3), {}),
    "200 cases measured twice, error 0.1": (partial(near_copies, times=2, jitter=0.1), {}),
    "40 cases 10 times, half the noise fresh": (partial(near_copies, jitter=0.1, own_noise=1), {}),
    "panel of 40 by 5 with no ID, ICC 0.8": (panel_without_id, {}),
    **{f"{n} schools": (partial(few_schools, schools=n), _NEW_GROUPS) for n in range(3, 8)},
}

OWN_LAGS: dict[str, Draw] = {
    f"AR(1) {correlation}, {lags} of its lags": partial(
        own_lags, correlation=correlation, lags=lags
    )
    for correlation in (0.3, 0.5, 0.7, 0.9)
    for lags in (1, 4)
}

# For the mean of y. Each comes with what its owner would declare.
DECLARABLE: dict[str, tuple[Draw, dict[str, Any]]] = {
    "20 schools, ICC 0.2": (measured_in_groups, {"group": "school"}),
    "20 schools, ICC 0.02": (partial(measured_in_groups, icc=0.02), {"group": "school"}),
    "4 sites, coded": (
        partial(measured_in_groups, name="site", size=100, coded=True),
        {"group": "site"},
    ),
    "200 patients seen twice": (
        partial(measured_in_groups, name="PatientID", size=2, icc=0.5, coded=True),
        {"group": "PatientID"},
    ),
    "20 groups with no telling name, ICC 0.3": (
        partial(measured_in_groups, name="g", icc=0.3),
        {"group": "g"},
    ),
    "10 such groups, coded, predictors alike too": (
        partial(clusters, size=20, coded=True),
        {"group": "g"},
    ),
    "days, AR(1) 0.7, shuffled": (dated, {"time": "date"}),
    "years, AR(1) 0.2, shuffled": (partial(dated, correlation=0.2, name="year"), {"time": "year"}),
}

TO_LEAVE_ALONE: dict[str, Draw] = {
    "independent rows": independent,
    "independent rows, 30 of them": partial(independent, rows=30),
    "sorted by the response": partial(independent, by="y"),
    "sorted by the response, R² 0.99": partial(independent, by="y", noise=0.1, candidates=4),
    "sorted by the response, 40 rows": partial(independent, by="y", rows=40),
    "sorted by a predictor": partial(independent, by="x1", correlation=0.8),
    "sorted by a predictor with a curved effect": sorted_by_curved_predictor,
    "5 ratings from 1 to 5": ratings,
    "3 ratings from 1 to 10": partial(ratings, items=2, points=10),
    "8 ratings from 1 to 3, 2,000 rows": partial(ratings, items=7, points=3, rows=2000),
    "treatment of 4 levels, sorted by it": treatment,
    "treatment of 10 levels, sorted by it and the response": partial(treatment, levels=10, by="y"),
    "treatment coded 1 to 12, sorted by it": partial(treatment, levels=12, coded=True),
}
