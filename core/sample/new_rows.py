"""Cells of new rows that stand for no value. Each becomes a gap, and spoils no other row."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..arrays import Bools
from ..phrases import quoted
from ..tables.dates import read_dates
from ..tables.numbers import Convention, read_numbers
from ..tables.origin import decimal_mark, origin, read_problem
from ..tables.spellings import matches
from ..tables.table import Table
from .encoder import Encoder, RowNotes, limits
from .lags import Lags
from .missing_codes import holds, is_telling, spelled, without_codes
from .variables import Variable
from .weights import LARGEST


def with_gaps(
    frame: pd.DataFrame, encoder: Encoder, lags: Lags | None, notes: RowNotes
) -> pd.DataFrame:
    """For what cannot be read, and for the fitted table's codes wherever they are out of place."""
    settings, series = encoder.settings, _series(encoder, lags)
    frame = without_codes(frame, settings.missing_codes)
    codes = sorted({code for _, code in settings.missing_codes if is_telling(code)})
    for name, fitted in {**encoder.filler.variables, **series}.items():
        if name not in frame.columns or fitted.levels:
            continue
        column, gaps = _read(frame, name, fitted.is_date)
        if gaps.sum() == frame[name].count():  # the wrong column, which is refused
            continue
        said = notes if name in encoder.inputs or name in series else RowNotes(len(frame))
        what = "a date" if fitted.is_date else "a usable number"
        said.add(gaps, f"{quoted(name)} is not {what}, and was taken as a gap.")
        low, high = limits(np.nanmin(fitted.values), np.nanmax(fitted.values))
        for code in codes:
            if not (low <= code <= high or (name, code) in settings.real_values):
                said.add(rows := holds(column, code), f'{spelled(code)} is a code for "missing".')
                gaps = gaps | rows
        frame[name] = column.mask(gaps) if gaps.any() else column
    return frame


def reading_notes(table: Table) -> list[str]:
    """Those that still hold for new rows, where a stray cell needs no correcting."""
    problems = filter(None, (read_problem(table.frame, name) for name in table.frame.columns))
    settled = {problem.message for problem in problems if problem.option == "stray_as_missing"}
    return [note for note in table.notes if note not in settled]


def _series(encoder: Encoder, lags: Lags | None) -> dict[str, Variable]:
    """The columns that lags or changes are taken of, as the table had them."""
    past, settings = lags.past if lags else encoder.past, encoder.settings
    if past is None:
        return {}
    values = dict(past.numbers)
    if not (lags and lags.outcome):
        y = past.response
        values[settings.response] = np.exp(y) - settings.plus_one if settings.log_response else y
    dates = {name for name, each in encoder.filler.variables.items() if each.is_date}
    return {name: Variable(name, each, is_date=name in dates) for name, each in values.items()}


def _read(frame: pd.DataFrame, name: str, as_dates: bool) -> tuple["pd.Series[Any]", Bools]:
    """The column as far as it can be read, and the cells that cannot."""
    column, none = frame[name], np.zeros(len(frame), bool)
    if column.dtype.kind == "f":
        return column, np.abs(column.to_numpy(float, na_value=np.nan)) > LARGEST
    problem = read_problem(frame, name)
    is_in_doubt = problem and problem.option != "stray_as_missing"  # for the whole file
    if is_in_doubt or not (column.dtype == object or isinstance(column.dtype, pd.StringDtype)):
        return column, none
    cells = pa.array(column.astype("str").str.strip().to_numpy(), pa.string(), from_pandas=True)
    if as_dates:
        source = origin(frame)
        dates = read_dates(cells, source.options.get("day_first") if source else None)
        if dates is None or dates.unclear is not None or not dates.stray.any():
            return column, none
        return pd.Series(dates.values, frame.index), dates.stray
    numbers = read_numbers(cells, Convention(decimal_mark(frame)))
    stray = numbers.stray | (np.abs(numbers.values) > LARGEST)
    if numbers.unclear is not None:  # 1,200 may be a thousand times 1.2
        stray |= matches(cells, ",")
    return pd.Series(numbers.values, frame.index), stray
