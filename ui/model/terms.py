"""The recommended model: its equation, coefficients and terms, and what other rules would say."""

import pandas as pd
import streamlit as st

from core.report.export.tables import printed_coefficients, printed_opinions
from core.report.figures.diagnostics import selection_shares
from core.report.report import Report
from core.report.wording import model
from ui.common.widgets import bullets, escape, say, show_chart

_MOST_REMARKS = 4


def equation(report: Report) -> None:
    words = report.wording
    say(f"{words.title}.", words.support, words.expectation)
    unbroken = model.equation(report.model, "\N{NO-BREAK SPACE}")
    st.code(unbroken, language=None, wrap_lines=True)
    if key := model.equation_key(report.model):
        st.caption(escape(key))


def coefficients(report: Report) -> None:
    words = report.diagnostics_wording
    st.subheader("Coefficients", anchor=False)
    references = [
        f'Levels of "{term.name}" are compared with "{term.reference}".'
        for term in report.model.terms
        if term.reference is not None
    ]
    meaning = "Each is the change in the response per unit of its term, the others held fixed."
    if report.sample.outcome:
        meaning = (
            "An odds ratio is what one more unit of its term multiplies the odds of the event by, "
            "the others held fixed. The coefficient is its natural log."
        )
    if report.sample.settings.difference:
        meaning += " Numeric terms stand for their changes."
    st.caption(escape(" ".join([meaning, *references[:_MOST_REMARKS], words.errors])))
    _table(printed_coefficients(report), text=1)
    if caution := words.ignores_selection:
        st.info(caution, icon=":material/info:")
    if conflicts := words.sign_conflicts:
        st.subheader("Signs that may surprise", anchor=False)
        st.caption("Such a sign can be real, with the other terms held fixed, or come of noise.")
        bullets(_first_few(conflicts))


def terms(report: Report) -> None:
    words = report.diagnostics_wording
    if report.sample.procedure.selects:
        show_chart(selection_shares(report.diagnostics), "selection_shares")
    bullets(_first_few(words.twins))
    st.subheader("What a standard program would keep", anchor=False)
    say(report.wording.f_test, words.f_test_terms)


def second_opinions(report: Report) -> None:
    st.subheader("What the usual rules ask for", anchor=False)
    say(report.diagnostics_wording.opinions_basis)
    _table(printed_opinions(report), text=4)
    st.caption(
        "These rules aim at different things, and none tests the model on held-out rows, so they "
        "can disagree with the verdict and with each other. Sources: Green (1991); Riley and "
        "colleagues (2019)."
    )
    say("SampleCheck's own answer:", f"{report.wording.title.lower()}.", report.wording.need)


def _table(table: pd.DataFrame, *, text: int) -> None:
    """Columns after the first `text` hold numbers."""
    numbers = {
        name: st.column_config.TextColumn(alignment="right") for name in table.columns[text:]
    }
    st.dataframe(
        table,
        hide_index=True,
        height="content" if len(table) <= 16 else "auto",
        column_config=numbers,
    )


def _first_few(sentences: list[str]) -> list[str]:
    more = len(sentences) - _MOST_REMARKS
    return sentences[:_MOST_REMARKS] + [f"And {more} more of the kind."] * (more > 0)
