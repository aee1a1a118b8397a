"""A procedure tried on the sample: the model that it recommends, and its refits on five folds."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Generic

import numpy as np

from ..arrays import Floats
from ..models.forward.path import Path
from ..models.procedure import F, Procedure
from ..models.procedures import FORWARD
from ..progress import Progress, silent
from ..sample.design import Design
from ..sample.sample import Sample
from ..sample.splits import PARTS, Split, repeated_fifths, testing_on_unit
from ..validation.curves import Curves
from ..validation.evaluate import (
    FEW_PARTS,
    Chosen,
    Refit,
    cross_validate,
    refit,
    refit_each,
    refits_afforded,
)
from ..validation.trace import SUBSAMPLES
from .holding import Holding

_WORK = 6e7  # for the repeats, counted in about nanoseconds
_MOST_REPEATS = 20


@dataclass(frozen=True, eq=False)
class Trial(Generic[F]):
    procedure: Procedure[F]
    holding: Holding
    model: Chosen[F]
    terms: float  # that it picks, or about as many parameters
    held_out: Floats  # Algorithm 2's residuals at the size that it prefers
    parts: int  # that Algorithm 2 left out in turn
    refits: Sequence[Refit[F]]  # five at a time test on every row once
    sizes: Sequence[int]  # of the model in each refit

    @property
    def design(self) -> Design:
        return self.holding.design

    @property
    def splits(self) -> list[Split]:
        return [fit.split for fit in self.refits]

    @property
    def fold_residuals(self) -> Floats:
        """Refit by row; NaN where a row was not tested on."""
        coefficients = [
            fit.coefficients[self.procedure.size_in_fold(fit.fits, size)]
            for fit, size in zip(self.refits, self.sizes, strict=True)
        ]
        width = self.design.x.shape[1]
        return self.holding.tested(self.splits, np.reshape(coefficients, (-1, width)))


def forward_trials(
    sample: Sample, curves: Curves, k: int, rng: np.random.Generator
) -> tuple[Trial[Path], Trial[Path]]:
    """Forward selection stopped at k terms, and stopped by the F test."""
    holding, refits = Holding.of(sample), _repeated_folds(sample, curves, rng)

    def stopping_at(sizes: list[int], model: int) -> Trial[Path]:
        chosen, terms = Chosen(curves.path, model), float(np.mean(sizes))
        held_out = curves.residuals, sample.units.count
        return Trial(FORWARD, holding, chosen, terms, *held_out, refits, sizes)

    by_f_test = [fit.fits.f_test_terms() for fit in refits]
    return stopping_at([k] * len(refits), k), stopping_at(by_f_test, curves.f_test_terms)


def trial_of(
    procedure: Procedure[F],
    sample: Sample,
    splits: Sequence[Split],
    signal: bool,
    progress: Progress = silent,
) -> Trial[F]:
    """Without signal, the simplest of its models is the one recommended."""
    design = sample.design
    validated = cross_validate(procedure, design, sample.units, None, progress)
    model = Chosen(validated.fits, validated.size() if signal else 0)
    refits = refit_as_afforded(procedure, design, model, splits, progress)
    # Among many columns, tuning one number is about as lucky as picking one term.
    terms = 1.0 if procedure.tunes else model.parameters - 1
    residuals, holding, units = (
        validated.residuals[model.size].copy(),
        Holding.of(sample),
        sample.units,
    )
    if not procedure.tunes:  # these residuals are then the expected error's
        for unit in holding.outlying(units)[:FEW_PARTS]:
            split = testing_on_unit(units, unit)
            coefficients = refit(procedure, design, split, model.size).coefficients[-1:]
            residuals[split.test] = holding.tested([split], coefficients)[0, split.test]
    held_out = residuals, validated.parts
    return Trial(procedure, holding, model, terms, *held_out, refits, [model.size] * len(refits))


def refit_as_afforded(
    procedure: Procedure[F],
    design: Design,
    model: Chosen[F],
    splits: Sequence[Split],
    progress: Progress,
) -> list[Refit[F]]:
    count = refits_afforded(design, model.fits, model.fits.steps, len(splits))
    return refit_each(procedure, design, splits[:count], model.size, progress)


def _repeated_folds(sample: Sample, curves: Curves, rng: np.random.Generator) -> list[Refit[Path]]:
    """Algorithm 3's refits, and as many more as are cheap.

    With few or extreme rows one split can decide the mean, and the seed would show in the answer.
    """
    design = sample.design
    fits = list(curves.refits[: refits_afforded(design, curves.path, curves.max_terms, SUBSAMPLES)])
    width = design.columns.shape[1]
    work = PARTS * FORWARD.work(design.rows, width, 0)
    more = max(PARTS * min(int(_WORK / work), _MOST_REPEATS) - SUBSAMPLES, 0)
    if sample.settings.max_terms and curves.cut_off:  # the F test knows no such limit
        splits = [fit.split for fit in fits]
        fits = refit_each(FORWARD, design, splits, 2 * max(curves.f_test_terms, curves.max_terms))
    steps = max(curves.k1, *(fit.fits.f_test_terms() for fit in fits))
    return fits + refit_each(
        FORWARD, design, islice(repeated_fifths(sample.units, rng), more), steps
    )
