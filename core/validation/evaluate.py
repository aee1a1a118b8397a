"""The one evaluator: run a procedure without some rows, and score it on those."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Generic

import numpy as np

from ..arrays import Bools, Floats
from ..models.procedure import F, Fits, Procedure, is_large
from ..models.size_rule import WELL_PAST
from ..progress import Progress, silent
from ..sample.design import Design
from ..sample.splits import PARTS, Split, each_unit
from ..sample.units import Units

FEW_PARTS = 12  # up to here, fitting each training set afresh is quicker than any short cut
# Multiplications, at some 3,000 million a second, past which so many folds stand in for the units.
_WORK_IN_A_CHECK, _WORK_IN_A_REHEARSAL = 1e10, 5e8
_REFITTING = 3  # times that work, as products of matrices are quicker
_PASSES = 6  # over a wide design, for each parameter


@dataclass(frozen=True, eq=False)
class Refit(Generic[F]):
    """The procedure run again on part of the rows."""

    split: Split
    fits: F
    coefficients: Floats  # size by design column


@dataclass(frozen=True, eq=False)
class Validated(Generic[F]):
    """A procedure's fits to all the rows, and how each size does on units that it has not seen."""

    procedure: Procedure[F]
    units: Units
    fits: F
    residuals: Floats  # held out: size by row
    parts: int  # held out in turn: fewer than the units where those were too many to refit

    @cached_property
    def losses(self) -> Floats:
        return unit_losses(self.residuals, self.units)

    def size(self, stake: float | None = None) -> int:
        return self.procedure.choose(self.losses, stake)


@dataclass(frozen=True, eq=False)
class Chosen(Generic[F]):
    """The one model that a procedure recommends."""

    fits: F
    size: int

    @cached_property
    def coefficients(self) -> Floats:
        coefficients: Floats = self.fits.coefficients(self.size)[self.size]
        return coefficients

    @property
    def parameters(self) -> float:
        return float(self.fits.ranks[self.size])


def refits_afforded(
    design: Design, fits: Fits, steps: int, wanted: int, most_work: float = _WORK_IN_A_CHECK
) -> int:
    """All that are wanted, unless the fits are large: then as few as one set of five folds."""
    parameters = float(fits.ranks[min(steps, fits.steps)])
    searched = 0 if design.is_tall else design.x.shape[1]  # a tall design's refits share that work
    if not is_large(max(parameters, searched)):
        return wanted
    each = design.rows * parameters * (design.family.effort * parameters + _PASSES * searched)
    return min(wanted, PARTS * max(int(_REFITTING * most_work / (PARTS * each)), 1))


def cross_validate(
    procedure: Procedure[F],
    design: Design,
    units: Units,
    limit: int | None = None,
    progress: Progress = silent,
    hint: int | None = None,
    most_work: float = _WORK_IN_A_CHECK,
) -> Validated[F]:
    """Algorithm 2: leave out each unit in turn, to a size that lies well past the minimum."""
    few = units.structure != "independent" and units.count <= FEW_PARTS
    found = None
    for fits, steps in procedure.attempts(design, units, limit, hint):
        residuals, parts = None, units.count
        if not few:
            residuals = procedure.held_out(design, units, fits, steps, progress, most_work)
        if residuals is None:
            few = True  # a longer curve would be no quicker
            residuals = np.empty((steps + 1, design.rows))
            if parts > FEW_PARTS:
                parts = refits_afforded(design, fits, steps, FEW_PARTS, most_work)
            for done, split in enumerate(each_unit(units, parts)):
                progress("Leaving out each fold", done / parts)
                residuals[:, split.test] = residuals_on_test_rows(
                    design, refit(procedure, design, split, steps)
                )
        found = Validated(procedure, units, fits, residuals, parts)
        if limit is not None or np.vecdot(residuals, residuals).argmin() <= WELL_PAST * steps:
            break
    assert found is not None
    return found


def recommend(
    procedure: Procedure[F],
    design: Design,
    units: Units,
    hint: int | None = None,
    stake: float | None = None,
) -> Chosen[F]:
    """The whole procedure, without the rest of a check."""
    if not procedure.tunes:
        return Chosen(procedure.fit(design), 0)
    validated = cross_validate(procedure, design, units, hint=hint, most_work=_WORK_IN_A_REHEARSAL)
    return Chosen(validated.fits, validated.size(stake))


def refit(procedure: Procedure[F], design: Design, split: Split, steps: int) -> Refit[F]:
    fits = procedure.fit(design.take(split.train), steps)
    return Refit(split, fits, fits.coefficients(steps))


def refit_each(
    procedure: Procedure[F],
    design: Design,
    splits: Iterable[Split],
    steps: int,
    progress: Progress = silent,
) -> list[Refit[F]]:
    splits, refits = list(splits), []
    for done, split in enumerate(splits):
        progress("Refitting on sub-samples", done / len(splits))
        refits.append(refit(procedure, design, split, steps))
    return refits


def residuals_on_test_rows(design: Design, fit: Refit[F]) -> Floats:
    """Size by row tested on."""
    return design.family.residuals(fit.coefficients, design.columns[fit.split.test])


def null_residuals(design: Design, train: Bools) -> Floats:
    """Of the mean of each set of training rows: set by row."""
    family = design.family
    return family.null_residuals(
        design.columns, (train @ family.null_parts(design.columns))[:, None]
    )


def null_residuals_by_unit(design: Design, units: Units) -> Floats:
    """The same with each unit left out in turn, and the gap on either side of it."""
    parts, none = design.family.null_parts(design.columns), np.zeros((1, 2))
    before = np.vstack([none, parts.cumsum(axis=0)])
    after = np.vstack([parts[::-1].cumsum(axis=0)[::-1], none])
    sums = before[np.maximum(units.bounds[:-1] - units.gap, 0)]
    later = after[np.minimum(units.bounds[1:] + units.gap, design.rows)]
    sums += later * (np.arange(units.count) == 0)[:, None] if units.later_only else later
    return design.family.null_residuals(design.columns, sums.repeat(units.sizes, axis=0))


def unit_losses(residuals: Floats, units: Units) -> Floats:
    """Squared errors summed over each unit, scaled so that their mean is the mean over rows.

    Rows and units that are not scored are left out.
    """
    squares = residuals[..., units.unscored :] ** 2
    starts = units.bounds[int(units.later_only) : -1] - units.unscored
    if len(starts) == squares.shape[-1]:
        return squares
    sums: Floats = np.add.reduceat(squares, starts, axis=-1)
    return sums * float(len(starts) / squares.shape[-1])
