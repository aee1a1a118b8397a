"""The Plan page's answer. A formula gives it at once, and rehearsals refine it after a rest."""

import streamlit as st

from core.errors import InputError
from core.planning.figure import planned_curve
from core.planning.plan import Plan
from core.planning.wording import Table
from ui.common.widgets import bullets, escape, say, show_error
from ui.lab.charts import show_live
from ui.lab.turns import charts_first, in_turn, rest
from ui.plan import controls

_FRAGMENT = "plan_answer"
_GUESSES = "plan_guesses"  # by procedure: its last rows needed over the formula's
_REHEARSED = "plan_rehearsed"  # the last assumptions that were rehearsed in full
_SLIDING = "plan_sliding"


def on_slide() -> None:
    """Redraw the answer alone: that spares the browser much work."""
    st.session_state[_SLIDING] = True
    st.rerun(_FRAGMENT)


@st.fragment(key=_FRAGMENT)
def show() -> None:
    charts_first()
    sliding = st.session_state.pop(_SLIDING, False)
    try:
        found = Plan.of(given := controls.as_set())
    except InputError as error:  # a fragment's errors do not reach the shell
        show_error(error)
        return
    guesses = st.session_state.setdefault(_GUESSES, {})
    top = st.empty()
    ready = given.has_exact_formula or st.session_state.get(_REHEARSED) == given
    if not ready:
        with top.container():
            _headline(Plan.of(given, guess=guesses.get(given.procedure, 1.0)))
        # A plan keeps its rehearsals for any other that needs them.
        in_turn("verdict", lambda progress: Plan.of(given, progress).curve)
        guesses[given.procedure] = found.against_formula
    with top.container():
        _headline(found)
    if not ready:
        in_turn("study", lambda progress: Plan.of(given, progress).to_dict())
        st.session_state[_REHEARSED] = given
    elif sliding:
        rest()  # the tables take the browser as long as the chart does
    _details(found)


def _headline(found: Plan) -> None:
    words, chart = found.wording, planned_curve(found)
    with st.container(key=f"verdict_plan{'_guess' * bool(found.guess)}", gap="xsmall"):
        st.title(escape(words.title) + " :gray[(first guess…)]" * bool(found.guess), anchor=False)
        say(words.answer, words.goal)
    show_live((1,), **{"plan_guess" if found.guess else "plan_curve": chart})


def _details(found: Plan) -> None:
    words = found.wording
    bullets(words.notes)
    st.subheader("If the signal is weaker than you hope", anchor=False)
    _table(words.if_weaker)
    st.caption(escape(words.about_weaker))
    st.subheader("Power, and the rules of thumb", anchor=False)
    _table(words.rules)
    st.caption(escape(words.about_rules))
    st.subheader("For the proposal", anchor=False)
    st.code(words.paragraph, language=None, wrap_lines=True)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download this plan", found.to_html, "plan.html", "text/html", on_click="ignore"
        )
        st.caption("The address of this page is a link to it.")


def _table(table: Table) -> None:
    """As Markdown, which is far quicker to draw than `st.table`."""
    headings, *rows = (" | ".join(map(escape, row)) for row in table)
    st.markdown("\n".join([headings, " | ".join(["---"] * len(table[0])), *rows]))
