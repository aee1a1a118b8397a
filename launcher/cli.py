"""The `samplecheck` command.

Each command is a module `<name>_command.py` with `add_arguments(parser)` and `run(arguments)`.
Only the chosen one is imported.
"""

import argparse
import io
import json
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any, Protocol

from .process import exit_status

COMMANDS = {
    "serve": "open the dashboard (the default)",
    "check": "say whether a table's rows are enough for a linear regression",
    "plan": "say how many rows a study will need, before there are any",
    "predict": "predict new rows with the model of a saved check",
    "ess": "say how many independent rows a table's rows are worth",
}

_HERE = Path(__file__).resolve().parent
HOME = _HERE if (_HERE / "app.py").exists() else _HERE.parent
"""The folder of app.py and core/: this one once installed, its parent in a checkout."""


class Result(Protocol):
    def to_dict(self) -> dict[str, Any]: ...


def main(argv: Sequence[str] | None = None) -> int:
    """Exit status 0 for any verdict, and 2 for input that cannot be used."""
    return exit_status(lambda: _run(list(sys.argv[1:] if argv is None else argv)))


def _run(words: list[str]) -> int:
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help")):
        words.insert(0, "serve")
    _prepare_process()

    parser = argparse.ArgumentParser(
        prog="samplecheck", description="Is this sample large enough, and what are its rows worth?"
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        if name == words[0]:
            module = import_module(f".{name}_command", __package__)
            module.add_arguments(command)
    arguments = parser.parse_args(words)

    try:
        module.run(arguments)
    except ValueError as error:
        from core.errors import InputError  # not earlier: the dashboard must not wait for core
        from core.terminal import printable

        if not isinstance(error, InputError):
            raise
        print(f"samplecheck: {printable(str(error))}", file=sys.stderr)
        return 2
    return 0


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print the whole result as JSON")


def show(result: Result, arguments: argparse.Namespace) -> None:
    """Print the result's summary, or with --json its `to_dict()` as strict JSON."""
    if arguments.json:
        print(json.dumps(result.to_dict(), allow_nan=False, indent=2))
    else:
        print(result)


def _prepare_process() -> None:
    # Our matrices are small and visitors share the cores, so BLAS's threads only get in the way.
    for library in ("OPENBLAS", "MKL"):
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # for the help, where Windows redirects it


if __name__ == "__main__":
    sys.exit(main())
