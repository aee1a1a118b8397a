"""What another way of fitting would make of the same rows."""

import streamlit as st

from core.notes import Remedy
from core.report.report import Report
from core.report.wording.procedures import (
    HOW_COMPARED,
    better_procedure,
    printed_alternatives,
    switch_to,
)
from ui.common import results, state
from ui.common.widgets import escape, say


def comparison(report: Report) -> None:
    alternatives = results.alternatives()
    st.subheader("If you cannot collect more", anchor=False)
    st.caption(f"Another way of fitting may get more out of the same rows. {HOW_COMPARED}")
    table = printed_alternatives(alternatives, report.wording)
    st.table(table.map(escape), border="horizontal", hide_index=True, width="content")
    with st.container(horizontal=True):
        for other in alternatives:
            if other.procedure is not report.sample.procedure and other.obstacle != "too few rows":
                _button(report, switch_to(other), "table")


def better_one(report: Report) -> None:
    if note := better_procedure(results.alternatives(), report.wording):
        with st.container(horizontal=True, vertical_alignment="center"):
            say(note.text)
            _button(report, note.remedies[0], "card")


def _button(report: Report, remedy: Remedy, place: str) -> None:
    # With every term forced, no other procedure would have anything to do.
    freed = {} if report.sample.forced else {"forced": ()}
    changes = {**remedy.changes, **freed}
    st.button(
        remedy.label, f"{place} {remedy.label}", on_click=state.change_settings, kwargs=changes
    )
