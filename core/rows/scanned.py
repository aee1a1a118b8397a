"""The columns that might say which group a row is in, or when it was taken."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import InputError
from ..sample.columns import name_words
from ..sample.ordering import time_values
from ..sample.sample import Sample
from ..sample.unit_names import names_a_unit

_MOST_COLUMNS = 60  # that are looked at: the promising ones, then the leftmost
_GLANCE = 20  # values that tell whether a column holds whole numbers
_TIME_NAME = re.compile(
    r"(.* )?(date|datetime|timestamp|time|year|yr|quarter|month|week|day|hour|period|wave|visit"
    r"|datum|fecha|jahr|année|año)s?( .*)?|t"
)
_CALENDAR_NAME = re.compile(r"(.* )?(weekday|season|age|decade)s?( .*)?")
_PART_OF_YEAR = re.compile(r"(.* )?(quarter|qtr|season|month|week|day)( .*)?")
_ISO_DATE = re.compile(r"\d{4}-\d\d")
_YEARS = (1700, 2100)


@dataclass(frozen=True, eq=False)
class ScannedColumn:
    """A column, on the sample's rows and in the sample's order."""

    name: str
    values: Floats  # NaN where missing; for words, codes from 0
    is_words: bool
    is_time: bool  # the values are then in time order
    is_calendar: bool  # a time, or a stage of one: its levels are no sample of anything
    names_a_unit: bool

    @property
    def is_year(self) -> bool:
        return self.is_time and _are_years(self.values)

    @property
    def divides_year(self) -> bool:
        return bool(_PART_OF_YEAR.fullmatch(name_words(self.name)))

    @cached_property
    def is_whole(self) -> bool:
        return _whole(self.values[:_GLANCE]) and _whole(self.values)


class ScannedColumns:
    def __init__(self, frame: pd.DataFrame, sample: Sample) -> None:
        self._frame, self._sample = frame, sample
        settings = sample.settings
        taken = {settings.response, settings.weights, settings.test_rows}
        names = [name for name in frame.columns.tolist() if name not in taken]
        if len(names) > _MOST_COLUMNS:
            kinds = dict(zip(frame.columns.tolist(), frame.dtypes.tolist(), strict=True))
            names.sort(key=lambda name: kinds[name].kind in "iuf" and not _promising(name))
        self.clues = [self._clue(name) for name in names[:_MOST_COLUMNS]]

    @property
    def times(self) -> list[ScannedColumn]:
        """Those that put every row in order: the more finely, the earlier."""
        known = [clue for clue in self.clues if clue.is_time and np.isfinite(clue.values).all()]
        return sorted(known, key=lambda clue: -len(np.unique(clue.values)))

    def _clue(self, name: str) -> ScannedColumn:
        words = name_words(name)
        is_time = bool(_TIME_NAME.fullmatch(words))
        is_calendar = is_time or bool(_CALENDAR_NAME.fullmatch(words))
        values, is_words, is_date = self._read(name, is_time)
        if is_words:
            is_time = False
        elif not is_time and _YEARS[0] <= values[0] <= _YEARS[1] and not names_a_unit(name):
            is_time = _are_years(values)
        is_time, is_calendar = is_time or is_date, is_calendar or is_time or is_date
        return ScannedColumn(name, values, is_words, is_time, is_calendar, names_a_unit(name))

    def _read(self, name: str, named_as_time: bool) -> tuple[Floats, bool, bool]:
        """The values, whether they are words, and whether they are dates."""
        rows, variable = self._sample.positions, self._sample.variables.get(name)
        if variable and variable.levels is None and not named_as_time:
            return variable.values, False, False
        column = self._frame[name]
        if column.dtype.kind in "iuf" and not (variable and variable.levels and not named_as_time):
            values = column.to_numpy(float, na_value=np.nan)[rows]
            return np.where(np.isfinite(values), values, np.nan), False, False
        is_date = column.dtype.kind == "M" or bool(_ISO_DATE.match(str(column.iloc[rows[0]])))
        try:
            if is_date or named_as_time:
                return time_values(self._frame, name)[rows], False, is_date
        except InputError:
            pass  # words such as "morning" cannot be put in order
        codes = pd.factorize(column.astype("str") if column.dtype == object else column)[0][rows]
        return np.where(codes < 0, np.nan, codes), True, False


def _promising(name: str) -> bool:
    return names_a_unit(name) or bool(_TIME_NAME.fullmatch(name_words(name)))


def _whole(values: Floats) -> bool:
    return not (values > np.floor(values)).any()


def _are_years(values: Floats) -> bool:
    """Whatever the column's name: whole numbers of that size, and none skipped."""
    years = np.unique(values)
    return bool(years[0] >= _YEARS[0] and years[-1] <= _YEARS[1] and (np.diff(years) == 1).all())


def is_pinned(name: str, sample: Sample) -> bool:
    """Whether the user asked for a term of this column, so that it must stay a candidate."""
    settings = sample.settings
    return (
        name == settings.focus_term
        or name in settings.forced
        or any(name in term.sources for term in sample.forced)
        or any(name in term[1:] for term in settings.extra_terms)
    )
