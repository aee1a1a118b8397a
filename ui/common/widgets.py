"""Small pieces that every page shows in the same way."""

import re
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import plotly.graph_objects as go
import streamlit as st

from core.errors import InputError
from core.progress import Progress
from core.report.figures import style

_QUIET_SECONDS = 0.4  # before the bar and between its moves: more keep the browser from the charts

_MARKUP = re.compile(r"[\\`*_\[\]{}<>#$~|&]|:(?=\S)|^[-+]")
_LIST_NUMBER = re.compile(r"^(\d+)([.)](?: |$))")
# Links, emoji and arrows are found in the text after its escapes are gone, so an empty
# directive, which shows nothing, goes into the middle of each.
_JOINS = re.compile(r"(?<=www)(?=\.)|(?<=@)|(?<=:)(?=\S)|(?<=[-<>~])(?=[-=]|\\>)", re.IGNORECASE)


def escape(text: object) -> str:
    """Plain text as Markdown that shows just that text: for labels, captions and messages."""
    escaped = _MARKUP.sub(r"\\\g<0>", " ".join(str(text).split()))
    return _JOINS.sub(":gray[]", _LIST_NUMBER.sub(r"\1\\\2", escaped))


def say(*sentences: str | None) -> None:
    """One paragraph of plain-text sentences. Those that are None are passed over."""
    if text := " ".join(filter(None, sentences)):
        st.markdown(escape(text))


def bullets(sentences: Iterable[str]) -> None:
    if lines := [f"- {escape(sentence)}" for sentence in sentences]:
        st.markdown("\n".join(lines))


def show_error(error: InputError) -> None:
    """The shell does this for any `InputError` that a page lets through."""
    st.error(escape(error), icon=":material/error:")


def show_chart(chart: go.Figure, key: str, *, heading: bool = True, **options: Any) -> Any:
    """A figure under its title and its line on what to look for. `key` names the saved picture."""
    if heading:
        show_heading(chart)
    description = " ".join(style.heading(chart)).strip() or None
    return st.plotly_chart(chart, key=key, config=style.config(key), alt=description, **options)


def show_charts(**charts: go.Figure) -> None:
    """Figures side by side where there is room, and level with each other. Keywords are keys."""
    grid = st.grid(len(charts), min_column_width=270, gap="medium")
    for key, chart in charts.items():
        with grid.cell(), st.container(height="stretch", vertical_alignment="distribute", gap=None):
            with st.container(gap=None):
                show_heading(chart)
            show_chart(chart, key, heading=False)


def show_heading(chart: go.Figure) -> None:
    title, look_for = style.heading(chart)
    if title:
        st.subheader(escape(title), anchor=False)
    if look_for:
        st.caption(escape(look_for))


@contextmanager
def progress() -> Iterator[Progress]:
    """A callback for core's long work: it draws a bar, and stops the work when a setting changes.

    Call it from the script's own thread, and not inside a fragment or `st.cache_data`.
    """
    place, drawn_at, bar, shown = st.empty(), time.monotonic(), None, None

    def report(stage: str, done: float) -> None:
        nonlocal bar, drawn_at, shown
        percent = min(max(round(100 * float(done)), 0), 100)
        if shown == (stage, percent) or time.monotonic() - drawn_at < _QUIET_SECONDS:
            st.session_state.get("progress")  # Streamlit stops an outdated run at its next call
            return
        drawn_at, shown = time.monotonic(), (stage, percent)
        if bar is None:
            bar = place.container(key=f"progress_{time.perf_counter_ns()}").empty()
        bar.progress(percent, escape(stage[:1].upper() + stage[1:]))

    try:
        yield report
    finally:
        if bar is not None:
            place.empty()
