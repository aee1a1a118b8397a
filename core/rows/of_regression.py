"""The sample under the plan that its rows call for, and so the question that a check answers."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..errors import InputError
from ..limits import MAX_CELLS, MAX_LEVELS
from ..sample.cells import with_single_values
from ..sample.columns import describe_column
from ..sample.gaps import comparable
from ..sample.ordering import time_values
from ..sample.outcome import read_target
from ..sample.prepare import named_table, prepare, table_in_use
from ..sample.roles import RowPlan, require_column, survey_plan
from ..sample.sample import Sample
from ..sample.units import FEWEST_GROUPS
from ..settings import Settings
from .copies import copy_codes, counts_rows, may_hold_copies
from .find import find_plan, grouped_plan
from .groups import Grouping, find_grouping
from .of_column import column_scan
from .quick_model import QuickModel
from .scan import Scan
from .scanned import scan_columns
from .serial import find_calendar, panel_time


def arrange(frame: pd.DataFrame, settings: Settings) -> Sample:
    """The sample under the declared row structure, or else under the one that is found."""
    settings.validate()
    frame = with_single_values(named_table(frame), settings)
    if settings.independent:
        return prepare(frame, settings)
    if survey_plan(frame, settings):
        if settings.predict_for == "same_groups":
            raise InputError("A survey's clusters stand for others, so they are always new groups.")
        return prepare(frame, settings)
    table = table_in_use(frame, settings)  # `prepare` must find the codes itself, to report them
    if settings.group:
        return prepare(frame, settings, _with_declared_group(table, settings))
    # A series shows in its levels, and must be found before its changes can be taken.
    plain = None if settings.lags else prepare(frame, replace(settings, difference=False))
    plan = (_with_declared_time if settings.time else _found)(table, settings, plain)
    if settings.predict_for and plan.group is None and not plan.near_copies:
        raise InputError(
            "Predicting for new or for the same groups takes a group, and no column looks like "
            "one. Name the group column."
        )
    if plain and plan == plain.plan and not settings.difference:
        return plain
    return prepare(frame, settings, plan)


def _scan(frame: pd.DataFrame, settings: Settings, plain: Sample | None) -> Scan:
    """Without a regression to look at, as lags may be its only predictors, the response alone."""
    used = plain.settings if plain else settings
    beside = frame.drop(columns=[used.response, used.weights, used.test_rows], errors="ignore")
    if plain:
        columns, fits = scan_columns(beside, plain.positions), QuickModel(plain).without
        return Scan(columns, plain.response, plain.positions, plain.variables, fits)
    require_column(frame, settings.response, "the response")
    values = read_target(frame, settings)[0].values
    if not len(rows := np.flatnonzero(~np.isnan(values))):
        raise InputError(f'The response "{settings.response}" is empty.')
    return column_scan(beside, values[rows], rows)


def _with_declared_group(frame: pd.DataFrame, settings: Settings) -> RowPlan:
    name, time = str(settings.group), settings.time
    require_column(frame, name, "the group")
    require_column(frame, time, "the time")
    same = _goes_on(frame, RowPlan(name, time))
    if time is None:
        scan = _scan(frame, settings, None)
        found = panel_time(scan, pd.factorize(frame[name])[0][scan.positions])
        time = found.name if found else None
    is_measured = name in (settings.predictors or ()) and name not in settings.factors
    is_measured = is_measured and describe_column(frame, name).kind == "number"
    plan = _asking(RowPlan(name, time), settings, same, not is_measured)
    return plan if name in (settings.predictors or ()) else replace(plan, ignored=())


def _with_declared_time(frame: pd.DataFrame, settings: Settings, plain: Sample | None) -> RowPlan:
    """Rows that share a time may be a panel, or have a quarter or month beside their year."""
    name, declared = str(settings.time), RowPlan(time=settings.time)
    require_column(frame, name, "the time")
    if frame[name].dropna().is_unique and not settings.predict_for:
        return declared
    scan = _scan(frame, settings, plain)
    if grouping := find_grouping(scan):
        once_each = not frame[[grouping.column.name, name]].dropna().duplicated().any()
        if settings.predict_for or (once_each and grouping.is_label):
            plan = replace(grouped_plan(scan, grouping), time=name, found=False)
            return _asking(plan, settings, _goes_on(frame, plan), grouping.is_label)
    calendar = find_calendar(frame, scan)
    if calendar and calendar[0].time == name:
        return replace(declared, within_year=calendar[0].within_year)
    return declared


def _found(frame: pd.DataFrame, settings: Settings, plain: Sample | None) -> RowPlan:
    copies = _copies(plain) if plain else RowPlan()
    if plain and copies.found:
        plain = prepare(frame, plain.settings, copies)
    scan = _scan(frame, settings, plain)
    plan, grouping = find_plan(frame, scan)
    if grouping:
        same = list(scan.predictors) == [plan.group] or _stay_the_same(frame, plan, grouping)
        plan = _asking(plan, settings, same, grouping.is_label)
    elif settings.needs_order and not plan.serial and (calendar := find_calendar(frame, scan)):
        plan = calendar[0]
    return replace(
        plan,
        drop_copies=copies.drop_copies,
        distinct=copies.distinct,
        ignored=(*copies.ignored, *plan.ignored),
        found=copies.found or plan.found,
    )


def _copies(sample: Sample) -> RowPlan:
    """Rows that agree in every column that is used, but for any that only numbers the rows."""
    if not may_hold_copies(sample.response):
        return RowPlan()
    counters = tuple(
        name
        for name, each in sample.variables.items()
        if not _is_pinned(name, sample.settings) and counts_rows(each.values, sample.rows_read)
    )
    kept = [each for name, each in sample.variables.items() if name not in counters]
    used = [each.values for each in comparable(kept)]
    weights = [] if sample.weights is None else [sample.weights]
    if not used or (codes := copy_codes([*used, *weights, sample.response])) is None:
        return RowPlan()
    distinct = int(codes.max()) + 1, sample.rows
    return RowPlan(drop_copies=True, ignored=counters, found=True, distinct=distinct)


def _stay_the_same(frame: pd.DataFrame, plan: RowPlan, grouping: Grouping) -> bool:
    """Whether groups that were found are too few to stand for others, or are all that there are."""
    levels = frame[grouping.column.name].nunique()
    fits = levels <= min(MAX_LEVELS, MAX_CELLS / (2 * len(frame)))
    whole = grouping.is_place and fits and (plan.time is None or _goes_on(frame, plan))
    return levels < FEWEST_GROUPS or whole


def _goes_on(frame: pd.DataFrame, plan: RowPlan) -> bool:
    """Whether a panel has times enough to be tested on its later ones."""
    return (
        plan.time is not None
        and pd.Series(time_values(frame, plan.time)).nunique() >= FEWEST_GROUPS
    )


def _asking(plan: RowPlan, settings: Settings, same_by_default: bool, is_label: bool) -> RowPlan:
    """A new group has no level of its own to predict from, but it does have a measurement."""
    name = str(plan.group)
    pinned = is_label and _is_pinned(name, settings)
    if pinned and settings.predict_for == "new_groups":
        raise InputError(
            f'"{name}" cannot be in the model when predicting for new groups, as a new one has no '
            "level to predict from. Predict for the same groups, or take that term out."
        )
    same = pinned or same_by_default or bool(settings.lags and plan.time)
    if settings.predict_for:
        same = settings.predict_for == "same_groups"
    return replace(plan, same_groups=same, ignored=(name,) * (is_label and not same))


def _is_pinned(name: str, settings: Settings) -> bool:
    """Whether the user asked for a term of this column, so that it must stay a candidate."""
    in_terms = any(name in term[1:] for term in settings.extra_terms)
    return (
        in_terms
        or name in (settings.focus_term, *settings.forced)
        or settings.predictors == (name,)
    )
