"""Rows that follow each other in time, or are like their neighbours in the file.

A file that is merely sorted also has neighbours that are alike. But given the column that it is
sorted by, its other columns are independent from row to row, whereas those of a series wander.
"""

import math
from statistics import NormalDist

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..errors import InputError
from ..sample.ordering import dated_within_year, parts_of_year
from ..sample.roles import RowPlan
from ..sample.rows import shuffled
from .autoregression import autocorrelations
from .scan import (
    SMALLEST_LIKENESS,
    Scan,
    beyond,
    clipped,
    curve_in,
    orthonormal,
    side_by_side,
)
from .scanned import FEWEST_LEVELS, ScannedColumn

_WINDOW = 3000  # rows that are looked at
_P_VALUE = 0.01
_FEWEST_TIMES = 20  # of a time that rows share
_LEAST_CARRIED = 0.2  # what the predictors' correlation counts as in a file that is not sorted


def find_calendar(frame: pd.DataFrame, scan: Scan) -> tuple[RowPlan, Ints] | None:
    """A time that gives each row its own year, month, day or step, and the order that it sets."""
    for column in scan.times:
        steps = np.diff(np.sort(column.values))
        # Months differ in length, and working days skip the weekend.
        if steps.all() and (column.is_date or np.median(steps) < 1.15 * steps.min()):
            return RowPlan(time=column.name, found=True), column.values.argsort()
    year = next((column for column in scan.times if column.is_year), None)
    names = parts_of_year([column.name for column in scan.columns if column.is_complete])
    if year is None or not names:
        return None
    try:
        times = dated_within_year(frame, year.name, names)[scan.positions]
    except InputError:
        return None
    if len(np.unique(times)) < scan.rows:
        return None
    return RowPlan(time=year.name, within_year=names, found=True), times.argsort()


def persists(scan: Scan, order: Ints) -> bool:
    """For the order of a calendar, which is good evidence already."""
    rows, fit = _window(order), scan.fit_without(None)
    constant = np.ones((len(rows), 1))
    return bool(
        _carry_over(scan.response[rows], constant)
        or _carry_over(fit.residuals[rows], np.hstack([constant, fit.terms[rows]]))
    )


def find_order(scan: Scan) -> RowPlan | None:
    """An order in which rows wander: a time that is uneven or shared, or else the file's."""
    for column in scan.times[:2]:
        # Ties must not stay in the sample's order, which is that of the response.
        order = shuffled(np.arange(scan.rows))
        order = order[column.values[order].argsort(kind="stable")]
        if len(column.sizes) >= _FEWEST_TIMES and _wanders(scan, order):
            return RowPlan(time=column.name, found=True)
    in_file = _wanders(scan, scan.positions.argsort())
    return RowPlan(in_file_order=True, found=True) if in_file else None


def panel_time(scan: Scan, groups: Ints) -> ScannedColumn | None:
    """A time whose values the groups share, and that no group has twice."""
    for column in scan.times:
        times = len(column.sizes)
        if times <= scan.rows / 2 and len(np.unique(groups * times + column.codes)) == scan.rows:
            return column
    return None


def _wanders(scan: Scan, order: Ints) -> bool:
    """Whether residuals and predictors stay correlated once sorting is allowed for."""
    rows, fit = _window(order), scan.fit_without(None)
    count, residuals = len(rows), fit.residuals[rows]
    if autocorrelations(residuals, 1)[1] < SMALLEST_LIKENESS:
        return False
    keys = _sort_keys(scan, rows)
    is_sorted = not all(key.is_time for key in keys)
    # The file may be sorted by something that it does not hold. A mean suffers from any trend.
    bends = count // 5 if is_sorted or not scan.of_a_mean else -10
    sorting = curve_in(np.arange(count, dtype=float), min(bends, 20))
    for key in keys:
        levels, codes = np.unique(key.filled[rows], return_inverse=True)
        few = len(levels) <= math.sqrt(2 * count)
        effect = np.eye(len(levels))[codes] if few else curve_in(key.filled[rows], count)
        # In a short series many columns rise steadily, and they must not use up the rows.
        if sorting.shape[1] + effect.shape[1] <= count / 3:
            sorting = np.hstack([sorting, effect])

    # A curve that the quick model lacks is smooth too, wherever its predictor changes slowly.
    curves = [curve_in(term, count) for term in fit.terms[rows, :1].T]
    own = _carry_over(residuals, np.hstack([sorting, fit.terms[rows], *curves]))
    probes = side_by_side(scan.probes(without=[key.name for key in keys]), rows)
    probes = beyond(orthonormal(sorting), probes)
    carried = float(autocorrelations(probes, 1)[1].mean()) if probes.size else 0.0
    if not is_sorted:
        carried = 1.0 if scan.of_a_mean else max(carried, _LEAST_CARRIED)
    return own * carried > SMALLEST_LIKENESS


def _window(order: Ints) -> Ints:
    start = max(len(order) - _WINDOW, 0) // 2
    return order[start : start + _WINDOW]


def _sort_keys(scan: Scan, rows: Ints) -> list[ScannedColumn]:
    """The columns that these rows are sorted by, the response among them.

    Only one can be without ties, but for its powers and roots, which bend one way. Any other
    that rises as steadily is a series with a drift.
    """
    keys, untied = [], False
    for column in [*scan.columns, ScannedColumn("", scan.response)]:
        steps = np.diff(column.filled[rows])
        if (steps == 1).all():
            continue  # a row number says nothing that the order does not
        runs = np.diff(np.flatnonzero(np.r_[1, steps, 1]))
        in_runs = runs.min() > 1 and runs.std() < runs.mean() / 2
        in_runs = in_runs and (column.is_planned or len(column.sizes) < FEWEST_LEVELS)
        drifts = untied and steps.all() and not _one_way(np.diff(steps))
        if (in_runs or _one_way(steps)) and not drifts:
            keys.append(column)
            untied |= bool(steps.all())
    return keys


def _one_way(steps: Floats) -> bool:
    """Apart from fresh starts, which go back far. A drifting walk steps back too, but by little."""
    onward, back = sorted((steps[steps > 0], -steps[steps < 0]), key=len, reverse=True)
    if not len(back):
        return bool(len(onward))
    return bool(len(onward) >= 9 * len(back) and back.mean() >= 2 * np.median(onward))


def _carry_over(values: Floats, explained_by: Floats) -> float:
    """The lag-1 correlation of what these columns leave; 0 if chance may explain it.

    Fitting smooth columns makes it negative by chance, which is allowed for.
    """
    basis = orthonormal(explained_by)
    left, free = values - basis @ (basis.T @ values), len(values) - basis.shape[1]
    if free < 1 or left @ left <= 1e-18 * (values @ values):
        return 0.0
    by_chance = -float((basis[1:] * basis[:-1]).sum()) / free
    excess = float(autocorrelations(clipped(left), 1)[1]) - by_chance
    return excess if NormalDist().cdf(-excess * math.sqrt(free + 2)) < _P_VALUE else 0.0
