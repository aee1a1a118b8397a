"""How the rows hang together, where that was not declared."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..sample.roles import RowPlan
from .groups import Grouping, find_grouping, is_tidy
from .near_copies import find_near_copies
from .scan import Scan
from .serial import find_calendar, find_order, panel_time, persists

FEWEST_TO_SCAN = 12


def find_plan(
    frame: pd.DataFrame, scan: Scan, copies: bool = True
) -> tuple[RowPlan, Grouping | None]:
    """The first of these that the rows show, and the column of groups if that is it.

    Groups named as a sample, a calendar, other labelled groups, near-copies, any other order,
    and groups that only a measurement marks.
    """
    # A column with nothing beside it to say otherwise is a series.
    none = RowPlan(in_file_order=scan.of_a_mean and not scan.predictors)
    if scan.rows < FEWEST_TO_SCAN:
        return none, None
    grouping = find_grouping(scan)
    if grouping is None or not grouping.is_sample:
        calendar = find_calendar(frame, scan)
        if calendar and ((scan.of_a_mean and not grouping) or persists(scan, calendar[1])):
            return calendar[0], None
    # Rounded values of a predictor also pick out rows that are alike, if it wanders or is copied.
    if grouping is None or not (grouping.is_label or is_tidy(grouping.column, scan)):
        if copies and (sets := find_near_copies(scan)) is not None:
            return _in_sets(frame, scan, sets), None
        if ordered := find_order(scan):
            return ordered, None
    return (grouped_plan(scan, grouping), grouping) if grouping else (none, None)


def grouped_plan(scan: Scan, grouping: Grouping) -> RowPlan:
    column, time = grouping.column, panel_time(scan, grouping.column.codes)
    plan = RowPlan(column.name, time.name if time else None, found=True)
    return replace(plan, ungrouped_rows=not column.is_complete)


def _in_sets(frame: pd.DataFrame, scan: Scan, sets: Ints) -> RowPlan:
    numbers = len(frame) + np.arange(len(frame), dtype=np.int64)
    numbers[scan.positions] = sets
    return RowPlan(near_copies=numbers.tobytes(), found=True)
