"""Lesson 2."""

from dataclasses import replace

import streamlit as st

from core.teaching.conclusions import of_overfitting
from core.teaching.figures.lessons_fitting import growing_curves
from core.teaching.marking import mark
from core.teaching.presets import OVERFITTING
from ui.common.cache import remember
from ui.lab.charts import show_live
from ui.lab.controls import seed_control
from ui.lessons.screen import IN_URL, lesson


def show() -> None:
    rows, candidates = OVERFITTING.rows, OVERFITTING.candidates
    screen = lesson(
        "Does another term always help?",
        f"Here are {rows} rows and {candidates} candidate terms (predictors), of which "
        f"{OVERFITTING.true_terms} are real. Add them to the model one at a time, the most "
        "helpful first. Then test each model on rows that it has not seen.",
        r"""
        D(k) = \frac{1}{N} \sum_i \bigl(y_i - \hat y_i(k)\bigr)^2
        R(k) = \sqrt{\max\bigl(0,\ 1 - D(k)/D(0)\bigr)}
        """,
        "ŷᵢ(k) is the prediction for row i from k terms. On the fitted rows, a new term's "
        "coefficient could always be 0, so D cannot rise. For the held-out curve, the terms are "
        "chosen and fitted without row i. K1 is where that curve stops falling.",
    )
    with screen.controls:
        k = st.slider("Terms in the model", 0, candidates, 6, key="overfit_terms", **IN_URL)
        held_out = st.toggle("Test on held-out rows", key="overfit_test", **IN_URL)
        seed = seed_control("overfit_seed", OVERFITTING.seed, in_url=True)
    marked = remember("overfitting", seed, lambda: mark(replace(OVERFITTING, seed=seed)))
    with screen.picture:
        show_live(
            error=growing_curves(marked, k, held_out=held_out, measure="d"),
            correlation=growing_curves(marked, k, held_out=held_out, measure="r"),
        )
    screen.conclude(*of_overfitting(marked, k, held_out))
