"""One effective sample size on screen: the sentence, its figures, then the evidence."""

from dataclasses import asdict

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from core.ess.evidence import ChainEvidence
from core.ess.result import (
    PARAMETER_HEADINGS,
    EffectiveSize,
    figure_text,
    mean_text,
    size_text,
)
from core.report.figures.ess import ess_figures
from ui.common.widgets import bullets, escape, show_chart

_EXPLANATIONS = {
    "rhat": "Compares the chains with each other. Above 1.01 they do not yet agree.",
    "mcse": "How far the mean of the draws may be from the true posterior mean.",
    "naive_se": "The same error, if the draws were independent.",
    "ess_bulk": "For the middle of the distribution.",
    "ess_tail": "For the ends of a 90% interval: the lower of the 5% and 95% figures.",
}


def show_result(result: EffectiveSize) -> None:
    show_answer(result)
    show_charts(ess_figures(result))
    if isinstance(result.evidence, ChainEvidence):
        _parameter_table(result.evidence)
    if result.ess is not None:
        with st.expander("How it was worked out"):
            bullets(f"{label}: {text}" for label, text in result.summary())
            st.caption(
                "The effective size is the number of independent rows whose mean would be as "
                "precise. It belongs to the mean: a regression's slopes usually lose less, and "
                "the verdict uses the regression's own figure."
            )


def show_answer(result: EffectiveSize) -> None:
    with st.container(border=True):
        st.subheader(escape(result.sentence), anchor=False)
        if result.ess is not None:
            _figures(result, result.ess)
        bullets(result.notes)


def show_charts(charts: dict[str, go.Figure], heading: bool = True) -> None:
    if charts:
        for column, (name, chart) in zip(st.columns(len(charts)), charts.items(), strict=True):
            with column:
                show_chart(chart, f"effective-size-{name}", heading=heading)


def _figures(result: EffectiveSize, ess: float) -> None:
    row = st.container(horizontal=True, gap="medium")

    def figure(label: str, text: str, explanation: str) -> None:
        row.metric(label, text, help=explanation, width="content")

    figure("Effective size", size_text(ess), "Independent rows that would give as precise a mean.")
    if result.likely_range:
        low, high = map(size_text, result.likely_range)
        figure("Likely range", f"{low} to {high}", "Holds the true figure about 8 times in 10.")
    if (icc := result.estimates.get("icc")) is not None:
        figure("ICC", f"{icc:.2f}", "How alike two rows of a group are: 0 not at all, 1 the same.")
    if result.structure in ("clusters", "strata") and result.design_effect:
        explanation = "The rows that it takes to match one independent row."
        figure("Design effect", figure_text(result.design_effect), explanation)
    if result.standard_error is None or result.naive_se is None:
        return
    if result.structure == "independent":
        error = figure_text(result.standard_error)
        figure("Standard error", error, "How far the mean typically is from the truth.")
        return
    unit = " SD" if result.in_standard_deviations else ""
    in_unit = " In standard deviations of one row." if unit else ""
    figure(
        "Corrected standard error",
        figure_text(result.standard_error) + unit,
        f"How far the mean typically is from the truth, corrected for the design.{in_unit}",
    )
    figure(
        "Naive standard error",
        figure_text(result.naive_se) + unit,
        "What a program that takes the rows as independent would print.",
    )
    if result.mean is not None and result.caution != "trend":
        ratio = result.standard_error / result.naive_se
        st.markdown(
            f"The mean is {mean_text(result.mean, result.standard_error)}. Its corrected standard "
            f"error is {ratio:.1f} times the naive one, and so is its margin of error."
            if abs(ratio - 1) >= 0.05
            else f"The mean is {mean_text(result.mean, result.standard_error)}."
        )


def _parameter_table(chains: ChainEvidence) -> None:
    table = pd.DataFrame(map(asdict, chains.parameters)).sort_values(
        "ess_mean", na_position="first"
    )
    formats = {"mean": "%.4g", "mcse": "%.2g", "naive_se": "%.2g", "rhat": "%.3f"}
    columns = {
        key: st.column_config.NumberColumn(
            heading, format=formats.get(key, "%.0f"), help=_EXPLANATIONS.get(key)
        )
        for key, heading in PARAMETER_HEADINGS.items()
        if key != "name"
    }
    shown = [*PARAMETER_HEADINGS, *(["problem"] if table["problem"].notna().any() else [])]
    st.subheader("Every parameter", anchor=False)
    st.dataframe(
        table[shown],
        hide_index=True,
        placeholder="-",
        column_config={"name": "Parameter", "problem": "Problem", **columns},
    )
