"""The effective size of the table that the dashboard holds, or of a worked example."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from core.errors import InputError
from core.ess.examples import WORKED_EXAMPLES
from core.ess.result import EffectiveSize
from core.ess.samplers import is_sampler_output
from core.ess.size import effective_size
from core.report.wording.dependence import what_was_found
from core.sample.roles import RowPlan
from ui.common import results, state
from ui.common.cache import remember
from ui.common.sidebar import if_empty
from ui.common.widgets import escape, say
from ui.data.remedies import code_undo
from ui.effective_size.files import show_chains
from ui.effective_size.result import show_result

EXAMPLES_VIEW = "Worked examples"
TABLE_VIEW = "The table above"

_ROLES = {
    "weights": ("Weights", "Sampling or importance weights. A zero removes its row."),
    "group": ("Group", "What related rows share: a school, a patient, a site."),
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
    first, *places = st.columns(4)
    column = _measured_column()
    first.selectbox("The mean of", names, **state.control("ess_column", column, _measure_column))
    if len(names) == 1 and places[0].toggle("These values are weights", key="ess_are_weights"):
        show_result(_sized(frame, weights=names[0]))
        return
    checked = results.row_plan()
    plan = checked or RowPlan(settings.group, settings.time)
    for place, (role, (label, explanation)) in zip(places, _ROLES.items(), strict=True):
        if len(names) > 1:
            empty, control = if_empty(role, plan), state.setting(role, f"ess_{role}")
            place.selectbox(label, names, None, placeholder=empty, help=explanation, **control)

    in_order = not (plan.group or plan.time) and st.toggle(
        "Take the order of the file as time",
        plan.in_file_order,
        key=f"ess_in_order-{hash((state.table_key(), plan.in_file_order))}",
        persist_state="session",
    )
    result = state.cached("ess", lambda: _measure(plan, in_order), settings, column, in_order)
    if plan.found and in_order == plan.in_file_order:
        found = what_was_found(plan)
        say("As in the verdict:", found[0].lower() + found[1:])
    elif result.structure in ("independent", "weights"):
        say(
            "The rows are taken as independent. That has not been checked."
            if settings.independent or plan.found or not checked
            else "The rows look independent: the verdict found no copies, groups or order in time."
        )
    show_result(result)
    code_undo([column, settings.weights])
    if plan.found or result.structure == "copies":
        st.button(
            "Undo: my rows are independent",
            on_click=state.change_settings,
            kwargs={"independent": True, "difference": False},
        )


def _sized(frame: pd.DataFrame, **options: Any) -> EffectiveSize:
    settings = state.settings()
    meaning = {name: getattr(settings, name) for name in ("missing_codes", "real_values")}
    return effective_size(frame, **meaning, unweighted=settings.unweighted, **options)


def _measure(plan: RowPlan, in_order: bool) -> EffectiveSize:
    settings = state.settings()
    frame = state.table().frame
    size = partial(
        _sized,
        column=_measured_column(),
        weights=settings.weights,
        group=plan.group,
        time=plan.time,
        find_copies=not (settings.independent or in_order),
        file_order=in_order,
    )
    result = size(frame)
    if plan.drop_copies and result.structure != "copies":
        return size(frame.iloc[sorted(results.sample().positions)])
    return result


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
