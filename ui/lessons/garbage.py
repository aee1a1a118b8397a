"""Lesson 4."""

from dataclasses import replace

import streamlit as st

from core.teaching.conclusions import of_garbage
from core.teaching.figures.lessons_fitting import p_values, shortcut_against_truth
from core.teaching.marking import mark
from core.teaching.presets import GARBAGE, GARBAGE_CANDIDATES
from core.validation.trace import press
from ui.lab.charts import show_live
from ui.lab.controls import seed_control
from ui.lessons.screen import IN_URL, lesson


def show() -> None:
    screen = lesson(
        "Can you find a pattern in pure noise?",
        f"These {GARBAGE.rows} rows are random numbers: no candidate has anything to do with the "
        "response. The F test, the usual test of whether a term helps, calls one “significant” at "
        "p < 0.05. Give it more candidates, and see what it discovers.",
        r"P(\text{at least one is significant}) \approx 1 - 0.95^{\,p}",
        "The F test's 5% is the risk for one term named in advance, but the search tests the "
        "best of p. Cross-validation with the terms chosen once (fixed-order PRESS) has the same "
        "flaw: the row left out has already helped to choose them. The cure is to choose again "
        "without it.",
    )
    with screen.controls:
        candidates = st.select_slider(
            "Candidates", GARBAGE_CANDIDATES, GARBAGE.candidates, key="garbage_candidates", **IN_URL
        )
        seed = seed_control("garbage_seed", GARBAGE.seed, in_url=True)
    marked = mark(replace(GARBAGE, candidates=candidates, seed=seed))
    fixed_order = press(marked.sample, marked.curves)
    with screen.picture:
        show_live(f_test=p_values(marked), shortcut=shortcut_against_truth(marked, fixed_order))
    screen.conclude(*of_garbage(marked, fixed_order))
