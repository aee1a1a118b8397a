"""Ridge regression: every term stays, and the coefficients are shrunk towards 0.

    minimise  Σ w·(y − prediction)² + penalty · Σ (coefficient × its column's SD)²

The weights w have mean 1. The intercept and forced terms are not shrunk. For a logistic model,
the deviance takes the place of the sum of squares.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..family import Logistic
from ..logistic import PRIOR_SD, Newton
from ..progress import Progress, pulse
from ..sample.design import Design
from ..sample.units import Units
from .procedure import Procedure, is_large

PENALTIES = np.append(np.inf, np.logspace(6, -3, 37))
"""By size. The best penalty depends on the signal and the noise, but not on the number of rows."""

_LIGHTEST_LOGISTIC = 4 / PRIOR_SD**2

_NOTHING_LEFT = 1e-12  # of a sum of squares


@dataclass(frozen=True, eq=False)
class RidgeFits:
    """Ridge shrinks each principal component of the standardised candidates by itself.

    The axes are the forced columns' directions, each with a mean square of 1, then the components.
    """

    rows: int
    forced_columns: int
    axes: Floats  # design column by axis; if `wide`, row by axis, which is far quicker to find
    wide: bool
    squares: Floats  # of each component
    spread: float  # the information in a row, beside least squares' 1
    by_size: Floats  # the coefficients

    @property
    def steps(self) -> int:
        return len(PENALTIES) - 1

    @property
    def unshrunk(self) -> int:
        """Axes."""
        return int(self.axes.shape[1]) - len(self.squares)

    @property
    def gains(self) -> Floats:
        """Size by component."""
        gains: Floats = 1 / (self.squares + PENALTIES[:, None] / self.spread)
        return gains

    @property
    def ranks(self) -> Floats:
        ranks: Floats = self.unshrunk + self.gains @ self.squares
        return ranks

    def scores(self, design: Design) -> Floats:
        """Row by axis, for the rows that were fitted."""
        return self.axes if self.wide else design.x @ self.axes

    def coefficients(self, steps: int) -> Floats:
        return self.by_size[: steps + 1]

    def columns(self, size: int) -> Ints:
        return np.arange(self.by_size.shape[1] if size else self.forced_columns)


class Ridge(Procedure[RidgeFits]):
    name = "ridge"
    title = "Ridge"
    question = "Keep all, shrunk (ridge)"
    manner = " and shrunk by ridge regression"

    def fit(self, design: Design, steps: int | None = None) -> RidgeFits:
        forced, family, rows = design.layout.forced_columns, design.family, design.rows
        columns = design.condensed if rows > 2 * design.x.shape[1] else design.columns
        root, y = columns[:, 0], columns[:, -1]
        fixed, free = columns[:, :forced], columns[:, forced:-1]
        sizes, axes = _principal(fixed.T @ fixed)
        unshrunk = axes / np.sqrt(sizes)
        basis = fixed @ unshrunk
        shared = basis.T @ free

        weight, whole = root @ root, np.einsum("ij,ij->j", free, free)
        centred = whole - (root @ free) ** 2 / weight
        scale = np.sqrt(weight / np.where(centred > _NOTHING_LEFT * whole, centred, np.inf))
        standard = free - (basis @ shared if forced > 1 else basis * shared)
        standard *= scale
        wide, count = standard.shape[1] > len(standard), len(sizes)
        squares, vectors = _principal(standard @ standard.T if wide else standard.T @ standard)

        def coefficients(on_axes: Floats) -> Floats:
            """Model by design column."""
            shrunk = on_axes[:, count:]
            slopes = shrunk / squares**0.5 @ vectors.T @ standard if wide else shrunk @ vectors.T
            slopes *= scale
            on_basis = on_axes[:, :count] * rows**0.5 - slopes @ shared.T
            return np.hstack([on_basis @ unshrunk.T, slopes])

        if wide:
            axes = np.hstack([basis * rows**0.5, vectors * squares**0.5])
        else:
            axes = coefficients(np.eye(count + len(squares))).T
        spread = family.variance if isinstance(family, Logistic) else 1.0
        fits = RidgeFits(rows, forced, axes, wide, squares, spread, axes[:0])
        if isinstance(family, Logistic):
            on_axes = _logistic(fits, design, family, fits.steps if steps is None else steps)
        else:
            on_axes = np.full((len(PENALTIES), axes.shape[1]), 1 / rows)
            on_axes[:, count:] = fits.gains
            on_axes *= (y if wide else y @ columns[:, :-1]) @ axes
        # A refit is scored by its coefficients alone, and a check keeps many.
        kept = axes if steps is None else axes[:0].copy()
        return replace(fits, axes=kept, by_size=coefficients(on_axes))

    def held_out(
        self,
        design: Design,
        units: Units,
        fits: RidgeFits,
        steps: int,
        progress: Progress,
        most_work: float,
    ) -> Floats | None:
        """residual/(1 − leverage), exact for single rows when the SDs stay as they are."""
        family, width = design.family, len(fits.squares)
        slow = is_large(width) and design.rows * width**2 * steps > most_work
        if units.count < design.rows or (slow and isinstance(family, Logistic)):
            return None
        scores = fits.scores(design)
        basis, components = scores[:, : fits.unshrunk], scores[:, fits.unshrunk :]
        free = 1 - np.vecdot(basis, basis) / design.rows
        if free.min() < 1e-6:
            return None
        if isinstance(family, Logistic):
            solved = _in_turn(fits, _solver(scores, design, family), family, steps)
            log_odds = np.array([each.left_out() for each in solved])
            return family.residuals_at(log_odds, design.columns)
        residuals = family.residuals(fits.coefficients(steps), design.columns)
        residuals /= free - fits.gains @ (components * components).T
        return residuals

    def tuning(self, size: int) -> dict[str, float]:
        return {"penalty": float(PENALTIES[size])} if size else {}

    def method(self, fits: RidgeFits, size: int, candidates: str, validation: str) -> str:
        left = fits.ranks[size] - 1
        chosen = (
            f"was {PENALTIES[size]:,.4g}, which left {left:.1f} effective parameters"
            if size
            else "shrank them all to zero"
        )
        return (
            f"Ridge regression was fitted to {candidates}, each standardised. The penalty on "
            f"the sum of squared coefficients, chosen{validation}, {chosen}."
        )

    def work(self, rows: int, width: int, parameters: int) -> float:
        return 2.5e5 + rows * (width * (width / 6 + 12) + 200) + 150 * width**2


def _solver(scores: Floats, design: Design, family: Logistic) -> Newton:
    columns = np.column_stack([design.root_weights, scores, design.y])
    return family.solver(columns, np.arange(1, columns.shape[1] - 1))


def _precisions(fits: RidgeFits, solver: Newton, family: Logistic, steps: int) -> Floats:
    """Size by axis, for as long as the penalty is no lighter than the weak prior."""
    penalties = PENALTIES[: steps + 1]
    penalties = penalties[penalties >= _LIGHTEST_LOGISTIC * family.prior]
    shrunk = np.arange(len(solver.prior)) >= fits.unshrunk
    return np.where(shrunk, penalties[:, None], solver.prior)


def _in_turn(fits: RidgeFits, solver: Newton, family: Logistic, steps: int) -> Iterator[Newton]:
    """The solver at each size."""
    precisions = _precisions(fits, solver, family, steps)
    for size in range(steps + 1):
        if size < len(precisions):
            solver.fit(precisions[size, : None if size else fits.unshrunk])
        yield solver


def _logistic(fits: RidgeFits, design: Design, family: Logistic, steps: int) -> Floats:
    """Slopes: size by axis."""
    solver = _solver(fits.scores(design), design, family)
    if not is_large(len(solver.prior)):
        slopes = np.zeros((steps + 1, len(solver.prior)))
        for row, each in zip(slopes, _in_turn(fits, solver, family, steps), strict=True):
            row[: len(each.slopes)] = each.slopes
        return slopes
    precisions = _precisions(fits, solver, family, steps)
    squares = np.append(np.full(fits.unshrunk, fits.rows), fits.squares)
    slopes = solver.fit_together(
        np.nan_to_num(precisions, posinf=0.0),
        lambda gradients, spreads, models: gradients / (spreads * squares + precisions[models]),
    )
    return slopes[np.minimum(np.arange(steps + 1), len(slopes) - 1)]


def _principal(products: Floats) -> tuple[Floats, Floats]:
    """The sums of squares and the eigenvectors of the components that have any."""
    pulse()
    squares, vectors = np.linalg.eigh(products)
    pulse()
    kept = squares > _NOTHING_LEFT * squares[-1]
    return squares[kept], vectors[:, kept]
