"""Every column's type and role, editable in one table."""

import numpy as np
import pandas as pd
import streamlit as st

from core.phrases import listed, quoted
from core.sample.columns import Column
from core.sample.variables import without_missing_codes
from core.settings import Settings
from core.tables.origin import value_labels
from ui.common import results, state
from ui.common.choices import ROLES
from ui.common.widgets import escape, say

RESPONSE, PREDICTOR, FORCED, UNUSED = "Response", "Predictor", "Always kept", "Not used"
_SINGLE_ROLES = {role.replace("_", " ").capitalize(): role for role in ROLES}
_TYPES = {"number": "Number", "factor": "Category", "date": "Date", "text": "Text"}
_BARS = 14


def roles() -> dict[str, str]:
    settings = state.settings()
    role = dict.fromkeys(state.columns(), UNUSED)
    role |= dict.fromkeys(state.predictors(), PREDICTOR)
    role |= {name: FORCED for name in settings.forced if name in role}
    for label, field in _SINGLE_ROLES.items():
        if name := getattr(settings, field):
            role[name] = label
    return role | {settings.response: RESPONSE}


def _found_roles() -> dict[str, str]:
    """Of columns that the check takes out of the predictors by itself."""
    plan = results.row_plan()
    return {n: "Group" if n == plan.group else UNUSED for n in plan.ignored} if plan else {}


def column_editor() -> None:
    settings, columns, role = state.settings(), state.columns(), roles() | _found_roles()
    summaries = state.cached(
        "column summaries", _summaries, settings.missing_codes, settings.real_values
    )
    left_out = {
        name: column.left_out
        for name, column in columns.items()
        if column.left_out and role[name] == UNUSED
    }
    if left_out:
        reasons = [f"{quoted(name)} ({why})" for name, why in left_out.items()]
        say(f"Not offered as predictors: {listed(reasons)}.")
    shown = pd.DataFrame(
        {
            "Column": list(columns),
            "Role": list(role.values()),
            "Type": [_type(column, settings) for column in columns.values()],
        }
    ).join(summaries)
    # The editor drops an edit once the table agrees with it, and otherwise only with its key.
    key = f"columns {hash(state.table_key())} {st.session_state.get('refused_edits', 0)}"
    choice = st.column_config.SelectboxColumn
    st.data_editor(
        shown,
        key=key,
        on_change=lambda: _apply(st.session_state[key]["edited_rows"]),
        hide_index=True,
        height=min(36 + 35 * len(shown), 35 * 22),
        disabled=["Column", *summaries.columns],
        column_config={
            "Column": st.column_config.TextColumn(pinned=True),
            "Role": choice(
                options=[RESPONSE, PREDICTOR, FORCED, *_SINGLE_ROLES, UNUSED], required=True
            ),
            "Type": choice(
                options=list(_TYPES.values()),
                required=True,
                help="A category has a level for each value, as codes for regions should.",
            ),
            "Histogram": st.column_config.BarChartColumn(y_min=0, width=130),
            "Missing": st.column_config.NumberColumn(format="localized"),
        },
    )


def _type(column: Column, settings: Settings) -> str:
    if column.name in settings.factors:
        return _TYPES["factor"]
    return _TYPES["number" if column.name in settings.numeric else column.kind]


def _summaries() -> pd.DataFrame:
    frame = without_missing_codes(state.table().frame, state.settings())
    rows = [
        (len(frame) - frame[name].count(), *_summary(frame, column))
        for name, column in state.columns().items()
    ]
    return pd.DataFrame(rows, columns=["Missing", "Histogram", "Values"])


def _summary(frame: pd.DataFrame, column: Column) -> tuple[list[int], str]:
    """The heights of a small histogram, and the range or the commonest values in words."""
    values = frame[column.name]
    if column.kind == "number" and values.dtype.kind in "iuf":
        numbers = values.to_numpy(float, na_value=np.nan)
        numbers = numbers[np.abs(numbers) < 1e300]
        if not len(numbers):
            return [], ""
        low, high = numbers.min(), numbers.max()
        bins = ((numbers - low) / (high - low or 1) * _BARS).astype(int).clip(0, _BARS - 1)
        return np.bincount(bins, minlength=_BARS).tolist(), f"{low:.6g} to {high:.6g}"
    if values.dtype.kind == "M":
        return [], f"{values.min():%Y-%m-%d} to {values.max():%Y-%m-%d}" if values.count() else ""
    counts, labels = values.value_counts(), value_labels(frame, column.name)
    levels = [str(labels.get(level, level))[:30] for level in counts.index[:4]]
    more = f" and {len(counts) - 4:,} more" if len(counts) > 4 else ""
    return counts.iloc[:_BARS].tolist() if column.kind == "factor" else [], ", ".join(levels) + more


def _apply(edits: dict[int, dict[str, str]]) -> None:
    names = list(state.columns())
    for row, edit in edits.items():
        if "Type" in edit:
            _set_type(names[row], edit["Type"])
        if "Role" in edit:
            _set_role(names[row], edit["Role"])
        role, column = (roles() | _found_roles())[names[row]], state.columns()[names[row]]
        if not edit.items() <= {"Role": role, "Type": _type(column, state.settings())}.items():
            st.session_state["refused_edits"] = st.session_state.get("refused_edits", 0) + 1


def _set_type(name: str, label: str) -> None:
    settings, column, role = state.settings(), state.columns()[name], roles()[name]
    holds_numbers = state.table().frame[name].dtype.kind in "biuf"
    factors = [other for other in settings.factors if other != name]
    numeric = [other for other in settings.numeric if other != name]
    if label == _TYPES[column.kind]:
        pass
    elif label == _TYPES["factor"] and role != RESPONSE and column.kind != "date":
        factors.append(name)
    elif label == _TYPES["number"] and holds_numbers:
        numeric.append(name)
    else:
        st.toast(escape(f"{quoted(name)} cannot be used as {label.lower()} here."))
        return
    # The type would otherwise make a predictor of a column that is not used.
    state.change_settings(factors=factors, numeric=numeric, predictors=state.predictors())


def _set_role(name: str, label: str) -> None:
    settings = state.settings()
    others = [other for other in state.predictors() if other != name]
    if label == RESPONSE:
        state.change_settings(response=name)
    elif name == settings.response:
        st.toast("Make another column the response first.")
    elif label not in (PREDICTOR, FORCED) and not others:
        st.toast("Keep at least one predictor.")
    elif label in _SINGLE_ROLES:
        state.change_settings(**{_SINGLE_ROLES[label]: name})
    else:
        state.change_settings(
            **{role: None for role in ROLES if getattr(settings, role) == name},
            forced=[n for n in settings.forced if n != name] + [name] * (label == FORCED),
            predictors=others + [name] * (label != UNUSED),
        )
