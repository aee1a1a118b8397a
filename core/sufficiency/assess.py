"""From the curves to the verdict."""

from dataclasses import dataclass, replace
from typing import Any, Literal, Self

import numpy as np

from ..arrays import Ints
from ..models.forward.path import Path
from ..progress import Progress, silent
from ..sample.sample import Sample
from ..sample.units import FEWEST_GROUPS
from ..settings import Settings
from ..validation.curves import Curves
from .dependence import Dependence, measure_dependence
from .expected_error import ExpectedError, expected_error
from .forecast import Forecast, observed_forecast, supposed_forecast
from .learning import LearningCurve
from .rows_needed import FEWEST_TO_JUDGE, RowsNeeded, fewest_rows
from .signal import Signal, look_for_signal
from .slow_series import unseen_error
from .tails import LoneValue, lone_value
from .trial import Trial, forward_trials, trial_of

Verdict = Literal["sufficient", "borderline", "insufficient", "no signal"]
Obstacle = Literal["exact fit", "too few rows", "too few groups", "too few effective rows"]

USEFUL_R2 = 0.05
_EXACT = 1e-12  # of the response's variance left unexplained


@dataclass(frozen=True, eq=False)
class Assessment:
    verdict: Verdict | None
    obstacle: Obstacle | None  # why there is no verdict
    trial: Trial[Any]  # of the procedure that the settings name
    forward: Trial[Path]
    signal: Signal
    dependence: Dependence
    error: ExpectedError  # of the recommended model
    forward_error: ExpectedError
    f_test_error: ExpectedError  # of the model at which the F test stops
    r2_ceiling: float  # the largest R² that these candidates could be hiding
    lone_value: LoneValue | None
    forecast: Forecast | None = None  # for `assumed_r2` where the verdict is "no signal"
    goal: float = 0.0  # the mean squared error that counts as enough
    rows_needed: RowsNeeded | None = None

    def for_goal(self, settings: Settings) -> Self:
        """The same findings, with the rows needed and the verdict for these settings' goal."""
        if (forecast := self.forecast) is None:
            return self
        needed = forecast.rows_needed(settings)
        verdict = needed.verdict_for(forecast.rows) if self.predicts else self.verdict
        return replace(self, verdict=verdict, goal=forecast.goal(settings), rows_needed=needed)

    @property
    def predicts(self) -> bool:
        """Whether there is a signal and a model that uses it: rows needed rest on its R²."""
        return self.signal.found and len(self.term_numbers) > 0

    @property
    def learning(self) -> LearningCurve | None:
        return self.forecast.curve if self.forecast else None

    @property
    def term_numbers(self) -> Ints:
        """The recommended model's terms in the design, forced ones first."""
        model, layout = self.trial.model, self.trial.design.layout
        entered = layout.term_of_column[model.fits.columns(model.size)].tolist()
        return np.array(list(dict.fromkeys([*range(layout.forced), *entered]))[1:], np.int64)

    @property
    def k1(self) -> int:
        """The number of terms recommended, forced ones aside."""
        return len(self.term_numbers) + 1 - self.trial.design.layout.forced

    @property
    def has_error(self) -> bool:
        """An exact fit has none, and one that rests on a few heavy weights means nothing."""
        weighted = self.dependence.effective_rows * self.dependence.design_effect
        lopsided = self.obstacle == "too few effective rows" and round(weighted) < FEWEST_TO_JUDGE
        return not (lopsided or self.obstacle == "exact fit")

    @property
    def too_few_to_tell(self) -> bool:
        """No signal was found, but a useful one is not ruled out."""
        return self.verdict == "no signal" and self.r2_ceiling > USEFUL_R2


def _generators(sample: Sample) -> list[np.random.Generator]:
    return np.random.default_rng([sample.settings.seed, 1]).spawn(3)


def assess_error(sample: Sample, curves: Curves, progress: Progress = silent) -> Assessment:
    """All but the rows needed, and the verdict that follows from those."""
    signal_rng, _, fold_rng = _generators(sample)
    progress("Testing for signal", 0.0)
    signal = look_for_signal(sample, curves, signal_rng)
    dependence = measure_dependence(sample, curves)
    rows = dependence.effective_rows
    obstacle = _obstacle(sample, curves, rows)
    # A handful of independent rows cannot prove a signal, but dependent ones can feign one.
    trusted = signal.found or obstacle in ("exact fit", "too few rows")
    k1 = curves.k1 if trusted else 0
    unseen = 0.0 if obstacle == "exact fit" else unseen_error(sample, curves, k1)
    forward, by_f_test = forward_trials(sample, curves, k1, fold_rng)
    trial: Trial[Any] = forward
    error = forward_error = expected_error(sample, forward, rows, unseen)
    if (procedure := sample.procedure) is not forward.procedure:
        splits = forward.splits if procedure.tunes else []
        trial = trial_of(procedure, sample, splits, trusted, progress)
        error = expected_error(sample, trial, rows, unseen)
    return Assessment(
        verdict=None if obstacle else "no signal",
        obstacle=obstacle,
        trial=trial,
        forward=forward,
        signal=signal,
        dependence=dependence,
        error=error,
        forward_error=forward_error,
        f_test_error=expected_error(sample, by_f_test, rows, unseen),
        r2_ceiling=_r2_ceiling(curves, rows),
        lone_value=lone_value(sample),
    )


def assess(sample: Sample, curves: Curves, progress: Progress = silent) -> Assessment:
    found, rehearsal_rng = assess_error(sample, curves, progress), _generators(sample)[1]
    dependence, supposed = found.dependence, sample.settings.assumed_r2
    if found.obstacle or not (found.predicts or supposed):
        return found
    if supposed and not found.predicts:
        forecast = supposed_forecast(sample, curves, supposed, dependence, rehearsal_rng, progress)
    else:
        forecast = observed_forecast(
            sample,
            curves,
            found.error,
            found.forward_error,
            dependence,
            rehearsal_rng,
            progress,
        )
    return replace(found, forecast=forecast).for_goal(sample.settings)


def _obstacle(sample: Sample, curves: Curves, effective_rows: float) -> Obstacle | None:
    # One wild value can hold nearly all the variance, so that fitting it alone would seem exact.
    y = sample.response
    tame = y[y != y[np.abs(y - y.mean()).argmax()]].var() / y.var() or 1.0
    if curves.path.rss[curves.k1] < _EXACT * curves.path.total * min(tame, 1.0):
        return "exact fit"
    if sample.units.structure == "grouped" and sample.units.count < FEWEST_GROUPS:
        return "too few groups"
    if sample.rows < fewest_rows(sample) or curves.max_terms == 0:
        return "too few rows"
    return "too few effective rows" if round(effective_rows) < FEWEST_TO_JUDGE else None


def _r2_ceiling(curves: Curves, effective_rows: float) -> float:
    """A signal that the test would miss one time in twenty, spread over all the candidates.

    Or what the held-out curve shows, if more: the test could not confirm that, nor exclude it.
    """
    # The normal approximation to the F test's power, with a constant that makes it hold at 1 df.
    width = curves.path.factor.shape[1] - 2
    noncentrality = (3.29 * (2 * width) ** 0.5 + 9.5) * (1 + width / effective_rows) ** 0.5
    missed = noncentrality / (noncentrality + effective_rows)
    return float(max(missed, curves.cross_validation.r2[curves.k1]))
