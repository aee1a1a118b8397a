"""The stages joined: table → sample → curves → verdict."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from .diagnostics.focus import focus_column
from .progress import Progress, silent
from .report.report import Report
from .sample.prepare import prepare
from .sample.sample import Sample
from .selection.curves import Curves
from .selection.trace import trace_curves
from .settings import Settings
from .sufficiency.assess import assess
from .sufficiency.structure import find_structure
from .tables.origin import Origin, unchanged_origin


@dataclass(frozen=True, eq=False)
class Exploration:
    sample: Sample
    curves: Curves
    origin: Origin | None


def explore(frame: pd.DataFrame, settings: Settings, progress: Progress = silent) -> Exploration:
    """The paper's curves: the quick first half of a check."""
    sample = arrange(frame, settings)
    return Exploration(sample, trace_curves(sample, progress), unchanged_origin(frame))


def arrange(frame: pd.DataFrame, settings: Settings) -> Sample:
    """The sample under the declared row structure, or else under the one that is found."""
    if settings.independent or settings.group or settings.time:
        return prepare(frame, settings)
    # A series shows in its levels, and must be found before its changes can be taken.
    sample = prepare(frame, replace(settings, difference=False))
    plan = find_structure(frame, sample)
    return prepare(frame, settings, plan) if plan or settings.difference else sample


def conclude(exploration: Exploration, progress: Progress = silent) -> Report:
    """The verdict: the second half."""
    sample, curves = exploration.sample, exploration.curves
    return Report(sample, curves, assess(sample, curves, progress), exploration.origin)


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
    exploration = explore(frame, settings, progress)
    if settings.focus_term is not None:
        focus_column(exploration.sample, settings.focus_term)  # refuse an unknown one now
    return conclude(exploration, progress)
