"""Columns that need a decision from the visitor, each with a click that settles it."""

import streamlit as st

from core.errors import ColumnError, InputError
from core.phrases import listed, quoted
from core.sample.columns import Column, suspect_codes
from core.sample.variables import LabelledResponseError
from core.tables.origin import read_problem
from ui.common import state
from ui.common.widgets import escape, show_error
from ui.data.columns import UNUSED, roles

_MOST_PROBLEMS = 4
_MOST_CATEGORIES = 20  # for a column such as 0, 1, 2, 3+
Codes = tuple[tuple[str, float], ...]


def show_with_remedy(error: InputError) -> None:
    """An error, over the buttons that settle it where there are any."""
    if isinstance(error, ColumnError) and (column := state.columns().get(error.column)):
        show_error(InputError(_problem(column) or str(error)))
        _remedy_buttons(column, "error")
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


def missing_codes() -> None:
    frame, applied = state.table().frame, state.settings().missing_codes
    suspects = state.cached(
        "suspect codes",
        lambda: [(n, code) for n in frame.columns for code in suspect_codes(frame, n)],
    )
    if waiting := tuple(code for code in suspects if code not in applied):
        with st.container(border=True):
            st.warning(
                escape(
                    'Far from all other values, and often a code for "missing": '
                    f"{_phrase(waiting)}. Left as numbers, such codes distort every result."
                ),
                icon=":material/warning:",
            )
            with st.container(horizontal=True):
                _code_button("Make them missing", (*applied, *waiting), primary=True)
                for code in waiting if 1 < len(waiting) <= 6 else ():
                    _code_button(escape(f"Only {code[1]:.10g} in {code[0]}"), (*applied, code))
    if applied:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(escape(f"Taken as missing: {_phrase(applied)}."), width="content")
            _code_button("Undo", ())


def _code_button(label: str, codes: Codes, primary: bool = False) -> None:
    st.button(
        label,
        f"codes {primary} {codes[-1:]}",
        on_click=state.change_settings,
        kwargs={"missing_codes": codes},
        type="primary" if primary else "secondary",
    )


def _phrase(codes: Codes) -> str:
    frame = state.table().frame
    counts = [int((frame[name] == code).sum()) for name, code in codes]
    return listed(
        [
            f"{code:.10g} in {quoted(name)} ({count:,} cell{'s' * (count != 1)})"
            for (name, code), count in zip(codes, counts, strict=True)
        ]
    )
