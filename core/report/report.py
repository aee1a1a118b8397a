"""The result of a check."""

from dataclasses import asdict, dataclass
from functools import cached_property, partial
from typing import Any

import pandas as pd

from ..diagnostics.diagnostics import Diagnostics
from ..diagnostics.values import as_values
from ..sample.sample import Sample
from ..selection.curves import Curve, Curves, HeldOutCurve
from ..sufficiency.assess import Assessment, Verdict
from ..tables.origin import Origin, file_row
from .diagnostics_wording import DiagnosticsWording, FocusWording
from .model import Model, model_of
from .wording import Wording, equation

FORMAT = 1


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    sample: Sample
    curves: Curves
    assessment: Assessment
    origin: Origin | None  # the file that the table came from
    frame: pd.DataFrame | None = None  # that table, which knows how its file counts the rows

    @property
    def verdict(self) -> Verdict | None:
        return self.assessment.verdict

    @property
    def k1(self) -> int:
        return self.assessment.k1

    @cached_property
    def model(self) -> Model:
        return model_of(self.sample, self.curves, self.k1)

    @property
    def equation(self) -> str:
        return equation(self.sample.response_name, self.model)

    @property
    def wording(self) -> Wording:
        return Wording(self.sample, self.curves, self.assessment)

    @cached_property
    def diagnostics(self) -> Diagnostics:
        row_number = _data_row if self.frame is None else partial(file_row, self.frame)
        return Diagnostics(self.sample, self.curves, self.assessment, row_number)

    @property
    def diagnostics_wording(self) -> DiagnosticsWording:
        uncounted = self.origin is not None and self.frame is None
        return DiagnosticsWording(self.diagnostics, "data row" if uncounted else "row")

    @property
    def focus_wording(self) -> FocusWording | None:
        focus = self.diagnostics.focus
        return None if focus is None else FocusWording(self.sample, focus)

    @property
    def notes(self) -> list[str]:
        read = self.origin.notes if self.origin else ()
        return [*read, *self.diagnostics_wording.notes, *self.wording.notes]

    def __str__(self) -> str:
        focus = [f"{words.effect} {words.power}".strip()] if (words := self.focus_wording) else []
        return "\n".join([self.wording.headline, self.equation, *focus, *self.notes])

    def to_dict(self) -> dict[str, Any]:
        """Plain values that make strict JSON. What does not apply is None."""
        sample, curves, found = self.sample, self.curves, self.assessment
        needed, subsample = found.rows_needed, curves.subsample
        return {
            "format": FORMAT,
            "rows": {
                "read": sample.rows_read,
                "used": sample.rows,
                "effective": found.dependence.effective_rows,
                "structure": "grouped" if sample.plan.drop_copies else sample.units.structure,
            },
            "order": [term.name for term in curves.order],
            "curves": {
                "in_sample": _curve(curves.in_sample),
                "split": curves.split and _curve(curves.split),
                "cross_validation": _curve(curves.cross_validation),
                "subsample": {"d2": subsample.d2.tolist(), "k1": subsample.k1, "s1": subsample.s1},
            },
            "k1": self.k1,
            "model": {"intercept": self.model.intercept, "coefficients": self.model.coefficients},
            "f_test_terms": curves.f_test_terms,
            "shape": curves.shape,
            "verdict": self.verdict,
            "headline": self.wording.headline,
            "expected_error": {
                "estimate": found.error.estimate,
                "low": found.error.low,
                "high": found.error.high,
            },
            "expected_r2": found.error.r2,
            "rows_needed": needed and asdict(needed),
            **as_values(self.diagnostics),
            "notes": self.notes,
        }


def _data_row(position: int) -> int:
    return position + 1


def _curve(curve: Curve) -> dict[str, Any]:
    values: dict[str, Any] = {"d": curve.d.tolist(), "r": curve.r.tolist(), "r2": curve.r2.tolist()}
    if isinstance(curve, HeldOutCurve):
        values |= {"standard_error": curve.standard_error.tolist(), "k1": curve.k1, "s1": curve.s1}
    return values
