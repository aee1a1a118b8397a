"""`samplecheck check`: the verdict on a file."""

import argparse
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import MISSING, fields
from typing import Any

from core import options
from core.check import check
from core.progress import Progress, silent
from core.settings import OPTIONS, SECTIONS, Settings, settings_of_form

from . import check_files
from .cli import show
from .tables import CODES, NAME, NAMES, code_pairs


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """One option for each field of `Settings`, under the field's name."""
    parser.epilog = r"Put a backslash before a name that begins with a hyphen: '\-change'."
    check_files.add_sources(parser)
    add_settings(parser, Settings, SECTIONS)
    check_files.add_file_options(parser)


def add_settings(parser: argparse.ArgumentParser, kind: Any, sections: dict[str, str]) -> None:
    """`kind` is a dataclass whose fields are annotated with their `Option`."""
    for field in fields(kind):
        if field.name in sections:
            section = parser.add_argument_group(sections[field.name])
        spelling = _spelling(vars(field.type)["__metadata__"][0], field.default)
        section.add_argument(f"--{field.name.replace('_', '-')}", **spelling)


def _spelling(option: options.Option, default: object) -> dict[str, Any]:
    """The arguments of `add_argument`."""
    said = option.help.replace("%", "%%")
    if isinstance(option, options.Recipes):
        recipe = {"nargs": "+", "metavar": ("FUNCTION", "NAME")}
        form = CODES if isinstance(option, options.Codes) else CODES | recipe
        return form | {"help": f"{said}; may be repeated"}
    if isinstance(option, options.Flag):
        return {"action": "store_true", "help": said}
    if isinstance(option, options.Names):
        return NAMES | {"nargs": "*" if default is None else "+", "help": said}
    said += "" if default in (None, MISSING) else f" (default {default})"
    match option:
        case options.Choice():
            return {"choices": option.choices, "help": said}
        case options.Whole():
            return {"metavar": "N", "type": int, "help": said}
        case options.Number():
            return {"metavar": "X", "type": float, "help": said}
    return NAME | {"required": default is MISSING, "help": said}


def run(arguments: argparse.Namespace) -> None:
    chosen = {name: getattr(arguments, name) for name in OPTIONS}
    for name in settings_of_form(options.Codes):
        chosen[name] = code_pairs(chosen[name])
    frame = check_files.load(arguments).frame
    check_files.require_writable(arguments)
    with terminal_progress() as progress:
        report = check(frame, **chosen, progress=progress)
    check_files.save(report, arguments)
    show(report, arguments)


@contextmanager
def terminal_progress() -> Iterator[Progress]:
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
