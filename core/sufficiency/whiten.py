"""Dependent rows with the dependence filtered out, so that a relation can be tested on them.

The same filter is applied to the response and to every candidate. That keeps a true linear
relation as it is, and removes one that rests only on shared groups or slow drift.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..ess.clusters import one_way_anova
from ..ess.weights import kish_ess
from ..sample.sample import Sample
from ..sample.units import Units
from ..validation.curves import Curves

_FEWEST_FLIPPED = 10  # groups; fewer have too few arrangements of signs to rank one among
_STRETCHES = 20  # long enough to hold what the filter misses
_SETTLING = 25  # rows × (1 − autocorrelation); a random walk of any length rarely passes it
_LARGEST_ICC = 0.95  # 1 would erase the intercept
_PERSISTENT = 0.8
_MOST_LAGS = 6


@dataclass(frozen=True, eq=False)
class Whitened:
    x: Floats  # centred and weighted candidates
    y: Floats
    starts: Ints  # of parts that can be taken as independent of each other
    groups: Ints | None = None  # their starts, where they are too few to be the parts


def whitened(sample: Sample, curves: Curves) -> list[Whitened]:
    """The views of the rows in which a relation may show."""
    design, units = sample.design, sample.units
    columns, weights = design.columns / design.root_weights[:, None], design.root_weights**2
    if units.structure == "serial":
        return [_in_time(columns, weights, np.array([0, design.rows]), curves)]
    few, starts = units.count < _FEWEST_FLIPPED, units.bounds[:-1]
    if few and sample.times is not None and units.sizes.min() >= 2 * _MOST_LAGS:
        return [_in_time(columns, weights, units.bounds, curves)]

    # Generalised least squares for one correlation within groups: take out part of each mean.
    icc = np.nan_to_num(one_way_anova(units.codes, columns[:, -1]).icc).clip(0, _LARGEST_ICC)
    share = 1 - np.sqrt((1 - icc) / (1 + (units.sizes - 1) * icc))
    means = np.add.reduceat(columns, starts) * (share / units.sizes)[:, None]
    filtered = columns - means.repeat(units.sizes, axis=0)
    if few:
        return [_centred(filtered, weights, np.arange(design.rows), starts)]
    # The filter mutes a relation that holds between the groups and not within them.
    views = [_centred(filtered, weights, starts), _centred(columns, weights, starts)]
    return views + _on_equal_terms(columns, units)


def _on_equal_terms(columns: Floats, units: Units) -> list[Whitened]:
    """Where a few groups hold most of the variation: the relation within each, counted alike.

    Among random signs, two or three dominant groups would agree too often to prove anything.
    """
    starts, sizes = units.bounds[:-1], units.sizes
    within = columns - (np.add.reduceat(columns, starts) / sizes[:, None]).repeat(sizes, axis=0)
    squares = np.add.reduceat(within[:, 1:] ** 2, starts)
    if not squares[:, -1].any() or kish_ess(squares[:, -1]) >= _FEWEST_FLIPPED:
        return []
    scaled = within[:, 1:] / np.sqrt(np.maximum(squares, 1e-20)).repeat(sizes, axis=0)
    return [Whitened(scaled[:, :-1], scaled[:, -1], starts)]


def _in_time(columns: Floats, weights: Floats, bounds: Ints, curves: Curves) -> Whitened:
    """Filter by an autoregression within each series, on differences if it is very persistent."""
    rows, noise = len(columns), columns[:, -1]
    age = np.arange(rows) - bounds[:-1].repeat(np.diff(bounds))
    held_out = curves.residuals / np.sqrt(weights)
    if _stays_close(held_out, noise, age > 0):
        noise = held_out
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


def _stays_close(held_out: Floats, response: Floats, follows: Bools) -> bool:
    """Whether predictions track the response more closely than unrelated random walks do.

    If so, the response's persistence is the predictors' doing, and filtering it out would
    take the relation with it.
    """
    persistence = _lag_coefficients(held_out, follows, 1)[0]
    settles = persistence < 0.5 and follows.sum() * (1 - persistence) > _SETTLING
    return bool(settles and held_out @ held_out < response.var() * len(response) / 2)


def _lag_coefficients(values: Floats, usable: Bools, lags: int) -> Floats:
    """Least squares of each usable value on the `lags` before it and a constant."""
    rows = np.flatnonzero(usable)
    past = np.column_stack([values[rows[:, None] - np.arange(1, lags + 1)], np.ones(len(rows))])
    return np.asarray(np.linalg.lstsq(past, values[rows])[0][:-1], float)


def _centred(
    columns: Floats, weights: Floats, starts: Ints, groups: Ints | None = None
) -> Whitened:
    """With the filtered intercept, the first column, projected out of the others."""
    constant = columns[:, 0] * weights
    left = columns[:, 1:] - np.outer(
        columns[:, 0], constant @ columns[:, 1:] / (constant @ columns[:, 0])
    )
    left[:, np.abs(left).max(axis=0) < 1e-12] = 0.0  # a straight line, once differenced
    return Whitened(left[:, :-1] * weights[:, None], left[:, -1], starts, groups)
