"""From columns of cells to columns of numbers, dates, truth values or text."""

from collections import Counter, defaultdict
from typing import Any, Literal

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..phrases import listed, named, quoted
from .dates import read_dates
from .numbers import Numbers
from .origin import Problem
from .spellings import MISSING_TEXT, as_mask, matches, means_missing, without
from .table import Contents, Mask, Options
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
        self._contents.columns[name] = self._convert(name, cells, numbers)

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

    def _convert(self, name: str, cells: pa.Array, numbers: Numbers) -> Any:
        if name in self._options.as_text:
            return _as_text(cells)
        if numbers.is_numeric:
            return self._numbers(name, cells, numbers)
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
        if not self._accept_strays(name, cells, "number", numbers.stray):
            return _as_text(without(cells, means_missing(cells)))
        for change in numbers.changes:
            self._changed[change].append(name)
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
            self._changed[f"Read {listed(merged)}"].append(name)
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


def stray_message(name: str, kind: str, row: int, cell: object, count: int) -> str:
    others = f", and {count - 1:,} more such cell{'s' * (count > 2)}" if count > 1 else ""
    return (
        f"Column {quoted(name)} holds {kind}s, but row {row} has {quoted(cell)}{others}. "
        "Correct the file, read such cells as missing, or leave the column out."
    )


def _as_text(cells: pa.Array) -> Any:
    return pd.array(cells, dtype="str")
