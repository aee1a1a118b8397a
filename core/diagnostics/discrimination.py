"""How well held-out chances tell a yes/no response's two values apart, and whether they hold."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..logistic import Newton, chance
from ..sample.sample import Sample

_Z90 = 1.645
_MOST_CHANCES = 100_000  # that the slope and the plot use
_BINS = 10
_REFITTING = 1.2  # DeLong's error is for fixed scores: 83% covered on the tuning populations


@dataclass(frozen=True)
class Measured:
    estimate: float
    low: float  # a 90% interval
    high: float


@dataclass(frozen=True, eq=False)
class Discrimination:
    auc: Measured
    calibration_slope: Measured | None  # None where every row gets the same chance
    predicted: Floats  # the mean chance in each tenth of the rows, from the lowest
    observed: Floats  # and the share of events there
    rows: Floats  # effective ones, in each


def discrimination(
    sample: Sample, fold_residuals: Floats, effective_rows: float, has_terms: bool
) -> Discrimination:
    """`fold_residuals` is refit by row, NaN where a row was not tested on."""
    root, y = sample.design.root_weights, sample.response
    chances, weights = y - fold_residuals / root, root * root
    tested = ~np.isnan(chances)
    kept = tested & (tested.cumsum(axis=0) <= max(_MOST_CHANCES // len(y), 1))
    rows, stacked = kept.nonzero()[1], _unsure(chances[kept], len(y))
    share = weights[rows] / weights[rows].sum()

    base = float(np.average(y, weights=weights))
    order = stacked.argsort()
    bins = np.empty(len(rows), np.int64)
    count = int(np.clip(min(base, 1 - base) * effective_rows / 5, 3, _BINS)) if has_terms else 1
    bins[order] = (share[order].cumsum() - share[order] / 2) * count
    sizes = np.bincount(bins, share).astype(float)
    filled = sizes > 0
    return Discrimination(
        auc=_auc(sample, chances, weights, effective_rows)
        if has_terms
        else Measured(0.5, 0.5, 0.5),
        calibration_slope=_slope(sample, rows, stacked, share) if has_terms else None,
        predicted=np.bincount(bins, share * stacked)[filled] / sizes[filled],
        observed=np.bincount(bins, share * y[rows])[filled] / sizes[filled],
        rows=sizes[filled] * effective_rows,
    )


def cox_snell(sample: Sample, residuals: Floats) -> float:
    """The R² of the likelihood, from a residual for each row."""
    design = sample.design
    share, right = float(design.centre[-1]), 1 - np.abs(residuals / design.root_weights)
    gains = np.log(_unsure(right, sample.rows) / np.where(sample.response, share, 1 - share))
    return -math.expm1(-2 * float(np.mean(gains * design.root_weights**2)))


def _unsure(chances: Floats, rows: int) -> Floats:
    """No surer than so many rows can show, or one fold near separation would decide a figure."""
    return chances.clip(0.1 / rows, 1 - 0.1 / rows)


def _auc(sample: Sample, chances: Floats, weights: Floats, effective_rows: float) -> Measured:
    """Pairs are compared within a fold, as the folds' intercepts differ. The error is DeLong's."""
    events, places = sample.response == 1, np.full(chances.shape, np.nan)
    for fold, placed in zip(chances, places, strict=True):
        yes, no = events & ~np.isnan(fold), ~events & ~np.isnan(fold)
        if yes.any() and no.any():
            placed[yes] = _share_below(fold[yes], fold[no], weights[no])
            placed[no] = 1 - _share_below(fold[no], fold[yes], weights[yes])
    counts = (~np.isnan(places)).sum(axis=0)
    if not counts.any():
        return Measured(0.5, 0.0, 1.0)
    by_row, weights = np.nansum(places, axis=0) / np.maximum(counts, 1), weights * (counts > 0)
    shares = weights / np.where(events, weights @ events, weights @ ~events)
    auc = float(shares @ by_row) / 2
    # Half a pair out of order keeps the interval open where every pair is in order.
    rarer = max(min(events.mean(), 1 - events.mean()) * effective_rows, 1)
    inner = (auc * rarer + 0.25) / (rarer + 0.5)
    variance = max(_variance_of_sum(sample, shares * (by_row - auc)), (1 - inner) ** 2 / rarer / 3)
    reach = _Z90 * _REFITTING * math.sqrt(variance) / (inner * (1 - inner))
    low, high = chance(math.log(inner / (1 - inner)) + np.array([-reach, reach])).tolist()
    return Measured(auc, min(low, auc), max(high, auc))


def _share_below(values: Floats, others: Floats, weights: Floats) -> Floats:
    """Of the others' weight, ties counting half."""
    order = others.argsort()
    ranked, below = others[order].round(12), np.append(0, weights[order].cumsum())
    ends = (below[ranked.searchsorted(values.round(12), side)] for side in ("left", "right"))
    shares: Floats = (next(ends) + next(ends)) / 2 / below[-1]
    return shares


def _slope(sample: Sample, rows: Ints, chances: Floats, share: Floats) -> Measured:
    """Of a logistic regression on the held-out log odds: below 1, chances are too extreme."""
    x, y = np.array([np.ones(len(rows)), np.log(chances / (1 - chances))]), sample.response[rows]
    weights = share * sample.rows
    solver = Newton(x, y, weights, 0.0, 1.0)
    solver.fit(solver.prior)
    solver.unpenalised()
    fitted = chance(solver.slopes @ x)
    curvature = (x * weights * fitted * (1 - fitted)) @ x.T
    influence = (np.linalg.pinv(curvature) @ x)[1] * weights * (y - fitted)
    reach = _Z90 * math.sqrt(
        _variance_of_sum(sample, np.bincount(rows, influence, sample.rows).astype(float))
    )
    slope = float(solver.slopes[1])
    return Measured(slope, slope - reach, slope + reach)


def _variance_of_sum(sample: Sample, parts: Floats) -> float:
    units = sample.units
    sums = np.add.reduceat(parts, units.bounds[:-1])
    return float(sums @ sums) * units.count / (units.count - 1)
