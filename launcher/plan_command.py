"""`samplecheck plan`: the rows that a study will need, before there are any."""

import argparse
from pathlib import Path

from core.planning.assumptions import OPTIONS, SECTIONS, Assumptions
from core.planning.plan import plan

from .check_command import add_settings, terminal_progress
from .check_files import saving
from .cli import add_json_option, show


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_json_option(parser)
    parser.add_argument("--html", type=Path, metavar="FILE", help="save the plan as one page")
    add_settings(parser, Assumptions, SECTIONS)


def run(arguments: argparse.Namespace) -> None:
    with terminal_progress() as progress:
        found = plan(**{name: getattr(arguments, name) for name in OPTIONS}, progress=progress)
        found.to_dict()  # does the rehearsing while its progress can be shown
    if arguments.html:
        with saving():
            found.to_html(arguments.html)
    show(found, arguments)
