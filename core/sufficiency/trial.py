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
from ..sample.splits import PARTS, Split, repeated_fifths
from ..validation.curves import Curves
from ..validation.evaluate import Chosen, Refit, cross_validate, refit_each
from ..validation.trace import SUBSAMPLES

_WORK = 3e7  # for the repeats, counted in about nanoseconds
_MOST_REPEATS = 20


@dataclass(frozen=True, eq=False)
class Trial(Generic[F]):
    procedure: Procedure[F]
    design: Design
    model: Chosen[F]
    terms: float  # that it picks, or about as many parameters
    held_out: Floats  # Algorithm 2's residuals at the size that it prefers
    held_out_error: float  # Algorithm 2's for this model, in the design's units
    parts: int  # that Algorithm 2 left out in turn
    refits: Sequence[Refit[F]]  # five at a time test on every row once
    sizes: Sequence[int]  # of the model in each refit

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
        residuals = self.design.family.residuals(np.array(coefficients), self.design.columns)
        return np.where([split.test for split in self.splits], residuals, np.nan)


def forward_trials(
    sample: Sample, curves: Curves, k: int, rng: np.random.Generator
) -> tuple[Trial[Path], Trial[Path]]:
    """Forward selection stopped at k terms, and stopped by the F test."""
    design, refits = sample.design, _repeated_folds(sample, curves, rng)

    def stopping_at(sizes: list[int], model: int) -> Trial[Path]:
        error = curves.cross_validation.d[round(float(np.median(sizes)))] / design.error_unit
        chosen, terms = Chosen(curves.path, model), float(np.mean(sizes))
        held_out = curves.residuals, error, sample.units.count
        return Trial(FORWARD, design, chosen, terms, *held_out, refits, sizes)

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
    refits = refit_each(procedure, design, splits, model.size, progress)
    # Among many columns, tuning one number is about as lucky as picking one term.
    terms, error = float(procedure.tunes), float(validated.losses[model.size].mean())
    held_out = validated.residuals[model.size].copy(), error, validated.parts
    return Trial(procedure, design, model, terms, *held_out, refits, [model.size] * len(refits))


def _repeated_folds(sample: Sample, curves: Curves, rng: np.random.Generator) -> list[Refit[Path]]:
    """Algorithm 3's refits, and as many more as are cheap.

    With few or extreme rows one split can decide the mean, and the seed would show in the answer.
    """
    design, fits = sample.design, list(curves.refits[:SUBSAMPLES])
    width = design.columns.shape[1]
    work = PARTS * (1.5e5 + design.rows * width * (width + 40) / 25)
    more = max(PARTS * min(int(_WORK / work), _MOST_REPEATS) - SUBSAMPLES, 0)
    steps = max(curves.k1, *(fit.fits.f_test_terms() for fit in fits))
    return fits + refit_each(
        FORWARD, design, islice(repeated_fifths(sample.units, rng), more), steps
    )
