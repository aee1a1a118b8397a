"""Algorithm 2's curve and its K1, from a design or straight from arrays."""

import math
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import InputError
from ..models.procedures import FORWARD
from ..models.size_rule import level_point, standard_error
from ..options import require_whole
from ..sample.design import Design, Layout
from ..sample.units import Units
from .curves import HeldOutCurve
from .evaluate import cross_validate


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
    units = Units.rows(design.rows)
    losses = cross_validate(FORWARD, design, units, max_terms, most_work=math.inf).residuals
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
