"""The options for reading a table, which `check` and `ess` share."""

import argparse
from dataclasses import fields
from typing import Any

from core.errors import InputError
from core.report.export.reproduce import SEPARATOR_NAMES, from_argument
from core.tables import Table, read_table
from core.tables.table import Options

NAME: dict[str, Any] = {"metavar": "NAME", "type": from_argument}
NAMES: dict[str, Any] = NAME | {"nargs": "+", "action": "extend"}
CODES: dict[str, Any] = NAME | {"nargs": 2, "metavar": ("NAME", "VALUE"), "action": "append"}


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("reading the file").add_argument
    add("--sheet", **NAME, help="the sheet of a workbook, or the data set of an xpt file")
    add("--sheet-index", type=int, metavar="N", help="the sheet by its position, from 0")
    add("--header-row", type=int, metavar="N", help="the row of column names, from 1; 0 for none")
    add("--last-row", type=int, metavar="N", help="the last row of data, from 1")
    add("--decimal", choices=(".", ","), metavar="MARK", help="'.' or ','")
    add("--separator", metavar="MARK", help=f"',', ';', '|', ':', {', '.join(SEPARATOR_NAMES)}")
    add("--encoding", metavar="NAME", help="of text that is not read correctly, such as cp1251")
    add("--day-first", action=argparse.BooleanOptionalAction, help="01/02/2024 is in February")
    add("--pad-rows", action="store_true", help="short rows lack their last values")
    add("--as-text", **NAMES, help="columns to keep exactly as they are written")
    add("--stray-as-missing", **NAMES, help="columns of numbers in which text means missing")
    add("--keep-codes", **NAMES, help="columns whose codes labelled as no answer stay values")
    add("--skip-hidden", action="store_true", help="leave out the rows that the sheet hides")


def read(path: str, arguments: argparse.Namespace) -> Table:
    options = {field.name: getattr(arguments, field.name) for field in fields(Options)}
    options["separator"] = SEPARATOR_NAMES.get(arguments.separator, arguments.separator)
    options["sheet"] = arguments.sheet or arguments.sheet_index
    return read_table(path, **{name: value for name, value in options.items() if value is not None})


def code_pairs(pairs: list[list[str]] | None) -> tuple[tuple[str, float], ...]:
    """The columns and values of an option such as --missing-codes."""
    codes = []
    for name, value in pairs or ():
        try:
            codes.append((name, float(value)))
        except ValueError:
            raise InputError(
                f'The missing code for "{name}" must be a number, not "{value}".'
            ) from None
    return tuple(codes)
