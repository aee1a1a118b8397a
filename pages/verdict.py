"""Is this sample large enough?"""

from functools import partial

import streamlit as st

from core.report.figures.curves import held_out_error
from core.report.wording import ASSUMPTION, PAPER
from ui import model_focus, results, verdict, what_if
from ui.shell import require_shell
from ui.widgets import escape, show_chart, show_heading

require_shell()

# The card stands first, but the chart is drawn first: it is ready sooner.
explored = results.exploration()
card = st.container(key="card")
card.empty()
chart, aside = st.columns([3, 1], gap="medium")
title = "How many terms (predictors) help?"
figure = partial(held_out_error, explored.sample, explored.curves, title=title)
with chart:
    heading, drawn = st.empty(), figure()
    with heading.container():
        show_heading(drawn)
    show_chart(drawn, "held_out_error", heading=False)

report = results.report()
if report.k1 != explored.curves.k1:
    with heading.container():
        show_heading(figure(kept=False))
chart.caption(
    f"{escape(report.wording.about_s1)} K1, S1 and the shapes are from the paper *{PAPER}*."
)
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
