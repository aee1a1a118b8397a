"""Which rows are used, and in what order."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from .roles import RowPlan
from .variables import Variable, with_levels_ranked


def complete_rows(variables: Sequence[Variable]) -> tuple[Ints, dict[str, Ints]]:
    """The positions of the rows with no gap, and for each column with gaps, where they are."""
    gaps = {variable.name: np.flatnonzero(np.isnan(variable.values)) for variable in variables}
    lost = {name: rows for name, rows in gaps.items() if len(rows)}
    complete = np.ones(len(variables[0].values), bool)
    for rows in lost.values():
        complete[rows] = False
    return np.flatnonzero(complete), lost


def fingerprints(variables: Sequence[Variable], response: Floats) -> Floats:
    """A number for each row that depends on its values alone: not on units, labels or position."""
    total = np.zeros(len(response))
    mix = np.random.default_rng(0).uniform(1, 2, len(variables))
    for variable, weight in zip(variables, mix, strict=True):
        x = variable.values
        if variable.levels is not None:
            x = with_levels_ranked(variable, response).values
        total += (x - x.min()) * (weight / (np.ptp(x) or 1.0))
    return total


def standard_order(response: Floats, others: Iterable[Variable]) -> Ints:
    """An order that the file's own order has no say in, so that it cannot affect a result."""
    order = response.argsort(kind="stable")
    if (response[order[1:]] == response[order[:-1]]).any():
        order = np.lexsort((fingerprints(list(others), response), response))
    return order


def shuffled(order: Ints) -> Ints:
    """The same rows in an order that means nothing, and is the same every time."""
    return np.random.default_rng(0).permutation(order)


def first_of_each(response: Floats, others: Sequence[Variable]) -> Ints:
    """The first row of each set of identical rows."""
    _, first = np.unique(
        np.column_stack([response, *(variable.values for variable in others)]),
        axis=0,
        return_index=True,
    )
    return np.sort(first)


def working_order(
    plan: RowPlan, standard: Ints, groups: Variable | None, times: Floats | None
) -> Ints:
    """In time order, and group by group where those are held out whole."""
    order = np.sort(standard) if plan.in_file_order else standard
    if times is not None:
        order = order[times[order].argsort(kind="stable")]
    if groups is not None and plan.new_groups:
        # Groups are ranked by their first row in the standard order, not by name.
        rank = np.full(len(groups.levels or ()), len(order))
        np.minimum.at(rank, groups.codes[standard], np.arange(len(order)))
        order = order[rank[groups.codes[order]].argsort(kind="stable")]
    return order


def series_by_series(groups: Variable | None, rows: int) -> tuple[Ints, Ints]:
    """An order that puts each group's rows together as they come, and where each group starts."""
    codes = np.zeros(rows) if groups is None else pd.factorize(groups.values)[0]
    order = codes.argsort(kind="stable")
    return order, np.flatnonzero(np.diff(codes[order], prepend=-1))


def previous_rows(groups: Variable | None, rows: int) -> Ints:
    """For rows in time order, the one before in the same group; −1 for a group's first."""
    order, starts = series_by_series(groups, rows)
    previous = np.empty(rows, np.int64)
    previous[order] = np.roll(order, 1)
    previous[order[starts]] = -1
    return previous


def alone_where_missing(codes: Ints) -> Ints:
    """With a new code of its own in place of each −1."""
    gaps = codes < 0
    return np.where(gaps, codes.max() + gaps.cumsum(), codes) if gaps.any() else codes
