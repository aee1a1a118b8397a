"""Is this sample large enough?"""

from functools import partial

import streamlit as st

from core.report.figures.curves import held_out_error
from core.report.wording.verdict import ASSUMPTION, PAPER
from ui.common import results
from ui.common.shell import require_shell
from ui.common.widgets import escape, show_chart, show_heading
from ui.model import focus
from ui.verdict import answer, earlier, procedures, what_if

require_shell()
with st.container():
    earlier.saved_check()

# The card stands first, but the chart is drawn first: it is ready sooner.
sample, curves = results.sample(), results.curves()
card = st.container(key="card")
card.empty()
chart, aside = st.columns([3, 1], gap="medium")
title = "How many terms (predictors) help?"
figure = partial(held_out_error, sample, curves, title=title)
with chart:
    heading, drawn = st.empty(), figure()
    with heading.container():
        show_heading(drawn)
    show_chart(drawn, "held_out_error", heading=False)

report = results.report()
if report.dip_is_chance:
    with heading.container():
        show_heading(figure(kept=False))
chart.caption(
    f"{escape(report.wording.about_s1)} K1, S1 and the shapes are from the paper *{PAPER}*."
)
with card:
    answer.verdict_card(report)
    if report.verdict == "no signal":
        what_if.assumed_signal()
with aside:
    answer.shape_and_terms(report)

answer.notes(report)
if report.assessment.has_error:
    answer.accuracy(report)
what_if.more_rows(report)
other_ways = st.container()
focus.one_coefficient(report)
what_if.fewer_candidates(report)
if report.verdict:
    st.caption(ASSUMPTION)
    with other_ways:
        procedures.comparison(report)
    with card:
        procedures.better_one(report)
