"""Where `samplecheck check` gets its table, and the files that it saves."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from core.errors import InputError
from core.report.report import Report
from core.sample.examples import EXAMPLES
from core.sample.simulate import Simulation
from core.sample.sources import example_table, simulated_table
from core.tables import Table

from .cli import add_json_option
from .tables import add_reading_options, read

_CSV_TABLES = ("curves", "coefficients")


def add_sources(parser: argparse.ArgumentParser) -> None:
    add = parser.add_mutually_exclusive_group(required=True).add_argument
    add("file", nargs="?", metavar="FILE", help="a table: CSV, Excel, SPSS, Stata, SAS, …")
    add("--example", metavar="NAME", help=f"or a worked example: {', '.join(EXAMPLES)}")
    add("--simulate", nargs="+", metavar="KEY=VALUE", help="or a simulation: rows=80 noise=0.5")


def add_file_options(parser: argparse.ArgumentParser) -> None:
    add_json_option(parser)
    add_reading_options(parser)
    add = parser.add_argument_group("saving the result").add_argument
    add("--save", type=Path, metavar="FILE", help="the table, settings and result, to open again")
    add("--html", type=Path, metavar="FILE", help="the full report, as one page")
    add("--xlsx", type=Path, metavar="FILE", help="the summary and the tables, as a workbook")
    add("--csv", type=Path, metavar="FOLDER", help="curves.csv and coefficients.csv")


def load(arguments: argparse.Namespace) -> Table:
    if arguments.example is not None:
        return example_table(arguments.example)
    if arguments.simulate:
        return simulated_table(_simulation(arguments.simulate))
    return read(arguments.file, arguments)


def require_writable(arguments: argparse.Namespace) -> None:
    """Before the work is done, and so that no result can replace the data."""
    for path in filter(None, (arguments.save, arguments.html, arguments.xlsx, arguments.csv)):
        if not path.parent.is_dir():
            raise InputError(f'"{path}" cannot be saved: there is no folder "{path.parent}".')
    files = [
        *filter(None, (arguments.save, arguments.html, arguments.xlsx)),
        *_csv_paths(arguments),
    ]
    for path in files:
        if [other.resolve() for other in files].count(path.resolve()) > 1:
            raise InputError(f'Two results cannot both be saved as "{path}". Choose another name.')
        if arguments.file and path.exists() and path.samefile(arguments.file):
            raise InputError(f'Saving to "{path}" would overwrite the data. Choose another name.')


def save(report: Report, arguments: argparse.Namespace) -> None:
    with saving():
        if arguments.save:
            report.save(arguments.save)
        if arguments.html:
            report.to_html(arguments.html)
        if arguments.xlsx:
            report.to_xlsx(arguments.xlsx)
        for path in _csv_paths(arguments):
            path.parent.mkdir(exist_ok=True)
            report.to_csv(path.stem, path)


@contextmanager
def saving() -> Iterator[None]:
    try:
        yield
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
