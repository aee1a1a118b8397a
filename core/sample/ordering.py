"""A time column, as numbers to sort the rows by."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import ColumnError, InputError
from ..tables.origin import file_row
from .columns import describe_column, name_words
from .weights import read_numbers, within_bounds

YEARS = (1700, 2100)
# How many there are in a year. Days number 12 × 31, so that none spills into the next month.
_QUARTER = re.compile(r"^(\d{4})[ :-]?[Qq]([1-4])$")
_PARTS_OF_YEAR = {"quarter": 4, "qtr": 4, "season": 4, "month": 12, "week": 53, "day": 372}
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_NAMED_PARTS = {
    word: number
    for words in (_MONTHS, ["q1", "q2", "q3", "q4"])
    for number, word in enumerate(words, 1)
}


def time_values(frame: pd.DataFrame, name: str) -> NDArray[np.float64]:
    """Numbers as they are, dates as seconds since 1970, ordered levels as their rank.

    Missing times are NaN. Other text is refused: alphabetical order is not time order.
    """
    if problem := describe_column(frame, name).problem:
        raise ColumnError(problem, name)
    column = frame[name]
    if isinstance(column.dtype, pd.CategoricalDtype):
        if column.dtype.ordered and not pd.api.types.is_numeric_dtype(column.cat.categories):
            return np.where(column.isna(), np.nan, column.cat.codes.to_numpy(dtype=float))
        column = pd.Series(np.asarray(column))
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    if column.dtype.kind == "m":
        return np.asarray(column.dt.total_seconds(), dtype=np.float64)
    if (
        column.dtype.kind != "M"
        and pd.to_numeric(column, errors="coerce").count() == column.count()
    ):
        return within_bounds(read_numbers(frame, name, "time column"), frame, name, "time column")

    if column.dtype.kind != "M":  # a quarter, such as "1950 Q1", stands for its first day
        column = column.astype("str").str.replace(_QUARTER, _first_day, regex=True)
    dates = pd.to_datetime(column, format="ISO8601", errors="coerce", utc=True)
    unordered = np.flatnonzero((dates.isna() & column.notna()).to_numpy())
    if unordered.size:
        # Among numbers, blame the one cell that is not a number.
        is_text = pd.to_numeric(column.iloc[unordered], errors="coerce").isna().to_numpy()
        position = int(unordered[is_text.argmax()])
        raise InputError(
            f'The time column "{name}" cannot be put in order: row {file_row(frame, position)} '
            f'holds "{column.iloc[position]}". Use numbers, or dates such as 2024-03-31.'
        )
    since_1970 = dates - pd.Timestamp(0, unit="s", tz="UTC")
    return np.asarray(since_1970.dt.total_seconds(), dtype=np.float64)


def _first_day(quarter: re.Match[str]) -> str:
    return f"{quarter[1]}-{3 * int(quarter[2]) - 2:02}-01"


def parts_of_year(names: Sequence[str]) -> tuple[str, ...]:
    """The columns that are named for one, from the coarsest to the finest."""
    short = {name: words for name in names if len(words := name_words(name).split()) <= 2}
    return tuple(name for part in _PARTS_OF_YEAR for name in short if part in short[name])


def dated_within_year(frame: pd.DataFrame, year: str, parts: Sequence[str]) -> NDArray[np.float64]:
    """The year, and as its fraction the quarter, month or day: the coarsest part first."""
    times = time_values(frame, year).copy()
    for name in parts:
        share = 1 / next(_PARTS_OF_YEAR[w] for w in name_words(name).split() if w in _PARTS_OF_YEAR)
        times += (_part_values(frame, name) - 1.0) * share
    return times


def _part_values(frame: pd.DataFrame, name: str) -> NDArray[np.float64]:
    """Also of words: "March" is 3, and so is "Q3"."""
    if frame[name].dtype.kind not in "iuf":
        words = frame[name].astype("str").str.strip().str.lower().str[:3].map(_NAMED_PARTS)
        if words.count() == frame[name].count():
            return np.asarray(words, float)
    return time_values(frame, name)


def time_unit(frame: pd.DataFrame, name: str, times: NDArray[np.float64]) -> str:
    """What the column's `time_values` count: "second" for dates, "year", …; empty if unknown."""
    if pd.to_numeric(frame[name].dropna().iloc[:1].astype("str"), errors="coerce").isna().all():
        return "" if isinstance(frame[name].dtype, pd.CategoricalDtype) else "second"
    words = [word.removesuffix("s") for word in name_words(name).split()]
    named = [word for word in ("year", "quarter", "month", "week", "day", "hour") if word in words]
    return "year" if YEARS[0] <= times.min() <= times.max() <= YEARS[1] else [*named, ""][0]
