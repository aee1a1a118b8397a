"""The check of the visitor's table, worked out once for all pages."""

import threading
from contextlib import nullcontext
from dataclasses import replace
from typing import Any

import streamlit as st

from core.check import Exploration, conclude, explore
from core.report.report import Report
from core.sample.examples import EXAMPLES
from ui import state
from ui.widgets import progress

_STARTING = "Starting the engine. Just once after installing, this can take half a minute."
_started = threading.Event()


def warm_up() -> None:
    """Load the compiled engine, or compile it, before a visitor asks."""
    example = next(iter(EXAMPLES.values()))
    explore(example.frame, example.settings)
    _started.set()


def exploration() -> Exploration:
    """The sample and its curves: quick, so a page can draw them before the verdict is in."""
    frame, settings = state.table().frame, state.settings()
    with progress() as tell, nullcontext() if _started.is_set() else st.spinner(_STARTING):
        explored = state.cached("curves", lambda: explore(frame, settings, tell), settings)
    _started.set()
    return explored


def report() -> Report:
    """The whole check."""
    explored = exploration()
    with progress() as tell:
        return state.cached("report", lambda: conclude(explored, tell), explored.sample.settings)


def report_if(**changes: Any) -> Report:
    """The check under other settings, leaving the visitor's own as they are."""
    frame, settings = state.table().frame, replace(state.settings(), **changes)
    with progress() as tell:
        return state.cached(
            "what if", lambda: conclude(explore(frame, settings, tell), tell), settings, keep=1
        )
