"""The result of a check.

The exports build on `Report`, so its methods import them when called. That also keeps plotly and
Jinja2 out of a check that needs neither.
"""

import json
from dataclasses import asdict, dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..diagnostics.diagnostics import Diagnostics
from ..diagnostics.values import as_values
from ..errors import InputError
from ..sample.sample import Sample
from ..selection.curves import Curve, Curves, HeldOutCurve
from ..sufficiency.assess import Assessment, Verdict
from ..tables.origin import Origin
from .diagnostics_wording import DiagnosticsWording, FocusWording
from .export import reproduce, spreadsheets
from .export.provenance import provenance_values
from .model import Model, model_of
from .wording import Wording, equation

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

FORMAT = 1

Destination = str | PathLike[str] | None


@dataclass(frozen=True, eq=False, repr=False)
class Report:
    sample: Sample
    curves: Curves
    assessment: Assessment
    origin: Origin | None  # the file that the table came from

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
        return Diagnostics(self.sample, self.curves, self.assessment)

    @property
    def diagnostics_wording(self) -> DiagnosticsWording:
        return DiagnosticsWording(self.diagnostics)

    @property
    def focus_wording(self) -> FocusWording | None:
        focus = self.diagnostics.focus
        return None if focus is None else FocusWording(self.sample, focus)

    @property
    def notes(self) -> list[str]:
        """The most important first."""
        read = self.origin.notes if self.origin else ()
        return [*self.wording.warnings, *self.diagnostics_wording.notes, *self.wording.notes, *read]

    @property
    def methods(self) -> str:
        """A paragraph for a paper."""
        from .export.methods import methods_paragraph

        return methods_paragraph(self)

    @property
    def figures(self) -> "dict[str, Figure]":
        """Fresh plotly figures, by name."""
        from .export.charts import report_figures, titled

        return {name: titled(figure) for name, figure in report_figures(self).items()}

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        from .export.tables import report_tables

        return report_tables(self)

    @property
    def command_line(self) -> str | None:
        """The command that gives this report again; None for a DataFrame of unknown origin."""
        return reproduce.command_line(self.sample.settings, self.origin)

    @property
    def python_code(self) -> str:
        return reproduce.python_code(self.sample.settings, self.origin)

    def __repr__(self) -> str:
        from .export.summary import summary_text

        return summary_text(self)

    def _repr_html_(self) -> str:
        from .export.html import notebook_summary

        return notebook_summary(self)

    def to_html(self, path: Destination = None) -> str:
        """The full report as one page. Like the other formats, it is also saved to `path`."""
        from .export.html import report_page

        return _saved(report_page(self), path)

    def to_json(self, path: Destination = None) -> str:
        return _saved(json.dumps(self.to_dict(), allow_nan=False, indent=2) + "\n", path)

    def to_csv(self, table: str, path: Destination = None) -> str:
        """One of `tables`, safe to open in a spreadsheet."""
        if table not in (tables := self.tables):
            raise InputError(f'There is no table "{table}". Choose from {", ".join(tables)}.')
        return _saved(spreadsheets.csv_text(tables[table]), path, spreadsheets.CSV_ENCODING)

    def to_xlsx(self, path: Destination = None) -> bytes:
        """A workbook of the summary and all `tables`."""
        from .export.summary import summary_table

        data = spreadsheets.workbook({"summary": summary_table(self), **self.tables})
        if path is not None:
            Path(path).write_bytes(data)
        return data

    def to_dict(self) -> dict[str, Any]:
        """Plain values that make strict JSON. What does not apply is None."""
        sample, curves, found = self.sample, self.curves, self.assessment
        needed = found.rows_needed
        return {
            "format": FORMAT,
            "rows": {
                "read": sample.rows_read,
                "used": sample.rows,
                "effective": found.dependence.effective_rows,
                "structure": "grouped" if sample.plan.drop_copies else sample.units.structure,
            },
            "order": [term.name for term in curves.order],
            "curves": curve_values(curves),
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
            **provenance_values(sample.settings, self.origin),
        }


def _saved(text: str, path: Destination, encoding: str = "utf-8") -> str:
    if path is not None:
        Path(path).write_bytes(text.encode(encoding))  # the same bytes on every system
    return text


def curve_values(curves: Curves) -> dict[str, Any]:
    subsample = curves.subsample
    return {
        "in_sample": _curve(curves.in_sample),
        "split": curves.split and _curve(curves.split),
        "cross_validation": _curve(curves.cross_validation),
        "subsample": {"d2": subsample.d2.tolist(), "k1": subsample.k1, "s1": subsample.s1},
    }


def _curve(curve: Curve) -> dict[str, Any]:
    values: dict[str, Any] = {"d": curve.d.tolist(), "r": curve.r.tolist(), "r2": curve.r2.tolist()}
    if isinstance(curve, HeldOutCurve):
        values |= {"standard_error": curve.standard_error.tolist(), "k1": curve.k1, "s1": curve.s1}
    return values
