"""Standard errors that hold under unequal noise, sampling weights and related rows."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints

CONFIDENCE = 0.95
_MANY_UNITS = 500  # with more, the overlap between units changes nothing that shows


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
    influence: Floats, basis: Floats, residuals: Floats, bounds: Ints
) -> RobustErrors:
    """For the estimates influenceᵀy, unit u being rows bounds[u] to bounds[u + 1].

        variance = Σ (a_u·e_u)² × Var(a_u·noise_u) / Var(a_u·e_u)

    with a a column of `influence` and e the residuals. The ratio, worked out for noise that is
    equally correlated within units, puts back what fitting took out. With single rows this is HC2.
    It is consistent for any noise that is independent between units. The degrees of freedom are
    Satterthwaite's, after Bell and McCaffrey (2002): few when few units decide the estimate.
    """
    squares = influence * influence
    size = _by_unit(squares, bounds)
    overlap = _overlap(influence, basis, bounds) if len(size) <= _MANY_UNITS else None
    if overlap is None:
        hidden = _by_unit(squares * np.einsum("ij,ij->i", basis, basis)[:, None], bounds)
    else:
        hidden = np.einsum("muk,muk->um", overlap, overlap)
    visible = size - hidden > 1e-8 * size
    df = _satterthwaite(size * visible, hidden, overlap)

    true, seen = size, size - hidden
    if shared := _shared_noise(basis[:, 0], residuals, bounds):
        together = _by_unit(influence * basis[:, :1], bounds)
        true, seen = true + shared * together**2, seen + shared * together**2
        if overlap is not None:
            means = _by_unit(basis * basis[:, :1], bounds)
            seen += shared * np.einsum("muk,muk->um", overlap @ (means.T @ means), overlap)
            seen -= shared * 2 * together * np.einsum("muk,uk->um", overlap, means)
        df *= np.minimum(_even(true * visible) / _even(size * visible), 1.0)

    correction = np.divide(true, seen, out=np.zeros_like(size), where=visible & (seen > 0))
    parts = _by_unit(influence * residuals[:, None], bounds) ** 2 * correction
    # A unit that is fitted exactly, such as a lone level, is taken to be as noisy as the others.
    measured = (true * visible).sum(axis=0) / true.sum(axis=0)
    return RobustErrors(
        standard_error=np.sqrt(parts.sum(axis=0) / np.where(measured > 1e-8, measured, np.nan)),
        df=np.maximum(df, 1.0),
        observed_df=3 * _even(parts),
    )


def _by_unit(values: Floats, bounds: Ints) -> Floats:
    return values if len(bounds) > len(values) else np.add.reduceat(values, bounds[:-1])


def _even(shares: Floats) -> Floats:
    """How many equal shares each column is worth."""
    shares = shares / np.maximum(shares.sum(axis=0), 1e-300)
    count: Floats = 1 / np.maximum((shares * shares).sum(axis=0), 1 / len(shares))
    return count


def _satterthwaite(size: Floats, hidden: Floats, overlap: Floats | None) -> Floats:
    """Degrees of freedom under independent noise; fitting makes the units' residuals overlap."""
    if overlap is None:
        return _even(size)
    correction = np.divide(size, size - hidden, out=np.zeros_like(size), where=size > hidden)
    scaled = overlap * np.sqrt(correction.T)[:, :, None]
    own = (hidden * correction) ** 2
    between = ((scaled.transpose(0, 2, 1) @ scaled) ** 2).sum(axis=(1, 2)) - own.sum(axis=0)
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


def _overlap(influence: Floats, basis: Floats, bounds: Ints) -> Floats:
    """Q_uᵀa_u: estimate by unit by basis vector."""
    if len(bounds) - 1 == len(basis):
        return influence.T[:, :, None] * basis
    parts = zip(bounds[:-1].tolist(), bounds[1:].tolist(), strict=True)
    return np.stack([influence[start:end].T @ basis[start:end] for start, end in parts], axis=1)
