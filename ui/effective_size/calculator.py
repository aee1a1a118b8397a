"""The effective size of a design that is only planned, and what it takes to reach a target."""

from typing import Any

import streamlit as st

from core.ess import calculator as plan
from core.ess.clusters import exchangeable_ess
from core.report.figures.ess import ess_figures, growth_figure
from ui.common.widgets import escape
from ui.effective_size.result import show_answer, show_charts

_MOST = 10**9


def calculator() -> None:
    designs = {"Clusters": _clusters, "A series": _series, "Weights": _weights}
    design = st.radio(
        "Design", list(designs), horizontal=True, label_visibility="collapsed", **_kept("design")
    )
    designs[design]()


def _clusters() -> None:
    first, second, third, fourth = st.columns(4)
    clusters = first.number_input("Number of clusters", 1, _MOST, 20, **_kept("clusters"))
    size = second.number_input("Rows in each", 1, _MOST, 15, **_kept("size"))
    icc = third.number_input(
        "ICC",
        0.0,
        1.0,
        0.1,
        0.01,
        format="%g",
        help="How alike two rows of a cluster are: 0 not at all, 1 the same.",
        **_kept("icc"),
    )
    with fourth:
        target = _target(150)
    show_answer(plan.cluster_design(clusters, size, icc))
    more = plan.clusters_needed(target, size, icc)
    larger = plan.cluster_size_needed(target, clusters, icc)
    left, right = st.columns(2)
    with left:
        _needed("Changing the number of clusters", more)
        chart = growth_figure(
            lambda g: exchangeable_ess(g * size, g, icc),
            clusters,
            "Clusters",
            target,
            more.clusters,
        )
        show_charts({"clusters": chart}, heading=False)
    with right:
        _needed("Changing their size", larger)
        chart = growth_figure(
            lambda m: exchangeable_ess(clusters * m, clusters, icc),
            size,
            "Rows in each cluster",
            target,
            int(larger.cluster_size or 4 * size),
        )
        show_charts({"size": chart}, heading=False)


def _series() -> None:
    first, second, third = st.columns(3)
    rows = first.number_input("Rows", 1, _MOST, 200, 10, **_kept("rows"))
    rho = second.number_input(
        "Correlation with the row before",
        -0.9999,
        0.9999,
        0.7,
        0.05,
        format="%g",
        help="The lag-1 autocorrelation. It is taken to fade step by step, as in an AR(1) series.",
        **_kept("rho"),
    )
    with third:
        target = _target(100)
    show_answer(plan.series_design(rows, rho))
    needed = plan.series_rows_needed(target, rho)
    _needed("To reach the target", needed)
    chart = growth_figure(lambda n: plan.ar1_ess(n, rho), rows, "Rows", target, needed.rows)
    show_charts({"rows": chart}, heading=False)


def _weights() -> None:
    first, second = st.columns([3, 1])
    text = first.text_area(
        "Weights, separated by spaces or new lines", "1 1 1 1 2 2 2 3 5 12", **_kept("weights")
    )
    with second:
        target = _target(20)
    result = plan.weights_design(text)
    show_answer(result)
    _needed("To reach the target", plan.rows_needed_like(result, target))
    show_charts(ess_figures(result))


def _target(first: int) -> int:
    explanation = "The number of independent rows that you want the design to be worth."
    kept = _kept(f"target_{first}")
    return int(st.number_input("Target size", 1, _MOST, first, 10, help=explanation, **kept))


def _needed(title: str, needed: plan.SizeNeeded) -> None:
    st.markdown(f"**{title}.** {escape(needed.sentence)}")


def _kept(name: str) -> dict[str, Any]:
    return {"key": f"ess_plan_{name}", "persist_state": "session"}
