"""The effective size of the table that the dashboard holds, or of a worked example."""

from typing import Any

import pandas as pd
import streamlit as st

from core.errors import InputError
from core.ess.examples import WORKED_EXAMPLES
from core.ess.result import EffectiveSize
from core.ess.samplers import is_sampler_output
from core.ess.size import effective_size
from core.sample.roles import RowPlan
from ui.common import state
from ui.common.cache import remember
from ui.common.sidebar import STRATA_HELP, if_empty
from ui.common.widgets import escape, say
from ui.data.remedies import code_undo
from ui.effective_size.files import show_chains
from ui.effective_size.result import show_result

EXAMPLES_VIEW = "Worked examples"
TABLE_VIEW = "The table above"

_ROLES = {
    "weights": ("Weights", "Sampling or importance weights. A zero removes its row."),
    "group": ("Group", "What related rows share: a school, a patient, a site."),
    "strata": ("Strata", STRATA_HELP),
    "time": ("Time", "A date or a number that puts the rows in order."),
}


def choose_view(views: list[str]) -> str:
    """The visitor's choice for this table; a new table brings its own first view."""
    table_key, view = state.visit().views.get("ess_view", (None, None))
    if table_key != repr(state.table_key()):
        view = TABLE_VIEW if _table_has_a_story() else EXAMPLES_VIEW

    def choose(view: str) -> None:
        state.visit().views["ess_view"] = repr(state.table_key()), view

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
    if is_sampler_output(frame):
        show_chains([frame], state.table_key())
        return
    settings, names = state.settings(), list(state.columns())
    first, *places = st.columns(1 + len(_ROLES))
    column = _measured_column()
    first.selectbox("The mean of", names, **state.control("ess_column", column, _measure_column))
    if len(names) == 1 and places[0].toggle("These values are weights", key="ess_are_weights"):
        show_result(_sized(frame, weights=names[0]))
        return
    by_itself = state.cached("ess", lambda: _measure(None), settings, column)
    plan = by_itself.plan or RowPlan()
    for place, (role, (label, explanation)) in zip(places, _ROLES.items(), strict=True):
        if len(names) > 1:
            empty, control = if_empty(role, plan), state.setting(role, f"ess_{role}")
            place.selectbox(label, names, None, placeholder=empty, help=explanation, **control)

    unordered = by_itself.plan is not None and not (plan.group or plan.time or plan.near_copies)
    in_order = unordered and st.toggle(
        "Take the order of the file as time",
        plan.in_file_order,
        key=f"ess_in_order-{hash((state.table_key(), column, plan.in_file_order))}",
        persist_state="session",
    )
    result = by_itself
    if in_order != plan.in_file_order:
        result = state.cached("ess in order", lambda: _measure(in_order), settings, column)
    if result.structure in ("independent", "weights"):
        say(
            "The rows are taken as independent. That has not been checked."
            if settings.independent or result is not by_itself
            else f'The rows look independent: "{column}" shows no copies, groups or order in time.'
        )
    show_result(result)
    code_undo([column, settings.weights])
    if plan.found and result is by_itself:
        st.button(
            "Undo: my rows are independent",
            on_click=state.change_settings,
            kwargs={"independent": True, "difference": False},
        )
    elif settings.independent and state.visit().source != "simulation":
        st.button(
            "Check that for me", on_click=state.change_settings, kwargs={"independent": False}
        )


def _sized(frame: pd.DataFrame, **options: Any) -> EffectiveSize:
    settings = state.settings()
    meaning = {name: getattr(settings, name) for name in ("missing_codes", "real_values")}
    return effective_size(frame, **meaning, unweighted=settings.unweighted, **options)


def _measure(in_order: bool | None) -> EffectiveSize:
    settings = state.settings()
    return _sized(
        state.table().frame,
        column=_measured_column(),
        **{role: getattr(settings, role) for role in _ROLES},
        independent=settings.independent and not in_order,
        find_copies=not in_order,
        file_order=in_order,
    )


def _table_has_a_story() -> bool:
    """An example of independent rows would show nothing here."""
    try:
        settings = state.settings()
    except InputError:
        return True
    return state.visit().source != "example" or any(getattr(settings, role) for role in _ROLES)


def _measured_column() -> str:
    """Asking for a column's mean says nothing about what the visitor wants to predict."""
    name, settings = state.visit().views.get("ess_column"), state.settings()
    taken = [getattr(settings, role) for role in _ROLES]
    return name if name in state.columns() and name not in taken else settings.response


def _measure_column(name: str) -> None:
    state.visit().views["ess_column"] = name
    settings = state.settings()
    state.change_settings(**{role: None for role in _ROLES if getattr(settings, role) == name})
