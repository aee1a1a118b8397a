"""Groups allow two questions: new rows from the same ones, or new ones. This is the other."""

from dataclasses import dataclass
from typing import Any

from ..sample.sample import Sample

_MOST_WORK = 1e8  # rows × columns²: past this the other answer waits until it is asked for


@dataclass(frozen=True)
class OtherQuestion:
    changes: dict[str, Any]  # to the settings, that ask it
    error: float | None = None  # the mean squared error that it would be answered with


def other_question(sample: Sample) -> OtherQuestion | None:
    plan = sample.plan
    if plan.group is None or plan.strata:
        return None
    if not plan.same_groups:
        return OtherQuestion({"predict_for": "same_groups"})
    forced = tuple(name for name in sample.settings.forced if name != plan.group)
    return OtherQuestion({"predict_for": "new_groups", "forced": forced})


def is_quick_to_answer(sample: Sample) -> bool:
    """The same groups take a column each."""
    width = sample.design.x.shape[1] + (0 if sample.plan.same_groups else sample.units.count)
    return bool(sample.rows * width**2 <= _MOST_WORK)
