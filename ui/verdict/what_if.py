"""The parts of the verdict page that let the visitor ask "what if"."""

import math

import streamlit as st

from core.errors import InputError
from core.planning.after_pilot import assumptions_after
from core.report.figures.learning import learning_curve
from core.report.report import Report
from core.report.wording.verdict import DROPPING_FLATTERS
from core.settings import Settings
from ui.common import results, state
from ui.common.widgets import escape, say, show_chart, show_error
from ui.plan.controls import open_at

_TOLERANCES = (0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5)


def assumed_signal() -> None:
    """A pilot that shows no signal can still plan for the signal that its owner hopes for."""
    report = results.report()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        _assumed_r2()
        given = assumptions_after(report.sample, report.assessment)
        if given and st.button(
            "Or open the full plan, filled in",
            help="Unless you type an R², it starts from half of what these rows could hide.",
            icon=":material/arrow_forward:",
        ):
            open_at(given)


def _assumed_r2() -> None:
    st.number_input(
        "Planning a larger study? Type the R² that you expect",
        0.01,
        0.99,
        value=None,
        step=0.05,
        placeholder="Such as 0.30",
        help="The share of the response's variation that the predictors would explain, "
        "perhaps from earlier studies. You then get the rows needed for it.",
        width=380,
        **state.setting("assumed_r2"),
    )


def more_rows(report: Report) -> None:
    """The learning curve, beside the controls that move its marks."""
    if report.assessment.learning is None:
        return
    chart, controls = st.columns([5, 3], gap="large")
    with controls:
        st.subheader("What if I collect more?", anchor=False)
        more = st.number_input(
            "Extra rows", 0, 10**8, 100, 50, key="more_rows", persist_state="session"
        )
        say(report.wording.what_if(more) if more else None)
        _goal(report)
    if figure := learning_curve(report, more):
        with chart:
            show_chart(figure, "learning_curve")


def _goal(report: Report) -> None:
    settings = report.sample.settings
    st.subheader("What counts as enough?", anchor=False)
    st.select_slider(
        "Tolerance",
        _TOLERANCES,
        format_func="{:.0%}".format,
        disabled=settings.acceptable_error is not None,
        help="How far short of the best possible model you are content to fall.",
        **state.setting("tolerance"),
    )
    (_acceptable_brier_score if report.sample.outcome else _acceptable_error)(settings)
    st.caption(escape(report.wording.goal))


def _acceptable_brier_score(settings: Settings) -> None:
    error = settings.acceptable_error
    st.number_input(
        "Or the Brier score that you can accept",
        0.0,
        1.0,
        value=None,
        format="%g",
        help="Leave it empty to use the tolerance.",
        **state.control(
            "acceptable_score",
            error and float(f"{error**2:.12g}"),
            lambda score: state.change_settings(acceptable_error=score**0.5 if score else None),
        ),
    )


def _acceptable_error(settings: Settings) -> None:
    error, logged = settings.acceptable_error, settings.log_response

    def accept(typed: float | None) -> None:
        error = math.log(typed) if typed and logged else typed
        state.change_settings(acceptable_error=error or None)

    units = "as a factor" if logged else f"± in units of {escape(settings.response)}"
    shown = float(f"{math.exp(error):.12g}") if error and logged else error
    st.number_input(
        f"Or the error that you can accept, {units}",
        1.0 if logged else 0.0,
        value=None,
        format="%g",
        placeholder="Such as 1.2, for about 20% off" if logged else "A typical miss",
        help="A root mean squared error. Leave it empty to use the tolerance.",
        **state.control("acceptable_factor" if logged else "acceptable_error", shown, accept),
    )


def fewer_candidates(report: Report) -> None:
    """A second verdict, which leaves the settings and the verdict above as they are."""
    sample, settings = report.sample, report.sample.settings
    options = [name for name in sample.variables if name not in settings.forced]
    if len(options) < 2:
        return
    st.subheader("What if I drop some candidates?", anchor=False)
    st.caption("Fewer candidates mean fewer chances to fit noise, so fewer rows may do.")
    dropped = st.multiselect(
        "Candidates to drop",
        options,
        placeholder="Choose candidates to drop",
        label_visibility="collapsed",
        key=f"dropped-{hash(state.table_key())}",
    )
    if not dropped:
        return
    try:
        without = results.report_if(
            predictors=tuple(name for name in sample.variables if name not in dropped),
            extra_terms=tuple(t for t in settings.extra_terms if set(t[1:]).isdisjoint(dropped)),
            focus_term=None,
            smallest_effect=None,
        )
    except InputError as error:
        show_error(error)
    else:
        say(without.wording.headline)
        if without.model.terms != report.model.terms:
            st.caption(
                "The terms are chosen afresh. Several sets of them often predict about as well."
            )
        st.warning(DROPPING_FLATTERS, icon=":material/warning:")
