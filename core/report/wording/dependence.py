"""The verdict's sentences about grouped, serial and weighted rows, as plain text."""

import math
from collections.abc import Callable

from ...sample.roles import RowPlan
from ...sample.sample import Sample
from ...sample.unit_names import unit_noun
from ...sufficiency.assess import Assessment
from ...sufficiency.dependence import can_difference

_LITTLE_GAIN = 0.25
_NOTICEABLE = 0.1  # a rise in the typical error
_A_TIE = 0.04  # between two mean squared errors

Size = Callable[[float], str]
"""Words a mean squared error as a typical error."""


def group_nouns(sample: Sample) -> tuple[str, str]:
    """One and several: "school" and "schools", or "dnum" group and "dnum" groups."""
    name = sample.plan.group or ""
    return unit_noun(name) or (f'"{name}" group', f'"{name}" groups')


def what_was_found(plan: RowPlan) -> str:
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
    if plan.group:
        followed = f' and are followed over "{plan.time}"' if plan.time else ""
        blank = " (a row without one stands alone)" * plan.ungrouped_rows
        parts.append(
            f'rows with the same "{plan.group}" are alike{followed}, so the model is tested on '
            f"whole groups that it has not seen{blank}"
        )
    elif plan.serial:
        order = f'in order of "{plan.time}"' if plan.time else "in the order of the file"
        parts.append(
            f"{order}, each row resembles the one before, so the model is tested on whole "
            "stretches that it has not seen"
        )
    said = "; also, ".join(parts)
    return f"{said[0].upper()}{said[1:]}."


def still_to_collect(sample: Sample, needed: int) -> str:
    """The rows that are lacking, in the user's own unit; empty where rows are that unit."""
    if needed <= sample.rows or sample.units.structure != "grouped":
        return ""
    more = math.ceil((needed - sample.rows) * sample.units.count / sample.rows)
    return f": about {more:,} more {group_nouns(sample)[more != 1]} of the same size"


def groups_for(sample: Sample, rows: int) -> str:
    """A clause on how many groups so many rows make; empty without groups."""
    if sample.units.structure != "grouped":
        return ""
    count = math.ceil(rows * sample.units.count / sample.rows)
    return f", which is {count:,} {group_nouns(sample)[count != 1]} of the same size"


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
    condition = "" if sample.plan.time else "if the rows are in time order, "
    return f"{said}: {condition}try predicting the changes." if worth_trying else f"{said}."


def worth(sample: Sample, found: Assessment) -> str:
    rows = round(found.dependence.effective_rows)
    kind = "independent" if sample.weights is None else "independent, equally weighted"
    weighted = f'The rows are weighted by "{sample.settings.weights}". ' * (
        sample.weights is not None
    )
    if rows >= sample.rows:
        return f"{weighted}For this regression all {sample.rows:,} rows count in full."
    return (
        f"{weighted}For this regression the {sample.rows:,} rows are worth about {rows:,} {kind} "
        f"{'one' if rows == 1 else 'ones'}."
    )


def _about_groups(sample: Sample, found: Assessment) -> str:
    if sample.units.structure != "grouped":
        return ""
    (one, several), gain = group_nouns(sample), found.dependence.doubling_gain
    said = f"The verdict is about predicting for new {several}."
    if gain is not None and gain < _LITTLE_GAIN and found.verdict != "sufficient":
        added = "almost nothing" if gain < 0.02 else f"only {gain:.0%}"
        said += f" More rows per {one} cannot help much: twice as many would add {added}."
    return said
