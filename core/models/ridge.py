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
    """Ridge shrinks each principal component of the standardised candidates by itself."""

    rows: int
    unshrunk: Floats  # design column by orthonormal direction of the forced columns
    components: Floats  # design column by component
    squares: Floats  # of each component
    base: Floats  # the coefficients of the forced columns alone
    cross: Floats  # each component's product with the response
    refitted: Floats | None = None  # each size's coefficients, where least squares is not the fit
    spread: float = 1.0  # the information in a row, beside least squares' 1

    @property
    def steps(self) -> int:
        return len(PENALTIES) - 1

    @property
    def axes(self) -> Floats:
        """The forced directions, each with a mean square of 1, then the components."""
        forced = np.zeros((len(self.base), self.unshrunk.shape[1]))
        forced[: len(self.unshrunk)] = self.unshrunk * self.rows**0.5
        return np.hstack([forced, self.components])

    @property
    def gains(self) -> Floats:
        """Size by component."""
        gains: Floats = 1 / (self.squares + PENALTIES[:, None] / self.spread)
        return gains

    @property
    def ranks(self) -> Floats:
        ranks: Floats = self.unshrunk.shape[1] + self.gains @ self.squares
        return ranks

    def coefficients(self, steps: int) -> Floats:
        if self.refitted is not None:
            return self.refitted[: steps + 1]
        return self.base + (self.gains[: steps + 1] * self.cross) @ self.components.T

    def columns(self, size: int) -> Ints:
        return np.arange(len(self.base) if size else len(self.unshrunk))


class Ridge(Procedure[RidgeFits]):
    name = "ridge"
    title = "Ridge"
    question = "Keep all, shrunk (ridge)"
    manner = " and shrunk by ridge regression"

    def fit(self, design: Design, steps: int | None = None) -> RidgeFits:
        forced = design.layout.forced_columns
        columns = design.condensed if design.rows > 2 * design.x.shape[1] else design.columns
        root, y = columns[:, 0], columns[:, -1]
        fixed, free = columns[:, :forced], columns[:, forced:-1]
        sizes, axes = _principal(fixed)
        unshrunk = axes / np.sqrt(sizes)
        basis = fixed @ unshrunk
        shared = basis.T @ free

        weight, whole = root @ root, np.einsum("ij,ij->j", free, free)
        centred = whole - (root @ free) ** 2 / weight
        scale = np.sqrt(weight / np.where(centred > _NOTHING_LEFT * whole, centred, np.inf))
        standard = free - (basis @ shared if forced > 1 else basis * shared)
        standard *= scale
        squares, axes = _principal(standard)
        slopes = axes * scale[:, None]
        components = np.vstack([-unshrunk @ (shared @ slopes), slopes])
        base = np.append(unshrunk @ (y @ basis), np.zeros(len(scale)))
        fits = RidgeFits(design.rows, unshrunk, components, squares, base, y @ standard @ axes)
        if not isinstance(family := design.family, Logistic):
            return fits
        axes, steps = fits.axes, fits.steps if steps is None else steps
        if is_large(axes.shape[1]):
            coefficients = _together(fits, design, family, steps) @ axes.T
        else:
            solved = _logistic(fits, design, family, steps)
            coefficients = np.array([axes[:, : len(each.slopes)] @ each.slopes for each in solved])
        return replace(fits, refitted=coefficients, spread=family.centre * (1 - family.centre))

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
        basis = design.x[:, : len(fits.unshrunk)] @ fits.unshrunk
        free = 1 - np.einsum("ij,ij->i", basis, basis)
        if units.count < design.rows or free.min() < 1e-6:
            return None
        if isinstance(family := design.family, Logistic):
            width = len(fits.squares)
            if is_large(width) and design.rows * width**2 * steps > most_work:
                return None
            log_odds = [each.left_out() for each in _logistic(fits, design, family, steps)]
            return family.residuals_at(np.array(log_odds), design.columns)
        scores = design.x @ fits.components
        residuals = design.family.residuals(fits.coefficients(steps), design.columns)
        residuals /= free - fits.gains @ (scores * scores).T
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


def _solver(fits: RidgeFits, design: Design, family: Logistic) -> Newton:
    columns = np.column_stack([design.root_weights, design.x @ fits.axes, design.y])
    return family.solver(columns, np.arange(1, columns.shape[1] - 1))


def _together(fits: RidgeFits, design: Design, family: Logistic, steps: int) -> Floats:
    """Size by axis: the models of `_logistic`, fitted side by side."""
    solver, forced = _solver(fits, design, family), fits.unshrunk.shape[1]
    count = int((PENALTIES[: steps + 1] >= _LIGHTEST_LOGISTIC * family.prior).sum())
    precision = PENALTIES[:count, None].repeat(len(solver.prior), axis=1)
    precision[:, :forced] = solver.prior[:forced]
    squares = np.append(np.full(forced, fits.rows), fits.squares)
    slopes = solver.fit_together(
        np.nan_to_num(precision, posinf=0.0),
        lambda gradients, spreads, models: gradients / (spreads * squares + precision[models]),
    )
    return slopes[np.minimum(np.arange(steps + 1), count - 1)]


def _logistic(fits: RidgeFits, design: Design, family: Logistic, steps: int) -> Iterator[Newton]:
    """The solver at each penalty in turn, which is never lighter than the weak prior."""
    solver = _solver(fits, design, family)
    free = solver.prior[: fits.unshrunk.shape[1]]
    solver.fit(free)
    yield solver
    for penalty in PENALTIES[1 : steps + 1]:
        if penalty >= _LIGHTEST_LOGISTIC * family.prior:
            solver.fit(np.append(free, np.full(len(fits.squares), penalty)))
        yield solver


def _principal(columns: Floats) -> tuple[Floats, Floats]:
    """The sums of squares and the axes of the components that have any, from the shorter side."""
    wide = columns.shape[1] > len(columns)
    products = columns @ columns.T if wide else columns.T @ columns
    pulse()
    squares, axes = np.linalg.eigh(products)
    pulse()
    kept = squares > _NOTHING_LEFT * squares[-1]
    squares, axes = squares[kept], axes[:, kept]
    return squares, columns.T @ axes / np.sqrt(squares) if wide else axes
