"""A check that was saved and reopened."""

import streamlit as st

from core.phrases import counted
from ui.common import state
from ui.common.widgets import escape, say


def saved_check() -> None:
    """It needs no calculation, so it shows even where the check cannot be run again."""
    if (earlier := state.earlier_check()) is None:
        return
    with st.container(border=True, gap="xsmall"):
        rows = counted(earlier.rows, "row")
        st.markdown(f"**As it was saved** ({rows}, SampleCheck {escape(earlier.version)})")
        say(earlier.headline)
        with st.container(horizontal=True, vertical_alignment="center"):
            st.caption(
                "Below, it is run again. Upload the table with more rows to see both checks on "
                "the learning curve."
            )
            st.popover("In full").text(earlier.summary)
            st.button("Close", on_click=state.drop_earlier_check)
