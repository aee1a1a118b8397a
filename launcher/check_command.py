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
from core.settings import FUNCTIONS, Settings

from .cli import add_shared_arguments, read, show

_NAME: dict[str, Any] = {"metavar": "NAME"}
_NAMES: dict[str, Any] = {"metavar": "NAME", "nargs": "+", "action": "extend"}
_FLAG: dict[str, Any] = {"action": "store_true"}
_WHOLE: dict[str, Any] = {"metavar": "N", "type": int}
_NUMBER: dict[str, Any] = {"metavar": "X", "type": float}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """One option for each field of `Settings`, under the field's name."""
    parser.add_argument("file", metavar="FILE", help="a table: CSV, Excel, SPSS, Stata, SAS, …")

    add = parser.add_argument_group("the model").add_argument
    add("--response", **_NAME, required=True, help="the column to predict")
    add("--predictors", **_NAMES, help="the candidates; default: every usable column")
    add("--forced", **_NAMES, help="terms that are in every model")
    add("--functions", **_NAMES, help=f"also try these of each predictor: {', '.join(FUNCTIONS)}")
    add(
        "--extra-terms",
        nargs="+",
        action="append",
        metavar=("FUNCTION", "NAME"),
        help="one more candidate, such as: square age; may be repeated",
    )
    add("--hierarchy", **_FLAG, help="a power or product enters only after its columns")
    add("--log-response", **_FLAG, help="predict the log of the response")
    add("--factors", **_NAMES, help="numeric columns whose values are categories")
    add("--numeric", **_NAMES, help="labelled codes to be used as numbers")
    add(
        "--missing-codes",
        nargs=2,
        action="append",
        metavar=("NAME", "VALUE"),
        help="a value that means missing, such as: income -999; may be repeated",
    )

    add = parser.add_argument_group("the rows").add_argument
    add("--weights", **_NAME, help="sampling or importance weights")
    add("--group", **_NAME, help="what related rows share: a school, a patient, a site")
    add("--time", **_NAME, help="a date or a number that puts the rows in order")
    add("--difference", **_FLAG, help="predict changes from one time to the next")
    add("--independent", **_FLAG, help="look for no copies, groups or serial order")

    add = parser.add_argument_group("the goal").add_argument
    add("--tolerance", **_NUMBER, help=f"shortfall allowed (default {Settings.tolerance})")
    add("--acceptable-error", **_NUMBER, help="or a root mean squared error that is good enough")
    add("--assumed-r2", **_NUMBER, help="plan for this R² if the sample shows no signal")
    add("--focus-term", **_NAME, help="a term whose coefficient matters")
    add("--smallest-effect", **_NUMBER, help="its smallest coefficient worth detecting")

    add = parser.add_argument_group("the algorithms").add_argument
    add("--max-terms", **_WHOLE, help="the largest model to try")
    add("--test-rows", **_NAME, help="a column that is true for Algorithm 1's test rows")
    add("--subsamples", **_WHOLE, help="how many Algorithm 3 draws; 1 is the paper's")
    add("--seed", **_WHOLE, help=f"for the random splits (default {Settings.seed})")
    add_shared_arguments(parser)


def run(arguments: argparse.Namespace) -> None:
    options = {field.name: getattr(arguments, field.name) for field in fields(Settings)}
    options["missing_codes"] = [_missing_code(*pair) for pair in arguments.missing_codes or ()]
    frame = read(arguments.file, arguments).frame
    with _terminal_progress() as progress:
        report = check(frame, **options, progress=progress)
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
