"""Cells of a DataFrame that no file could hold, and no regression can use."""

import sys
from collections.abc import Collection
from dataclasses import astuple

import numpy as np
import pandas as pd

from ..errors import ColumnError
from ..phrases import quoted
from ..settings import Settings
from ..tables.origin import file_row


def with_single_values(frame: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """Without the columns that hold lists and the like. One that would be used is refused."""
    for name in frame.columns[frame.dtypes == np.dtype(object)]:
        odd = ((row, what) for row, cell in enumerate(frame[name]) if (what := _oddness(cell)))
        if (found := next(odd, None)) is None:
            continue
        if settings.predictors is None or _mentions(astuple(settings), name):
            raise ColumnError(
                f"Column {quoted(name)} holds {found[1]} in row {file_row(frame, found[0])}. "
                "Make each of its cells one number or word, or name the predictors without it.",
                name,
            )
        frame = frame.drop(columns=name)
    return frame


def _oddness(cell: object) -> str | None:
    if isinstance(cell, list | dict | set | np.ndarray | pd.Series):
        return f"several values (a Python {type(cell).__name__})"
    if isinstance(cell, int) and abs(cell) > sys.float_info.max:
        return "a number too large to work with"
    return None


def _mentions(value: object, name: str) -> bool:
    if isinstance(value, Collection) and not isinstance(value, str):
        return any(_mentions(item, name) for item in value)
    return value == name
