"""A report as one HTML file that asks for nothing else, and as a few lines for a notebook."""

import base64
import hashlib
import json
from functools import cache
from typing import Any

import plotly.graph_objects as go
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from plotly.offline import get_plotlyjs

from ...phrases import counted
from ..figures import style
from ..result import Result
from ..wording.model import equation, equation_key
from ..wording.procedures import HOW_COMPARED, better_procedure, printed_alternatives
from ..wording.verdict import ASSUMPTION, PAPER
from . import summary
from .assets import FOLDER, chart_saver, read_asset
from .charts import on_white, report_figures
from .methods import methods_paragraph
from .provenance import provenance_rows
from .reproduce import command_line, python_code, where_to_run
from .tables import printed_coefficients, printed_opinions

_TEMPLATES = Environment(
    loader=FileSystemLoader(FOLDER),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.filters["counted"] = counted


def page(template: str, figures: dict[str, go.Figure], **values: Any) -> str:
    """It holds no date and nothing random, so the same result gives the same bytes."""
    return _TEMPLATES.get_template(template).render(
        headings={name: style.heading(figure) for name, figure in figures.items()},
        charts={name: _chart(name, on_white(figure)) for name, figure in figures.items()},
        css=read_asset("report.css"),
        scripts=_scripts(),
        **values,
    )


def report_page(report: Result) -> str:
    return page(
        "report.html",
        report_figures(report),
        report=report,
        equation=equation(report.model, "\N{NO-BREAK SPACE}"),
        coefficients=printed_coefficients(report),
        opinions=printed_opinions(report),
        paper=PAPER,
        accuracy=summary.accuracy_rows(report),
        notes=summary.data_notes(report),
        mean_size=summary.size_for_the_mean(report),
        provenance=provenance_rows(report.sample.settings, report.origin),
        methods=methods_paragraph(report),
        command_line=command_line(report.sample.settings, report.origin),
        python_code=python_code(report.sample.settings, report.origin),
        where_to_run=where_to_run(report.origin),
        assumption=ASSUMPTION,
        equation_key=equation_key(report.model),
        alternatives=printed_alternatives(report.alternatives, report.wording),
        better=better_procedure(report.alternatives, report.wording),
        how_compared=HOW_COMPARED,
    )


def notebook_summary(report: Result) -> str:
    return _TEMPLATES.get_template("summary.html").render(
        headline=report.wording.headline,
        warnings=summary.warnings(report),
        rows=summary.summary_rows(report),
        notes=summary.remaining_notes(report),
    )


@cache
def _scripts() -> dict[str, str]:
    """By the hash under which the page's security policy lets each one run, and nothing else."""
    scripts = get_plotlyjs(), chart_saver(), read_asset("draw_charts.js")
    return {
        base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(): script
        for script in scripts
    }


def _chart(name: str, figure: go.Figure) -> dict[str, Any]:
    # The last digits depend on how many threads did the sums, and no picture shows them.
    spec: dict[str, Any] = json.loads(
        figure.to_json(), parse_float=lambda x: float(f"{float(x):.12g}")
    )
    return spec | {"config": style.config(name) | {"displayModeBar": False}}
