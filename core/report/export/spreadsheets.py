"""Tables as CSV and xlsx, in which a column's name can never become a formula or a link."""

import csv
import io
import math
import re
from collections.abc import Mapping
from datetime import datetime
from typing import Any

import pandas as pd

CSV_ENCODING = "utf-8-sig"  # with the mark by which Excel knows UTF-8

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r\n]")
_WIDEST = 90  # characters


def csv_text(table: pd.DataFrame) -> str:
    """Text that a spreadsheet would run gets a leading apostrophe, as CSV has no other guard."""
    guarded = table.astype(object).map(_guarded)
    guarded.columns = pd.Index(map(_guarded, table.columns))
    return guarded.to_csv(index=False, quoting=csv.QUOTE_NONNUMERIC, lineterminator="\n")


def _guarded(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def workbook(tables: Mapping[str, pd.DataFrame]) -> bytes:
    """One sheet for each table."""
    from xlsxwriter import Workbook

    file = io.BytesIO()
    with Workbook(file, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # the same result, the same bytes
        bold = book.add_format({"bold": True})
        wrapped = book.add_format({"text_wrap": True, "valign": "top"})
        for name, table in tables.items():
            sheet = book.add_worksheet(name.replace("_", " ").capitalize())
            sheet.freeze_panes(1, 0)
            for column, heading in enumerate(table.columns):
                values = table[heading].tolist()
                width = max(len(v) if isinstance(v, str) else 10 for v in [heading, *values])
                sheet.set_column(column, column, min(width + 2, _WIDEST), wrapped)
                sheet.write_string(0, column, heading, bold)
                for row, value in enumerate(values, start=1):
                    _write(sheet, row, column, value)
    return file.getvalue()


def _write(sheet: Any, row: int, column: int, value: Any) -> None:
    """By type, since `write` takes "{=…}" for a formula whatever its options say."""
    if isinstance(value, str):
        sheet.write_string(row, column, value)
    elif isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif not pd.isna(value) and math.isfinite(value):
        sheet.write_number(row, column, value)
