"""The error to expect on new data.

The paper's S1 is too low, as K1 was picked on the curve that it is read from. Five-fold error at
K1 shares less of that luck, and fitting on four fifths of the rows offsets most of the rest.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ..arrays import Floats
from ..sample.design import Design
from ..sample.sample import Sample
from ..validation.curves import Curves, Refit
from ..validation.leave_one_out import unit_losses
from ..validation.splits import PARTS, repeated_fifths
from ..validation.trace import SUBSAMPLES, refit

_Z90 = 1.645
_FURTHEST = math.log(16) / _Z90  # leaning stops at four times the typical error
_WORK = 3e7  # for the repeats, counted in about nanoseconds
_MOST_REPEATS = 20
# Past this multiple of Algorithm 2's error, the refits have failed for want of the missing fifth.
_CLIFF = 2
_ROOMY = 0.5  # parameters per row up to which a refit is never made smaller


@dataclass(frozen=True)
class ExpectedError:
    """Mean squared error on new data, with a 90% interval, in the response's squared units."""

    estimate: float
    baseline: float  # that of the mean alone
    log_error: float  # the standard error of log(estimate)
    r2_error: float  # the standard error of log(estimate/baseline)
    tail: float  # the squared errors' variance over their squared mean: 2 for normal noise
    lean: float  # how much further intervals reach up, for large errors not yet seen
    covered: float  # the share of held-out errors within ±√estimate
    repeats: int  # of the five folds
    unseen: float  # the log of the factor by which a short series' figures were raised

    def interval(self, z: float = _Z90) -> tuple[float, float]:
        down, up = math.exp(-z * self.log_error), self._up(self.log_error, z)
        return self.estimate * down, self.estimate * up

    def _up(self, standard_error: float, z: float = _Z90) -> float:
        return math.exp(z * min(self.lean * standard_error, max(_FURTHEST, standard_error)))

    @property
    def raised_by(self) -> float:
        """The share that `unseen` adds to the typical error."""
        return math.expm1(self.unseen / 2)

    @property
    def low(self) -> float:
        return self.interval()[0]

    @property
    def high(self) -> float:
        return self.interval()[1]

    @property
    def r2(self) -> float:
        return 1 - self.estimate / self.baseline

    @property
    def r2_low(self) -> float:
        return 1 - (1 - self.r2) * self._up(self.r2_error)

    @property
    def r2_high(self) -> float:
        return 1 - (1 - self.r2) * math.exp(-_Z90 * self.r2_error)


def _uncrowded(fit: Refit, k: int) -> Floats:
    """The refit's model of k terms, or a smaller one where those would nearly fill its rows.

    A model that just fits in all the rows explodes on four fifths of them, which says nothing
    about its error. Four fifths of its parameters are as crowded there as it is itself.
    """
    ranks = fit.path.ranks[: k + 1]
    room = max(_ROOMY * fit.path.rows, 0.8 * ranks[-1], ranks[0])
    coefficients: Floats = fit.coefficients[(ranks <= room).sum() - 1]
    return coefficients


def repeated_folds(sample: Sample, curves: Curves, rng: np.random.Generator) -> list[Refit]:
    """Algorithm 3's refits, and as many more as are cheap.

    With few or extreme rows one split can decide the mean, and the seed would show in the answer.
    """
    design, fits = sample.design, list(curves.refits[:SUBSAMPLES])
    width = design.columns.shape[1]
    work = PARTS * (1.5e5 + design.rows * width * (width + 40) / 25)
    more = max(PARTS * min(int(_WORK / work), _MOST_REPEATS) - SUBSAMPLES, 0)
    steps = max(curves.k1, *(fit.path.f_test_terms() for fit in fits))
    splits = islice(repeated_fifths(sample.units, rng), more)
    return fits + [refit(design, split, steps) for split in splits]


def _fold_residuals(sample: Sample, fits: Sequence[Refit], sizes: Sequence[int]) -> Floats:
    """Held-out residuals, refit by row, of each refit's model of that size; NaN where untested."""
    coefficients = np.array([_uncrowded(fit, k) for fit, k in zip(fits, sizes, strict=True)])
    residuals = np.column_stack([-coefficients, np.ones(len(fits))]) @ sample.design.columns.T
    return np.where([fit.split.test for fit in fits], residuals, np.nan)


def _mean_squares(residuals: Floats) -> Floats:
    """By row, over the repeats. One whose folds picked a column with a wild value is reined in."""
    squares = residuals**2
    levels = np.maximum(np.nanmean(squares.reshape(len(squares) // PARTS, -1), axis=1), 1e-300)
    squares *= np.minimum(_CLIFF * np.median(levels) / levels, 1).repeat(PARTS)[:, None]
    means: Floats = np.nanmean(squares, axis=0)
    return means


def _error_of_the_mean(sample: Sample, fits: Sequence[Refit]) -> float:
    """On the same splits, so that a model with no term has an R² of 0."""
    root, y = sample.design.root_weights, sample.design.y
    train, test = np.array([[fit.split.train, fit.split.test] for fit in fits]).transpose(1, 0, 2)
    means = (train @ (root * y)) / (train @ (root * root))
    return float(((y - means[:, None] * root) ** 2).mean(axis=0, where=test).mean())


def _lean(design: Design, tail: float, rows: float) -> float:
    """Few rows, long-tailed errors and a skewed response each hint at larger errors to come."""
    y = design.y
    skew = abs(float((y * y) @ (y / design.root_weights))) * math.sqrt(design.rows / (y @ y) ** 3)
    few, long_tailed = 1 + 0.45 * min(50 / rows, 1), math.sqrt(min(max(tail / 2, 1), 5))
    return few * long_tailed * (1 + 0.2 * min(skew, 2))


def expected_error(
    sample: Sample,
    curves: Curves,
    fits: Sequence[Refit],
    sizes: Sequence[int],
    effective_rows: float,
    unseen: float,
) -> ExpectedError:
    """For a rule that keeps `sizes[i]` terms in refit i."""
    design, units = sample.design, sample.units
    residuals = _fold_residuals(sample, fits, sizes)
    by_row = np.sqrt(_mean_squares(residuals))
    losses, about_mean = unit_losses(by_row, units), unit_losses(design.y, units)
    estimate = max(float(losses.mean()), 1e-300)
    # Scaled from units to effective rows, so that it is 2 for normal noise in any design.
    tail = float((losses / estimate).var()) * effective_rows / units.count
    inflation = 1 + 4 * float(np.mean(sizes)) / effective_rows
    baseline = _error_of_the_mean(sample, fits) * design.error_unit
    paired = float((losses / estimate - about_mean / about_mean.mean()).var()) / units.count
    ceiling = _CLIFF * curves.cross_validation.d[round(float(np.median(sizes)))] / design.error_unit
    overshoot = max(math.log(estimate / max(ceiling, 1e-300)), 0)
    estimate, doubt = estimate * math.exp(-overshoot), min(overshoot / 2, 1) ** 2
    explained = min(max(1 - estimate * design.error_unit / baseline, 1 / effective_rows), 1)
    # The mean's error rises with the model's, so R² stays.
    estimate, baseline = estimate * math.exp(unseen), baseline * math.exp(unseen)
    within = np.abs(residuals) <= math.sqrt(estimate) * design.root_weights
    weights = design.root_weights**2
    luck = 1 + 1 / sample.rows  # what is left of it costs about one parameter
    return ExpectedError(
        estimate=estimate * design.error_unit * luck,
        baseline=baseline * luck,
        log_error=math.sqrt(inflation * max(tail, 2) / effective_rows + doubt + unseen**2 / 2),
        r2_error=math.sqrt(inflation * max(paired, 4 * explained / effective_rows) + doubt),
        tail=tail,
        lean=_lean(design, tail, effective_rows),
        covered=float((within @ weights).sum() / (~np.isnan(residuals) @ weights).sum()),
        repeats=len(fits) // PARTS,
        unseen=unseen,
    )
