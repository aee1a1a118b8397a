"""The check of the visitor's table, worked out once for all pages."""

from dataclasses import replace
from typing import Any

from core.check import Exploration, conclude, explore
from core.report.report import Report
from ui import state
from ui.widgets import progress


def exploration() -> Exploration:
    """The sample and its curves: quick, so a page can draw them before the verdict is in."""
    frame, settings = state.table().frame, state.settings()
    with progress() as tell:
        return state.cached("curves", lambda: explore(frame, settings, tell), settings)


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
