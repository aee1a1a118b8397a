"""A column whose levels hold rows that are alike: schools, patients, firms.

Its name and layout decide where they can, as they do not move when rows are added. Only a column
whose name says nothing is judged by its values.
"""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..ess.clusters import one_way_anova
from ..sample.unit_names import names_a_code, unit_noun
from ..sample.units import FEWEST_GROUPS
from .scan import (
    P_VALUE,
    SMALLEST_LIKENESS,
    Scan,
    beyond,
    clipped,
    curve_in,
    orthonormal,
    side_by_side,
)
from .scanned import FEWEST_LEVELS, ScannedColumn
from .serial import panel_time

_FEWEST_NAMED = 3  # levels; with two, "student" is a yes or no
_MANY_LEVELS = 15  # of like size: more than a treatment or a set of categories has


@dataclass(frozen=True, eq=False)
class Grouping:
    column: ScannedColumn
    is_label: bool  # or else a measurement that marks the groups, such as a hospital's beds

    @property
    def is_sample(self) -> bool:
        return self.is_label and self.column.meaning == "sampled"

    @property
    def is_place(self) -> bool:
        return self.is_label and self.column.meaning == "place"


def find_grouping(scan: Scan) -> Grouping | None:
    """Of the columns that group the rows, the plainest; of nested samples, the outermost."""
    tried = [column for column in scan.columns if _could_be_group(column)]
    ranks = {}
    for column in tried:
        grouping = Grouping(column, _is_label(column, scan))
        named = grouping.is_label and _named_as_group(column, scan)
        if named or _shows_groups(grouping, scan, P_VALUE / len(tried)):
            anova = one_way_anova(column.codes, scan.response)
            cost = float(np.nan_to_num(anova.icc)) * (anova.size_weighted_mean_size - 1)
            matters = not named or (anova.p_value < P_VALUE and not grouping.is_place)
            merit = -1 / len(column.sizes) if grouping.is_place else round(cost, 9)
            ranks[grouping] = (grouping.is_label, matters, named, merit)
    if not ranks:
        return None
    best = max(ranks, key=ranks.__getitem__)
    outer = [each for each in ranks if _holds(each.column, best.column) and each.is_label]
    return min([best, *outer], key=lambda each: len(each.column.sizes))


def _holds(outer: ScannedColumn, inner: ScannedColumn) -> bool:
    """As schools hold classes."""
    if outer.meaning != "sampled" or len(outer.sizes) < FEWEST_GROUPS:
        return False
    return len(np.unique(inner.codes * len(outer.sizes) + outer.codes)) == len(inner.sizes)


def _could_be_group(column: ScannedColumn) -> bool:
    if column.meaning == "category" or not (column.is_whole or names_a_code(column.name)):
        return False
    rows, gaps = len(column.codes), np.isnan(column.values).sum()
    fewest = _FEWEST_NAMED if column.meaning else FEWEST_LEVELS
    return bool((column.sizes > 1).sum() >= fewest and max(column.sizes.max(), gaps) < 0.6 * rows)


def _is_label(column: ScannedColumn, scan: Scan) -> bool:
    """A "school" of numbers may be a code for schools, or years of schooling."""
    if column.is_words or column.is_planned or names_a_code(column.name):
        return True
    if unit_noun(column.name) is None:
        return False
    return is_tidy(column, scan) or column.effective_levels > _MANY_LEVELS


def is_tidy(column: ScannedColumn, scan: Scan) -> bool:
    """Whether each level's rows stand together in the file, or all levels have as many."""
    changes = np.count_nonzero(np.diff(column.codes[scan.positions.argsort()]))
    return bool(changes < len(column.sizes) or not np.ptp(column.sizes))


def _named_as_group(column: ScannedColumn, scan: Scan) -> bool:
    """Four regions are an ordinary factor, unless each is followed over time."""
    if column.meaning != "place":
        return column.meaning == "sampled" and _alone(column) < 0.95
    many = len(column.sizes) >= FEWEST_LEVELS and _alone(column) < 0.5
    return many or panel_time(scan, column.codes) is not None


def _alone(column: ScannedColumn) -> float:
    """The share of the rows that have a level to themselves."""
    return float((column.sizes == 1).sum() / len(column.codes))


def _shows_groups(grouping: Grouping, scan: Scan, level: float) -> bool:
    column = grouping.column
    # A row alone in its level says nothing about likeness, and is often an extreme one.
    repeated = column.sizes > 1
    if repeated.sum() < FEWEST_LEVELS or _alone(column) > 0.1:
        return False
    rows = np.flatnonzero(repeated[column.codes])
    levels = (repeated.cumsum() - 1)[column.codes[rows]]
    residuals = clipped(scan.fit_without(column.name).residuals)[rows, None]
    if not likeness(levels, residuals, level) > SMALLEST_LIKENESS:
        return False

    predictors = side_by_side(scan.probes(without=[column.name]), rows)
    if not (column.is_words or names_a_code(column.name)):
        if not one_way_anova(levels, scan.response[rows]).icc < 1 - 1e-9:
            return False  # the response in another form
        # Levels of a measurement differ too, but smoothly, as they would along any curve.
        count = int(repeated.sum()) * (1 if column.is_planned else 3)
        ranks = levels.astype(float)
        curve = orthonormal(np.hstack([curve_in(column.values[rows], 0), curve_in(ranks, count)]))
        residuals, predictors = beyond(curve, residuals), beyond(curve, predictors)
    many = grouping.is_label and column.effective_levels > _MANY_LEVELS
    alone = scan.of_a_mean and grouping.is_label and not predictors.size
    shared = 1.0 if many or alone else likeness(levels, predictors)
    return likeness(levels, residuals, level) * shared > SMALLEST_LIKENESS


def likeness(levels: Ints, values: Floats, p_value: float = 1.0) -> float:
    """The columns' mean correlation within a level, counting as 0 any that chance may explain."""
    if not values.size:
        return 0.0
    anova = one_way_anova(levels, values)
    return float(np.where(anova.p_value < p_value, anova.icc, 0.0).mean())
