"""Slow work that follows the sliders, kept from getting in the way of a class's charts.

It starts only once the visitor's slider has rested, and visitors take turns at it: Python runs one
thread at a time, so thirty studies at once would finish no sooner and would stall every slider.
"""

import threading
import time
from collections.abc import Callable, Hashable
from typing import TypeVar

import streamlit as st

from core.check import Exploration, conclude
from core.progress import Progress
from core.sample.simulate import Simulation
from core.studies.marking import Marked
from ui.cache import remember
from ui.widgets import escape, progress

T = TypeVar("T")

_REST_SECONDS = 0.5
_POLL_SECONDS = 0.1
# Separate queues, so that nobody's verdict waits for somebody's study.
_TURNS = {"verdict": threading.Lock(), "study": threading.Lock()}


def study(name: str, key: Hashable, work: Callable[[Progress], T]) -> T:
    """`work`'s result, kept in this session under the key. A new setting abandons it."""
    return remember(name, key, lambda: _in_turn("study", work))


def show_verdict(
    simulation: Simulation, marking: Callable[[], Marked], *, with_shape: bool = True
) -> None:
    """Call last on the page, since whatever comes after it waits for it."""
    place = st.markdown(":gray[The verdict on this one sample follows…]")

    def work(report_progress: Progress) -> tuple[str, str, str]:
        marked = marking()
        found = Exploration(marked.sample, marked.curves, None)
        wording = conclude(found, report_progress).wording
        return wording.title, f"{wording.support} {wording.need}", wording.shape

    title, text, shape = remember(
        "lab_verdict", simulation, lambda: _in_turn("verdict", work), keep=20
    )
    text = f"{text} {shape}" if with_shape else text
    place.markdown(f"The verdict on this one sample: **{escape(title)}.** {escape(text)}")


def _in_turn(queue: str, work: Callable[[Progress], T]) -> T:
    for _ in range(round(_REST_SECONDS / _POLL_SECONDS)):
        time.sleep(_POLL_SECONDS)
        st.session_state.get("resting")  # Streamlit stops an outdated run at its next call
    with progress() as report_progress:
        while not _TURNS[queue].acquire(timeout=_POLL_SECONDS):
            report_progress("Waiting for another visitor's turn to end", 0.0)
        try:
            return work(report_progress)
        finally:
            _TURNS[queue].release()
