"""A path for any family: least squares orders the terms, and the family fits each model."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import cast

import numpy as np

from ...arrays import Floats, Ints
from ...family import Logistic
from ...logistic import Newton
from ...progress import Progress
from ...sample.design import Design
from ...sample.units import Units
from ...triangle import triangular
from ..procedure import is_large
from .held_out import held_out_residuals, residuals_along
from .path import Path

_PRODUCT_SPEED = 4  # of a product of matrices, over the kernel's multiplications
_SIZES_FITTED = 40  # along a large path, the early ones closest together


def refitted(path: Path, design: Design, steps: int) -> Path:
    if not isinstance(design.family, Logistic):
        return path
    return replace(path, refitted=_LogisticModels(path, design, steps))


class _LogisticModels:
    """Gives each k's coefficients. They wait until wanted, as leaving out rows yields them too."""

    def __init__(self, path: Path, design: Design, steps: int) -> None:
        self._path, self._ranks = path, path.ranks[: steps + 1]
        self._used = path.pivots[: self._ranks[-1]]
        self._known: Design | Floats = design  # the rows are let go once they have been fitted

    def __call__(self) -> Floats:
        if isinstance(design := self._known, Design):
            if is_large(len(used := self._used)):
                triangle = self._path.factor[: len(used), used]
                self._keep(_together(self._solver(design), triangle, self._ranks))
            else:
                deque(self.in_turn(design), maxlen=0)
        return cast(Floats, self._known)

    def in_turn(self, design: Design) -> Iterator[Newton]:
        solver, slopes = self._solver(design), np.zeros((len(self._ranks), len(self._used)))
        for row, rank in zip(slopes, self._ranks.tolist(), strict=True):
            solver.fit(solver.prior[:rank])
            row[:rank] = solver.slopes
            yield solver
        self._keep(slopes)

    def _solver(self, design: Design) -> Newton:
        return cast(Logistic, design.family).solver(design.columns, self._used)

    def _keep(self, slopes: Floats) -> None:
        coefficients = np.zeros((len(slopes), self._path.factor.shape[1] - 1))
        coefficients[:, self._used] = slopes
        self._known = coefficients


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
    moves = np.zeros((steps + 1, design.rows))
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
    for k, solver in enumerate(cast(_LogisticModels, path.refitted).in_turn(design)):
        progress("Fitting each model", k / len(ranks))
        moves[k] = solver.left_out() + moves[k] / solver.spread
    return family.residuals_at(moves, columns)
