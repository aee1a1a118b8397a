"""Dependent rows with the dependence filtered out, so that a relation can be tested on them.

The same filter is applied to the response and to every candidate. That keeps a true linear
relation as it is, and removes one that rests only on shared groups or slow drift.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from ..arrays import Bools, Floats, Ints
from ..ess.clusters import one_way_anova
from ..ess.weights import kish_ess
from ..rows.autoregression import Autoregression, autocorrelations
from ..sample.rows import series_by_series
from ..sample.sample import Sample
from ..sample.units import Units
from ..validation.curves import Curves
from .basis import unit_length

_FEWEST_FLIPPED = 10  # groups; fewer have too few arrangements of signs to rank one among
_STRETCHES = 20  # long enough to hold what the filter misses
_SETTLING = 25  # rows × (1 − autocorrelation); a random walk of any length rarely passes it
_LARGEST_ICC = 0.95  # 1 would erase the intercept
_PERSISTENT = 0.8
_MOST_LAGS = 6
_LONGEST_ECHO, _ECHO_P_VALUE = 60, 0.002
_WINDOW = 3000  # rows in which echoes are sought


@dataclass(frozen=True, eq=False)
class Whitened:
    x: Floats  # centred and weighted candidates
    y: Floats
    starts: Ints  # of parts that can be taken as independent of each other
    groups: Ints | None = None  # their starts, where they are too few to be the parts


def whitened(sample: Sample, curves: Curves) -> list[Whitened]:
    """The views of the rows in which a relation may show."""
    design, (order, starts) = sample.design, series_by_series(sample.groups, sample.rows)
    root, units = design.root_weights[order], Units("grouped", np.append(starts, design.rows))
    columns, weights = design.columns[order] / root[:, None], root**2
    held_out, few = curves.residuals[order] / root, units.count < _FEWEST_FLIPPED
    if units.count == 1:
        return _in_time(columns, weights, units.bounds, held_out)
    if few and sample.times is not None and units.sizes.min() >= 2 * _MOST_LAGS:
        return _in_time(columns, weights, units.bounds, held_out)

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

    def within(values: Floats) -> tuple[Floats, Floats]:
        left = values - (np.add.reduceat(values, starts) / sizes[:, None]).repeat(sizes, axis=0)
        return left, np.add.reduceat(left**2, starts)

    own = within(columns[:, -1:])[1][:, 0]
    if not own.any() or kish_ess(own) >= _FEWEST_FLIPPED:
        return []
    scaled, squares = within(columns[:, 1:])
    scaled /= np.sqrt(np.maximum(squares, 1e-20)).repeat(sizes, axis=0)
    return [Whitened(scaled[:, :-1], scaled[:, -1], starts)]


def _in_time(columns: Floats, weights: Floats, bounds: Ints, held_out: Floats) -> list[Whitened]:
    """Filter by an autoregression within each series, on differences if it is very persistent."""
    rows, noise, changes = len(columns), columns[:, -1], columns
    age = np.arange(rows) - bounds[:-1].repeat(np.diff(bounds))
    if _stays_close(held_out, noise):
        noise = held_out
    elif _persistence(noise) > _PERSISTENT:
        changes, age = np.diff(columns, axis=0, prepend=0), age - 1
        noise = changes[age >= 0, -1]

    lags = min(1 + rows // 40, _MOST_LAGS, max(int(age.max()) // 6, 1))
    fitted, usable = Autoregression.yule_walker(autocorrelations(noise, lags)), age >= lags
    filtered = fitted.filtered(changes, age)[usable]
    filtered[:, 0] = 1.0
    starts = np.unique(np.arange(_STRETCHES) * len(filtered) // _STRETCHES)
    view = _centred(filtered, weights[usable], starts)
    if not (echoes := _echoes(view)).any():
        return [view]
    # Were its own past of no use, the response would be fresh in every row.
    return [view, _centred(columns[:, np.r_[True, echoes, True]], weights, np.arange(rows))]


def _echoes(view: Whitened) -> Bools:
    """The candidates that repeat what was fresh in the response some rows before: its own lags.

    They predict by the response's persistence, which is just what the filter takes out.
    """
    x, y = view.x[-_WINDOW:], view.y[-_WINDOW:]
    lags = range(1, min(len(y) // 4, _LONGEST_ECHO) + 1)
    if not lags:
        return np.zeros(x.shape[1], bool)
    past = unit_length(np.column_stack([np.pad(y[:-lag], (lag, 0)) for lag in lags]))
    strongest = np.abs(past.T @ unit_length(x)).max(axis=0).clip(max=1 - 1e-9)
    by_chance = -NormalDist().inv_cdf(_ECHO_P_VALUE / (2 * len(lags) * x.shape[1]))
    return np.asarray(np.arctanh(strongest) * math.sqrt(len(y) - 3) > by_chance)


def _stays_close(held_out: Floats, response: Floats) -> bool:
    """Whether predictions track the response more closely than unrelated random walks do.

    If so, the response's persistence is the predictors' doing, and filtering it out would
    take the relation with it.
    """
    persistence = float(autocorrelations(held_out, 1)[1])
    settles = persistence < 0.5 and len(held_out) * (1 - persistence) > _SETTLING
    return bool(settles and np.mean(held_out**2) < response.var() / 2)


def _persistence(values: Floats) -> float:
    """The slope of each value on the one before, less its bias (Kendall, 1954)."""
    before = values[:-1] - values[:-1].mean()
    slope = float(before @ values[1:]) / (float(before @ before) or 1.0)
    return slope + (1 + 3 * slope) / len(values)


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
