"""The parts of the Export page. A file is made only when its button is pressed."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import PurePath

import streamlit as st

from core.report.export.archive import SUFFIX
from core.report.export.charts import report_figures
from core.report.export.reproduce import REPORT_FILE, where_to_run
from core.report.export.spreadsheets import CSV_ENCODING
from core.report.figures import style
from core.report.report import Report
from core.sample.sources import example_origin, simulation_origin
from ui.common import results, state
from ui.common.widgets import bullets, escape, show_chart

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"
_SAVE_BUTTONS = """
<style>
.save button {
  margin-right: 0.5rem; padding: 0.4rem 0.9rem; border: 1px solid rgba(133, 139, 147, 0.5);
  border-radius: 0.5rem; background: none; color: inherit; font: inherit; cursor: pointer;
}
</style>
<div class="save">
<button data-save="svg">Save as SVG</button><button data-save="png">Save as PNG</button>
</div>
"""


def report_on_screen() -> Report:
    """The visitor's report, knowing which example or simulation it is of."""
    report, visit = results.report(), state.visit()
    if visit.source != "file":
        simulated = visit.source == "simulation"
        origin = simulation_origin(visit.simulation) if simulated else example_origin(visit.example)
        named = partial(replace, report, origin=origin)
        report = state.cached("export", named, report, keep=1)
    return report


def downloads(report: Report) -> None:
    def csv(table: str) -> bytes:
        return report.to_csv(table).encode(CSV_ENCODING)

    grid = st.grid(4, min_column_width=210, border=True)
    with grid.cell():
        st.subheader("The report", anchor=False)
        st.caption(
            "One page with the verdict, charts, model and checks. It opens offline, and prints "
            "to PDF. Its charts hold values from single rows, so share it as you would the data."
        )
        _download("Report (HTML)", report.to_html, REPORT_FILE, "text/html", primary=True)
    with grid.cell():
        st.subheader("For later", anchor=False)
        st.caption(
            "Your whole table, the settings and this result. Drop it on the upload box to carry "
            "on, to predict, or to compare once you have more rows."
        )
        name = PurePath(state.table().name).stem + SUFFIX
        _download("Save the check", report.save, name, "application/octet-stream")
    with grid.cell():
        st.subheader("The tables", anchor=False)
        st.caption("The numbers behind the curves, and the model's coefficients, unrounded.")
        _download("All tables (Excel)", report.to_xlsx, "report.xlsx", _XLSX)
        for table in ("curves", "coefficients"):
            label = f"{table.capitalize()} (CSV)"
            _download(label, partial(csv, table), f"{table}.csv", "text/csv")
    with grid.cell():
        st.subheader("For a program", anchor=False)
        st.caption("Every result, with the settings, the version and the file's fingerprint.")
        _download("Everything (JSON)", report.to_json, "report.json", "application/json")


def methods(report: Report) -> None:
    st.subheader("Methods, for a paper", anchor=False)
    st.caption("One click selects it all, ready to copy.")
    st.code(report.methods, language=None, wrap_lines=True)
    with st.expander("What to cite"):
        bullets(f"{use}: {reference}" for use, reference in report.references)


def pictures(report: Report) -> None:
    st.subheader("Charts as pictures", anchor=False)
    st.caption(
        "SVG stays sharp at any size, and PNG opens anywhere. Both are saved on white. The "
        "camera button on any chart does the same."
    )
    figures = state.cached("export figures", partial(report_figures, report), report, keep=1)
    titles = {name: style.heading(figure)[0] or "One effect" for name, figure in figures.items()}
    with st.container():
        with st.container(horizontal=True, vertical_alignment="bottom"):
            name = st.selectbox("Chart", list(figures), format_func=titles.__getitem__, width=380)
            st.html(_SAVE_BUTTONS, width="content")
        show_chart(figures[name], name, heading=False)


def reproduction(report: Report) -> None:
    st.subheader("Get the same result again", anchor=False)
    st.caption(escape(f"These lines give this very report. {where_to_run(report.origin)}"))
    st.caption(
        "If you started with `make run`, install the command first: in SampleCheck's folder, run "
        "`. .venv/bin/activate && pip install .`, and stay in that terminal."
    )
    visit = state.visit()
    if visit.source == "file" and (file := visit.file) and not state.holds_a_saved_table():
        label = escape(f'Save a copy of "{file.name}"')
        _download(label, lambda: file.data, file.name, "application/octet-stream")
    command, python = st.tabs(["Command line", "Python"])
    command.code(
        report.command_line or "# There is no file to name: use the Python lines.",
        language="bash",
        wrap_lines=True,
    )
    command.caption("Quoted for the shells of macOS and Linux. On Windows, use the Python lines.")
    python.code(report.python_code, language="python", wrap_lines=True)


def _download(
    label: str, make: Callable[[], str | bytes], name: str, mime: str, *, primary: bool = False
) -> None:
    st.download_button(
        label,
        make,
        name,
        mime,
        on_click="ignore",
        type="primary" if primary else "secondary",
        icon=":material/download:",
    )
