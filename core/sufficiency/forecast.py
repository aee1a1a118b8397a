"""A sample's one learning curve, and how far off it may be. A goal only reads it."""

import math
from dataclasses import dataclass

import numpy as np

from ..progress import Progress
from ..sample.sample import Sample
from ..settings import Settings
from ..validation.curves import Curves
from .corrections import FITTED, Signs
from .dependence import Dependence
from .expected_error import ExpectedError
from .holding import Holding
from .learning import LearningCurve, Rehearsals
from .pilot import observed_pilot, supposed_pilot
from .rows_needed import RowsNeeded, fewest_rows, round_number_above
from .unseen import AwaitedFactor, awaited_factor, rarity, rows_for_holding, top_influence

WIDE = 40  # columns, past which a sample that falls short cannot tell by how much
_LARGEST_R2 = 1 - 1e-12
_FEW = 6  # parameters, where a few strong effects carry a supposed signal
_LEAST_MARGIN = 0.2  # around that and its opposite, in log rows


@dataclass(frozen=True, eq=False)
class Forecast:
    curve: LearningCurve
    rows: int  # in the sample
    fewest: int  # that a verdict takes
    margins: tuple[float, float]  # of the 80% range, below and above, in log rows
    levels: tuple[float, float] = (1.0, 1.0)  # the ends of today's error's interval, as factors
    open_ended: bool = False  # more rows may bring effects to light that these cannot show
    awaited: AwaitedFactor | None = None
    signs: Signs | None = None  # behind the corrections

    @property
    def floor_may_fall(self) -> bool:
        """Whether the best possible error is only the best that these rows can foresee."""
        return self.open_ended and self.curve.usual_need > self.rows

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
        if self.floor_may_fall:  # so no error can be ruled out
            soonest = min(soonest, self.curve.usual_need)
        if as_tolerance.verdict_for(self.rows) == "insufficient":
            soonest = max(soonest, round_number_above(self.rows))
        return RowsNeeded.rounded(self.fewest, needed, min(low, soonest), max(high, latest))


def observed_forecast(
    sample: Sample,
    curves: Curves,
    error: ExpectedError,
    forward: ExpectedError,
    dependence: Dependence,
    rng: np.random.Generator,
    progress: Progress,
) -> Forecast:
    """The population is built from `forward` selection's findings, whatever is rehearsed on it."""
    k, effect = max(curves.k1, 1), dependence.design_effect
    r2 = _best_r2(max(forward.r2, 0), float(curves.in_sample.r2[k]))
    holding, procedure = Holding.of(sample), sample.procedure
    pilot = observed_pilot(sample, curves, holding, k, r2)
    rehearsals = Rehearsals(pilot, procedure, sample.rows / effect, rng, progress)
    curve = rehearsals.curve()
    noise, curve = rehearsals.relative_error(curve.usual_need), curve.stretched(effect)

    width, awaited = len(pilot.coefficients), awaited_factor(sample, curves)
    levels = awaited.levels if awaited else 0
    needed = curve.usual_need + levels / Settings.tolerance
    columns = min(width, sample.settings.max_terms or width) if procedure.selects else width
    columns = max(columns, int(curves.path.ranks[k])) + levels
    coded = sum(len(term.labels) for term in sample.terms if term.function == "factor")
    # Below R² 0.5 rows needed go as (1 − R²)/R², which is all that a fixed model leaves in doubt.
    odds_error = min(forward.r2_error / r2, 1) * (curve.stake < curve.floor and not procedure.tunes)
    signs = Signs(
        rehearsed=needed,
        to_come=needed / (needed + sample.rows),
        all_terms=math.log(columns * _rows_per_parameter(curve, sample, dependence) / needed),
        categorical=(levels + coded) / (levels + width - 1),
        held=math.log1p(rows_for_holding(holding, curves, curve.stake) / needed),
        rarity=rarity(sample.design.family),
        influence=top_influence(sample, curves),
        variance=noise**2 + odds_error**2 + dependence.log_variance,
    )
    curve = curve.stretched(needed * math.exp(FITTED.shift(signs)) / curve.usual_need)
    return Forecast(
        curve=curve.scaled(error.estimate / float(curve.error_at(sample.rows))),
        rows=sample.rows,
        fewest=fewest_rows(sample),
        margins=FITTED.margins(signs),
        levels=(error.low / error.estimate, error.high / error.estimate),
        open_ended=bool(awaited) or (procedure.tunes and width - 1 > WIDE),
        awaited=awaited,
        signs=signs,
    )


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
    spent = curve.usual_need / _rows_per_parameter(curve, sample, dependence)
    down, up = max(math.log(spent / min(width, _FEW)), 0), max(math.log(width / spent), 0)
    margins = down + _LEAST_MARGIN, up + _LEAST_MARGIN
    return Forecast(curve, sample.rows, fewest_rows(sample), margins)


def _best_r2(held_out: float, in_sample: float) -> float:
    """That of the best model lies between them."""
    return min((held_out + in_sample) / 2, _LARGEST_R2)


def _rows_per_parameter(curve: LearningCurve, sample: Sample, dependence: Dependence) -> float:
    """At the default tolerance, for least squares with even noise."""
    return curve.floor / curve.stake / Settings.tolerance * sample.rows / dependence.effective_rows
