"""The coefficient table of a model, in the file's units."""

import math
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from ..sample.gaps import gap_counts
from ..sample.sample import Sample
from ..validation.evaluate import Chosen
from .fit import Fit
from .robust import Estimate, robust_errors

ErrorKind = Literal["classical", "weighted", "gaps", "grouped", "serial", "stratified", "shrunk"]

_ROUNDING = 1e-26  # of the response's sum of squares


@dataclass(frozen=True)
class CoefficientTable:
    """Its tests and intervals take the terms as given, so they ignore selection."""

    intercept: Estimate
    slopes: dict[str, Estimate]
    errors: ErrorKind


@dataclass(frozen=True)
class SignConflict:
    """A coefficient whose sign is not that of its column's correlation with the response."""

    name: str
    coefficient: float
    correlation: float


def coefficient_table(sample: Sample, fit: Fit) -> CoefficientTable:
    """For a yes/no response, `fit` is of the working columns, whose noise is known to be 1."""
    design = sample.design
    # Each row turns scores on the orthonormal basis into one coefficient in the file's units.
    contrasts = fit.inverse * (design.scale[-1] / design.scale[fit.used])[:, None]
    contrasts[0] -= design.centre[fit.used[1:]] @ contrasts[1:]
    peaks = np.abs(contrasts).max(axis=1)
    contrasts /= peaks[:, None]  # extreme units must not overflow when squared

    values = contrasts @ fit.scores
    freedom = math.inf if sample.outcome else max(fit.df, 1.0)
    noise = 1.0 if sample.outcome else fit.rss / freedom
    errors = np.sqrt(noise * np.einsum("ij,ij->i", contrasts, contrasts))
    df, kind = np.full(fit.rank, freedom), error_kind(sample)
    if fit.df == 0:
        errors[:] = np.nan
    elif fit.rss < _ROUNDING * (design.y @ design.y):
        errors[:] = 0.0
    elif kind != "classical":
        influence = fit.basis @ contrasts.T
        robust = robust_errors(
            influence, fit.basis, fit.residuals, sample.units.bounds, sample.strata
        )
        errors, df = robust.standard_error, robust.df
    values = values * peaks
    values[0] += design.centre[-1]
    estimates = [
        Estimate(value, None if math.isnan(error) else error, freedom)
        for value, error, freedom in np.column_stack([values, errors * peaks, df]).tolist()
    ]
    labels = sample.labels
    names = [labels[column - 1] for column in fit.used[1:]]
    return CoefficientTable(estimates[0], dict(zip(names, estimates[1:], strict=True)), kind)


def shrunk_table(sample: Sample, model: Chosen[Any]) -> CoefficientTable:
    values, labels = sample.design.unscaled(model.coefficients).tolist(), sample.labels
    df = sample.rows - model.parameters
    columns = model.fits.columns(model.size)[1:]
    slopes = {labels[column - 1]: Estimate(values[column], None, df) for column in columns}
    return CoefficientTable(Estimate(values[0], None, df), slopes, "shrunk")


def error_kind(sample: Sample) -> ErrorKind:
    if sample.strata is not None:
        return "stratified"
    if sample.units.structure != "independent":
        return sample.units.structure
    if sample.weights is not None:
        return "weighted"
    return "gaps" if gap_counts(sample.variables.values()) else "classical"


def sign_conflicts(sample: Sample, fit: Fit) -> tuple[SignConflict, ...]:
    """Factors of three or more levels are passed over: their signs depend on the reference."""
    design, labels = sample.design, sample.labels
    single = design.layout.widths[design.layout.term_of_column[fit.used]] == 1
    lengths = np.sqrt(np.einsum("ij,ij->j", design.columns, design.columns))
    correlations = (design.y @ design.columns)[fit.used] / lengths[fit.used] / lengths[-1]
    slopes = fit.coefficients
    opposed = single & (slopes * correlations < 0)
    opposed &= (np.abs(correlations) > 1e-9) & (np.abs(slopes) > 1e-9) & (fit.used > 0)
    slopes = slopes * design.scale[-1] / design.scale[fit.used]
    return tuple(
        SignConflict(labels[fit.used[i] - 1], float(slopes[i]), float(correlations[i]))
        for i in np.flatnonzero(opposed)
    )
