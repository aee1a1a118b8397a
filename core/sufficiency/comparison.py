"""What each procedure would make of the same rows."""

import math
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..models.procedure import Procedure
from ..models.procedures import PROCEDURES
from ..progress import Progress, pulsing, silent
from ..sample.sample import Sample
from ..validation.evaluate import unit_losses
from .assess import Assessment
from .expected_error import expected_error, mean_squares
from .trial import Trial, refit_as_afforded, trial_of

_WORTH_A_SWITCH = 0.05  # of the squared error
_SURE = 2  # standard errors
_MOST_WORK = 5e9  # rows × columns × the lesser of the two


@dataclass(frozen=True)
class Alternative:
    procedure: Procedure[Any]
    error: float | None = None  # as a check with this procedure would quote it
    obstacle: Literal["too few rows", "too large"] | None = None
    change: float = 0.0  # in squared error against the procedure in use, on the same folds
    clear: bool = False  # that change is beyond chance, and large enough to matter

    @property
    def clearly_better(self) -> bool:
        return self.clear and self.change < 0


def on_five_folds(trial: Trial[Any], found: Assessment, progress: Progress = silent) -> Floats:
    """Held-out residuals, refit by row, also for a procedure whose error did not need them."""
    if not trial.refits:
        splits = found.forward.splits
        refits = refit_as_afforded(trial.procedure, trial.design, trial.model, splits, progress)
        trial = replace(trial, refits=refits, sizes=[0] * len(refits))
    return trial.fold_residuals


def compare_procedures(
    sample: Sample, found: Assessment, progress: Progress = silent
) -> list[Alternative]:
    rows, width = sample.design.x.shape
    splits, signal = found.forward.splits, found.verdict != "no signal"

    def losses(trial: Trial[Any]) -> Floats:
        residuals = on_five_folds(trial, found, progress)
        return unit_losses(np.sqrt(mean_squares(residuals)), sample.units)

    def tried(procedure: Procedure[Any]) -> Alternative:
        trial: Trial[Any] = found.forward
        if procedure is sample.procedure:
            return Alternative(procedure, found.error.estimate)
        if procedure is not trial.procedure:
            if rows * width * min(rows, width) > _MOST_WORK:
                return Alternative(procedure, obstacle="too large")
            try:
                trial = trial_of(procedure, sample, splits, signal, progress)
            except InputError:
                return Alternative(procedure, obstacle="too few rows")
        effective = found.dependence.effective_rows
        error = expected_error(sample, trial, effective, found.error.unseen).estimate
        changes = (losses(trial) - own) / max(float(own.mean()), 1e-300)
        change, noise = float(changes.mean()), float(changes.std()) / math.sqrt(len(changes) - 1)
        # The quoted errors must agree, as the missing fifth costs some procedures more than others.
        quoted = math.copysign(1, change) * (error / found.error.estimate - 1)
        clear = abs(change) > _SURE * noise and min(abs(change), quoted) > _WORTH_A_SWITCH
        return Alternative(procedure, error, None, change, clear)

    with pulsing(progress, "Comparing the procedures") as progress:
        own = losses(found.trial)
        return [tried(procedure) for procedure in PROCEDURES.values()]
