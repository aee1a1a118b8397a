"""The parts of the verdict page that state the answer."""

import streamlit as st

from core.diagnostics.discrimination import Discrimination
from core.notes import Weight, sentences
from core.report.figures.calibration import calibration
from core.report.figures.curves import shape_sketch
from core.report.report import Report
from core.report.wording import yes_no
from core.report.wording.formats import r_squared
from core.sufficiency.dependence import can_difference
from ui.common import state
from ui.common.widgets import bullets, escape, say, show_chart

_ICONS = {
    "sufficient": ":green[:material/check_circle:]",
    "borderline": ":orange[:material/warning:]",
    "insufficient": ":red[:material/do_not_disturb_on:]",
}
_MOST_TERMS_LISTED = 7


def verdict_card(report: Report) -> None:
    """In its colour only once the response is confirmed."""
    words = report.wording
    verdict = "" if state.response_is_a_guess() else report.verdict or ""
    look = verdict if verdict in _ICONS else "open"
    with st.container(key=f"verdict_{look}", gap="xsmall"):
        icon = _ICONS.get(verdict, ":gray[:material/help:]")
        st.title(f"{icon} {escape(words.title)}", anchor=False)
        _warnings(report)
        with st.container(key="answer"):
            say(words.support, words.need, words.expectation)
        say(report.diagnostics_wording.f_test_power)
        _row_structure(report)


def _warnings(report: Report) -> None:
    for note in report.warnings:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.warning(escape(note.text), icon=":material/warning:")
            for remedy in note.remedies:
                st.button(
                    escape(remedy.label),
                    on_click=state.change_settings,
                    kwargs=dict(remedy.changes),
                    type="primary",
                )


def _row_structure(report: Report) -> None:
    """How the rows were taken to depend on each other, and one click to change that."""
    sample, settings = report.sample, report.sample.settings
    overruled = settings.independent and state.visit().source != "simulation"
    told = "The rows are taken as independent because you said so." if overruled else None
    say(told, report.wording.what_was_found)
    question = report.wording.question
    say(report.wording.dependence, *(note.text for note in question))
    offers = {remedy.label: dict(remedy.changes) for note in question for remedy in note.remedies}
    if report.wording.what_was_found:
        offers["Undo: my rows are independent"] = {"independent": True, "difference": False}
    if overruled:
        offers["Check that for me"] = {"independent": False}
    if settings.difference:
        offers["Predict the level again"] = {"difference": False}
    elif can_difference(sample):
        offers["Predict changes over time instead"] = {"difference": True}
    if offers:
        with st.container(horizontal=True):
            for label, changes in offers.items():
                st.button(label, on_click=state.change_settings, kwargs=changes)


def shape_and_terms(report: Report) -> None:
    st.subheader("Its shape", anchor=False)
    if report.curves.shape:
        st.image(shape_sketch(report.curves.shape), width=100)
    st.caption(escape(report.wording.shape))
    names = [term.name for term in report.model.terms]
    st.subheader("Terms to keep" if report.sample.procedure.selects else "Your terms", anchor=False)
    if len(names) > _MOST_TERMS_LISTED:
        names[_MOST_TERMS_LISTED - 1 :] = [f"and {len(names) - _MOST_TERMS_LISTED + 1} more"]
    bullets(names or ["None: predict the average."])


def accuracy(report: Report) -> None:
    """The figures for new data, beside those of the rows that were fitted."""
    words, error, (fitted, fitted_r2) = report.wording, report.assessment.error, report.in_sample
    st.subheader("How well it will predict", anchor=False)
    st.caption(
        "A standard program reports the fit to the rows it was given, which flatters the model. "
        "Quote the figures for new data."
    )
    if report.sample.outcome:
        if held_out := report.diagnostics.discrimination:
            _yes_no_accuracy(report, held_out)
        return
    grid = st.grid(2, min_column_width=300, border=True)
    with grid.cell():
        name = "Error factor" if words.is_factor(error.estimate) else "Error"
        shown = words.amount if words.is_factor(error.estimate) else words.size
        _pair(name, shown(error.estimate), shown(fitted))
        st.caption(escape(words.what_size_covers))
    with grid.cell():
        _pair("R²", r_squared(error.r2), r_squared(fitted_r2))
        st.caption(
            "R² is the share of the response's variation that the model predicts: 1 is perfect, "
            f"0 no better than the average. This model's true R² is from {words.r2_interval} "
            "(90% interval)."
        )


def _yes_no_accuracy(report: Report, held_out: Discrimination) -> None:
    words, slope = report.wording, held_out.calibration_slope
    figures, plot = st.columns(2, gap="medium")
    if slope:
        for name, measured, meaning in (
            ("AUC", held_out.auc, yes_no.AUC),
            ("Calibration slope", slope, yes_no.SLOPE),
        ):
            with figures.container(border=True):
                st.metric(f"**{name} on new data**", yes_no.two_places(measured.estimate))
                st.caption(f"{meaning} Its 90% interval is {yes_no.interval(measured)}.")
        with plot:
            show_chart(calibration(held_out), "calibration")
    with figures.container(border=True):
        scores = report.assessment.error.estimate, report.in_sample[0]
        _pair("Brier score", *map(words.amount, scores))
        st.caption(escape(words.what_size_covers))


def _pair(name: str, on_new_data: str, in_sample: str) -> None:
    with st.container(horizontal=True, wrap=False):
        st.metric(f"**{name} on new data**", on_new_data)
        st.metric("On the fitted rows", f":gray[{in_sample}]")


def notes(report: Report) -> None:
    said = {"structure", "worth", "question", "no verdict", "assumption"}
    lighter = [n for n in report.findings if n.weight < Weight.WARNING and n.kind not in said]
    if rest := sentences(lighter):
        st.subheader("Good to know about your data", anchor=False)
        bullets(rest)
        with st.container(horizontal=True):
            for remedy in (remedy for note in lighter for remedy in note.remedies):
                st.button(
                    escape(remedy.label),
                    on_click=state.change_settings,
                    kwargs=dict(remedy.changes),
                )
