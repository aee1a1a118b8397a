"""The check of the visitor's table, worked out once for all pages."""

import threading
from collections.abc import Hashable
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

import streamlit as st

from core.check import Exploration, arrange, conclude, explore
from core.errors import InputError
from core.report.report import Report
from core.sample.examples import EXAMPLES
from core.sample.roles import RowPlan
from core.sample.sample import Sample
from core.selection.trace import trace_curves
from core.tables.origin import unchanged_origin
from ui import state
from ui.widgets import progress

_STARTING = "Starting the engine. Just once after installing, this can take half a minute."
_started = threading.Event()


def warm_up() -> None:
    """Load the compiled engine, or compile it, before a visitor asks."""
    example = next(iter(EXAMPLES.values()))
    explore(example.frame, example.settings)
    _started.set()


def sample() -> Sample:
    frame, settings = state.table().frame, state.settings()
    return state.cached("sample", lambda: arrange(frame, settings), settings)


def row_plan() -> RowPlan | None:
    """How the verdict takes the rows to hang together; None where there can be no verdict."""
    try:
        return sample().plan
    except InputError:
        return None


def exploration() -> Exploration:
    """The sample and its curves: quick, so a page can draw them before the verdict is in."""
    frame, rows = state.table().frame, sample()
    with progress() as tell, nullcontext() if _started.is_set() else st.spinner(_STARTING):
        curves, origin = state.cached(
            "curves", lambda: (trace_curves(rows, tell), unchanged_origin(frame)), _work(rows)
        )
    _started.set()
    return Exploration(rows, curves, origin)


def report() -> Report:
    """The whole check."""
    explored = exploration()
    rows = explored.sample
    with progress() as tell:
        judged = state.cached("verdict", lambda: conclude(explored, tell), _work(rows))
    return state.cached("report", lambda: replace(judged, sample=rows), rows.settings)


def report_if(**changes: Any) -> Report:
    """The check under other settings, leaving the visitor's own as they are."""
    frame, settings = state.table().frame, replace(state.settings(), **changes)
    with progress() as tell:
        return state.cached(
            "what if", lambda: conclude(explore(frame, settings, tell), tell), settings, keep=1
        )


def _work(rows: Sample) -> Hashable:
    """What the curves and verdict depend on. The term in focus reaches them only by the plan."""
    return replace(rows.settings, focus_term=None, smallest_effect=None), rows.plan
