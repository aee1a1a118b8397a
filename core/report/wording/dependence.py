"""The verdict's sentences about grouped, serial and weighted rows, as plain text."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from ...notes import Note, Remedy
from ...phrases import counted, named
from ...rows.question import OtherQuestion
from ...sample.roles import RowPlan
from ...sample.sample import Sample
from ...sample.unit_names import unit_noun
from ...sufficiency.assess import Assessment
from ...sufficiency.dependence import can_difference

_LITTLE_GAIN = 0.25
_NOTICEABLE = 0.1  # a rise in the typical error
_A_TIE = 0.04  # between two mean squared errors
_DAY = 86_400
_SECONDS = {
    "year": 365.25 * _DAY,
    "quarter": 365.25 * _DAY / 4,
    "month": 365.25 * _DAY / 12,
    "week": 7 * _DAY,
    "day": _DAY,
    "hour": 3600,
    "minute": 60,
    "second": 1,
}

Size = Callable[[float], str]
"""Words a mean squared error as a typical error."""


def group_nouns(sample: Sample) -> tuple[str, str]:
    """One and several: "school" and "schools", or "dnum" group and "dnum" groups."""
    if (name := sample.plan.group) is None:
        return "case", "cases"  # each with its near-copies
    return unit_noun(name) or (f'"{name}" group', f'"{name}" groups')


def for_whom(sample: Sample, same_groups: bool | None = None) -> str:
    """The question that an error answers, as the end of a sentence. It may be the other one."""
    plan, several, ahead = sample.plan, group_nouns(sample)[1], "one step ahead"
    if sample.variables.keys() - (sample.lags.names if sample.lags else set()) - {plan.group}:
        ahead += ", given that step's own predictors"
    if sample.groups is None:
        if sample.units.later_only:
            return ahead
        elsewhere = "at other times" if plan.time else "on new stretches of rows"
        return elsewhere if plan.serial else "on new data"
    if not (plan.same_groups if same_groups is None else same_groups):
        return f"for new {several}"
    same = f"the same {len(np.unique(sample.groups.values)):,} {several}"
    if plan.time is None:
        return f"for new rows from {same}"
    return f"for {same} {ahead if sample.settings.lags else 'at later times'}"


def question(sample: Sample, other: OtherQuestion | None, size: Size) -> Iterator[Note]:
    """The answer to the question that was not asked, and the click that asks it."""
    if other is None:
        return
    to_same, several = not sample.plan.same_groups, group_nouns(sample)[1]
    whom = for_whom(sample, to_same)
    said = "is another question" if other.error is None else f"misses by {size(other.error)}"
    switch = Remedy(f"Predict for {'the same' if to_same else 'new'} {several}", other.changes)
    text = f"Predicting {whom} {said}."
    yield Note("question", text, columns=(str(sample.plan.group),), remedies=(switch,))


def what_was_found(plan: RowPlan, in_time: bool = False, later_only: bool = False) -> str:
    """The structure that the rows showed; empty where it was declared, or there is none."""
    if not plan.found:
        return ""
    parts = []
    if plan.distinct:
        counters = [name for name in plan.ignored if name != plan.group]
        apart = f' apart from "{counters[0]}"' if counters else ""
        distinct, rows = plan.distinct
        parts.append(
            f"only {distinct:,} of the {rows:,} rows are distinct{apart}, so each copy counts once"
        )
    if plan.near_copies:
        parts.append(
            "many rows are nearly the same as others, as repeated measurements or imputations of "
            "one case are, so the model is tested on whole cases that it has not seen"
        )
    elif plan.new_groups:
        followed = f' and are followed over "{plan.time}"' if plan.time else ""
        blank = " (a row without one stands alone)" * plan.ungrouped_rows
        parts.append(
            f'rows with the same "{plan.group}" belong together{followed}, so the model is tested '
            f"on whole groups that it has not seen{blank}"
        )
    elif plan.serial:
        seen = f"in order of {_time_columns(plan)}, the rows form a series"
        if plan.group:
            seen = f'each "{plan.group}" is followed over "{plan.time}"'
        elif plan.time is None and not in_time:
            seen = "neighbouring rows of the file are alike"
        tested = "later rows only" if later_only else "whole stretches that it has not seen"
        parts.append(f"{seen}, so the model is tested on {tested}")
    said = "; also, ".join(parts)
    return f"{said[:1].upper()}{said[1:]}." if said else ""


def _time_columns(plan: RowPlan) -> str:
    return named([plan.time, *plan.within_year]) if plan.time else "the file"


def how_rows_were_taken(sample: Sample) -> Iterator[str]:
    """For a methods paragraph."""
    plan, lags = sample.plan, sample.settings.lags
    how = "found to be" if plan.found else "treated as"
    if sample.groups:
        count = len(np.unique(sample.groups.values))
        tie = "near-copies of" if plan.near_copies else "clustered in"
        yield f"Observations were {how} {tie} {count:,} {group_nouns(sample)[1]}."
        yield f"Errors were estimated {for_whom(sample)}."
    elif plan.serial and (plan.time or sample.settings.needs_order):
        yield f"Observations were {how} a series, in the order of {_time_columns(plan)}."
    elif plan.serial:
        yield "Neighbouring observations in the file were found to be alike."
    if lags:
        yield f"The candidates included {counted(lags, 'lag')} of the response and of each number."


def still_to_collect(sample: Sample, needed: int) -> str:
    """The rows that are lacking, in the user's own unit; empty where rows are that unit."""
    if needed <= sample.rows:
        return ""
    amount = _in_own_unit(sample, needed - sample.rows, "more ")
    return amount and f": about {amount}"


def groups_for(sample: Sample, rows: int) -> str:
    """A clause on how many groups or how much time so many rows make; empty if neither."""
    amount = _in_own_unit(sample, rows, "")
    return amount and f", which is {amount}"


def _in_own_unit(sample: Sample, rows: int, more: str) -> str:
    if sample.units.structure == "grouped":
        count = math.ceil(rows * sample.units.count / sample.rows)
        return f"{count:,} {more}{group_nouns(sample)[count != 1]} of the same size"
    if sample.times is None or not sample.time_unit:
        return ""
    times = np.unique(sample.times)
    step = np.ptp(times) / max(len(times) - 1, 1) * _SECONDS[unit := sample.time_unit]
    seconds = step * len(times) * rows / sample.rows
    if unit in ("second", "year"):  # a count of days may be of working days, and so stays one
        # The longest unit of which it takes three, but none that is shorter than a step.
        fitting = (
            u for u, length in _SECONDS.items() if seconds >= 3 * length or step > 0.9 * length
        )
        unit = next((u for u in fitting if u != "quarter"), unit)
    count = max(round(float(f"{seconds / _SECONDS[unit]:.2g}")), 1)
    return f"{count:,} {more}{unit}{'s' * (count != 1)}"


def dependence(sample: Sample, found: Assessment, size: Size) -> str:
    """What the rows are worth to this regression; empty for plain independent rows."""
    if sample.units.structure == "independent" and sample.weights is None:
        return ""
    parts = [worth(sample, found), _about_groups(sample, found), last_value(sample, found, size)]
    return " ".join(filter(None, parts))


def short_series(found: Assessment) -> str:
    """Why the expected error lies above the held-out curve, where it does so by much."""
    raised = found.error.raised_by
    if raised < _NOTICEABLE:
        return ""
    return (
        "A series this short and slow-moving has not yet seen its own range, so even its held-out "
        f"rows resemble the fitted ones. The expected error is raised by {raised:.0%} for that, "
        "and is rough. R² is not lowered, as predicting the average fares worse too."
    )


def last_value(sample: Sample, found: Assessment, size: Size) -> str:
    """How the model compares with the simplest forecast; empty without an order in time."""
    error = found.dependence.last_value_error
    if error is None or found.obstacle == "exact fit":
        return ""
    whose = f"each {group_nouns(sample)[0]}'s" if sample.plan.group else "the"
    last = f"{whose} last value" if sample.plan.time else "the value in the row before"
    said = f"Simply repeating {last} misses by {size(error)}"
    if math.isclose(error, found.error.estimate, rel_tol=_A_TIE):
        return f"{said}, about the same as the model."
    if not found.dependence.last_value_beats(found.error.estimate):
        return f"{said}, so the model does better."
    said += ", which beats the model wherever that value is known"
    worth_trying = can_difference(sample) and not sample.settings.difference
    return f"{said}: try predicting the changes." if worth_trying else f"{said}."


def worth(sample: Sample, found: Assessment) -> str:
    rows = round(found.dependence.effective_rows)
    kind = "independent" if sample.weights is None else "independent, equally weighted"
    weighted = f'The rows are weighted by "{sample.settings.weights}". ' * (
        sample.weights is not None
    )
    allowed = found.rows_needed is not None
    if rows >= sample.rows:
        return f"{weighted}For this regression all {sample.rows:,} rows count in full."
    return (
        f"{weighted}For this regression the {sample.rows:,} rows are worth about {rows:,} {kind} "
        f"{'one' if rows == 1 else 'ones'}{', which the rows needed allow for' * allowed}."
    )


def _about_groups(sample: Sample, found: Assessment) -> str:
    gain = found.dependence.doubling_gain
    if gain is None or gain >= _LITTLE_GAIN or found.verdict == "sufficient":
        return ""
    added = "almost nothing" if gain < 0.02 else f"only {gain:.0%}"
    one = group_nouns(sample)[0]
    return f"More rows per {one} cannot help much: twice as many would add {added}."
