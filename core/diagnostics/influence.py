"""Rows that alone move the answer."""

import math
from dataclasses import dataclass

import numpy as np

from ..sample.sample import Sample
from .fit import Fit

_MOST = 5
_LARGE_SHARE = 0.1  # of the squared error: the default tolerance
_RARE = 0.01  # the chance that normal noise gives such an outlier anywhere in the sample


@dataclass(frozen=True)
class InfluentialRow:
    """What leaving one row out would do, the terms staying as they are."""

    row: int  # as the user's file counts it
    index: int  # in the sample's arrays
    cooks_distance: float
    error_drop: float  # the share by which the root mean squared residual would fall
    moves: str | None  # the coefficient that moves by most standard errors; None: the intercept
    before: float
    after: float


def influential_rows(sample: Sample, fit: Fit) -> tuple[InfluentialRow, ...]:
    """Rows that move the coefficients out of their 50% confidence region (Cook, 1977), and
    outliers that carry a tenth of the squared error.

    A row that is fitted exactly, such as a lone level, has no residual to judge it by.
    """
    from scipy.special import fdtri, stdtrit

    if fit.df < 3:
        return ()
    free = 1 - fit.leverage
    held_out = fit.residuals / np.where(free > 1e-9, free, np.inf)
    share = np.minimum(held_out * fit.residuals / fit.rss, 1.0)
    distance = held_out**2 * fit.leverage * fit.df / (fit.rank * fit.rss)
    t = float(stdtrit(fit.df - 1, _RARE / 2 / fit.rows))
    outlying = max(_LARGE_SHARE, t * t / (t * t + fit.df - 1))
    if sample.outcome:  # an unlikely event is no outlier
        share = np.zeros(fit.rows)
    excess = np.maximum(distance / fdtri(fit.rank, fit.df, 0.5), share / outlying)
    flagged = np.flatnonzero(excess > 1)

    design, labels, results = sample.design, sample.labels, []
    for i in flagged[np.argsort(-excess[flagged])][:_MOST]:
        change = fit.inverse @ fit.basis[i] * held_out[i]
        moves = np.abs(change) / np.linalg.norm(fit.inverse, axis=1)
        column = int(fit.used[1 + moves[1:].argmax()]) if fit.rank > 1 else 0
        both = np.zeros((2, design.x.shape[1]))
        both[:, fit.used] = fit.coefficients, fit.coefficients - change
        before, after = design.unscaled(both)[:, column].tolist()
        results.append(
            InfluentialRow(
                row=sample.file_row(int(sample.positions[i])),
                index=int(i),
                cooks_distance=float(distance[i]),
                error_drop=1 - math.sqrt((1 - share[i]) * fit.df / (fit.df - 1)),
                moves=labels[column - 1] if column else None,
                before=before,
                after=after,
            )
        )
    return tuple(results)
