"""Which plan the rows call for."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..sample.prepare import prepare, table_in_use
from ..sample.roles import RowPlan
from ..sample.sample import Sample
from .copies import find_copies
from .groups import Grouping, find_grouping
from .quick_model import FEWEST_TO_SCAN, QuickModel
from .scanned import ScannedColumns
from .serial import Series, find_series, panel_time


def find_structure(frame: pd.DataFrame, sample: Sample) -> RowPlan | None:
    """The plan that matches copied, grouped or serial rows; None for independent ones.

    `sample` is the frame prepared as independent rows.
    """
    frame = table_in_use(frame, sample.settings)
    copies = find_copies(sample)
    if copies is None:
        return _groups_or_series(frame, sample)
    plan = RowPlan(
        drop_copies=True,
        ignored=copies.counters,
        found=True,
        distinct=(copies.distinct, sample.rows),
    )
    further = _groups_or_series(frame, prepare(frame, sample.settings, plan))
    if further is None:
        return plan
    return replace(
        plan,
        group=further.group,
        time=further.time,
        in_file_order=further.in_file_order,
        ignored=(*plan.ignored, *further.ignored),
        ungrouped_rows=further.ungrouped_rows,
    )


def _groups_or_series(frame: pd.DataFrame, sample: Sample) -> RowPlan | None:
    if sample.rows < FEWEST_TO_SCAN:
        return None
    quick, table = QuickModel(sample), ScannedColumns(frame, sample)
    grouping = find_grouping(quick, table)
    unsure = grouping is None or _may_be_wandering(grouping, sample)
    if unsure and (series := find_series(quick, table)):
        return _serial_plan(series)
    return _grouped_plan(grouping, panel_time(table, grouping.codes)) if grouping else None


def _may_be_wandering(grouping: Grouping, sample: Sample) -> bool:
    """The rounded values of a predictor that wanders in time also pick out rows that are alike."""
    codes = grouping.codes[sample.positions.argsort()]
    steps = np.sign(np.diff(codes))
    comes_back = min((steps > 0).sum(), (steps < 0).sum()) > 0.04 * np.count_nonzero(steps)
    return bool(comes_back and np.ptp(np.bincount(codes)) > 1 and not grouping.is_label)


def _grouped_plan(grouping: Grouping, time: str | None) -> RowPlan:
    return RowPlan(
        group=grouping.name,
        time=time,
        # A new group has no level of its own to predict from, but it does have a measurement.
        ignored=() if grouping.may_be_measured else (grouping.name,),
        found=True,
        ungrouped_rows=grouping.has_gaps,
    )


def _serial_plan(series: Series) -> RowPlan:
    return RowPlan(time=series.time, in_file_order=series.time is None, found=True)
