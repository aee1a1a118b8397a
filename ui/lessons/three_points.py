"""Lesson 1."""

import streamlit as st

from core.teaching.figures.lessons_fitting import fit_through_three
from core.teaching.three_points import DEGREES, MOST_NEW, ThreePoints, three_points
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
    screen.conclude(*_conclusion(points))


def _conclusion(points: ThreePoints) -> tuple[str, str]:
    if not len(points.new_x):
        return "The parabola looks perfect.", (
            f"On your three points its error (the mean squared miss) is 0, and the line's is "
            f"{points.fitted_error('line'):.2g}. Now move the “New points” slider."
        )
    line, parabola = (points.new_error(model) for model in DEGREES)
    usual_line, usual_parabola = (points.long_run_error(model) for model in DEGREES)
    if usual_line > usual_parabola:
        moral = "the truth now bends enough to pay for the extra term."
    elif points.bend:
        moral = "the truth does bend, but three points are too few to learn how."
    else:
        moral = "the parabola's perfect fit is a fit to the noise."
    return f"On the new points the {'line' if line < parabola else 'parabola'} wins.", (
        f"The line's error is {line:.1f} and the parabola's {parabola:.1f}. Averaged over all "
        f"possible samples they are {usual_line:.1f} and {usual_parabola:.1f}: {moral}"
    )
