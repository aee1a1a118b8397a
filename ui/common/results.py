"""The check of the visitor's table, worked out once for all pages."""

import threading
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core.check import Stages
from core.errors import InputError
from core.progress import Progress, silent
from core.report.report import Report
from core.sample.examples import EXAMPLES
from core.sample.roles import RowPlan
from core.sample.sample import Sample
from core.sufficiency.comparison import Alternative, compare_procedures
from core.validation.curves import Curves
from ui.common import state
from ui.common.widgets import progress

_STARTING = "Starting the engine. Just once after installing, this can take half a minute."
_started = threading.Event()


def warm_up() -> None:
    """Load the compiled engine, or compile it, before a visitor asks."""
    example = next(iter(EXAMPLES.values()))
    _ = Stages(example.frame, example.settings).curves
    _started.set()


def sample() -> Sample:
    return _stages().sample


def row_plan() -> RowPlan | None:
    """How the verdict takes the rows to hang together; None where there can be no verdict."""
    try:
        return sample().plan
    except InputError:
        return None


def curves() -> Curves:
    """Quick, so a page can draw them before the verdict is in."""
    with progress() as tell, nullcontext() if _started.is_set() else st.spinner(_STARTING):
        traced = _stages(tell).curves
    _started.set()
    return traced


def report() -> Report:
    """The whole check."""
    curves()
    with progress() as tell:
        found = _stages(tell).report
    if earlier := state.earlier_check():
        return state.cached("compared", lambda: found.beside(earlier), found, earlier, keep=1)
    return found


def alternatives() -> list[Alternative]:
    """Each procedure on the same rows. Ask for it last, as the first answer does not need it."""
    found = report()
    with progress() as tell:
        compare = partial(compare_procedures, found.sample, found.assessment, tell)
        return state.cached("procedures", compare, state.settings())


def report_if(**changes: Any) -> Report:
    """The check under other settings, leaving the visitor's own as they are."""
    frame, settings = state.table().frame, replace(state.settings(), **changes)
    with progress() as tell:
        return state.cached(
            "what if", lambda: Stages(frame, settings, tell).report, settings, keep=1
        )


def _stages(tell: Progress = silent) -> Stages:
    return Stages(state.table().frame, state.settings(), tell, state.cached)
