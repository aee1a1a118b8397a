"""Choosing the data: the upload bar above a page, and the source in the sidebar."""

from functools import partial

import streamlit as st

from core.errors import InputError
from core.sample.examples import EXAMPLES
from core.sample.simulate import Simulation
from ui.common import state
from ui.common.widgets import escape
from ui.lab.controls import set_controls, simulation_controls

_PASTED = "Pasted cells"
_SOURCES = {"example": "Example", "simulation": "Simulation", "file": "My data"}


def use_simulation(simulation: Simulation) -> None:
    """Make this simulation the data to check. Call it from a callback."""
    current = state.visit()
    current.source, current.simulation = "simulation", simulation
    current.choices.pop("simulation", None)
    set_controls(simulation)


def source_picker() -> None:
    current = state.visit()
    file = current.file.sha256 if current.file else "no file"
    st.segmented_control(
        "Data",
        [source for source in _SOURCES if source != "file" or current.file],
        format_func=_SOURCES.__getitem__,
        required=True,
        width="stretch",
        size="small",
        wrap=False,
        **state.control("source", current.source, partial(setattr, current, "source"), file),
    )
    if current.source == "example":
        st.selectbox(
            "Example",
            list(EXAMPLES),
            format_func=lambda name: EXAMPLES[name].title,
            label_visibility="collapsed",
            **state.control("example", current.example, partial(setattr, current, "example"), file),
        )
        example = EXAMPLES[current.example]
        st.caption(escape(f"{example.description} {example.credit}"))
    elif current.source == "simulation":
        current.simulation = simulation_controls()
        st.divider()


def upload_bar() -> None:
    """In the page rather than the sidebar, which a phone folds away."""
    summary, box = st.columns(2, vertical_alignment="center")
    with box.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.file_uploader(
            "Upload your own table",
            key="upload",
            on_change=_take_upload,
            label_visibility="collapsed",
        )
        with st.popover("Paste"), st.form("paste", clear_on_submit=True, border=False):
            st.text_area("Cells from a spreadsheet, with their column names", key="pasted")
            st.form_submit_button("Use these cells", on_click=_take_paste, type="primary")
    summary.markdown(_summary())


def response_question() -> None:
    """Asked until it is answered, as no file says which of its columns is the response."""
    if not state.response_is_a_guess():
        return
    guess = state.settings().response
    with st.container(key="question", horizontal=True, vertical_alignment="bottom"):
        st.selectbox(
            "**Which column do you want to predict?** This one is only a guess.",
            list(state.columns()),
            width=420,
            **state.response_box("guessed_response"),
        )
        st.button(
            "Yes, this one",
            type="primary",
            on_click=state.change_settings,
            kwargs={"response": guess},
        )


def _summary() -> str:
    try:
        table, response = state.table(), state.settings().predicted
    except InputError:
        file = state.visit().file
        return f"**{escape(file.name if file else 'The data')}** could not be read."
    rows, columns = table.frame.shape
    return (
        f"**{escape(table.name)}**: {rows:,} rows, {columns:,} columns  \n"
        f":gray[Predicting] {escape(response)} :gray[(change it in the sidebar)]"
    )


def _take_upload() -> None:
    if upload := st.session_state["upload"]:
        state.use_file(upload.name, upload.getvalue())
    elif (file := state.visit().file) and file.name != _PASTED:
        state.forget_file()


def _take_paste() -> None:
    if (cells := st.session_state["pasted"]).strip():
        state.use_file(_PASTED, cells.encode())
