"""Algorithm 2's curve and its K1, from a design or straight from arrays."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import InputError
from ..models.forward.held_out import held_out_residuals, residuals_along
from ..models.forward.path import Path, select
from ..options import require_whole
from ..progress import Progress, silent
from ..sample.design import Design, Layout
from ..sample.units import Units
from .curves import HeldOutCurve
from .rules import level_point, standard_error
from .splits import PARTS, smallest_training

_ALL_TERMS_UP_TO = 60  # with more candidates the curve is extended only as far as it needs
_WELL_PAST = 0.7  # the minimum lies within this share of the curve


@dataclass(frozen=True, eq=False)
class Validated:
    path: Path
    residuals: Floats  # held out: k by row


def cross_validate(
    design: Design,
    units: Units,
    max_terms: int | None,
    progress: Progress = silent,
    first_try: int | None = None,
) -> Validated:
    """Algorithm 2, by default to a k that lies well past the minimum.

    That k is found by doubling `first_try`, which a caller that can guess it may give.
    """
    columns, layout = design.columns, design.layout
    if max_terms is None:
        most_parameters = max(smallest_training(units) - 2, layout.forced_columns + 1)
        if first_try is None and layout.candidates > _ALL_TERMS_UP_TO:
            first_try = max(min(max(design.rows // 10, 20), 40), _past_the_minimum(design, units))
        limit = min(first_try or layout.candidates, layout.candidates)
    else:
        most_parameters, limit = design.rows, min(max_terms, layout.candidates)
    most_parameters = min(most_parameters, design.rows - units.largest - 1)
    while True:
        # The path runs on a little, as folds choose fastest among terms that it has ranked.
        path = select(columns, layout, min(2 * limit, layout.candidates))
        if path.ranks[0] > most_parameters:
            raise InputError(
                f"The forced terms take {path.ranks[0]} parameters, too many to test on "
                f"{design.rows} rows. Force fewer."
            )
        k = min(limit, int(path.ranks.searchsorted(most_parameters, "right")) - 1)
        residuals = held_out_residuals(columns, path, units, k, progress)
        if max_terms is not None or k < limit or limit >= layout.candidates:
            return Validated(path, residuals)
        if np.einsum("ki,ki->k", residuals, residuals).argmin() <= _WELL_PAST * k:
            return Validated(path, residuals)
        limit = min(2 * limit, layout.candidates)


def _past_the_minimum(design: Design, units: Units) -> int:
    """A k well past where one split's whole curve is lowest.

    Among many equal effects Algorithm 2's curve stays level for dozens of terms before it falls,
    so its own first stretch cannot say where to stop.
    """
    test = units.codes % PARTS == 0
    path = select(design.columns[~test], design.layout, design.layout.candidates)
    errors = residuals_along(path, design.columns[test], path.steps) ** 2
    return math.ceil(level_point(errors.mean(axis=1)) / _WELL_PAST)


def unit_losses(residuals: Floats, units: Units) -> Floats:
    """Squared errors summed over each unit, scaled so that their mean is the mean over rows."""
    squares = residuals * residuals
    if units.count == squares.shape[-1]:
        return squares
    sums: Floats = np.add.reduceat(squares, units.bounds[:-1], axis=-1)
    return sums * float(units.count / squares.shape[-1])


def held_out_curve(losses: Floats, baseline: float, rows: int, error_unit: float) -> HeldOutCurve:
    d = losses.sum(axis=1) / losses.shape[1]
    return HeldOutCurve(
        d=d * error_unit,
        baseline=baseline * error_unit,
        standard_error=standard_error(losses, d) * error_unit,
        k1=level_point(d, losses),
        rows=rows,
    )


def leave_one_out(X: ArrayLike, y: ArrayLike, max_terms: int | None = None) -> HeldOutCurve:
    """The paper's D̄(k) for k = 0 to `max_terms`, with forward selection run again for each row.

    `X` has a row for each observation and a column for each candidate; an intercept is added.
    """
    require_whole("The largest number of terms", max_terms, 0, math.inf)
    design = _design_of(X, y)
    losses = cross_validate(design, Units.rows(design.rows), max_terms).residuals
    losses *= losses
    return held_out_curve(losses, losses[0].sum() / design.rows, design.rows, design.error_unit)


@lru_cache(maxsize=8)
def _plain_layout(candidates: int) -> Layout:
    return Layout.of(np.ones(candidates, np.int64))


def _design_of(x: ArrayLike, y: ArrayLike) -> Design:
    try:
        candidates, response = np.asarray(x, float), np.asarray(y, float)
    except (TypeError, ValueError) as error:
        raise InputError(f"X and y must hold numbers only: {error}") from error
    candidates = candidates[:, None] if candidates.ndim == 1 else candidates
    response = response[:, 0] if response.shape[1:] == (1,) else response
    if candidates.ndim != 2 or response.shape != candidates.shape[:1]:
        raise InputError(
            "X must have one row for each value of y, but their shapes are "
            f"{candidates.shape} and {response.shape}."
        )
    if len(response) < 3:
        raise InputError(f"Leaving one row out takes at least 3 rows, not {len(response)}.")
    with np.errstate(invalid="ignore"):
        design = Design.of(candidates, response, _plain_layout(candidates.shape[1]))
    if not math.isfinite(design.scale.sum()):
        column = int(np.isfinite(design.scale).argmin())
        is_y = column > candidates.shape[1]
        values = response if is_y else candidates[:, column - 1]
        row = int(np.isfinite(values).argmin())
        where = f"y[{row}]" if is_y else f"X[{row}, {column - 1}]"
        raise InputError(f"{where} is {values[row]}. Remove rows with missing or infinite values.")
    return design
