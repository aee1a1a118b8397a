"""Six lessons, each one screen."""

import streamlit as st

from ui.common.shell import require_shell
from ui.lab.controls import choice, glossary
from ui.lab.turns import charts_first
from ui.lessons import LESSONS

require_shell()
charts_first()

names = list(LESSONS)
lesson = choice("Lesson", names, "lesson", label_visibility="collapsed", width="stretch")
screen = st.container()
glossary()
for following in names[names.index(lesson) + 1 :][:1]:
    st.button(
        f"Next lesson: {following}",
        "next_lesson",
        on_click=st.session_state.update,
        kwargs={"lesson": following},
    )
with screen:
    LESSONS[lesson]()
