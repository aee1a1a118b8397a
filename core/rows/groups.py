"""A column whose levels hold rows that are alike: schools, patients, firms."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..ess.clusters import Anova, one_way_anova
from ..sample.sample import Sample
from ..sample.unit_names import names_a_code, unit_noun
from .autoregression import autocorrelations
from .quick_model import FEWEST_LEVELS, QuickModel, beyond, clipped, orthonormal, polynomials
from .scanned import ScannedColumn, ScannedColumns, is_pinned

_P_VALUE = 0.001  # shared among the columns that are tried
_SMALLEST_COST = 0.25  # extra variance of the coefficients
_SMALLEST_ICC = 0.1  # below it, in a large sample, lies any ordinary factor
_PLAINLY_SHARED = 0.3
_MANY_LEVELS = 30  # no ordinary factor has more
_SMOOTH = 0.5  # correlation of neighbouring levels' means, past which a number is a measurement
_FEW_ROWS = 2000  # with more, three terms cannot hide the groups
_GLANCED_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Grouping:
    name: str
    codes: Ints
    has_gaps: bool
    is_label: bool  # words, or numbers that are named as a code
    sampled: bool  # its name says so
    may_be_measured: bool  # a number that is no label, for all that can be told
    cost: float  # (size − 1) × the residuals' ICC × the predictors' mean ICC


def find_grouping(quick: QuickModel, table: ScannedColumns) -> Grouping | None:
    """Of the columns that group the rows, the one that costs the regression most."""
    tried = [clue for clue in table.clues if _could_be_group(clue, quick.sample)]
    found = [
        _grouping(quick, clue, codes, _P_VALUE / len(tried))
        for clue in tried
        if _worth_a_look(clue, quick) and (codes := _codes(clue)) is not None
    ]
    return max(
        filter(None, found),
        key=lambda each: (each.sampled, not each.may_be_measured, each.cost),
        default=None,
    )


def _could_be_group(clue: ScannedColumn, sample: Sample) -> bool:
    if clue.is_calendar or not (clue.is_whole or names_a_code(clue.name)):
        return False
    if is_pinned(clue.name, sample) or sample.variables.keys() == {clue.name}:
        return False
    span = np.fmax.reduce(clue.values) - np.fmin.reduce(clue.values)
    return bool(span >= FEWEST_LEVELS - 1 or not clue.is_whole)


def _worth_a_look(clue: ScannedColumn, quick: QuickModel) -> bool:
    """A quick, lenient test that spares most columns of whole numbers the full one."""
    if clue.is_words or clue.names_a_unit:
        return True
    step = len(clue.values) // _GLANCED_ROWS + 1
    levels = pd.factorize(clue.values[::step], use_na_sentinel=False)[0]
    suspects = [quick.without(clue.name).residuals[::step], quick.sample.response[::step]]
    anova = one_way_anova(levels, np.transpose(suspects[: 1 + (len(clue.values) <= _FEW_ROWS)]))
    return bool((anova.p_value < 0.02).any())


def _codes(clue: ScannedColumn) -> Ints | None:
    """Each row's level, in order of value, if the levels could be groups. A gap stands alone."""
    known = int(np.isfinite(clue.values).sum())
    _, codes, sizes = np.unique(
        clue.values, return_inverse=True, return_counts=True, equal_nan=False
    )
    repeated = sizes[sizes > 1]
    if len(repeated) < FEWEST_LEVELS or max(int(sizes.max()), len(codes) - known) > len(codes) / 2:
        return None
    if repeated.sum() < 0.9 * known and not (clue.is_words or clue.names_a_unit):
        return None  # a measurement with a few ties
    return codes


def _grouping(quick: QuickModel, clue: ScannedColumn, codes: Ints, level: float) -> Grouping | None:
    # A row alone in its level says nothing about likeness, and is often an extreme one.
    sizes, fit = np.bincount(codes), quick.without(clue.name)
    rows = np.flatnonzero(sizes[codes] > 1)
    levels, residuals = ((sizes > 1).cumsum() - 1)[codes[rows]], clipped(fit.residuals)[rows]
    terms = quick.values(fit.columns[1:], rows) if len(rows) <= _FEW_ROWS else None
    anova = _analysis(levels, residuals, terms)
    if not anova.p_value < level:
        return None

    even = bool(anova.sizes.std() < anova.sizes.mean() / 2)
    numbered = even and np.ptp(clue.values[rows]) < 1.25 * len(sizes)
    is_noun = unit_noun(clue.name) is not None
    is_label = clue.is_words or names_a_code(clue.name)
    # "school" may be a code for schools, or years of schooling.
    is_label = is_label or (is_noun and (even or not _is_smooth(levels, residuals)))
    if is_label:
        predictors = quick.values(quick.probes(without=clue.name), rows)
    else:
        # Levels of a measurement differ too, but smoothly, as they would along any curve.
        line = polynomials(clue.values[rows], 1)
        bends = polynomials(levels.astype(float), min(anova.groups // 4, 6))
        curve = orthonormal(np.hstack([line, bends]))
        trend = orthonormal(line) if numbered else curve  # a code has no levels to spare
        residuals = beyond(trend, residuals)
        anova = _analysis(levels, residuals, None if terms is None else beyond(trend, terms))
        if not (anova.p_value < level and anova.icc > _SMALLEST_ICC):
            return None
        if _is_smooth(levels, residuals):
            return None
        predictors = quick.values(quick.probes(without=clue.name), rows)
        its_functions = beyond(curve, predictors).var(axis=0) < 0.01 * predictors.var(axis=0)
        predictors = beyond(trend, predictors[:, ~its_functions])

    icc, shared = float(anova.icc), _shared(one_way_anova(levels, predictors))
    excess = icc * (sizes @ sizes / len(codes) - 1)  # variance of the intercept
    sampled = is_label and clue.names_a_unit
    if sampled:  # groups, whatever the predictors do
        is_group = excess > _SMALLEST_COST
    else:
        least_icc, least_shared = _least_likeness(anova.groups, is_label, even or is_noun)
        is_group = excess * shared > _SMALLEST_COST and icc > least_icc and shared > least_shared
    if not is_group:
        return None
    gaps, measured = bool(np.isnan(clue.values).any()), not (is_label or numbered)
    return Grouping(clue.name, codes, gaps, is_label, sampled, measured, excess * shared)


def _least_likeness(levels: int, is_label: bool, planned: bool) -> tuple[float, float]:
    """The ICCs, of the residuals and of the predictors, that set groups apart from a factor."""
    if is_label and levels > _MANY_LEVELS:
        return 0.0, 0.0
    if planned or (is_label and levels > _MANY_LEVELS / 2):
        return _SMALLEST_ICC, _SMALLEST_ICC
    return _SMALLEST_ICC, _PLAINLY_SHARED  # a measurement, or categories such as industries


def _analysis(levels: Ints, residuals: Floats, terms: Floats | None) -> Anova:
    """What the levels add to the terms, by analysis of covariance.

    Terms that were chosen because they happen to fit a few groups' means hide those means, but
    give themselves away by fitting badly within the groups.
    """
    anova = one_way_anova(levels, residuals)
    if terms is None or not terms.size or anova.n < 2 * (anova.groups + terms.shape[1]):
        return anova
    both = np.column_stack([residuals, terms])
    within = both - np.column_stack([np.bincount(levels, c) / anova.sizes for c in both.T])[levels]
    free = anova.n - anova.groups
    slopes = np.linalg.lstsq(within[:, 1:], within[:, 0])[0]
    moved = min(float(within[:, 0] @ within[:, 1:] @ slopes), float(free * anova.ms_within))
    return Anova(
        anova.sizes,
        anova.ms_between + moved / (anova.groups - 1),
        (anova.ms_within * free - moved) / (free - terms.shape[1]),
    )


def _is_smooth(levels: Ints, residuals: Floats) -> bool:
    """Whether neighbouring levels have similar means."""
    totals = np.bincount(levels, residuals) / np.sqrt(np.bincount(levels))
    return bool(autocorrelations(totals, 1)[1] > _SMOOTH)


def _shared(predictors: Anova) -> float:
    """The predictors' mean ICC; 0 unless it is three standard errors above what chance gives."""
    icc = predictors.icc[np.isfinite(predictors.icc)]
    if not len(icc):
        return 0.0
    free = (predictors.groups - 1) * (predictors.n - predictors.groups) / (predictors.n - 1)
    by_chance = (2 / free / len(icc)) ** 0.5 / predictors.n0
    return float(icc.mean()) if icc.mean() > 3 * by_chance else 0.0
