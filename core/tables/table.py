"""A table as it was read, and the choices that steer the reading."""

from dataclasses import dataclass

import pandas as pd


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    notes: tuple[str, ...] = ()  # what was skipped or reinterpreted
    name: str = ""  # of the file, without its folder
    sha256: str = ""
    format: str = "text"  # or cmdstan, workbook, sav, dta, sas7bdat, xpt, parquet
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    header_row: int | None = None  # from 1; 0: no header; None: the format names its columns
    decimal: str | None = None  # None where numbers are stored as numbers
    separator: str | None = None
