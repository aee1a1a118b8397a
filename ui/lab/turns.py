"""Slow work that follows the sliders, kept from getting in the way of a class's charts.

It starts only once the visitor's slider has rested, and visitors take turns at it: Python runs one
thread at a time, so thirty studies at once would finish no sooner and would stall every slider.
"""

import threading
import time
from collections.abc import Callable, Hashable
from itertools import count
from typing import TypeVar

import streamlit as st

from core.progress import Progress
from core.report.wording.dependence import short_series, worth
from core.report.wording.verdict import Wording
from core.sample.simulate import Simulation
from core.teaching.marking import Marked
from ui.common.cache import remember
from ui.common.widgets import escape, progress

T = TypeVar("T")

_REST_SECONDS = 0.5
_REPORT_SECONDS = 0.1
_REDRAW_SECONDS = 0.04  # about as long as a page takes to send its charts
# Separate queues, so that nobody's verdict waits for somebody's study.
_TURNS = {"verdict": threading.Lock(), "study": threading.Lock()}
_redrawing_until = 0.0


def charts_first() -> None:
    """Call at the top of a page: slow work pauses while this visitor's charts are drawn."""
    global _redrawing_until
    _redrawing_until = time.monotonic() + _REDRAW_SECONDS


def study(name: str, key: Hashable, work: Callable[[Progress], T]) -> T:
    """`work`'s result, kept in this session under the key. A new setting abandons it."""
    return remember(name, key, lambda: in_turn("study", work))


def show_verdict(
    simulation: Simulation,
    marking: Callable[[], Marked],
    opening: str = "The verdict on this one sample:",
    *,
    brief: bool = False,
) -> None:
    """Call last on the page, since whatever comes after it waits for it."""
    place = st.markdown(":gray[The verdict on this one sample follows…]")

    def work(report_progress: Progress) -> tuple[str, str, str]:
        marked = marking()
        wording = marked.stages.reporting_to(report_progress).report.wording
        return wording.title, f"{wording.support} {wording.need}", _details(wording, marked)

    title, text, details = remember(
        "lab_verdict", simulation, lambda: in_turn("verdict", work), keep=20
    )
    text = text if brief else f"{text} {details}"
    place.markdown(f"{opening} **{escape(title)}.** {escape(text)}")


def _details(wording: Wording, marked: Marked) -> str:
    sample, found = wording.sample, wording.assessment
    said = [wording.shape]
    if marked.curves.k1 and not marked.real_terms:
        said = ["The curve's dip is luck: draw another sample, and it moves or goes."]
    if wording.dependence:
        said += [worth(sample, found), short_series(found)]
    return " ".join(said)


def rest() -> None:
    """Go on only if the slider stays where it is."""
    time.sleep(_REST_SECONDS)
    _stop_if_outdated()


def in_turn(queue: str, work: Callable[[Progress], T]) -> T:
    """`work`'s result, once the slider has rested and the queue, "verdict" or "study", is free."""
    rest()
    turn = _TURNS[queue]
    with progress() as report_progress:
        for wait in count():
            if turn.acquire(timeout=_REST_SECONDS):
                break
            if wait == 1:
                report_progress("Waiting for other visitors", 0.0)
            _stop_if_outdated()
        try:
            _stop_if_outdated()
            return work(_giving_way(report_progress))
        finally:
            turn.release()


def _giving_way(report_progress: Progress) -> Progress:
    """Pauses for other visitors' charts, and passes on only as many reports as can be read."""
    last = time.monotonic()

    def report(stage: str, done: float) -> None:
        nonlocal last
        if (pause := _redrawing_until - time.monotonic()) > 0:
            time.sleep(pause)
        if time.monotonic() - last > _REPORT_SECONDS:
            last = time.monotonic()
            report_progress(stage, done)

    return report


def _stop_if_outdated() -> None:
    st.session_state.get("turn")  # Streamlit stops an outdated run at its next call
