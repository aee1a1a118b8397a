"""Predicting with lags: a response that is not known is predicted, and serves as the next lag."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..sample.lags import Lags, lag_name
from ..settings import Settings

BUILDS_ON = "It builds on earlier predictions, so its interval is wider."


def predict_stepwise(
    lags: Lags,
    at_once: Callable[[pd.DataFrame], pd.DataFrame],
    frame: pd.DataFrame,
    coefficients: Mapping[str, float],
    settings: Settings,
) -> pd.DataFrame:
    """`at_once` predicts rows that have their lags as columns."""
    known = response = lags.known_in(frame, settings)
    series = lags.past.continued_by(frame, known)
    names = (lag_name(lags.response, lag + 1) for lag in range(lags.count))
    own = np.array([coefficients.get(name, 0.0) for name in names])
    steps = series.steps_ahead(np.append(lags.past.response, known))
    # Each round settles at least the earliest row that was still open.
    for _ in range(1 + int(np.isnan(known).sum())):
        table = at_once(lags.added_to(frame, response, series))
        values = table[["prediction", "low", "high"]].to_numpy(float)
        values = np.log(values) if settings.log_response else values
        before, response = response, np.where(np.isnan(known), values[:, 0], known)
        if np.array_equal(before, response, equal_nan=True):
            break
    if lags.outcome or not own.any():
        return table

    wider = _widening(own, steps, settings.difference)[:, None]
    ends = values[:, :1] + (values[:, 1:] - values[:, :1]) * wider
    table[["low", "high"]] = np.exp(ends) if settings.log_response else ends
    if not settings.difference:  # adding up changes has said so already
        built = (table["note"] + f" {BUILDS_ON}").str.strip()
        table["note"] = np.where(steps > 1, built, table["note"])
    return table


def _widening(own: Floats, steps: Floats, of_changes: bool) -> Floats:
    """By how much the error so many steps ahead grows, as each miss echoes in the later ones.

    That of a sum of changes has grown by the root of the steps already.
    """
    echoes = np.ones(int(steps.max(initial=1)))
    for step in range(1, len(echoes)):
        echoes[step] = own[:step] @ echoes[:step][::-1][: len(own)]
    variances = ((echoes.cumsum() if of_changes else echoes) ** 2).cumsum()
    return np.asarray(np.sqrt(variances[steps.astype(int) - 1] / (steps if of_changes else 1)))
