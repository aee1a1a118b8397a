"""Is this sample large enough?"""

import streamlit as st

from core.report.figures.curves import held_out_error
from core.report.wording import ASSUMPTION
from ui import model_focus, results, verdict, what_if
from ui.shell import require_shell
from ui.widgets import show_chart

require_shell()

# The card stands first, but the chart is drawn first: it is ready sooner.
explored = results.exploration()
card = st.container(key="card")
card.empty()
chart, aside = st.columns([3, 1], gap="medium")
with chart:
    title = "How many terms (predictors) help?"
    show_chart(held_out_error(explored.sample, explored.curves, title=title), "held_out_error")

report = results.report()
with card:
    verdict.verdict_card(report)
    if report.verdict == "no signal":
        what_if.assumed_signal()
with aside:
    verdict.shape_and_terms(report)

verdict.notes(report)
if report.assessment.obstacle != "exact fit":
    verdict.accuracy(report)
what_if.more_rows(report)
model_focus.one_coefficient(report)
what_if.fewer_candidates(report)
if report.verdict:
    st.caption(ASSUMPTION)
