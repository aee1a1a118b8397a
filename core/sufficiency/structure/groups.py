"""A column whose levels hold rows that are alike: schools, patients, firms."""

from dataclasses import dataclass

import numpy as np

from ...arrays import Floats, Ints
from ...ess.clusters import Anova, one_way_anova
from ...ess.series import autocorrelations
from ...sample.unit_names import names_a_code, unit_noun
from .sketch import FEWEST_LEVELS, Sketch, clipped, orthonormal, polynomials
from .table import Clue, Table, is_pinned

_P_VALUE = 0.001  # shared among the columns that are tried
_SMALLEST_COST = 0.25  # extra variance of the coefficients
_SMALLEST_ICC = 0.1  # below it, in a large sample, lies any ordinary factor
_MANY_LEVELS = 30  # no ordinary factor has more
_SMOOTH = 0.5  # correlation of neighbouring levels' means, past which a number is a measurement
_LARGEST_SHARE = 0.5  # of the rows, in one group


@dataclass(frozen=True, eq=False)
class Grouping:
    name: str
    codes: Ints
    has_gaps: bool
    sampled: bool  # its name says so
    may_be_measured: bool  # a number that is no label, for all that can be told
    cost: float  # (size − 1) × the residuals' ICC × the predictors' mean ICC


def find_grouping(sketch: Sketch, table: Table) -> Grouping | None:
    """Of the columns that group the rows, the one that costs the regression most."""
    tried = [(clue, codes) for clue in table.clues if (codes := _codes(clue, sketch)) is not None]
    found = [_grouping(sketch, clue, codes, _P_VALUE / len(tried)) for clue, codes in tried]
    return max(
        filter(None, found),
        key=lambda each: (each.sampled, not each.may_be_measured, each.cost),
        default=None,
    )


def _codes(clue: Clue, sketch: Sketch) -> Ints | None:
    """Each row's level, in order of value, if the column could be a group. A gap stands alone."""
    if clue.is_calendar or not (clue.is_whole or clue.names_a_unit):
        return None
    known, codes = ~np.isnan(clue.values), np.zeros(len(clue.values), np.int64)
    if known.mean() < 0.5:
        return None
    values = clue.values[known]
    if clue.is_whole and np.ptp(values) < len(values):  # no need to sort
        offsets = (values - values.min()).astype(np.int64)
        codes[known] = (np.bincount(offsets) > 0).cumsum()[offsets] - 1
    else:
        codes[known] = np.unique(values, return_inverse=True)[1]
    codes[~known] = codes.max() + 1 + np.arange(len(codes) - len(values))
    sizes, sample = np.bincount(codes), sketch.sample
    repeated = sizes[sizes > 1]
    if len(repeated) < FEWEST_LEVELS or sizes.max() > _LARGEST_SHARE * len(codes):
        return None
    if repeated.sum() < 0.75 * len(values) and not (clue.is_words or clue.names_a_unit):
        return None  # a measurement with a few ties
    indispensable = is_pinned(clue.name, sample) or list(sample.variables) == [clue.name]
    return None if indispensable else codes


def _grouping(sketch: Sketch, clue: Clue, codes: Ints, level: float) -> Grouping | None:
    residuals = clipped(sketch.without(clue.name).residuals)
    # A row alone in its level says nothing about likeness, and is often an extreme one.
    sizes = np.bincount(codes)
    rows = np.flatnonzero(sizes[codes] > 1)
    levels, residuals = ((sizes > 1).cumsum() - 1)[codes[rows]], residuals[rows]
    anova = one_way_anova(levels, residuals)
    if not (anova.f > 1 and anova.p_value < level):
        return None
    even = anova.sizes.std() < anova.sizes.mean() / 2
    # "school" may be a code for schools, or years of schooling.
    is_noun = unit_noun(clue.name) is not None
    is_label = clue.is_words or names_a_code(clue.name)
    is_label = is_label or (is_noun and (even or not _is_smooth(levels, residuals)))
    if not (is_label or anova.icc > _SMALLEST_ICC):
        return None
    predictors = sketch.values(sketch.probes(without=clue.name), rows)
    if not is_label:
        # Levels of a measurement differ too, but smoothly, as they would along any curve.
        trend = orthonormal(_trend(clue.values[rows], levels, min(anova.groups // 4, 6)))
        residuals = residuals - trend @ (trend.T @ residuals)
        before = predictors.var(axis=0)
        predictors = predictors - trend @ (trend.T @ predictors)
        predictors = predictors[:, predictors.var(axis=0) > 0.01 * before]
        anova = one_way_anova(levels, residuals)
        if not anova.p_value < level or _is_smooth(levels, residuals):
            return None

    shared = _shared(one_way_anova(levels, predictors))
    icc, others = float(anova.icc), sizes @ sizes / len(codes) - 1
    cost, sampled = others * icc * shared, is_label and clue.names_a_unit
    # Sampled levels are groups whatever the predictors do: the intercept always pays for them.
    plain = min(icc, shared) > _SMALLEST_ICC or (is_label and anova.groups > _MANY_LEVELS)
    if not (others * icc > _SMALLEST_COST if sampled else plain and cost > _SMALLEST_COST):
        return None
    numbered = np.nanmax(clue.values) - np.nanmin(clue.values) < 1.25 * len(sizes)
    measured = not (is_label or (numbered and even))
    return Grouping(clue.name, codes, bool(np.isnan(clue.values).any()), sampled, measured, cost)


def _is_smooth(levels: Ints, residuals: Floats) -> bool:
    """Whether neighbouring levels have similar means."""
    totals = np.bincount(levels, residuals) / np.sqrt(np.bincount(levels))
    return bool(autocorrelations(totals, 1)[1] > _SMOOTH)


def _trend(values: Floats, codes: Ints, degree: int) -> Floats:
    return np.hstack([polynomials(codes.astype(float), degree), polynomials(values, 1)])


def _shared(predictors: Anova) -> float:
    """The predictors' mean ICC; 0 unless it is three standard errors above what chance gives."""
    icc = predictors.icc[np.isfinite(predictors.icc)]
    if not len(icc):
        return 0.0
    free = (predictors.groups - 1) * (predictors.n - predictors.groups) / (predictors.n - 1)
    by_chance = (2 / free / len(icc)) ** 0.5 / predictors.n0
    return float(icc.mean()) if icc.mean() > 3 * by_chance else 0.0
