"""Columns that need a decision from the visitor, each with a click that settles it."""

from collections.abc import Collection

import streamlit as st

from core.errors import ColumnError, InputError
from core.phrases import listed, quoted
from core.sample.columns import Column
from core.sample.missing_codes import Code, CodeInDoubtError, answers, find_codes, holds
from core.sample.variables import LabelledResponseError
from core.tables.origin import read_problem
from ui.common import state
from ui.common.widgets import escape, show_error
from ui.data.columns import UNUSED, roles

_MOST_PROBLEMS = 4
_MOST_CATEGORIES = 20  # for a column such as 0, 1, 2, 3+


def show_with_remedy(error: InputError) -> None:
    """An error, over the buttons that settle it where there are any."""
    if isinstance(error, ColumnError) and (column := state.columns().get(error.column)):
        show_error(InputError(_problem(column) or str(error)))
        _remedy_buttons(column, "error")
        return
    if isinstance(error, CodeInDoubtError):
        _code_question(error)
        return
    show_error(error)
    if isinstance(error, LabelledResponseError):
        settings = state.settings()
        st.button(
            "It is a scale: use its codes as numbers",
            on_click=state.change_settings,
            kwargs={"numeric": (*settings.numeric, settings.response)},
        )


def column_problems() -> None:
    role, factors = roles(), state.settings().factors
    troubled = [c for c in state.columns().values() if c.problem and c.name not in factors]
    troubled.sort(key=lambda column: role[column.name] == UNUSED)
    for number, column in enumerate(troubled[:_MOST_PROBLEMS]):
        with st.container(border=True):
            if role[column.name] == UNUSED:
                st.info(escape(f"{_problem(column)} It is not in use, so this can wait."))
            else:
                st.warning(escape(_problem(column)), icon=":material/warning:")
            _remedy_buttons(column, str(number))
    if more := troubled[_MOST_PROBLEMS:]:
        names = listed([quoted(column.name) for column in more])
        st.caption(escape(f"Also in doubt: {names}."))
        strays = [column.name for column in troubled if _option(column) == "stray_as_missing"]
        if len(strays) > 1:
            st.button(
                f"Read stray text as missing in all {len(strays):,} columns",
                on_click=state.change_read_options,
                kwargs={"stray_as_missing": (*state.read_options().stray_as_missing, *strays)},
            )


def _problem(column: Column) -> str:
    """Without the names of options, for which the dashboard has buttons."""
    problem = read_problem(state.table().frame, column.name)
    return problem.message if problem else column.problem or ""


def _remedy_buttons(column: Column, key: str) -> None:
    with st.container(horizontal=True):
        for label, changes in _remedies(column).items():
            st.button(
                label, f"remedy {key} {label}", on_click=state.change_read_options, kwargs=changes
            )


def _option(column: Column) -> str | None:
    problem = read_problem(state.table().frame, column.name)
    return problem.option if problem else None


def _remedies(column: Column) -> dict[str, dict[str, object]]:
    """Labels of buttons, and the read options that each sets."""
    match _option(column):
        case "decimal":
            return {"Decimal point": {"decimal": "."}, "Decimal comma": {"decimal": ","}}
        case "day_first":
            return {"Day first": {"day_first": True}, "Month first": {"day_first": False}}
        case "stray_as_missing":
            now = state.read_options()
            as_missing = {"stray_as_missing": (*now.stray_as_missing, column.name)}
            remedies: dict[str, dict[str, object]] = {"Read such cells as missing": {**as_missing}}
            if state.table().frame[column.name].nunique() <= _MOST_CATEGORIES:
                remedies["Read the column as categories"] = {"as_text": (*now.as_text, column.name)}
            return remedies
    return {}


def codes() -> tuple[Code, ...]:
    settings = state.settings()
    given = settings.missing_codes, settings.real_values
    return state.cached("codes", lambda: find_codes(state.table().frame, *given), given)


def missing_codes() -> None:
    """What is in doubt, what was taken as missing or as real, and a way to name any other code."""
    role, factors = roles(), state.settings().factors
    as_numbers = {n for n, c in state.columns().items() if c.kind == "number" and n not in factors}
    open_codes = [code for code in codes() if not code.is_missing and code.column in as_numbers]
    if in_use := tuple(code for code in open_codes if role[code.column] != UNUSED):
        _code_question(CodeInDoubtError(in_use))
    code_undo(list(role))
    with st.popover('Name a code for "missing"'), st.form("code", border=False):
        st.multiselect("In", list(role), placeholder="Every column", key="code_columns")
        st.number_input("The code", value=None, format="%g", key="code_value")
        st.form_submit_button("Make it missing", on_click=_add_code, type="primary")


def code_undo(names: Collection[str | None]) -> None:
    """What was settled about these columns' codes, each with a click that takes it back."""
    settings = state.settings()
    if missing := [code for code in codes() if code.is_missing and code.column in names]:
        gone = [code.pair for code in missing]
        found = [code.pair for code in missing if code.standing == "found"]
        _undo(
            f'Taken as codes for "missing": {listed([str(code) for code in missing])}.',
            missing_codes=[pair for pair in settings.missing_codes if pair not in gone],
            real_values=[*settings.real_values, *found],
        )
    if real := [pair for pair in settings.real_values if pair[0] in names]:
        _undo(
            f"Taken as real: {listed([f'{value:.10g} in {quoted(n)}' for n, value in real])}.",
            real_values=[pair for pair in settings.real_values if pair not in real],
        )


def _undo(text: str, **changes: object) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(escape(text), width="content")
        st.button("Undo", f"undo {list(changes)}", on_click=state.change_settings, kwargs=changes)


def _code_question(error: CodeInDoubtError) -> None:
    settings = state.settings()
    with st.container(border=True):
        st.warning(escape(error.question), icon=":material/help:")
        # Several may need different answers.
        singles = [[code] for code in error.codes] if 1 < len(error.codes) <= _MOST_PROBLEMS else []
        for at, some in enumerate([list(error.codes), *singles]):
            with st.container(horizontal=True, vertical_alignment="center"):
                if at:
                    st.markdown(escape(f"Only {some[0]}:"), width="content")
                for remedy in answers(some, settings.missing_codes, settings.real_values):
                    st.button(
                        remedy.label,
                        f"code {at} {remedy.label}",
                        on_click=state.change_settings,
                        kwargs=dict(remedy.changes),
                    )


def _add_code() -> None:
    frame, value = state.table().frame, st.session_state["code_value"]
    if value is None:
        return
    names = st.session_state["code_columns"] or list(frame.columns)
    pairs = [(name, value) for name in names if name in frame and holds(frame[name], value).any()]
    if not pairs:
        st.toast(f"No cell there holds {value:.10g}.")
    settings = state.settings()
    state.change_settings(
        missing_codes=list(dict.fromkeys([*settings.missing_codes, *pairs])),
        real_values=[pair for pair in settings.real_values if pair not in pairs],
    )
