"""Rows that follow each other in time.

A file that is merely sorted also has neighbours that are alike. But given the column that it is
sorted by, its other columns are independent from row to row, whereas those of a series wander.
"""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..sample.rows import shuffled
from .autoregression import autocorrelations
from .quick_model import QuickModel, beyond, clipped, orthonormal, polynomials
from .scanned import ScannedColumn, ScannedColumns

_WINDOW = 3000  # rows that are looked at
_SURE, _LIKELY = 3.09, 2.33  # standard errors, for p = 0.001 and 0.01
_SMALLEST_PRODUCT = 0.1  # of the residuals' and the predictors' autocorrelations
_PLAIN_PRODUCT = 0.25  # the same for the response, which a true relation also carries along
_STRONG = 0.5  # residual autocorrelation that counts whatever the predictors do
_SHORT = 60  # rows: three terms can explain away the dependence in a series this short
_FEWEST_TIMES = 20
_MOST_LEVELS = 40


@dataclass(frozen=True)
class Series:
    time: str | None  # None: the order of the file


def find_series(quick: QuickModel, table: ScannedColumns) -> Series | None:
    """By a time column that tells all rows apart, by the file's order, or by a coarser time."""
    rows, coarse = quick.sample.rows, []
    for clue in table.times[:3]:
        # Ties must not stay in the sample's order, which is that of the response.
        order = shuffled(np.arange(rows))
        order = order[clue.values[order].argsort(kind="stable")]
        steps = np.diff(clue.values[order])
        if steps.all():
            regular = np.quantile(steps, 0.75) <= 1.15 * steps.min()  # months differ in length
            if (regular and _persists(quick, clue, order)) or _wanders(quick, table, order):
                return Series(clue.name)
        elif np.count_nonzero(steps) >= _FEWEST_TIMES:
            coarse.append((clue.name, order))
    in_file = quick.sample.positions.argsort()
    if calendar := _split_date(table, in_file):
        year, order = calendar
        if _persists(quick, year, order):
            return Series(None if order is in_file else year.name)
    if _wanders(quick, table, in_file):
        return Series(None)
    return next((Series(name) for name, order in coarse if _wanders(quick, table, order)), None)


def _split_date(table: ScannedColumns, in_file: Ints) -> tuple[ScannedColumn, Ints] | None:
    """The year and the rows' order, where it and a quarter, month, … give each row its own date."""
    year = next((clue for clue in table.times if clue.is_year), None)
    parts = [clue for clue in table.clues if clue.divides_year and np.isfinite(clue.values).all()]
    if year is None or not parts:
        return None
    parts.sort(key=lambda clue: len(np.unique(clue.values)))
    dates = np.array([clue.values for clue in (year, *parts)])
    if np.unique(dates, axis=1).shape[1] < len(in_file):
        return None
    steps = np.diff(year.values[in_file])
    if (steps >= 0).all() or (steps <= 0).all():
        return year, in_file
    return year, np.lexsort(dates[::-1])


def panel_time(table: ScannedColumns, codes: Ints) -> str | None:
    """A time column whose values the groups share, and that no group has twice."""
    for clue in table.times:
        times, when = np.unique(clue.values, return_inverse=True)
        once_each = len(np.unique(codes * len(times) + when)) == len(codes)
        if once_each and len(times) <= len(codes) / 2:
            return clue.name
    return None


def _persists(quick: QuickModel, time: ScannedColumn, order: Ints) -> bool:
    """For one row to each year, month or day: that is good evidence already."""
    rows, fit = _window(order), quick.fit
    residual, z = _serial_correlation(fit.residuals[rows], quick.values(fit.columns, rows))
    carried = _mean_autocorrelation(quick.values(quick.probes(), rows))
    if z > _LIKELY and (residual * carried > _SMALLEST_PRODUCT or residual > _STRONG):
        return True
    if len(rows) > _SHORT:
        return False
    response, z = _serial_correlation(quick.sample.response[rows], np.ones((len(rows), 1)))
    carried = _mean_autocorrelation(quick.values(quick.probes(without=time.name), rows))
    return z > _LIKELY and response * carried > _PLAIN_PRODUCT


def _wanders(quick: QuickModel, table: ScannedColumns, order: Ints) -> bool:
    """Whether residuals and predictors stay correlated once sorting is allowed for."""
    rows, fit = _window(order), quick.fit
    count, residuals, response = len(rows), fit.residuals[rows], quick.sample.response[rows]
    suspects = np.column_stack([residuals, response] if count <= _SHORT else [residuals])
    if not residuals.any() or autocorrelations(suspects, 1)[1].max() < _SMALLEST_PRODUCT:
        return False

    sorting, is_sorted = _sorting(quick, table, rows)
    predictors = quick.values(quick.probes(), rows)
    predictors = predictors[:, [not _is_sorted(column) for column in predictors.T]]
    left = beyond(sorting, predictors)
    carried = _mean_autocorrelation(left[:, left.var(axis=0) > 1e-6 * predictors.var(axis=0)])
    if carried < _LIKELY / math.sqrt(count):
        carried = 0.0

    # A curve that the quick model lacks is smooth too, wherever its predictor changes slowly.
    fitted = quick.values(fit.columns, rows)
    curve = polynomials(fitted[:, min(1, fitted.shape[1] - 1)], min(count // 10, 10))
    residual, z = _serial_correlation(residuals, np.hstack([sorting, fitted, curve]))
    if z > _SURE and (
        residual * carried > _SMALLEST_PRODUCT or (residual > _STRONG and not is_sorted)
    ):
        return True
    if count > _SHORT:
        return False
    own, z = _serial_correlation(response, sorting)
    return z > _SURE and own * carried > _PLAIN_PRODUCT


def _sorting(quick: QuickModel, table: ScannedColumns, rows: Ints) -> tuple[Floats, bool]:
    """A basis for all that sorting can explain, and whether rows are sorted other than by time."""
    sample, count = quick.sample, len(rows)
    # A row number that is no candidate says nothing that the order does not.
    clues = [c for c in table.clues if c.name in sample.variables or not _counts(c, rows)]
    tried = [(_key(sample.response[rows], False), False)]
    tried += [(_key(clue.values[rows], clue.is_words), clue.is_time) for clue in clues]
    keys = [(key, is_time) for key, is_time in tried if key is not None]

    basis = polynomials(np.arange(count, dtype=float), 3 if count > _SHORT else 1)
    for number, (key, _) in enumerate(keys):
        # In a short series many columns rise steadily, and they must not use up the rows.
        if basis.shape[1] + key.shape[1] <= min(count / (5 if number else 2), 2 * _MOST_LEVELS):
            basis = np.hstack([basis, key])
    return orthonormal(basis), not all(is_time for _, is_time in keys)


def _window(order: Ints) -> Ints:
    start = max(len(order) - _WINDOW, 0) // 2
    return order[start : start + _WINDOW]


def _counts(clue: ScannedColumn, rows: Ints) -> bool:
    return bool((np.diff(clue.values[rows]) == 1).all())


def _key(values: Floats, is_words: bool) -> Floats | None:
    """If the rows are sorted by this column, a basis for whatever it may do to the others."""
    count, steps = len(values), np.diff(values)
    if np.isnan(steps).any() or not steps.any():
        return None
    if not (np.count_nonzero(steps) < count / 2.5 if is_words else _is_sorted(values)):
        return None
    levels, codes = np.unique(values, return_inverse=True)
    if is_words and np.count_nonzero(steps) > max(count / 4, len(levels)):
        return None
    if len(levels) <= min(count / 4, _MOST_LEVELS):
        return np.equal.outer(codes, np.arange(len(levels))).astype(float)
    return polynomials(values, 0 if is_words else min(count // 10, 6) + 1)


def _is_sorted(values: Floats) -> bool:
    """One way, apart from a few fresh starts. A drifting walk steps back too, but by little."""
    steps = np.diff(values)
    rises, falls = steps[steps > 0], -steps[steps < 0]
    onward, back = (rises, falls) if len(rises) >= len(falls) else (falls, rises)
    if len(onward) + len(back) <= len(values) / 10:
        return True
    if len(back):
        return bool(len(onward) >= 3 * len(back) and back.mean() > 2.5 * np.median(onward))
    # Sorted draws have very uneven gaps, and a planned range has smooth ones. A walk has neither.
    unevenness, lag_1 = steps.std() / abs(steps.mean()), autocorrelations(steps, 1)[1]
    return not (len(steps) > _SHORT and 0.01 < unevenness < 0.6 and abs(lag_1) < 0.25)


def _mean_autocorrelation(columns: Floats) -> float:
    return float(autocorrelations(columns, 1)[1].mean()) if columns.shape[1] else 0.0


def _serial_correlation(values: Floats, explained_by: Floats) -> tuple[float, float]:
    """The lag-1 correlation of what these columns leave, and its standard errors above chance.

    Fitting smooth columns makes it negative by chance, which is allowed for.
    """
    basis = orthonormal(explained_by)
    left = beyond(basis, values)
    free = len(left) - basis.shape[1]
    if free < 6 or left @ left <= 1e-18 * (values @ values):
        return 0.0, 0.0
    by_chance = -float((basis[1:] * basis[:-1]).sum()) / free
    excess = float(autocorrelations(clipped(left), 1)[1]) - by_chance
    return excess, excess * math.sqrt(free + 2)
