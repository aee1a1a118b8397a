"""Six lessons, each one screen."""

import streamlit as st

from ui.lessons import LESSONS
from ui.shell import require_shell

require_shell()

tabs = st.tabs(list(LESSONS), key="lesson", on_change="rerun", bind="query-params")
for tab, lesson in zip(tabs, LESSONS.values(), strict=True):
    if tab.open:
        with tab:
            lesson()
