"""Choosing the data: the upload bar above a page, and the source in the sidebar."""

from functools import partial

import streamlit as st

from core.errors import InputError
from core.sample.examples import EXAMPLES
from core.sample.simulate import Simulation
from ui.common import intake, state
from ui.common.widgets import escape
from ui.lab.controls import set_controls, simulation_controls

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
        intake.table_box()
    summary.markdown(_summary())
    intake.notices()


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
    visit = state.visit()
    try:
        table, response = state.table(), state.settings().predicted
    except InputError:
        name = escape(visit.file.name if visit.file else "The data")
        return f"**{name}** {'is needed again' if visit.file_is_lost else 'could not be read'}."
    rows, columns = table.frame.shape
    sheet = f", sheet {escape(table.sheet)}" * (len(table.sheets) > 1)
    return (
        f"**{escape(table.name)}**{sheet}: {rows:,} rows, {columns:,} columns  \n"
        f":gray[Predicting] {escape(response)} :gray[(change it in the sidebar)]"
    )
