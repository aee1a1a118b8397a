"""A sample's one learning curve, and how far off it may be. A goal only reads it."""

import math
from dataclasses import dataclass

import numpy as np

from ..progress import Progress
from ..sample.sample import Sample
from ..settings import Settings
from ..validation.curves import Curves
from .dependence import Dependence
from .expected_error import ExpectedError
from .holding import Holding
from .learning import LearningCurve, Rehearsals
from .margins import Z80, Uncertainty
from .pilot import observed_pilot, supposed_pilot
from .rows_needed import RowsNeeded, fewest_rows, round_number_above
from .tails import LoneValue

_LARGEST_R2 = 1 - 1e-12
_FEW = 6  # parameters, where a few strong effects carry a supposed signal


@dataclass(frozen=True, eq=False)
class Forecast:
    curve: LearningCurve
    rows: int  # in the sample
    fewest: int  # that a verdict takes
    margins: tuple[float, float]  # of the 80% range, below and above, in log rows
    levels: tuple[float, float] = (1.0, 1.0)  # the same of today's error, as factors
    open_ended: bool = False  # more rows may bring effects to light that these cannot show

    def goal(self, settings: Settings) -> float:
        """The mean squared error that counts as enough."""
        accepted = settings.acceptable_error
        return accepted**2 if accepted else self.curve.within(settings.tolerance)

    def rows_needed(self, settings: Settings) -> RowsNeeded:
        """No figure falls as the goal tightens, so a stricter goal is never judged more mildly."""
        goal, (down, up) = self.goal(settings), self.margins
        needed = self.curve.rows_for(goal)
        low, high = needed * math.exp(-down), needed * math.exp(up)
        if self.open_ended and needed > self.rows:
            high = math.inf
        as_tolerance = RowsNeeded.rounded(self.fewest, needed, low, high)
        if not settings.acceptable_error:
            return as_tolerance
        # A stated error is also as uncertain as the height of the whole curve. That doubt must
        # not lift a sample that falls short of the same goal as a tolerance.
        soonest, latest = (self.curve.rows_for(goal / level) for level in self.levels)
        if as_tolerance.verdict_for(self.rows) == "insufficient":
            soonest = max(soonest, round_number_above(self.rows))
        return RowsNeeded.rounded(self.fewest, needed, min(low, soonest), max(high, latest))


def observed_forecast(
    sample: Sample,
    curves: Curves,
    error: ExpectedError,
    forward: ExpectedError,
    dependence: Dependence,
    lone: LoneValue | None,
    rng: np.random.Generator,
    progress: Progress,
) -> Forecast:
    """The population is built from `forward` selection's findings, whatever is rehearsed on it."""
    k, effect = max(curves.k1, 1), dependence.design_effect
    # The best model's R² lies between the held-out and the in-sample figure.
    r2 = min((max(forward.r2, 0) + float(curves.in_sample.r2[k])) / 2, _LARGEST_R2)
    pilot = observed_pilot(sample, curves, Holding.of(sample), k, r2)
    rehearsals = Rehearsals(pilot, sample.procedure, sample.rows / effect, rng, progress)
    doubt = Uncertainty.of(sample, curves, k, r2, forward, dependence.effective_rows, lone)
    curve = rehearsals.curve()
    variance = rehearsals.relative_error(curve.usual_need) ** 2 + dependence.log_variance
    curve = curve.stretched(effect * math.exp(doubt.correction))
    curve = curve.scaled(error.estimate / float(curve.error_at(sample.rows)))
    low, high = (end / error.estimate for end in error.interval(Z80))
    margins = doubt.margins(variance, curve.usual_need / sample.rows)
    return Forecast(curve, sample.rows, fewest_rows(sample), margins, (low, high))


def supposed_forecast(
    sample: Sample,
    curves: Curves,
    r2: float,
    dependence: Dependence,
    rng: np.random.Generator,
    progress: Progress,
) -> Forecast:
    """For an R² that the user names. The range runs from a few strong effects to all equal."""
    effect, width = dependence.design_effect, sample.design.x.shape[1]
    pilot = supposed_pilot(sample, curves, Holding.of(sample), r2, rng)
    curve = Rehearsals(pilot, sample.procedure, sample.rows / effect, rng, progress).curve()
    curve = curve.stretched(effect).scaled(sample.design.error_unit)
    each = pilot.floor / pilot.stake / Settings.tolerance * sample.rows / dependence.effective_rows
    spent = curve.usual_need / each  # parameters
    down, up = max(math.log(spent / min(width, _FEW)), 0), max(math.log(width / spent), 0)
    return Forecast(curve, sample.rows, fewest_rows(sample), (down + 0.2, up + 0.2))
