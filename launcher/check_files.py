"""Where `samplecheck check` gets its table, and the files that it saves."""

import argparse
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any

from core.errors import InputError
from core.report.export.reproduce import SEPARATOR_NAMES, from_argument
from core.report.export.sources import example_table, simulated_table
from core.report.report import Report
from core.sample.examples import EXAMPLES
from core.sample.simulate import Simulation
from core.tables import Table, read_table
from core.tables.table import Options

from .cli import add_shared_arguments

NAME: dict[str, Any] = {"metavar": "NAME", "type": from_argument}
NAMES: dict[str, Any] = NAME | {"nargs": "+", "action": "extend"}

_CSV_TABLES = ("curves", "coefficients")


def add_sources(parser: argparse.ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("file", nargs="?", metavar="FILE", help="a table: CSV, Excel, SPSS, Stata, SAS, …")
    add("--example", metavar="NAME", help=f"or a worked example: {', '.join(EXAMPLES)}")
    add("--simulate", nargs="+", metavar="KEY=VALUE", help="or a simulation: rows=80 noise=0.5")


def add_file_options(parser: argparse.ArgumentParser) -> None:
    add_shared_arguments(parser)
    add = parser.add_argument_group("reading an awkward file").add_argument
    add("--sheet-index", type=int, metavar="N", help="the sheet by its position, from 0")
    add("--last-row", type=int, metavar="N", help="the last row of data, from 1")
    add("--separator", metavar="MARK", help=f"',', ';', '|', ':', {', '.join(SEPARATOR_NAMES)}")
    add("--encoding", metavar="NAME", help="of text that is not read correctly, such as cp1251")
    add("--day-first", action=argparse.BooleanOptionalAction, help="01/02/2024 is in February")
    add("--pad-rows", action="store_true", help="short rows lack their last values")
    add("--as-text", **NAMES, help="columns to keep exactly as they are written")
    add("--stray-as-missing", **NAMES, help="columns of numbers in which text means missing")

    add = parser.add_argument_group("saving the result").add_argument
    add("--html", type=Path, metavar="FILE", help="the full report, as one page")
    add("--xlsx", type=Path, metavar="FILE", help="the summary and the tables, as a workbook")
    add("--csv", type=Path, metavar="FOLDER", help="curves.csv and coefficients.csv")


def load(arguments: argparse.Namespace) -> Table:
    if arguments.example is not None:
        return example_table(arguments.example)
    if arguments.simulate:
        return simulated_table(_simulation(arguments.simulate))
    options = {field.name: getattr(arguments, field.name) for field in fields(Options)}
    options["separator"] = SEPARATOR_NAMES.get(arguments.separator, arguments.separator)
    options["sheet"] = from_argument(arguments.sheet) if arguments.sheet else arguments.sheet_index
    return read_table(arguments.file, **{k: v for k, v in options.items() if v is not None})


def require_writable(arguments: argparse.Namespace) -> None:
    """Before the work is done, and so that no result can replace the data."""
    for path in filter(None, (arguments.html, arguments.xlsx, arguments.csv)):
        if not path.parent.is_dir():
            raise InputError(f'"{path}" cannot be saved: there is no folder "{path.parent}".')
    for path in filter(None, (arguments.html, arguments.xlsx, *_csv_paths(arguments))):
        if arguments.file and path.exists() and path.samefile(arguments.file):
            raise InputError(f'Saving to "{path}" would overwrite the data. Choose another name.')


def save(report: Report, arguments: argparse.Namespace) -> None:
    try:
        if arguments.html:
            report.to_html(arguments.html)
        if arguments.xlsx:
            report.to_xlsx(arguments.xlsx)
        for path in _csv_paths(arguments):
            path.parent.mkdir(exist_ok=True)
            report.to_csv(path.stem, path)
    except OSError as error:
        what = f'"{error.filename}"' if error.filename else "The result"
        raise InputError(f"{what} cannot be saved: {error.strerror}.") from error


def _csv_paths(arguments: argparse.Namespace) -> list[Path]:
    return [arguments.csv / f"{table}.csv" for table in _CSV_TABLES] if arguments.csv else []


def _simulation(pairs: list[str]) -> Simulation:
    recipe = asdict(Simulation())
    for key, _, value in (pair.partition("=") for pair in pairs):
        if key not in recipe:
            raise InputError(f'A simulation has no "{key}". Choose from {", ".join(recipe)}.')
        try:
            recipe[key] = type(recipe[key])(value)
        except ValueError:
            recipe[key] = value  # which Simulation refuses, saying what it takes
    return Simulation(**recipe)
