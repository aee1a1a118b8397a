"""From columns of cells to columns of numbers, dates, truth values or text."""

from collections import Counter, defaultdict
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..phrases import listed, named, quoted
from .dates import read_dates
from .durations import read_durations
from .marks import FEW_CODES
from .numbers import Numbers
from .origin import Problem
from .spellings import MISSING_TEXT, as_mask, matches, means_missing, without
from .table import Contents, Mask, Options, check_size
from .ticks import find_ticks
from .words import merge_levels

_TRUE = pa.array(["true", "wahr", "vrai", "verdadero"])
_FALSE = pa.array(["false", "falsch", "faux", "falso"])


class Converter:
    """Adds columns to the contents, and says in a few notes what it did to all of them."""

    def __init__(self, contents: Contents, options: Options) -> None:
        self._contents, self._options = contents, options
        self._changed: dict[str, list[str]] = defaultdict(list)  # what was done, to which columns
        self._missing: Counter[str] = Counter()
        self._with_missing: list[str] = []

    def add(self, name: str, cells: pa.Array, numbers: Numbers) -> None:
        """Add a column, given how its cells read as numbers."""
        plain = numbers.plain or name in self._options.as_text
        if not plain and (ticks := find_ticks(cells)):
            self._add_ticks(name, cells, ticks)
        else:
            self._contents.columns[name] = self._convert(name, cells, numbers)

    def note(self, change: str, name: str) -> None:
        """Say that this was done to the column."""
        self._changed[change].append(name)

    def notes(self) -> list[str]:
        notes = [f"{change} in {named(names)}." for change, names in self._changed.items()]
        if self._missing:
            spellings = [
                f"{quoted(word)} ({count:,} cell{'s' * (count > 1)})"
                for word, count in self._missing.most_common()
            ]
            names = named(self._with_missing)
            notes.append(f"Taken as missing: {listed(spellings, 12)}, in {names}.")
        return notes

    def _add_ticks(self, name: str, cells: pa.Array, ticks: dict[str, list[str]]) -> None:
        """A few combinations make a category; more would have too few rows each."""
        places = pc.index_in(cells, pa.array(ticks)).fill_null(-1).to_numpy()
        self._count_missing(name, cells.filter(places < 0).drop_null())
        if len(ticks) <= FEW_CODES:
            self.note("Lists of ticked options were read as categories", name)
            self._contents.columns[name] = pd.Categorical.from_codes(places, pd.Index(ticks))
            return
        self.note("Lists of ticked options were split into a column for each option", name)
        options = {option for parts in ticks.values() for option in parts}
        check_size(len(cells), len(self._contents.columns) + len(options))
        for option in sorted(options, key=lambda option: option.rjust(2)):
            ticked = np.array([*(option in parts for parts in ticks.values()), np.nan])
            self._contents.columns[f"{name}: {option}"] = ticked[places]

    def _convert(self, name: str, cells: pa.Array, numbers: Numbers) -> Any:
        if name in self._options.as_text:
            return _as_text(cells)
        if numbers.is_numeric:
            return self._numbers(name, cells, numbers)
        if durations := read_durations(cells):
            return self._numbers(name, cells, durations)
        dates = read_dates(cells, self._options.day_first)
        if dates is None:
            return self._text(name, cells)
        if dates.unclear is not None:
            doubt = "which could have the day or the month first. Choose the order of dates."
            return self._unclear(name, cells, "date", dates.unclear, doubt, "day_first")
        if not self._accept_strays(name, cells, "date", dates.stray):
            return _as_text(cells)
        self._count_missing(name, cells.filter(means_missing(cells)))
        return dates.values

    def _numbers(self, name: str, cells: pa.Array, numbers: Numbers) -> Any:
        if numbers.unclear is not None:
            doubt = "which reads differently with a decimal point and a decimal comma. Choose "
            doubt += "the decimal mark."
            return self._unclear(name, cells, "number", numbers.unclear, doubt, "decimal")
        if name not in self._options.stray_as_missing and are_labels(cells, numbers):
            word = quoted(cells.filter(numbers.stray)[0].as_py())
            self.note(f"Numbers beside {word} were read as categories", name)
            return self._text(name, cells)
        if not self._accept_strays(name, cells, "number", numbers.stray):
            return _as_text(without(cells, means_missing(cells)))
        for change in numbers.changes:
            self.note(change, name)
        self._count_missing(name, numbers.missing)
        values = numbers.values
        if not values[0].is_integer() or not (values == np.floor(values)).all():
            return values
        if np.abs(values).max() < 2**53:
            return values.astype(np.int64)
        try:  # long codes, which floats would round into one another
            return cells.cast(pa.int64()).to_numpy()
        except pa.ArrowInvalid:
            return values

    def _text(self, name: str, cells: pa.Array) -> Any:
        blank = as_mask(pc.is_in(cells, MISSING_TEXT))
        if blank.any():
            self._count_missing(name, cells.filter(blank))
            cells = without(cells, blank)
        if cells.null_count == len(cells):
            return np.full(len(cells), np.nan)
        if matches(cells.drop_null()[:1], r"(?i)^[tfvw][a-z]{3,8}$").all():
            lower = pc.utf8_lower(cells)
            true, false = (as_mask(pc.is_in(lower, words)) for words in (_TRUE, _FALSE))
            if (true | false).sum() == len(cells) - cells.null_count:
                return pd.arrays.BooleanArray(true, ~(true | false)) if cells.null_count else true
        cells, merged = merge_levels(cells)
        if merged:
            self.note(f"Read {listed(merged)}", name)
        return _as_text(cells)

    def _accept_strays(
        self, name: str, cells: pa.Array, kind: Literal["number", "date"], stray: Mask
    ) -> bool:
        """Whether the column can be converted. If not, its problem is recorded."""
        if not stray.any():
            return True
        if name in self._options.stray_as_missing:
            self._count_missing(name, cells.filter(stray))
            return True
        first = int(stray.argmax())
        row = int(self._contents.file_rows[first])
        message = stray_message(name, kind, row, cells[first].as_py(), int(stray.sum()))
        self._contents.problems[name] = Problem(kind, message, "stray_as_missing")
        return False

    def _unclear(
        self,
        name: str,
        cells: pa.Array,
        kind: Literal["number", "date"],
        at: int,
        doubt: str,
        option: str,
    ) -> Any:
        row, cell = self._contents.file_rows[at], quoted(cells[at].as_py())
        message = f"Column {quoted(name)} has {cell} in row {row}, {doubt}"
        self._contents.problems[name] = Problem(kind, message, option)
        return _as_text(cells)

    def _count_missing(self, name: str, spelled: pa.Array | None) -> None:
        if spelled is not None and len(spelled):
            self._missing.update(spelled.to_pylist())
            self._with_missing.append(name)


def are_labels(cells: pa.Array, numbers: Numbers) -> bool:
    """Whether the text among these numbers shows them to be codes or IDs, not measurements."""
    if not numbers.stray.any():
        return False
    words = cells.filter(numbers.stray).unique()
    values = numbers.values[np.isfinite(numbers.values)]
    distinct = np.unique(values)
    if not len(distinct) or (distinct != np.floor(distinct)).any() or matches(words, "^[#=]").any():
        return False
    if len(distinct) <= FEW_CODES:  # 4, 6, 8 and "rotary"
        return bool(len(words) <= FEW_CODES and len(values) >= 3 * len(distinct))
    if distinct[0] in (0, 1) and len(distinct) > 0.9 * distinct[-1]:  # 135, 136 and "136A"
        return bool(matches(words, r"^(?:\d+[-. ]?[A-Za-z]|[A-Z])$").all())
    # Numbers that do not count up could be amounts, as "12k" and "3 m" are.
    is_id = matches(words, r"^(?:[A-Za-z]{1,3}-?\d+[A-Za-z]*|\d+[a-fA-F]|\d+[A-Z]{2}|[A-Z]{1,3})$")
    return bool(len(words) >= 3 and is_id.mean() > 0.8)


def stray_message(name: str, kind: str, row: int, cell: object, count: int) -> str:
    others = f", and {count - 1:,} more such cell{'s' * (count > 2)}" if count > 1 else ""
    return (
        f"Column {quoted(name)} holds {kind}s, but row {row} has {quoted(cell)}{others}. "
        "Correct the file, read such cells as missing, or leave the column out."
    )


def _as_text(cells: pa.Array) -> Any:
    return pd.array(cells, dtype="str")
