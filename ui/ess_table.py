"""The effective size of the table that the dashboard holds, or of a worked example."""

from functools import partial

import streamlit as st

from core.errors import InputError
from core.ess.chain_tables import chain_column, is_stan_output
from core.ess.examples import WORKED_EXAMPLES
from core.ess.size import effective_size
from core.sample.variables import without_missing_codes
from ui import state
from ui.cache import remember
from ui.ess_files import show_chains
from ui.ess_result import show_result
from ui.widgets import escape

EXAMPLES_VIEW = "Worked examples"
TABLE_VIEW = "The table above"

_ROLES = {
    "weights": ("Weights", "Sampling or importance weights. A zero removes its row."),
    "group": ("Group", "What related rows share: a school, a patient, a site."),
    "time": ("Time", "A date or a number that puts the rows in order."),
}


def choose_view(views: list[str]) -> str:
    """The visitor's choice for this table; a new table brings its own first view."""
    table_key, view = st.session_state.get("_ess_view", (None, None))
    if table_key != state.table_key():
        view = TABLE_VIEW if _table_has_a_story() else EXAMPLES_VIEW

    def choose(view: str) -> None:
        st.session_state["_ess_view"] = state.table_key(), view

    st.pills(
        "What to measure",
        views,
        required=True,
        label_visibility="collapsed",
        **state.control("ess_view", view, choose),
    )
    return str(view)


def worked_examples() -> None:
    name = st.radio(
        "Example",
        list(WORKED_EXAMPLES),
        format_func=lambda name: WORKED_EXAMPLES[name].title,
        horizontal=True,
        label_visibility="collapsed",
        key="ess_example",
        persist_state="session",
    )
    example = WORKED_EXAMPLES[name]
    st.caption(escape(example.description))
    show_result(remember("ess_example", name, example.compute, keep=len(WORKED_EXAMPLES)))


def held_table() -> None:
    frame = state.table().frame
    if chain_column(frame) or is_stan_output(frame):
        show_chains([frame], state.table_key())
        return
    settings, names = state.settings(), list(state.columns())
    first, *places = st.columns(4)
    first.selectbox("The mean of", names, **state.setting("response", "ess_column"))
    if len(names) == 1 and places[0].toggle("These values are weights", key="ess_are_weights"):
        show_result(effective_size(without_missing_codes(frame, settings), weights=names[0]))
        return
    roles = {role: getattr(settings, role) for role in _ROLES}
    for place, (role, (label, explanation)) in zip(places, _ROLES.items(), strict=True):
        if len(names) > 1:
            control = state.control(f"ess_{role}", roles[role], partial(_give_role, role))
            place.selectbox(label, names, None, placeholder="None", help=explanation, **control)

    options = {"column": settings.response, "find_copies": not settings.independent, **roles}
    result = state.cached(
        "ess",
        lambda: effective_size(without_missing_codes(frame, settings), **options),
        settings.missing_codes,
        *options.items(),
    )
    show_result(result)
    if result.structure == "copies":
        st.button(
            "They are separate observations",
            on_click=state.change_settings,
            kwargs={"independent": True},
        )


def _table_has_a_story() -> bool:
    """An example of independent rows would show nothing here."""
    try:
        settings = state.settings()
    except InputError:
        return True
    return state.visit().source != "example" or any(getattr(settings, role) for role in _ROLES)


def _give_role(role: str, name: str | None) -> None:
    """Files often end in their weights, which the dashboard first takes for the response."""
    settings = state.settings()
    changes = {other: None for other in _ROLES if getattr(settings, other) == name}
    if name == settings.response:
        taken = {name, *(getattr(settings, other) for other in _ROLES)}
        free = [column for column in state.columns().values() if column.name not in taken]
        if free:
            best = min(free, key=lambda column: (column.kind != "number", bool(column.left_out)))
            state.change_settings(response=best.name)
    state.change_settings(**changes | {role: name})
