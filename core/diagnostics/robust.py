"""Standard errors that hold under unequal noise, sampling weights and related rows."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Floats, Ints, pieces
from ..sample.survey import within_strata

CONFIDENCE = 0.95
_MANY_UNITS = 500  # with more, the overlap between units changes nothing that shows
_PAIR_WORK = 1e9  # multiplications for the overlaps of all pairs of units
_HEAVIEST_UNITS = 50  # whose overlaps count where that would be more


@dataclass(frozen=True)
class Estimate:
    """A coefficient with its t test. The error is None where the rows leave no noise to measure."""

    value: float
    standard_error: float | None
    df: float

    @property
    def t(self) -> float | None:
        return self.value / self.standard_error if self.standard_error else None

    @property
    def p_value(self) -> float | None:
        from scipy.special import stdtr

        return None if self.t is None else float(2 * stdtr(self.df, -abs(self.t)))

    @property
    def interval(self) -> tuple[float, float] | None:
        from scipy.special import stdtrit

        if self.standard_error is None:
            return None
        margin = self.standard_error * float(stdtrit(self.df, (1 + CONFIDENCE) / 2))
        return self.value - margin, self.value + margin


@dataclass(frozen=True, eq=False)
class RobustErrors:
    """One entry for each estimate."""

    standard_error: Floats  # NaN where the model leaves no unit any residual to judge by
    df: Floats
    observed_df: Floats  # judged by the units' actual contributions: fewer under heavy tails


def robust_errors(
    influence: Floats, basis: Floats, residuals: Floats, bounds: Ints, strata: Ints | None = None
) -> RobustErrors:
    """For the estimates influenceᵀy, unit u being rows bounds[u] to bounds[u + 1].

        variance = Σ (a_u·e_u)² × Var(a_u·noise_u) / Var(a_u·e_u)

    with a a column of `influence` and e the residuals. The ratio, worked out for noise that is
    equally correlated within units, puts back what fitting took out. With single rows this is HC2.
    It is consistent for any noise that is independent between units. The degrees of freedom are
    Satterthwaite's, after Bell and McCaffrey (2002): few when few units decide the estimate.

    With each unit's stratum, the variance is that of R's `survey::svyglm`, and the degrees of
    freedom are at most the units less the strata.
    """
    shared = _shared_noise(basis[:, 0], residuals, bounds)
    means = None  # each row's place along each unit's mean, once both are projected on the basis
    if shared and len(bounds) - 1 <= _MANY_UNITS:
        means = basis @ _by_unit(basis * basis[:, :1], bounds).T
    paired = max(_HEAVIEST_UNITS, int(math.sqrt(_PAIR_WORK / basis.shape[1] / influence.shape[1])))

    def errors_of(influence: Floats) -> tuple[Floats, Floats, Floats]:
        size = _by_unit(influence * influence, bounds)
        few = len(size) <= _MANY_UNITS
        if few and len(size) < len(basis):
            hidden = _squared_overlaps(influence, basis, bounds)
        else:
            hidden = _by_unit(influence**2 * np.einsum("ij,ij->i", basis, basis)[:, None], bounds)
        visible = size - hidden > 1e-8 * size
        if few:
            df = _satterthwaite(influence, basis, bounds, size * visible, hidden, paired)
        else:
            df = _even(size * visible)

        true, seen = size, size - hidden
        if shared:
            together = _by_unit(influence * basis[:, :1], bounds)
            true, seen = true + shared * together**2, seen + shared * together**2
            if means is not None:
                own = means[np.arange(len(basis)), np.arange(len(size)).repeat(np.diff(bounds))]
                seen += shared * _squared_overlaps(influence, means, bounds)
                seen -= shared * 2 * together * _by_unit(influence * own[:, None], bounds)
            df *= np.minimum(_even(true * visible) / _even(size * visible), 1.0)

        totals = _by_unit(influence * residuals[:, None], bounds)
        if strata is None:
            usable = visible & (seen > 0)
            parts = totals**2 * np.divide(true, seen, out=np.zeros_like(size), where=usable)
        else:
            parts = within_strata(totals, strata)
            df = np.minimum(df, len(strata) - strata.max() - 1)
        # A unit that is fitted exactly, such as a lone level, is taken to be as noisy as the rest.
        measured = (true * visible).sum(axis=0) / true.sum(axis=0)
        error = np.sqrt(parts.sum(axis=0) / np.where(measured > 1e-8, measured, np.nan))
        return error, np.maximum(df, 1.0), 3 * _even(parts)

    found = [errors_of(influence[:, piece]) for piece in pieces(influence.shape[1], len(basis))]
    return RobustErrors(*map(np.concatenate, zip(*found, strict=True)))


def _by_unit(values: Floats, bounds: Ints) -> Floats:
    return values if len(bounds) > len(values) else np.add.reduceat(values, bounds[:-1])


def _even(shares: Floats) -> Floats:
    """How many equal shares each column is worth."""
    shares = shares / np.maximum(shares.sum(axis=0), 1e-300)
    count: Floats = 1 / np.maximum((shares * shares).sum(axis=0), 1 / len(shares))
    return count


def _satterthwaite(
    influence: Floats, basis: Floats, bounds: Ints, size: Floats, hidden: Floats, paired: int
) -> Floats:
    """Degrees of freedom under independent noise; fitting makes the units' residuals overlap.

    Only each estimate's `paired` heaviest units are compared. Where lighter ones matter too, the
    degrees of freedom are so many that the interval hardly depends on them.
    """
    correction = np.divide(size, size - hidden, out=np.zeros_like(size), where=size > hidden)
    heaviest = np.argsort(-size.T, axis=1)[:, :paired]
    between = np.empty(len(heaviest))
    for piece in pieces(len(heaviest), heaviest.shape[1] * basis.shape[1]):
        scaled = _overlaps(influence[:, piece], basis, bounds, heaviest[piece])
        scaled *= np.sqrt(np.take_along_axis(correction.T[piece], heaviest[piece], 1))[:, :, None]
        if scaled.shape[2] < scaled.shape[1]:  # either product has the same sum of squares
            scaled = scaled.transpose(0, 2, 1)
        between[piece] = ((scaled @ scaled.transpose(0, 2, 1)) ** 2).sum(axis=(1, 2))
    between -= (np.take_along_axis((hidden * correction).T, heaviest, 1) ** 2).sum(axis=1)
    spread = (size * size).sum(axis=0) + np.maximum(between, 0)
    df: Floats = size.sum(axis=0) ** 2 / np.maximum(spread, 1e-300)
    return df


def _shared_noise(intercept: Floats, residuals: Floats, bounds: Ints) -> float:
    """The variance of noise common to a unit, per unit of `intercept`, over that of the rest."""
    within_df = len(residuals) - len(bounds) + 1
    if not within_df:
        return 0.0
    sums, sizes = _by_unit(intercept * residuals, bounds), _by_unit(intercept**2, bounds)
    total = float(residuals @ residuals)
    within = max(total - float((sums**2 / sizes).sum()), 1e-6 * total, 1e-200) / within_df
    return max(float((sums @ sums / within - sizes.sum()) / (sizes @ sizes)), 0.0)


def _overlaps(influence: Floats, basis: Floats, bounds: Ints, units: Ints) -> Floats:
    """Q_uᵀa_u for the units that are listed for each estimate: estimate by unit by basis vector."""
    if len(bounds) - 1 == len(basis):
        return np.take_along_axis(influence.T, units, 1)[:, :, None] * basis[units]
    found = np.empty((units.size, basis.shape[1]))
    places = units.argsort(axis=None)
    starts = np.searchsorted(units.ravel()[places], np.arange(len(bounds))).tolist()
    estimates = places // units.shape[1]
    for (start, end), (first, last) in zip(pairwise(bounds), pairwise(starts), strict=True):
        if first < last:
            listed = influence[start:end, estimates[first:last]]
            found[places[first:last]] = listed.T @ basis[start:end]
    return found.reshape(*units.shape, -1)


def _squared_overlaps(influence: Floats, basis: Floats, bounds: Ints) -> Floats:
    """|Q_uᵀa_u|², unit by estimate, multiplied in the order that takes the less work."""
    found = np.empty((len(bounds) - 1, influence.shape[1]))
    for unit, (start, end) in enumerate(pairwise(bounds.tolist())):
        a, q = influence[start:end], basis[start:end]
        if 2 * len(a) < min(a.shape[1], q.shape[1]):
            found[unit] = np.einsum("im,im->m", q @ q.T @ a, a)
        else:
            found[unit] = np.square(q.T @ a).sum(axis=0)
    return found
