"""What a check found, and its sentences. Figures and exports are made from this."""

from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..diagnostics.diagnostics import Diagnostics
from ..errors import InputError
from ..models.final import LogOddsError
from ..models.model import Model
from ..notes import Note, Weight, by_weight, sentences
from ..rows.question import OtherQuestion
from ..sample.sample import Sample
from ..sufficiency.assess import Assessment, Verdict
from ..sufficiency.comparison import Alternative, compare_procedures
from ..tables.origin import Origin
from ..validation.curves import Curves
from .earlier import Earlier
from .wording.diagnostics import DiagnosticsWording
from .wording.focus import FocusWording
from .wording.leaks import leak_columns
from .wording.model import equation
from .wording.verdict import Wording
from .wording.yes_no import YesNoWording


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    sample: Sample
    curves: Curves
    assessment: Assessment
    origin: Origin | None  # the file that the table came from
    table: pd.DataFrame
    other_question: OtherQuestion | None = None
    earlier: Earlier | None = None  # a saved check to show beside this one

    @property
    def verdict(self) -> Verdict | None:
        return self.assessment.verdict

    @property
    def k1(self) -> int:
        return self.assessment.k1

    @cached_property
    def model(self) -> Model:
        sample, found, chosen = self.sample, self.assessment, self.assessment.trial.model
        columns, coefficients = (
            chosen.fits.columns(chosen.size),
            self.diagnostics.final.coefficients,
        )
        model = Model.of(sample, found.term_numbers, columns, coefficients, found.error.misses)
        if not sample.outcome:
            return model
        penalty = sample.procedure.tuning(chosen.size).get("penalty", 0.0)
        rows = found.dependence.effective_rows
        doubt = partial(LogOddsError.of, sample.design, columns, coefficients, penalty, rows)
        return replace(model, outcome=sample.outcome, log_odds_error=cache(doubt))

    def predict(self, new_rows: pd.DataFrame, level: float = 0.9) -> pd.DataFrame:
        """`prediction`, `low`, `high` and `note` for each row, in the response's own units."""
        return self.model.predict(new_rows, level)

    def error_at(self, rows: ArrayLike) -> Any:
        """The learning curve: the mean squared error to expect from a model of so many rows.

        A number for a number, an array for several. It is the same whatever the goal.
        """
        if (learning := self.assessment.learning) is None:
            hint = " Give assumed_r2 to plan for a signal." * (self.verdict == "no signal")
            raise InputError(f"There is no learning curve. {self.wording.headline}{hint}")
        wanted = np.asarray(rows)
        if wanted.dtype.kind not in "iuf" or not (wanted >= 1).all():
            raise InputError(f"The rows must be a number, 1 or more, not {rows!r}.")
        return learning.error_at(wanted) if wanted.ndim else float(learning.error_at(wanted))

    @cached_property
    def in_sample(self) -> tuple[float, float]:
        """The model's mean squared error and R² on the rows that it was fitted to."""
        design, coefficients = self.sample.design, self.diagnostics.final.coefficients
        left = design.family.residuals(coefficients, design.columns)
        error = float(left @ left) / design.rows * design.error_unit
        return error, 1 - error / self.curves.in_sample.baseline

    @property
    def dip_is_chance(self) -> bool:
        """Whether the held-out curve has a K1 that the test for signal does not bear out."""
        return self.assessment.forward.model.size != self.curves.k1

    @cached_property
    def alternatives(self) -> list[Alternative]:
        """Each procedure on these rows. It is worked out only when asked for."""
        return compare_procedures(self.sample, self.assessment)

    @property
    def equation(self) -> str:
        return equation(self.model)

    @cached_property
    def wording(self) -> Wording:
        found = self.sample, self.curves, self.assessment, self.other_question
        if outcome := self.sample.outcome:
            return YesNoWording(*found, outcome, self.diagnostics.discrimination)
        return Wording(*found)

    @cached_property
    def diagnostics(self) -> Diagnostics:
        return Diagnostics(self.sample, self.curves, self.assessment)

    @property
    def diagnostics_wording(self) -> DiagnosticsWording:
        return DiagnosticsWording(self.diagnostics)

    @property
    def focus_wording(self) -> FocusWording | None:
        focus = self.diagnostics.focus
        return None if focus is None else FocusWording(self.sample, focus)

    @cached_property
    def findings(self) -> list[Note]:
        """The notes as data, the most important first."""
        read = [Note("reading", text) for text in (self.origin.notes if self.origin else ())]
        return by_weight([*self.diagnostics_wording.notes(), *self._own_notes(), *read])

    @property
    def leaks(self) -> tuple[str, ...]:
        """The predictors that are the response in another form, or that make the fit exact."""
        return leak_columns(self.wording.leaks)

    @property
    def warnings(self) -> list[Note]:
        """What may overturn the verdict."""
        return [note for note in self._own_notes() if note.weight == Weight.WARNING]

    @property
    def notes(self) -> list[str]:
        return sentences(self.findings)

    def _own_notes(self) -> list[Note]:
        then = self.earlier.notes(self.sample, self.wording.headline) if self.earlier else []
        return [*then, *self.wording.notes()]
