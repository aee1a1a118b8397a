"""A table as it was read, and the choices that steer the reading."""

from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import InputError
from ..limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED_BYTES
from .origin import Labels, Problem

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
RawRows = tuple[tuple[str, ...], ...]


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    notes: tuple[str, ...] = ()  # what was skipped or reinterpreted
    name: str = ""  # of the file, without its folder
    sha256: str = ""
    format: str = "text"  # or cmdstan, workbook, sav, dta, sas7bdat, xpt, parquet
    sheets: tuple[str, ...] = ()  # of a workbook, or the data sets of an xpt file
    sheet: str | None = None
    header_row: int | None = None  # from 1; 0: no header; None: the format names its columns
    decimal: str | None = None  # None where the format stores numbers as numbers
    separator: str | None = None
    top: RawRows = ()  # the file's first rows as they stand, to choose a header row from
    hidden_rows: int = 0  # of the sheet, whether or not they were read


class ReadError(InputError):
    """A file that could not be read, with what a user needs to choose other options."""

    def __init__(self, message: str, option: str | None = None) -> None:
        super().__init__(message)
        self.option = option  # the argument of `read_table` that may settle it
        self.sheets: tuple[str, ...] = ()
        self.top: RawRows = ()


@dataclass(frozen=True)
class Options:
    """The arguments of `read_table`, which explains them."""

    sheet: str | int | None = None
    header_row: int | None = None
    decimal: str | None = None
    last_row: int | None = None
    separator: str | None = None
    encoding: str | None = None
    day_first: bool | None = None
    pad_rows: bool = False
    as_text: tuple[str, ...] = ()
    stray_as_missing: tuple[str, ...] = ()
    keep_codes: tuple[str, ...] = ()
    skip_hidden: bool = False

    def __post_init__(self) -> None:
        if self.decimal not in (None, ".", ","):
            raise ReadError(f'The decimal mark must be "." or ",", not "{self.decimal}".')
        if self.separator not in (None, "", *",;\t| :"):
            raise ReadError(
                "The separator must be a comma, semicolon, tab, bar, colon or space, or empty "
                "for a single column."
            )
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            raise ReadError(f'There is no encoding "{self.encoding}".', "encoding") from None
        for what, row in (("header row", self.header_row), ("last row", self.last_row)):
            if row is not None and not (isinstance(row, int | np.integer) and row >= 0):
                raise ReadError(f"The {what} must be a row number, counted from 1, not {row}.")

    def given(self) -> dict[str, Any]:
        """Those that differ from their defaults."""
        values = {f.name: (getattr(self, f.name), f.default) for f in fields(self)}
        return {name: value for name, (value, default) in values.items() if value != default}


@dataclass
class Contents:
    """The columns of a file, gathered as they are read."""

    file_rows: Rows
    notes: list[str] = field(default_factory=list)
    columns: dict[str, Any] = field(default_factory=dict)
    problems: dict[str, Problem] = field(default_factory=dict)
    labels: dict[str, Labels] = field(default_factory=dict)
    weight: str | None = None
    encoding: str | None = None  # where it was only assumed


def check_size(rows: int, columns: int, margin: float = 1.0, advice: str = "") -> None:
    """Refuse a table past the limits. A margin leaves room for titles and empty rows."""
    for count, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_CELLS, f"cells ({rows:,} rows by {columns:,} columns)"),
    ):
        if count > limit * margin:
            raise ReadError(
                f"The file has {count:,} {what}; the limit is {limit:,}. "
                + (advice or "Keep only the rows and columns that you need.")
            )


def check_unpacked(size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise ReadError(
            f"The file unpacks to more than {MAX_UNPACKED_BYTES / 1e6:,.0f} MB, the limit."
        )
