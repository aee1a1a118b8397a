"""What every lesson is made of: a question, controls beside a picture, a conclusion, a formula."""

from dataclasses import dataclass
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

IN_URL: dict[str, Any] = {"bind": "query-params"}


@dataclass(frozen=True)
class Screen:
    controls: DeltaGenerator
    picture: DeltaGenerator
    conclusion: DeltaGenerator

    def conclude(self, finding: str, evidence: str) -> None:
        self.conclusion.markdown(f"**{finding}** {evidence}")


def lesson(question: str, setting: str, formula: str, explanation: str) -> Screen:
    """Lay out the screen. All four are our own Markdown; `formula` is LaTeX, a line to a row."""
    st.header(question, anchor=False)
    st.markdown(setting)
    controls, picture = st.columns([1, 3.4], gap="medium")
    screen = Screen(controls, picture, st.container(border=True, key="conclusion"))
    # Typeset only on request, so that it costs nothing while a slider moves.
    details = st.expander("Show the formula", key=f"formula of {question}", on_change="rerun")
    if details.open:
        for row in formula.strip().splitlines():
            details.latex(row)
        details.markdown(explanation)
    return screen
