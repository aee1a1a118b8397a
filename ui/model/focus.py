"""One coefficient: its interval and the rows for 80% power."""

import streamlit as st

from core.diagnostics.focus import focus_column
from core.report.figures.diagnostics import focus_interval
from core.report.report import Report
from ui.common import state
from ui.common.widgets import escape, say, show_chart

_EFFECT = (
    "effect",
    "Change in the response per unit",
    "In the response's units, for one unit of the term, up or down.",
)
_ODDS_RATIO = (
    "odds ratio",
    "Such as 1.5, per unit",
    "For one unit of the term. A ratio of 0.5 is as easy to detect as one of 2.",
)


def one_coefficient(report: Report) -> None:
    sample, settings = report.sample, report.sample.settings
    chosen = _chosen(report)
    st.subheader("Is it enough to measure one effect?", anchor=False)
    st.caption(
        "The verdict is about prediction. Pinning down one coefficient can take fewer rows, or "
        "many more."
    )
    logged = " On the log scale, 0.1 is about 10%." if settings.log_response else ""
    with st.container(horizontal=True):
        st.selectbox(
            "The term that you care about",
            sample.labels,
            index=None,
            placeholder="Choose a term",
            help="Choose it for what it means, not because it looked good in these results.",
            width=320,
            **state.control(
                "focus_term", chosen, lambda name: state.change_settings(focus_term=name)
            ),
        )
        name, example, meaning = _ODDS_RATIO if sample.outcome else _EFFECT
        st.number_input(
            f"The smallest {name} that matters",
            0.0,
            value=None,
            format="%g",
            placeholder=example,
            disabled=chosen is None,
            help=meaning + logged,
            width=320,
            **state.control(
                "smallest_effect",
                settings.smallest_effect,
                lambda effect: state.change_settings(smallest_effect=effect or None),
            ),
        )
    if words := report.focus_wording:
        say(words.effect, words.power)
        if chart := focus_interval(words.focus, sample.smallest_coefficient):
            show_chart(chart, "focus_interval")
            if sample.outcome:
                st.caption("The chart shows the log of the odds ratio.")
        st.caption(escape(words.method))


def _chosen(report: Report) -> str | None:
    sample, name = report.sample, report.sample.settings.focus_term
    return None if name is None else sample.labels[focus_column(sample, name) - 1]
