"""Lesson 3."""

import streamlit as st

from core.teaching.conclusions import of_algorithm
from core.teaching.dozen_points import STEPS, Algorithm, dozen_points
from core.teaching.figures.lessons_fitting import one_step, scores_so_far
from ui.common.cache import remember
from ui.lab.charts import show_live
from ui.lab.controls import seed_control
from ui.lessons.screen import IN_URL, lesson

_ALGORITHMS: dict[str, Algorithm] = {
    "1: split": "split",
    "2: leave one out": "leave_one_out",
    "3: sub-sample": "subsample",
}


def show() -> None:
    screen = lesson(
        "How can you test a model without new data?",
        "Hide some of the rows that you have. There are three ways to do it; step through "
        "each on a straight line through twelve points.",
        r"""
        \text{split: } D = \frac{1}{M} \sum_{m} (y_m - \hat y_m)^2
        \text{leave one out: } \bar D = \frac{1}{N} \sum_i (y_i - \hat y_{-i})^2
        \text{sub-sample: } D2 = \frac{1}{N} \sum_i (\hat y_i - \hat y_i^{\,80\%})^2
        """,
        "These are the paper's Algorithms 1 to 3 (equations 5 to 7). M rows are held out of the "
        "N; ŷ₋ᵢ predicts row i from a fit without it. The real check does this for every number "
        "of terms, and chooses the terms again at every step.",
    )
    with screen.controls:
        algorithm = _ALGORITHMS[st.radio("Algorithm", list(_ALGORITHMS), key="dozen_way", **IN_URL)]
        step = st.slider("Step", 1, STEPS, key="dozen_step", **IN_URL)
        seed = seed_control("dozen_seed", 10, in_url=True)
    points = remember("dozen", seed, lambda: dozen_points(seed))
    with screen.picture:
        show_live(
            step=one_step(points, algorithm, step), scores=scores_so_far(points, algorithm, step)
        )
    screen.conclude(*of_algorithm(points, algorithm, step))
