"""Which plan the rows call for, and the sentence that says so."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ...sample.prepare import prepare, table_in_use
from ...sample.roles import RowPlan
from ...sample.sample import Sample
from .copies import find_copies
from .groups import Grouping, find_grouping
from .serial import Series, find_series, panel_time
from .sketch import FEWEST_ROWS, Sketch
from .table import Table


def find_structure(frame: pd.DataFrame, sample: Sample) -> RowPlan | None:
    """The plan that matches copied, grouped or serial rows; None for independent ones.

    `sample` is the frame prepared as independent rows.
    """
    frame = table_in_use(frame, sample.settings)
    copies = find_copies(sample)
    if copies is None:
        return _groups_or_series(frame, sample)
    said = f"Only {copies.distinct:,} of the {sample.rows:,} rows are distinct"
    said += f' apart from "{copies.counters[0]}"' if copies.counters else ""
    said += ", so each copy counts once"
    plan = RowPlan(drop_copies=True, ignored=copies.counters, found=f"{said}.")
    further = _groups_or_series(frame, prepare(frame, sample.settings, plan))
    if further is None or further.found is None:
        return plan
    return replace(
        further,
        drop_copies=True,
        ignored=(*plan.ignored, *further.ignored),
        found=f"{said}; also, {further.found[0].lower()}{further.found[1:]}",
    )


def _groups_or_series(frame: pd.DataFrame, sample: Sample) -> RowPlan | None:
    if sample.rows < FEWEST_ROWS:
        return None
    sketch, table = Sketch(sample), Table(frame, sample)
    grouping = find_grouping(sketch, table)
    unsure = grouping is None or _may_be_wandering(grouping, sample)
    if unsure and (series := find_series(sketch, table)):
        return _serial_plan(series)
    return _grouped_plan(grouping, panel_time(table, grouping.codes)) if grouping else None


def _may_be_wandering(grouping: Grouping, sample: Sample) -> bool:
    """The rounded values of a predictor that wanders in time also pick out rows that are alike."""
    codes = grouping.codes[sample.positions.argsort()]
    steps = np.sign(np.diff(codes))
    comes_back = min((steps > 0).sum(), (steps < 0).sum()) > 0.04 * np.count_nonzero(steps)
    return bool(comes_back and np.ptp(np.bincount(codes)) > 1 and not grouping.is_label)


def _grouped_plan(grouping: Grouping, time: str | None) -> RowPlan:
    followed = f' and are followed over "{time}"' if time else ""
    blank = " (a row without one stands alone)" if grouping.has_gaps else ""
    return RowPlan(
        group=grouping.name,
        time=time,
        # A new group has no level of its own to predict from, but it does have a measurement.
        ignored=() if grouping.may_be_measured else (grouping.name,),
        found=(
            f'Rows with the same "{grouping.name}" are alike{followed}, so the model is tested '
            f"on whole groups that it has not seen{blank}."
        ),
    )


def _serial_plan(series: Series) -> RowPlan:
    order = f'In order of "{series.time}"' if series.time else "In the order of the file"
    return RowPlan(
        time=series.time,
        in_file_order=series.time is None,
        found=(
            f"{order}, each row resembles the one before, so the model is tested on whole "
            "stretches that it has not seen."
        ),
    )
