"""A path for any family: least squares orders the terms, and the family fits each model."""

from dataclasses import replace

import numpy as np

from ...arrays import Floats, Ints
from ...family import Logistic
from ...logistic import Newton
from ...progress import Progress
from ...sample.design import Design
from ...sample.units import Units
from ..procedure import is_large
from .held_out import held_out_residuals, residuals_along
from .path import Path
from .triangle import triangular

_PRODUCT_SPEED = 4  # of a product of matrices, over the kernel's multiplications
_SIZES_FITTED = 40  # along a large path, the early ones closest together


def refitted(path: Path, design: Design, steps: int) -> Path:
    ranks = path.ranks[: steps + 1]
    used = path.pivots[: ranks[-1]]
    if (solver := design.family.solver(design.columns, used)) is None:
        return path
    coefficients = np.zeros((len(ranks), design.x.shape[1]))
    if is_large(len(used)):
        coefficients[:, used] = _together(solver, path.factor[: len(used), used], ranks)
    else:
        for row, rank in zip(coefficients, ranks, strict=True):
            solver.fit(solver.prior[:rank])
            row[used[:rank]] = solver.slopes
    return replace(path, refitted=coefficients)


def _together(solver: Newton, triangle: Floats, ranks: Ints) -> Floats:
    """Some of the models are fitted, and those between them interpolated.

    That is done on an orthonormal basis, where least squares would only add an entry at each step.
    """
    from scipy.linalg import lapack

    root = triangular(np.vstack([triangle, np.diag(np.sqrt(solver.prior / solver.spread))]))
    axes, has = lapack.dtrtri(root)[0], np.arange(len(root)) < ranks[:, None]
    sizes = np.arange(len(ranks))
    grid = np.unique((np.linspace(0, 1, _SIZES_FITTED) ** 2 * sizes[-1]).round().astype(np.int64))
    slopes = solver.fit_together(
        has[grid] * solver.prior,
        lambda gradients, spreads, models: (
            (gradients @ axes * has[grid[models]] / spreads) @ axes.T
        ),
    )
    scores, place = slopes @ root.T, np.interp(sizes, grid, np.arange(len(grid)))
    below, above = place.astype(np.int64), np.ceil(place).astype(np.int64)
    share = has[grid[below]] * (1 - place % 1)[:, None]
    between: Floats = (has * (share * scores[below] + (1 - share) * scores[above])) @ axes.T
    return between


def residuals_without_units(
    path: Path, design: Design, units: Units, steps: int, progress: Progress, most_work: float
) -> Floats | None:
    """Exact for least squares. For a logistic model, single rows are left out in two moves.

    One Newton step takes the row out of the fit to the whole sample's terms. The kernel then says
    how far choosing the terms without the row moves a least-squares prediction, and the log odds
    are moved by as much, over the mean p(1 − p).
    """
    family, columns = design.family, design.columns
    if not isinstance(family, Logistic):
        return held_out_residuals(columns, path, units, steps, progress, most_work)
    if units.count < design.rows:
        return None
    ranks = path.ranks[: steps + 1]
    if steps and design.rows * (ranks @ ranks) / _PRODUCT_SPEED > most_work:
        return None
    used, moves = path.pivots[: ranks[-1]], np.zeros((steps + 1, design.rows))
    if steps:
        linear = replace(path, refitted=None)
        chosen_anew = held_out_residuals(columns, linear, units, steps, progress, most_work)
        if chosen_anew is None:
            return None
        basis, _ = path.orthonormal(columns, steps)
        free = 1 - (basis * basis).cumsum(axis=1)[:, ranks - 1].T
        same_terms = residuals_along(linear, columns, steps) / np.maximum(free, 1e-9)
        moves = same_terms - chosen_anew
        moves *= (free > 1e-6) / design.root_weights  # a lone level has no fit without its row
    solver = family.solver(columns, used)
    for k, rank in enumerate(ranks):
        progress("Fitting each model", k / len(ranks))
        solver.fit(solver.prior[:rank])
        moves[k] = solver.left_out() + moves[k] / solver.spread
    return family.residuals_at(moves, columns)
