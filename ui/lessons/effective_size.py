"""Lesson 6."""

import streamlit as st

from core.teaching.conclusions import of_the_mean, of_the_median
from core.teaching.figures.lessons_size import mean_against_median, one_sample, spread_of_means
from core.teaching.repeated_means import (
    CORRELATIONS,
    ROWS,
    WEIGHT_FALLS,
    correlated_means,
    mean_and_median,
    weighted_means,
)
from ui.lab.charts import show_live
from ui.lab.controls import seed_control
from ui.lessons.screen import IN_URL, lesson

_WEIGHTS, _SERIES, _MEDIAN = "Unequal weights", "Correlated rows", "Mean or median"


def show() -> None:
    screen = lesson(
        f"When are {ROWS} rows not worth {ROWS}?",
        "Repeat a study thousands of times and see how much its average jumps about. The number "
        "of independent, equal rows that would jump as much is its effective sample size.",
        r"""
        n_\text{eff} = \frac{\sigma^2}{\operatorname{Var}(\text{mean})}
        \text{weights: } n_\text{eff} = \frac{(\sum w)^2}{\sum w^2}
        \text{series: } n_\text{eff} \approx n \, \frac{1 - \rho}{1 + \rho}
        """,
        "σ² is the variance of one row, w a row's weight and ρ the correlation between "
        "neighbouring rows. The lesson uses the series formula's exact form, which gives 1 at "
        "ρ = 1. For the median, the effective size is the number of independent rows whose "
        "median would vary as much.",
    )
    with screen.controls:
        design = st.radio("Design", (_WEIGHTS, _SERIES, _MEDIAN), key="worth_design", **IN_URL)
        strength = _strength(design)
        seed = seed_control("worth_seed", in_url=True)
    weighted = design == _WEIGHTS
    found = (weighted_means if weighted else correlated_means)(strength, seed)
    if design == _MEDIAN:
        here = mean_and_median(strength, seed)
        worth = mean_against_median([mean_and_median(each, seed) for each in CORRELATIONS], here)
        screen.conclude(*of_the_median(here))
    else:
        worth = spread_of_means(found)
        screen.conclude(*of_the_mean(found, strength, weighted))
    with screen.picture:
        show_live(one_sample=one_sample(found, weighted=weighted), worth=worth)


def _strength(design: str) -> float:
    if design == _WEIGHTS:
        return st.select_slider(
            "Drop in weight from row to row",
            WEIGHT_FALLS,
            0.1,
            format_func="{:.0%}".format,
            key="worth_drop",
            **IN_URL,
        )
    return st.select_slider(
        "Correlation with the previous row", CORRELATIONS, 0.6, key="worth_correlation", **IN_URL
    )
