"""Lesson 1."""

import streamlit as st

from core.teaching.conclusions import of_three_points
from core.teaching.figures.lessons_fitting import fit_through_three
from core.teaching.three_points import DEGREES, MOST_NEW, three_points
from ui.lab.charts import show_live
from ui.lab.controls import seed_control
from ui.lessons.screen import IN_URL, lesson


def show() -> None:
    screen = lesson(
        "Is a perfect fit a good fit?",
        "You have three measurements. A line misses them a little; a parabola hits all three. "
        "Which will predict better? Make your guess, then let new points arrive.",
        r"""
        \text{line: } y = a_0 + a_1 x
        \text{parabola: } y = a_0 + a_1 x + a_2 x^2
        \text{error} = \text{noise}^2 + \text{bias}^2 + \text{variance}
        """,
        "Error is the mean of the squared misses on new points. An extra coefficient can remove "
        "bias, a wrong shape, but it always adds variance, the part of the fit that follows the "
        "noise. These are the paper's equations 3 and 4, and its Figures 1 to 4.",
    )
    with screen.controls:
        new = st.slider("New points", 0, MOST_NEW, 0, 5, key="points_new", **IN_URL)
        bend = st.slider(
            "Bend in the truth",
            0,
            10,
            key="points_bend",
            help="At 0 the points come from a straight line, plus noise.",
            **IN_URL,
        )
        seed = seed_control("points_seed", in_url=True)
    points = three_points(new, bend, seed)
    with screen.picture:
        show_live(**{model: fit_through_three(points, model) for model in DEGREES})
    screen.conclude(*of_three_points(points))
