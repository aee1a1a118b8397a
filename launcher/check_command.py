"""`samplecheck check`: the verdict on a file."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import Any

from core.check import check
from core.errors import InputError
from core.progress import Progress, silent
from core.report.export.reproduce import from_argument
from core.settings import FUNCTIONS, Settings

from . import check_files
from .cli import show
from .tables import NAME, NAMES

_OR_NONE: dict[str, Any] = {"nargs": "*"}
_FLAG: dict[str, Any] = {"action": "store_true"}
_WHOLE: dict[str, Any] = {"metavar": "N", "type": int}
_NUMBER: dict[str, Any] = {"metavar": "X", "type": float}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """One option for each field of `Settings`, under the field's name."""
    parser.epilog = r"Put a backslash before a name that begins with a hyphen: '\-change'."
    check_files.add_sources(parser)

    add = parser.add_argument_group("the model").add_argument
    add("--response", **NAME, required=True, help="the column to predict")
    add(
        "--predictors",
        **NAMES | _OR_NONE,
        help="the candidates; default: every usable column",
    )
    add("--forced", **NAMES, help="terms that are in every model")
    add("--functions", **NAMES, help=f"also try these of each predictor: {', '.join(FUNCTIONS)}")
    add(
        "--extra-terms",
        nargs="+",
        action="append",
        type=from_argument,
        metavar=("FUNCTION", "NAME"),
        help="one more candidate, such as: square age; may be repeated",
    )
    add("--hierarchy", **_FLAG, help="a power or product enters only after its columns")
    add("--log-response", **_FLAG, help="predict the log of the response")
    add("--factors", **NAMES, help="numeric columns whose values are categories")
    add("--numeric", **NAMES, help="labelled codes to be used as numbers")
    add(
        "--missing-codes",
        nargs=2,
        action="append",
        type=from_argument,
        metavar=("NAME", "VALUE"),
        help="a value that means missing, such as: income -999; may be repeated",
    )

    add = parser.add_argument_group("the rows").add_argument
    add("--weights", **NAME, help="sampling or importance weights")
    add("--group", **NAME, help="what related rows share: a school, a patient, a site")
    add("--time", **NAME, help="a date or a number that puts the rows in order")
    add("--difference", **_FLAG, help="predict changes from one time to the next")
    add("--independent", **_FLAG, help="look for no copies, groups or serial order")

    add = parser.add_argument_group("the goal").add_argument
    add("--tolerance", **_NUMBER, help=f"shortfall allowed (default {Settings.tolerance})")
    add("--acceptable-error", **_NUMBER, help="or a root mean squared error that is good enough")
    add("--assumed-r2", **_NUMBER, help="plan for this R² if the sample shows no signal")
    add("--focus-term", **NAME, help="a term whose coefficient matters")
    add("--smallest-effect", **_NUMBER, help="its smallest coefficient worth detecting")

    add = parser.add_argument_group("the algorithms").add_argument
    add("--max-terms", **_WHOLE, help="the largest model to try")
    add("--test-rows", **NAME, help="a column that is true for Algorithm 1's test rows")
    add("--subsamples", **_WHOLE, help="how many Algorithm 3 draws; 1 is the paper's")
    add("--seed", **_WHOLE, help=f"for the random splits (default {Settings.seed})")
    check_files.add_file_options(parser)


def run(arguments: argparse.Namespace) -> None:
    options = {field.name: getattr(arguments, field.name) for field in fields(Settings)}
    options["missing_codes"] = [_missing_code(*pair) for pair in arguments.missing_codes or ()]
    frame = check_files.load(arguments).frame
    check_files.require_writable(arguments)
    with _terminal_progress() as progress:
        report = check(frame, **options, progress=progress)
    check_files.save(report, arguments)
    show(report, arguments)


def _missing_code(name: str, value: str) -> tuple[str, float]:
    try:
        return name, float(value)
    except ValueError:
        raise InputError(
            f'The missing code for "{name}" must be a number, not "{value}".'
        ) from None


@contextmanager
def _terminal_progress() -> Iterator[Progress]:
    """One line on standard error that is rewritten, then wiped; nothing unless on a terminal."""
    if not sys.stderr.isatty():
        yield silent
        return

    def write(line: str) -> None:
        print(f"\r{line:<70.70}\r", end="", file=sys.stderr, flush=True)

    try:
        yield lambda stage, done: write(f"{done:4.0%} {stage}")
    finally:
        write("")
