"""The Plan page's controls. Each is kept in the address bar, so a plan is a link."""

from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import streamlit as st

from core.limits import MAX_TERMS
from core.models.procedures import PROCEDURES
from core.planning.assumptions import LARGEST_CLUSTER, Assumptions
from ui.lab.controls import choice

PREFIX = "plan_"

# Links that people have kept hold these names and lean on these defaults.
_DEFAULTS: dict[str, Any] = {
    "response": "A number",
    "predictors": 10,
    "r2": 0.3,
    "prevalence": 0.2,
    "auc": 0.75,
    "procedure": "all",
    "tolerance": 0.1,
    "sd": None,
    "acceptable_error": None,
    "r2_unknown": False,
    "correlation": 0.0,
    "cluster_size": 1,
    "icc": 0.05,
    "whole_clusters": False,
    "dropout": 0.0,
    "effect": None,
    "odds_ratio": None,
    "alpha": 0.05,
    "power": 0.8,
}
_SECTIONS = {
    "What counts as enough": ("tolerance", "sd", "acceptable_error", "r2_unknown"),
    "Clusters, drop-out, correlation": (
        "cluster_size",
        "icc",
        "whole_clusters",
        "dropout",
        "correlation",
    ),
    "Power": ("effect", "odds_ratio", "alpha", "power"),
}
_YES_NO = "Yes or no"
_OF_A_NUMBER = ("r2", "sd", "acceptable_error", "effect")
_OF_YES_NO = ("prevalence", "auc", "odds_ratio")
_PROCEDURES = sorted(PROCEDURES, key=lambda name: name != Assumptions.procedure)


def draw(on_slide: Callable[[], None]) -> None:
    """`on_slide` is called for the controls that change no other control."""
    sliding = {"on_change": on_slide}
    choice("The response", (_DEFAULTS["response"], _YES_NO), f"{PREFIX}response")
    with st.container(horizontal=True, key="main_sliders"):
        st.number_input(
            "Predictors",
            1,
            MAX_TERMS,
            help="All that you will consider. A category with five levels counts as four.",
            **_kept("predictors", **sliding),
        )
        (_auc if _is_yes_no() else _r2)(sliding)
    st.selectbox(
        "How the model will be fitted",
        _PROCEDURES,
        format_func=lambda name: PROCEDURES[name].title,
        help=" ".join(f"**{each.title}:** {each.question}." for each in PROCEDURES.values()),
        key=f"{PREFIX}procedure",
        bind="query-params",
    )
    for (title, names), controls in zip(_SECTIONS.items(), (_goal, _rows, _power), strict=True):
        is_set = any(PREFIX + name in st.query_params or _is_set(name) for name in names)
        # Even folded away, each slider slows every redraw, so untouched ones are left out.
        with st.expander(title, key=PREFIX + title, on_change="rerun") as section:
            if section.open or is_set:
                controls(sliding)


def _r2(sliding: dict[str, Any]) -> None:
    st.slider(
        "R² expected",
        0.01,
        0.99,
        step=0.01,
        disabled=_r2_is_unknown(),
        help="The share of the response's variation that the predictors would explain, given "
        "unlimited rows. Take an adjusted R² from an earlier study, and err on the low side.",
        **_kept("r2", **sliding),
    )


def _auc(sliding: dict[str, Any]) -> None:
    st.slider(
        "AUC expected",
        0.51,
        0.99,
        step=0.01,
        help="Or C statistic: the chance that a row with the event gets a higher risk than one "
        "without. 0.5 is guessing. Take one from a validation study, and err on the low side.",
        **_kept("auc", **sliding),
    )
    st.slider(
        "Prevalence",
        0.005,
        0.995,
        step=0.005,
        format="percent",
        help="The share of rows that will have the event.",
        **_kept("prevalence", **sliding),
    )


def _goal(sliding: dict[str, Any]) -> None:
    st.slider(
        "Tolerance",
        0.01,
        0.5,
        step=0.01,
        format="percent",
        disabled=bool(_value("acceptable_error")) and not (_r2_is_unknown() or _is_yes_no()),
        help="How far short of the best possible model you are content to fall.",
        **_kept("tolerance", **sliding),
    )
    if _is_yes_no():
        return
    amount: dict[str, Any] = {"min_value": 0.0, "format": "%g", "placeholder": "Optional"}
    st.number_input(
        "The response's SD",
        help="Its standard deviation, before any prediction. Errors are then in its units.",
        **amount,
        **_kept("sd"),
    )
    st.number_input(
        "The error that you can accept, ±",
        help="A root mean squared error, in the units of the SD. It replaces the tolerance.",
        **amount,
        **_kept("acceptable_error"),
    )
    st.checkbox(
        "I do not know the R²",
        disabled=not _value("acceptable_error"),
        help="Plan for the R² that the SD and the acceptable error call for.",
        **_kept("r2_unknown"),
    )


def _rows(sliding: dict[str, Any]) -> None:
    size = st.number_input(
        "Rows per cluster",
        1,
        LARGEST_CLUSTER,
        help="Such as pupils per school, or visits per patient. 1: no clusters.",
        **_kept("cluster_size"),
    )
    st.slider(
        "Likeness within a cluster (ICC)",
        0.0,
        0.99,
        step=0.01,
        disabled=size == 1,
        help="The response's intraclass correlation.",
        **_kept("icc", **sliding),
    )
    st.checkbox(
        "The predictors describe whole clusters",
        disabled=size == 1,
        help="Such as a school's size: their ICC is 1. Otherwise it is taken as the response's.",
        **_kept("whole_clusters", **sliding),
    )
    st.slider(
        "Drop-out",
        0.0,
        0.95,
        step=0.01,
        format="percent",
        help="The share of those recruited who will give no usable row.",
        **_kept("dropout", **sliding),
    )
    st.slider(
        "Correlation",
        0.0,
        0.95,
        step=0.05,
        help="Between any two predictors. It makes one effect harder to test, but does not harm "
        "the predictions of a model with all the terms.",
        **_kept("correlation", **sliding),
    )


def _power(sliding: dict[str, Any]) -> None:
    amount: dict[str, Any] = {"min_value": 0.0, "format": "%g", "placeholder": "An equal share"}
    if _is_yes_no():
        st.number_input(
            "One predictor's odds ratio",
            step=0.1,
            help="For a rise of one standard deviation, with the others held still.",
            **amount,
            **_kept("odds_ratio"),
        )
    else:
        st.number_input(
            "One predictor's effect, f²",
            step=0.01,
            help="The R² that it adds to the others, over 1 − R². Cohen calls 0.02 small, 0.15 "
            "medium and 0.35 large.",
            **amount,
            **_kept("effect"),
        )
    st.select_slider(
        "Significance level, α", (0.001, 0.005, 0.01, 0.025, 0.05, 0.1), **_kept("alpha")
    )
    st.slider("Power", 0.5, 0.99, step=0.01, format="percent", **_kept("power"))


def as_set() -> Assumptions:
    """What the controls stand at, without drawing them."""
    chosen = {name: _value(name) for name in _DEFAULTS}
    chosen["predictor_icc"] = 1.0 if chosen["whole_clusters"] else None
    del chosen["whole_clusters"], chosen["r2_unknown"], chosen["response"]
    if chosen["cluster_size"] == 1:
        chosen["icc"] = chosen["predictor_icc"] = None
    if _r2_is_unknown():
        chosen["r2"] = None
    for name in ("sd", "acceptable_error", "effect", "odds_ratio"):
        chosen[name] = chosen[name] or None
    for name in _OF_A_NUMBER if _is_yes_no() else _OF_YES_NO:
        del chosen[name]
    return Assumptions.of(**chosen)


def open_at(given: Assumptions) -> None:
    """Go to the page, with every control at these assumptions.

    The query alone would leave an earlier plan's values where these are the defaults, and the
    session's state alone would not reach the address bar.
    """
    values = asdict(given) | {
        "response": _YES_NO if given.prevalence else None,
        "whole_clusters": given.predictor_icc == 1,
        "r2_unknown": given.r2 is None and not given.prevalence,
    }
    query = {}
    for name, default in _DEFAULTS.items():
        value = st.session_state[PREFIX + name] = default if values[name] is None else values[name]
        if value != default:
            shown = PROCEDURES[given.procedure].title if name == "procedure" else str(value)
            query[PREFIX + name] = "true" if value is True else shown
    st.switch_page("pages/plan.py", query_params=query)


def _is_yes_no() -> bool:
    return bool(_value("response") == _YES_NO)


def _r2_is_unknown() -> bool:
    return bool(_value("r2_unknown") and _value("acceptable_error"))


def _value(name: str) -> Any:
    return st.session_state.get(PREFIX + name, _DEFAULTS[name])


def _is_set(name: str) -> bool:
    return bool(_value(name) != _DEFAULTS[name])


def _kept(name: str, **more: Any) -> dict[str, Any]:
    return {"value": _DEFAULTS[name], "key": PREFIX + name, "bind": "query-params"} | more
