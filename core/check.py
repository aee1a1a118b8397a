"""The one place where the stages are joined: table → sample → curves → verdict → report."""

from collections.abc import Callable, Hashable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol, Self, TypeVar

import pandas as pd

from .diagnostics.focus import focus_column
from .errors import InputError
from .progress import Progress, pulsing, silent
from .report.report import Report
from .rows.of_regression import arrange
from .rows.question import OtherQuestion, is_quick_to_answer, other_question
from .sample.sample import Sample
from .settings import Settings
from .sufficiency.assess import Assessment, assess, assess_error
from .tables.origin import unchanged_origin
from .validation.curves import Curves
from .validation.trace import trace_curves

T = TypeVar("T")

# A goal only reads the learning curve, so a change of goal redoes no stage.
_NO_GOAL: dict[str, Any] = {"tolerance": Settings.tolerance, "acceptable_error": None}


class Keep(Protocol):
    """Gives `compute()`, or what it gave before for this table, stage and key."""

    def __call__(self, stage: str, compute: Callable[[], T], key: Hashable, /) -> T: ...


def _afresh(stage: str, compute: Callable[[], T], key: Hashable) -> T:
    return compute()


@dataclass(eq=False)
class Stages:
    """A check, each stage worked out when first wanted, so a page can show the early ones."""

    frame: pd.DataFrame
    settings: Settings
    progress: Progress = silent
    keep: Keep = _afresh

    @cached_property
    def sample(self) -> Sample:
        self.settings.validate()
        aimless, goal = replace(self.settings, **_NO_GOAL), _goal_of(self.settings)
        with pulsing(self.progress, "Preparing the columns"):
            sample = self.keep("sample", lambda: arrange(self.frame, aimless), aimless)
        return replace(sample, settings=replace(sample.settings, **goal))

    @cached_property
    def curves(self) -> Curves:
        sample, key = self.sample, self._work(procedure="forward", assumed_r2=None)
        with pulsing(self.progress, "Selecting terms") as progress:
            return self.keep("curves", lambda: trace_curves(sample, progress), key)

    @cached_property
    def assessment(self) -> Assessment:
        sample, curves = self.sample, self.curves
        with pulsing(self.progress, "Testing for signal") as progress:
            found = self.keep("verdict", lambda: assess(sample, curves, progress), self._work())
        return found.for_goal(self.settings)

    @cached_property
    def other_question(self) -> OtherQuestion | None:
        """The error for the same ones where new ones are asked for, or the reverse."""
        sample, other = self.sample, other_question(self.sample)
        if other is None or not is_quick_to_answer(sample):
            return other

        def answered() -> OtherQuestion | None:
            try:
                asked = Stages(self.frame, replace(self.settings, **other.changes), self.progress)
                found = assess_error(asked.sample, asked.curves)
            except InputError:  # it cannot be asked of these rows and terms
                return None
            return replace(other, error=found.error.estimate if found.has_error else None)

        return self.keep("other question", answered, self._work())

    @cached_property
    def report(self) -> Report:
        found, other = (self.sample, self.curves, self.assessment), self.other_question
        table = self.frame.copy(deep=False)  # so that later edits to the frame are not saved
        return self.keep(
            "report", lambda: Report(*found, unchanged_origin(table), table, other), self.settings
        )

    def reporting_to(self, progress: Progress) -> Self:
        """The same check, with what it has worked out so far."""
        stages = copy(self)
        stages.progress = progress
        return stages

    def _work(self, **unfelt: Any) -> Hashable:
        """What the curves and verdict depend on. The term in focus reaches them by the plan."""
        return replace(
            self.settings, focus_term=None, smallest_effect=None, **_NO_GOAL, **unfelt
        ), self.sample.plan


def _goal_of(settings: Settings) -> dict[str, Any]:
    return {name: getattr(settings, name) for name in _NO_GOAL}


def check(
    frame: pd.DataFrame,
    response: str,
    predictors: Sequence[str] | None = None,
    *,
    progress: Progress = silent,
    **options: Any,
) -> Report:
    """Is this sample large enough for a linear regression of `response` on the predictors?

    `options` are the fields of `Settings`. Input that cannot be used raises `InputError`.
    """
    settings = Settings.of(response=response, predictors=predictors, **options)
    stages = Stages(frame, settings, progress)
    if settings.focus_term is not None:
        focus_column(stages.sample, settings.focus_term)  # refuse an unknown one now
    return stages.report
