"""`samplecheck ess`: how many independent rows a table, a matrix or a planned design is worth."""

import argparse
from dataclasses import dataclass
from typing import Any

from core.errors import InputError
from core.ess import calculator
from core.ess.matrix import matrix_size, read_matrix
from core.ess.result import EffectiveSize
from core.ess.samplers import is_coda, is_sampler_output
from core.ess.size import effective_size

from .cli import Result, add_json_option, show
from .tables import CODES, NAMES, add_reading_options, code_pairs, read

_COLUMN_OPTIONS = ("column", "weights", "group", "strata", "time", "chain", "leave_out", "burn_in")
_DESIGN_OPTIONS = ("rows", "rho", "clusters", "cluster_size", "icc")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="a table; several files are one MCMC chain each")
    add("--column", metavar="NAME", help="whose mean is wanted")
    add("--weights", metavar="NAME", help="sampling or importance weights")
    add("--group", metavar="NAME", help="what related rows share: a school, a patient, a site")
    add("--strata", metavar="NAME", help="a survey's strata; groups may be numbered within them")
    add("--time", metavar="NAME", help="a date or a number that puts the rows in order")
    add(
        "--chain",
        metavar="NAME",
        action="append",
        help="the column of MCMC chain labels; or repeat it, to name one column per chain",
    )
    add("--leave-out", **NAMES, help="columns to ignore; a vector's name covers its elements")
    add("--burn-in", type=float, metavar="SHARE", help="of each chain to drop, such as 0.25")
    add("--missing-codes", **CODES, help="a value that means missing; may be repeated")
    add("--real-values", **CODES, help="a value that only looks like such a code")
    add("--unweighted", action="store_true", help="ignore the weight that an SPSS file declares")
    add("--matrix", action="store_true", help="FILE is the rows' covariance or correlation matrix")
    add("--independent", action="store_true", help="look for no copies, groups or order in time")
    add("--no-find-copies", action="store_true", help="take identical rows as separate ones")
    add("--target", type=float, metavar="ESS", help="say what it takes to reach this size")
    add = parser.add_argument_group("a planned design, without a file").add_argument
    add("--rows", type=int, metavar="N", help="the length of a series")
    add("--rho", type=float, help="the correlation between neighbouring rows, as in AR(1)")
    add("--clusters", type=int, metavar="N", help="the number of clusters")
    add("--cluster-size", type=float, metavar="N", help="the rows in each cluster")
    add("--icc", type=float, help="the correlation between two rows of a cluster")
    add_json_option(parser)
    add_reading_options(parser)


def run(arguments: argparse.Namespace) -> None:
    if not arguments.files:
        show(_planned(arguments), arguments)
        return
    _refuse(arguments, _DESIGN_OPTIONS, "describes a planned design, so it takes no file")
    result = _measured(arguments)
    if arguments.target is None or result.ess is None:
        show(result, arguments)
    else:
        show(_WithTarget(result, calculator.rows_needed_like(result, arguments.target)), arguments)


@dataclass(frozen=True)
class _WithTarget:
    result: EffectiveSize
    needed: calculator.SizeNeeded

    def to_dict(self) -> dict[str, Any]:
        return self.result.to_dict() | {"needed": self.needed.to_dict()}

    def __str__(self) -> str:
        return f"{self.result}\n\n{self.needed}"


def _measured(arguments: argparse.Namespace) -> EffectiveSize:
    if arguments.matrix:
        _refuse(arguments, _COLUMN_OPTIONS, "does not go with --matrix")
        if len(arguments.files) > 1:
            raise InputError("--matrix takes one file.")
        if arguments.header_row is not None:
            return matrix_size(read(arguments.files[0], arguments).frame)
        return matrix_size(read_matrix(arguments.files[0], arguments.sheet, arguments.decimal))
    tables = [read(path, arguments) for path in arguments.files]
    result = effective_size(
        [table.frame for table in tables],
        **{name: getattr(arguments, name) for name in _COLUMN_OPTIONS},
        missing_codes=code_pairs(arguments.missing_codes),
        real_values=code_pairs(arguments.real_values),
        unweighted=arguments.unweighted,
        independent=arguments.independent,
        find_copies=not arguments.no_find_copies,
    )
    # Of a sampler's output the reader only says that it skipped comments or found no header.
    plain = [t for t in tables if not (is_sampler_output(t.frame) or is_coda(t.frame))]
    notes = (note for table in plain for note in table.notes)
    return result.noting(list(dict.fromkeys(notes)))


def _planned(arguments: argparse.Namespace) -> Result:
    _refuse(arguments, _COLUMN_OPTIONS, "is about a table, so it needs a file")
    options = {name: getattr(arguments, name) for name in (*_DESIGN_OPTIONS, "target")}
    given = {name: value for name, value in options.items() if value is not None}
    match sorted(given):
        case ["rho", "rows"]:
            return calculator.series_design(**given)
        case ["rho", "target"]:
            return calculator.series_rows_needed(**given)
        case ["cluster_size", "clusters", "icc"]:
            return calculator.cluster_design(**given)
        case ["cluster_size", "icc", "target"]:
            return calculator.clusters_needed(**given)
        case ["clusters", "icc", "target"]:
            return calculator.cluster_size_needed(**given)
    raise InputError(
        "Give a file; or --rho with one of --rows and --target; or --icc with two of --clusters, "
        "--cluster-size and --target."
    )


def _refuse(arguments: argparse.Namespace, options: tuple[str, ...], reason: str) -> None:
    for name in options:
        if getattr(arguments, name) is not None:
            raise InputError(f"--{name.replace('_', '-')} {reason}.")
