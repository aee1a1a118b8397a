"""A result with its exports. plotly and Jinja2 are imported only when one needs them."""

import json
from dataclasses import dataclass, replace
from os import PathLike
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..errors import InputError
from .earlier import Earlier
from .export import archive, reproduce, spreadsheets
from .export.methods import methods_paragraph
from .export.references import references
from .export.summary import summary_table, summary_text
from .export.tables import report_tables
from .export.values import report_values
from .export.writing import write_file
from .result import Result

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

Destination = str | PathLike[str] | None


@dataclass(frozen=True, eq=False, repr=False)
class Report(Result):
    def beside(self, earlier: Earlier) -> "Report":
        """With a saved check of the same response on its learning curve and in its notes."""
        same = earlier.settings.predicted == self.sample.settings.predicted
        return replace(self, earlier=earlier) if same else self

    @property
    def references(self) -> list[tuple[str, str]]:
        """This version, and the sources of its methods: what to cite each for, and how."""
        return references(self)

    @property
    def methods(self) -> str:
        """A paragraph for a paper."""
        return methods_paragraph(self)

    @property
    def figures(self) -> "dict[str, Figure]":
        """Fresh plotly figures, by name."""
        from .export.charts import report_figures, titled

        return {name: titled(figure) for name, figure in report_figures(self).items()}

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return report_tables(self)

    @property
    def command_line(self) -> str | None:
        """The command that gives this report again; None for a DataFrame of unknown origin."""
        return reproduce.command_line(self.sample.settings, self.origin)

    @property
    def python_code(self) -> str:
        return reproduce.python_code(self.sample.settings, self.origin)

    def __repr__(self) -> str:
        return summary_text(self)

    def _repr_html_(self) -> str:
        from .export.html import notebook_summary

        return notebook_summary(self)

    def to_html(self, path: Destination = None) -> str:
        """The full report as one page. Like the other formats, it is also saved to `path`."""
        from .export.html import report_page

        return saved(report_page(self), path)

    def to_json(self, path: Destination = None) -> str:
        return saved(json.dumps(self.to_dict(), allow_nan=False, indent=2) + "\n", path)

    def to_csv(self, table: str, path: Destination = None) -> str:
        """One of `tables`, safe to open in a spreadsheet."""
        if table not in (tables := self.tables):
            raise InputError(f'There is no table "{table}". Choose from {", ".join(tables)}.')
        return saved(spreadsheets.csv_text(tables[table]), path, spreadsheets.CSV_ENCODING)

    def to_xlsx(self, path: Destination = None) -> bytes:
        """A workbook of the summary and all `tables`."""
        data = spreadsheets.workbook({"summary": summary_table(self), **self.tables})
        if path is not None:
            write_file(path, data)
        return data

    def to_dict(self) -> dict[str, Any]:
        """Plain values that make strict JSON. What does not apply is None."""
        return report_values(self)

    def save(self, path: Destination = None) -> bytes:
        """The table, its reading, the settings and the result, as one file that `load` opens."""
        data = archive.packed(self._record(), self.table)
        if path is not None:
            write_file(path, data)
        return data

    def _record(self) -> dict[str, Any]:
        return archive.record_of(self)


def saved(text: str, path: Destination, encoding: str = "utf-8") -> str:
    if path is not None:
        write_file(path, text.encode(encoding))  # the same bytes on every system
    return text
