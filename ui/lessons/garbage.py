"""Lesson 4."""

from dataclasses import replace

import streamlit as st

from core.arrays import Floats
from core.phrases import counted
from core.teaching.figures.lessons_fitting import p_values, shortcut_against_truth
from core.teaching.marking import Marked, mark
from core.teaching.presets import GARBAGE
from core.validation.trace import press
from ui.lab.charts import show_live
from ui.lab.controls import seed_control
from ui.lessons.screen import IN_URL, lesson

_CANDIDATES = (1, 2, 5, 10, 20, 30, 40, 60)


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
            "Candidates", _CANDIDATES, GARBAGE.candidates, key="garbage_candidates", **IN_URL
        )
        seed = seed_control("garbage_seed", GARBAGE.seed, in_url=True)
    marked = mark(replace(GARBAGE, candidates=candidates, seed=seed))
    fixed_order = press(marked.sample, marked.curves)
    with screen.picture:
        show_live(f_test=p_values(marked), shortcut=shortcut_against_truth(marked, fixed_order))
    screen.conclude(*_conclusion(marked, fixed_order, candidates))


def _conclusion(marked: Marked, fixed_order: Floats, candidates: int) -> tuple[str, str]:
    found, k, k1 = marked.curves.f_test_terms, int(fixed_order.argmin()), marked.curves.k1
    finding = (
        f"The F test finds {counted(found, '“significant” term')} in pure noise."
        if found
        else "This time the F test finds nothing."
    )
    evidence = (
        f"With {counted(candidates, 'candidate')} it is fooled in about "
        f"{1 - 0.95**candidates:.0%} of samples. "
    )
    if k:
        evidence += (
            f"Cross-validation with the terms chosen once keeps {k} and claims an error of "
            f"{fixed_order[k]:.2f}; the truth is {marked.true_error[k]:.2f}. "
        )
    evidence += f"Choosing the terms again for each row left out keeps {k1 or 'none'}"
    evidence += ": it too can dip by luck, so the verdict also tests for signal." if k1 else "."
    return finding, evidence
