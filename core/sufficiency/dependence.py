"""What dependent or weighted rows are worth to this regression.

A coefficient's error is a sum over rows of scores, candidate × residual. Its design effect is the
variance of that sum over what independent rows would give, and the regression's is the average
over its coefficients. It is usually far below the design effect of the mean.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..ess.weights import kish_ess
from ..rows.autoregression import autocorrelations
from ..sample.prepare import FEWEST_TO_FIT
from ..sample.rows import previous_rows
from ..sample.sample import Sample
from ..sample.survey import within_strata
from ..validation.curves import Curves
from .basis import unit_length

_MOST_COLUMNS = 20  # of the model's, and again of the others, that stand for them all
# These three were chosen on the tuning scenarios of benchmarks/calibration/dependent.py.
_GROUPS_USED_UP = 5.0
_SPANS_USED_UP = 4.0
_STRAYS = 2.0  # candidates outside the model cost about as much as so many inside it


@dataclass(frozen=True)
class Dependence:
    effective_rows: float  # allowing for weights too; never more than the rows
    design_effect: float = 1.0  # rows that it takes to match one independent row, weights aside
    log_variance: float = 0.0  # of the design effect's estimate
    doubling_gain: float | None = None  # share of effective rows gained by doubling each group
    last_value_error: float | None = None  # mean squared error of repeating the last value

    def last_value_beats(self, error: float) -> bool:
        return self.last_value_error is not None and self.last_value_error < error


def measure_dependence(sample: Sample, curves: Curves) -> Dependence:
    rows = sample.rows if sample.weights is None else min(kish_ess(sample.weights), sample.rows)
    if sample.units.structure == "independent":
        return Dependence(rows)
    basis, shares = _directions(sample, curves)
    design, k = sample.design, curves.k1
    # Fitted residuals have lost some of their dependence, and held-out ones have gained some.
    residuals = (
        design.family.residuals(curves.coefficients[k], design.columns) + curves.residuals
    ) / 2
    scores = unit_length(basis * residuals[:, None]) * np.sqrt(shares)
    measure = _in_groups if sample.units.structure == "grouped" else _in_series
    found = measure(sample, scores, 1 / float(shares @ shares))
    return replace(
        found,
        effective_rows=max(rows / found.design_effect, 1.0),
        last_value_error=_last_value_error(sample),
    )


def _directions(sample: Sample, curves: Curves) -> tuple[Floats, Floats]:
    """Uncorrelated columns of the model, then other candidates, and their shares of the cost."""
    design, rank = sample.design, int(curves.path.ranks[curves.k1])
    inside = curves.path.pivots[:rank]
    outside = np.setdiff1d(np.arange(design.x.shape[1]), inside)
    model = np.linalg.qr(design.columns[:, np.append(0, _spread(inside[1:]))])[0]
    others = design.columns[:, _spread(outside)]
    others = unit_length(others) if others.size else others
    others = others - model @ (model.T @ others)
    others = others[:, np.einsum("ij,ij->j", others, others) > 1e-12]
    slopes, strays = model.shape[1] - 1, others.shape[1]
    shares = np.concatenate(
        [
            [1.0],
            np.full(slopes, (rank - 1) / max(slopes, 1)),
            np.full(strays, min(_STRAYS + rank / 2, len(outside)) / max(strays, 1)),
        ]
    )
    return np.hstack([model, others]), shares / shares.sum()


def _spread(columns: Ints) -> Ints:
    return columns[:: math.ceil(len(columns) / _MOST_COLUMNS) or 1]


def _in_groups(sample: Sample, scores: Floats, directions: float) -> Dependence:
    """`scores` have a sum of squares of 1, which is the variance for independent rows."""
    units, starts = sample.units, sample.units.bounds[:-1]
    totals = np.add.reduceat(scores, starts)
    weights = sample.design.root_weights**2
    size = max(float((np.add.reduceat(weights, starts) ** 2).sum() / (weights @ weights)), 1.0)
    groups = kish_ess(np.add.reduceat(weights, starts))
    # A model that is chosen and fitted on a few groups takes up much of their likeness.
    parts = totals**2 if sample.strata is None else within_strata(totals, sample.strata)
    excess = max(float(parts.sum()) - 1, 0) * (1 + _GROUPS_USED_UP / groups)
    effect = min(1 + excess, size)
    log_variance = 2 / groups * ((1 - effect / size) ** 2 * (1 - 1 / effect) + 2 / directions)

    # Covariance that the scores of one group would share with as many new rows of that group.
    shared = min((effect - 1) * size / max(size - 1, 1e-9), effect)
    if sample.times is not None:
        # Rows far apart in time are less alike, which the two halves of a group show.
        early = np.arange(sample.rows) < (starts + units.sizes / 2).repeat(units.sizes)
        first = np.add.reduceat(scores * early[:, None], starts)
        shared = float(np.clip(4 * (first * (totals - first)).sum(), 0, shared))
    return Dependence(0.0, effect, log_variance, 2 * effect / (effect + shared) - 1)


def _in_series(sample: Sample, scores: Floats, directions: float) -> Dependence:
    """Sum the scores' autocovariances for as long as they stay positive (Geyer, 1992)."""
    if sample.times is not None:  # rows of the same time are one step
        scores = np.add.reduceat(scores, np.flatnonzero(np.diff(sample.times, prepend=-np.inf)))
    steps, variances = len(scores), np.einsum("ij,ij->j", scores, scores)
    covariances = autocorrelations(scores, max(steps // 4, 1)) @ variances
    pairs = np.add.reduceat(covariances, np.arange(0, len(covariances), 2))
    pairs = np.minimum.accumulate(pairs).clip(min=0)
    excess = max(2 * (pairs.sum() - covariances[0]), 0.0)
    # Steps that the correlation lasts for: fresh noise on top makes it weaker, but no shorter.
    span = excess / max(covariances[:2][-1], 0.2 * covariances[0], 1e-300)
    # Centring and fitting take the slowest movement out of a short series.
    effect = covariances[0] + excess * (1 + min(_SPANS_USED_UP * span / steps, 1.5))
    log_variance = min((span + 1) / steps * (2 + 6 / directions), 1.0)
    return Dependence(0.0, float(np.clip(effect, 1, sample.rows)), float(log_variance))


def can_difference(sample: Sample) -> bool:
    """Whether changes from one time to the next can be taken, and leave something to model."""
    later, before = _steps(sample)
    if sample.outcome:
        return False
    if len(later) < FEWEST_TO_FIT or not np.ptp(sample.response[later] - sample.response[before]):
        return False
    forced = {name for term in sample.forced for name in term.sources}
    varying = {
        name
        for name, each in sample.variables.items()
        if each.levels is not None or np.ptp(each.values[later] - each.values[before]) > 0
    }
    return varying > forced


def runs_in_time(sample: Sample) -> bool:
    """Whether each row has a row before it in time. Likeness in the file's order is not that."""
    return len(_steps(sample)[0]) > 0


def _steps(sample: Sample) -> tuple[Ints, Ints]:
    """Each row that has a past, and the row before it; none where several share a time."""
    times, previous = sample.times, previous_rows(sample.groups, sample.rows)
    later = np.flatnonzero(previous >= 0)
    if times is None:
        ordered = sample.settings.needs_order
    else:
        ordered = bool((times[later] != times[previous[later]]).all())
    later = later if ordered else later[:0]
    return later, previous[later]


def _last_value_error(sample: Sample) -> float | None:
    """On the rows that the model is scored on."""
    if sample.outcome:  # the last outcome is no forecast of a chance
        return None
    later, before = _steps(sample)
    errors = sample.response[later] - sample.response[before]
    if sample.settings.difference:  # the last value is then a change of 0
        later, errors = np.arange(sample.rows), sample.response
    scored = later >= sample.units.unscored
    weights = None if sample.weights is None else sample.weights[later[scored]]
    return float(np.average(errors[scored] ** 2, weights=weights)) if scored.any() else None
