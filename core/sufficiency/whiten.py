"""Dependent rows with the dependence filtered out, so that a relation can be tested on them.

The same filter is applied to the response and to every candidate. That keeps a true linear
relation as it is, and removes one that rests only on shared groups or slow drift.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..ess.clusters import one_way_anova
from ..sample.sample import Sample
from ..selection.curves import Curves

_FEWEST_FLIPPED = 10  # groups; fewer have too few arrangements of signs to rank one among
_STRETCHES = 60
_LARGEST_ICC = 0.9  # beyond it the filter would erase a relation between the groups' means
_PERSISTENT = 0.8
_MOST_LAGS = 6


@dataclass(frozen=True, eq=False)
class Whitened:
    x: Floats  # centred and weighted candidates
    y: Floats
    starts: Ints  # of parts that can be taken as independent of each other


def whitened(sample: Sample, curves: Curves) -> Whitened:
    design, units = sample.design, sample.units
    columns, weights = design.columns / design.root_weights[:, None], design.root_weights**2
    if units.structure == "serial":
        return _in_time(columns, weights, np.array([0, design.rows]), curves)
    few = units.count < _FEWEST_FLIPPED
    if few and sample.times is not None and units.sizes.mean() >= 2 * _MOST_LAGS:
        return _in_time(columns, weights, units.bounds, curves)

    # Generalised least squares for one correlation within groups: take out part of each mean.
    icc = np.nan_to_num(one_way_anova(units.codes, columns[:, -1]).icc).clip(0, _LARGEST_ICC)
    share = 1 - np.sqrt((1 - icc) / (1 + (units.sizes - 1) * icc))
    means = np.add.reduceat(columns, units.bounds[:-1]) * (share / units.sizes)[:, None]
    columns -= means.repeat(units.sizes, axis=0)
    return _centred(columns, weights, np.arange(design.rows) if few else units.bounds[:-1])


def _in_time(columns: Floats, weights: Floats, bounds: Ints, curves: Curves) -> Whitened:
    """Filter by an autoregression within each series, on differences if it is very persistent."""
    rows, k = len(columns), curves.k1
    age = np.arange(rows) - bounds[:-1].repeat(np.diff(bounds))
    residuals = columns[:, -1] - columns[:, :-1] @ curves.coefficients[k]
    noise = columns[:, -1]
    if _stay_close(residuals, age > 0, int(curves.path.ranks[k])):
        noise = residuals
    elif _lag_coefficients(noise, age > 0, 1)[0] * (1 + 3 / rows) + 1 / rows > _PERSISTENT:
        columns = np.diff(columns, axis=0, prepend=0)
        columns[:, 0], noise, age = 1.0, columns[:, -1], age - 1

    lags = min(1 + rows // 40, _MOST_LAGS, max(int(age.max()) // 6, 1))
    usable = age >= lags
    filtered = columns[lags:].copy()
    for lag, coefficient in enumerate(_lag_coefficients(noise, usable, lags), 1):
        filtered -= coefficient * columns[lags - lag : -lag]
    filtered[:, 0] = 1.0
    count = int(usable.sum())
    starts = np.unique(np.arange(_STRETCHES) * count // _STRETCHES)
    return _centred(filtered[usable[lags:]], weights[usable], starts)


def _stay_close(residuals: Floats, follows: Bools, parameters: int) -> bool:
    """Whether the residuals return to 0 faster than those of unrelated random walks ever do.

    If so, the response's persistence is the predictors' doing, and filtering it out would
    take the relation with it.
    """
    persistence = _lag_coefficients(residuals, follows, 1)[0]
    return bool(follows.sum() * (1 - persistence) > 30 + 8 * parameters and persistence < 0.5)


def _lag_coefficients(values: Floats, usable: Bools, lags: int) -> Floats:
    """Least squares of each usable value on the `lags` before it and a constant."""
    rows = np.flatnonzero(usable)
    past = np.column_stack([values[rows[:, None] - np.arange(1, lags + 1)], np.ones(len(rows))])
    return np.asarray(np.linalg.lstsq(past, values[rows])[0][:-1], float)


def _centred(columns: Floats, weights: Floats, starts: Ints) -> Whitened:
    """With the filtered intercept, the first column, projected out of the others."""
    constant = columns[:, 0] * weights
    left = columns[:, 1:] - np.outer(
        columns[:, 0], constant @ columns[:, 1:] / (constant @ columns[:, 0])
    )
    left[:, np.abs(left).max(axis=0) < 1e-12] = 0.0  # a straight line, once differenced
    return Whitened(left[:, :-1] * weights[:, None], left[:, -1], starts)
