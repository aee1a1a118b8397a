"""How many rows it takes for the expected error to meet the goal."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from ..progress import Progress
from ..sample.sample import Sample
from ..settings import Settings
from ..validation.curves import Curves
from .dependence import Dependence
from .expected_error import ExpectedError
from .learning import LearningCurve, Rehearsals
from .margins import Z80, Uncertainty
from .pilot import observed_pilot, supposed_pilot
from .tails import LoneValue

FEWEST_TO_JUDGE = 10
FEWEST_GROUPS = 5

_NEVER = 1e15  # rows
_LARGEST_R2 = 1 - 1e-12
_DRIFT = 0.15  # doubt about log rows for each unit of it away from the sample


@dataclass(frozen=True)
class RowsNeeded:
    """Total rows, with an 80% range. None stands for "no number of rows is enough"."""

    estimate: int | None
    low: int | None
    high: int | None

    @classmethod
    def rounded(cls, sample: Sample, *figures: float) -> "RowsNeeded":
        """To two figures, as more would be false precision, and no fewer than a verdict takes."""
        fewest = fewest_rows(sample)
        return cls(
            *(None if n > _NEVER else max(round(float(f"{n:.2g}")), fewest) for n in figures)
        )

    def verdict_for(self, rows: int) -> Literal["sufficient", "borderline", "insufficient"]:
        if self.high is not None and rows >= self.high:
            return "sufficient"
        return "insufficient" if self.low is None or rows < self.low else "borderline"


def fewest_rows(sample: Sample) -> int:
    """That a verdict takes: ten beyond the forced terms' parameters, and five groups."""
    layout, units = sample.design.layout, sample.units
    groups = FEWEST_GROUPS if units.structure == "grouped" else 0
    forced = (layout if sample.procedure.tunes else layout.all_forced()).forced_columns - 1
    return max(FEWEST_TO_JUDGE + forced, math.ceil(groups * sample.rows / units.count))


def rows_for_observed_signal(
    sample: Sample,
    curves: Curves,
    error: ExpectedError,
    forward: ExpectedError,
    dependence: Dependence,
    lone: LoneValue | None,
    rng: np.random.Generator,
    progress: Progress,
) -> tuple[RowsNeeded, LearningCurve]:
    """The population is built from `forward` selection's findings, whatever is rehearsed on it."""
    settings, k = sample.settings, max(curves.k1, 1)
    # The best model's R² lies between the held-out and the in-sample figure.
    r2 = min((max(forward.r2, 0) + float(curves.in_sample.r2[k])) / 2, _LARGEST_R2)
    pilot = observed_pilot(sample, curves, k, r2)
    doubt = Uncertainty.of(sample, curves, k, r2, forward, dependence.effective_rows, lone)
    stretch = dependence.design_effect * math.exp(doubt.correction)
    rehearsals, here = Rehearsals(pilot, sample.procedure, rng, progress), sample.rows / stretch
    rehearsals.run(here, until_spent=0.12, at_least=2)

    def unit() -> float:
        """Puts the curve through the expected error at today's rows."""
        return error.estimate / float(rehearsals.curve().error_at(here))

    acceptable = settings.acceptable_error
    goal = acceptable**2 / unit() if acceptable else pilot.floor + settings.tolerance * pilot.stake
    if goal > pilot.floor:
        rehearsals.solve(goal)
    curve = rehearsals.curve(goal).scaled(stretch, unit())
    if acceptable:
        curve = replace(curve, goal=acceptable**2)
        return _range_for_acceptable_error(curve, error, doubt, sample), curve

    needed = curve.rows_for(curve.goal)
    variance = rehearsals.relative_error(needed / stretch) ** 2 + dependence.log_variance
    # On the scale of the default tolerance, for which the margins were chosen.
    reach = needed / sample.rows * settings.tolerance / Settings.tolerance
    down, up = doubt.margins(variance, reach)
    ends = needed * math.exp(-down), needed * math.exp(up)
    return RowsNeeded.rounded(sample, needed, *ends), curve


def _range_for_acceptable_error(
    curve: LearningCurve, error: ExpectedError, doubt: Uncertainty, sample: Sample
) -> RowsNeeded:
    """The whole curve is as uncertain as today's error, and more so the further it is followed."""
    rows = sample.rows
    low, high = (curve.rows_for(curve.goal * error.estimate / end) for end in error.interval(Z80))
    low *= min(low / rows, rows / low) ** _DRIFT if math.isfinite(low) else 1
    high *= max(high / rows, rows / high) ** _DRIFT
    needed = curve.rows_for(curve.goal)
    return RowsNeeded.rounded(sample, needed, low, max(high, needed * math.exp(doubt.lone)))


def rows_for_supposed_signal(
    sample: Sample,
    curves: Curves,
    r2: float,
    dependence: Dependence,
    rng: np.random.Generator,
    progress: Progress,
) -> tuple[RowsNeeded, LearningCurve]:
    """For an R² that the user names. The range runs from a few strong effects to all equal."""
    settings, unit = sample.settings, sample.design.error_unit
    pilot, width = supposed_pilot(sample, curves, r2, rng), sample.design.x.shape[1]
    rehearsals = Rehearsals(pilot, sample.procedure, rng, progress)
    rehearsals.run(sample.rows / dependence.design_effect, until_spent=0.1, at_least=2)
    acceptable = settings.acceptable_error
    goal = acceptable**2 / unit if acceptable else pilot.floor + settings.tolerance * pilot.stake
    per_parameter = math.inf
    if goal > pilot.floor:
        rehearsals.solve(goal)
        per_parameter = pilot.floor / (goal - pilot.floor) * sample.rows / dependence.effective_rows
    curve = rehearsals.curve(goal).scaled(dependence.design_effect, unit)
    needed = curve.rows_for(curve.goal)
    low = min(needed / 1.25, per_parameter * min(width, 6))
    high = max(needed * 1.25, per_parameter * width * 1.3)
    return RowsNeeded.rounded(sample, needed, low, high), curve
