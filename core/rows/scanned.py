"""The columns that might say which group a row is in, or when it was taken."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..errors import InputError
from ..sample.columns import name_words
from ..sample.ordering import YEARS, time_values
from ..sample.rows import alone_where_missing
from ..sample.unit_names import Meaning, meaning_of

FEWEST_LEVELS = 8  # a column with fewer is an ordinary factor, unless its name says otherwise

_MOST_COLUMNS = 60  # that are looked at: the promising ones, then the leftmost
_EVEN = 0.85  # Kish's number of levels over their count
_TIME_NAME = re.compile(
    r"(.* )?(date|datetime|timestamp|time|year|yr|quarter|qtr|month|week|day|hour|period|wave|visit"
    r"|datum|fecha|jahr|année|año)s?( .*)?|t"
)
_ISO_DATE = re.compile(r"\d{4}-\d\d")


@dataclass(frozen=True, eq=False)
class ScannedColumn:
    """A column, on the rows in use and in their order."""

    name: str
    values: Floats  # NaN where missing; for words, codes in the order that the file meets them
    is_words: bool = False
    is_time: bool = False  # the values are then in time order
    is_date: bool = False

    @cached_property
    def meaning(self) -> Meaning | None:
        return "category" if self.is_time or names_a_time(self.name) else meaning_of(self.name)

    @cached_property
    def is_whole(self) -> bool:
        return not any((part > np.floor(part)).any() for part in (self.values[:2], self.values))

    @cached_property
    def is_complete(self) -> bool:
        return not np.isnan(self.values).any()

    @cached_property
    def codes(self) -> Ints:
        """Each row's level, in order of value. A gap is a level of its own."""
        return alone_where_missing(pd.factorize(self.values, sort=True)[0])

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.codes)

    @property
    def effective_levels(self) -> float:
        """Kish's count, in which rare levels hardly figure."""
        return float(len(self.codes) ** 2 / (self.sizes @ self.sizes))

    @cached_property
    def is_planned(self) -> bool:
        """Laid out and not measured: every step is there, and about equally often."""
        if not (self.is_whole and self.is_complete):
            return False
        levels = len(self.sizes)
        dense = self.is_words or levels < FEWEST_LEVELS or np.ptp(self.values) < 2 * levels
        return bool(dense and self.effective_levels > _EVEN * levels)

    @cached_property
    def filled(self) -> Floats:
        if self.is_complete:
            return self.values
        return np.nan_to_num(self.values, nan=float(np.nanmean(self.values)))

    @property
    def is_year(self) -> bool:
        return self.is_time and _are_years(self.values)


def scan_columns(frame: pd.DataFrame, rows: Ints) -> list[ScannedColumn]:
    """Those that vary in these rows of the frame."""
    names = frame.columns.tolist()
    if len(names) > _MOST_COLUMNS:
        numeric = {name for name, dtype in frame.dtypes.items() if dtype.kind in "iuf"}
        names.sort(key=lambda n: n in numeric and not (meaning_of(n) or names_a_time(n)))
    columns = (_scanned(frame, name, rows) for name in names[:_MOST_COLUMNS])
    return [c for c in columns if np.fmin.reduce(c.values) < np.fmax.reduce(c.values)]


def _scanned(frame: pd.DataFrame, name: str, rows: Ints) -> ScannedColumn:
    column, is_time = frame[name], names_a_time(name)
    if column.dtype.kind in "iuf":
        values = column.to_numpy(float, na_value=np.nan)[rows]
        values[np.isinf(values)] = np.nan
        is_time = is_time or (not meaning_of(name) and _are_years(values))
        return ScannedColumn(name, values, is_time=is_time)
    is_date = column.dtype.kind == "M" or bool(_ISO_DATE.match(str(column.iloc[rows[0]])))
    try:
        if is_date or is_time:
            return ScannedColumn(name, time_values(frame, name)[rows], False, True, is_date)
    except InputError:
        pass  # words such as "morning" cannot be put in order
    codes = pd.factorize(column.astype("str") if column.dtype == object else column)[0][rows]
    return ScannedColumn(name, np.where(codes < 0, np.nan, codes), is_words=True)


def names_a_time(name: str) -> bool:
    return bool(_TIME_NAME.fullmatch(name_words(name)))


def _are_years(values: Floats) -> bool:
    """Whatever the column's name: whole numbers of that size, and none skipped."""
    in_range = YEARS[0] <= values.min() <= values.max() <= YEARS[1]
    return bool(in_range and (np.diff(np.unique(values)) == 1).all())
