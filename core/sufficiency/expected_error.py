"""The error to expect on new data.

The paper's S1 is too low, as K1 was picked on the curve that it is read from. Five-fold error at
K1 shares less of that luck, and fitting on four fifths of the rows offsets most of the rest.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..arrays import TINY, Bools, Floats
from ..models.misses import Misses
from ..sample.sample import Sample
from ..sample.splits import PARTS
from ..validation.evaluate import null_residuals, null_residuals_by_unit, unit_losses
from .corrections import FITTED, FURTHEST, NORMAL_TAIL, Z90
from .trial import Trial

_WILDEST = 2  # times the median repeat


@dataclass(frozen=True, eq=False)
class ExpectedError:
    """Mean squared error on new data, with a 90% interval, in the response's squared units."""

    estimate: float
    baseline: float  # that of the mean alone
    log_error: float  # the standard error of log(estimate)
    r2_error: float  # the standard error of log(estimate/baseline)
    tail: float  # the squared errors' variance over their squared mean: 2 for normal noise
    rows: float  # effective ones
    covered: float  # the share of held-out errors within ±√estimate
    repeats: int  # of the five folds; 0 where Algorithm 2's folds served
    misses: Misses
    unseen: float  # the log of the factor by which a short series' figures were raised

    def _up(self, margin: float) -> float:
        return math.exp(FITTED.leaning(margin, self.tail, self.rows))

    @property
    def raised_by(self) -> float:
        """The share that `unseen` adds to the typical error."""
        return math.expm1(self.unseen / 2)

    @property
    def low(self) -> float:
        return self.estimate * math.exp(-Z90 * self.log_error)

    @property
    def high(self) -> float:
        return self.estimate * self._up(Z90 * self.log_error)

    @property
    def is_open_above(self) -> bool:
        """Whether more doubt would no longer raise `high`."""
        return bool(FITTED.leaning(Z90 * self.log_error, self.tail, self.rows) == FURTHEST)

    @property
    def r2(self) -> float:
        return 1 - self.estimate / self.baseline

    @property
    def r2_low(self) -> float:
        return 1 - (1 - self.r2) * self._up(Z90 * self.r2_error)

    @property
    def r2_high(self) -> float:
        return 1 - (1 - self.r2) * math.exp(-Z90 * self.r2_error)


def mean_squares(residuals: Floats) -> Floats:
    """By row, over the repeats. One whose folds met nearly collinear columns is reined in."""
    squares = residuals**2
    levels = np.maximum(np.nanmean(squares.reshape(len(squares) // PARTS, -1), axis=1), TINY)
    squares *= np.minimum(_WILDEST * np.median(levels) / levels, 1).repeat(PARTS)[:, None]
    return _over_tests(squares, ~np.isnan(squares))


def _over_tests(squares: Floats, tested: Bools) -> Floats:
    """The mean for each row; 0 for one that is never tested on."""
    means: Floats = squares.sum(axis=0, where=tested) / np.maximum(tested.sum(axis=0), 1)
    return means


def expected_error(
    sample: Sample, trial: Trial[Any], effective_rows: float, unseen: float
) -> ExpectedError:
    design, units = sample.design, sample.units
    if trial.procedure.tunes:
        residuals, splits = trial.fold_residuals, trial.splits
        by_row, repeats = np.sqrt(mean_squares(residuals)), len(splits) // PARTS
        train, test = np.stack([[split.train, split.test] for split in splits], axis=1)
        # On the same splits, so that a model with no term has an R² of 0.
        of_the_mean = np.sqrt(_over_tests(null_residuals(design, train) ** 2, test))
        luck = FITTED.optimism(trial.terms, sample.rows)
    else:  # nothing was picked on Algorithm 2's folds, and they lack the fewest rows
        by_row, residuals, repeats, luck = trial.held_out, trial.held_out[None], 0, 1.0
        residuals = np.where(np.arange(design.rows) < units.unscored, np.nan, residuals)
        of_the_mean = null_residuals_by_unit(design, units)
    baseline = float(unit_losses(of_the_mean, units).mean())
    effective_rows *= 1 - units.unscored / design.rows
    losses, about_mean = unit_losses(by_row, units), unit_losses(design.y, units)
    estimate = max(float(losses.mean()), TINY)
    # Scaled from units to effective rows, so that it is 2 for normal noise in any design.
    tail = float((losses / estimate).var()) * effective_rows / len(losses)
    inflation = FITTED.inflation(trial.terms, effective_rows)
    baseline *= design.error_unit
    paired = float((losses / estimate - about_mean / about_mean.mean()).var()) / len(losses)
    explained = min(max(1 - estimate * design.error_unit / baseline, 1 / effective_rows), 1)
    # The mean's error rises with the model's, so R² stays.
    estimate, baseline = estimate * math.exp(unseen), baseline * math.exp(unseen)
    within = np.abs(residuals) <= math.sqrt(estimate) * design.root_weights
    weights = design.root_weights**2
    stretch = design.scale[-1] * math.exp(unseen / 2)
    return ExpectedError(
        estimate=estimate * design.error_unit * luck,
        baseline=baseline * luck,
        log_error=math.sqrt(inflation * max(tail, NORMAL_TAIL) / effective_rows + unseen**2 / 2),
        r2_error=math.sqrt(inflation * max(paired, 4 * explained / effective_rows)),
        tail=tail,
        rows=effective_rows,
        covered=float((within @ weights).sum() / (~np.isnan(residuals) @ weights).sum()),
        repeats=repeats,
        misses=Misses.of(residuals / design.root_weights * stretch, weights, effective_rows),
        unseen=unseen,
    )
