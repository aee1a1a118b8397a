"""From a table and the names of its columns to an effective sample size."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..arrays import Bools
from ..errors import InputError
from ..phrases import counted, named
from ..progress import Progress, silent
from ..sample.columns import describe_columns
from ..sample.missing_codes import (
    Pairs,
    ask_about,
    code_notes,
    find_codes,
    in_use,
    missing_pairs,
    without_codes,
)
from ..sample.ordering import time_values
from ..sample.roles import require_column
from ..sample.survey import is_survey_weight, require_no_series, survey_design
from ..sample.weights import read_numbers, read_weights
from ..settings import OPTIONS
from ..tables.origin import declared_weight
from .chain_tables import read_draws
from .chains import chain_size
from .clusters import cluster_size
from .observations import Observations
from .result import EffectiveSize
from .samplers import is_sampler_output
from .series_size import series_size
from .strata import Stratification, stratified_size
from .undeclared import undeclared_size
from .weights import weighted_mean_size, weights_size


def effective_size(
    frame: pd.DataFrame | Sequence[pd.DataFrame],
    column: str | None = None,
    weights: str | None = None,
    group: str | None = None,
    time: str | None = None,
    chain: str | Sequence[str] | None = None,
    *,
    strata: str | None = None,
    leave_out: str | Sequence[str] = (),
    burn_in: float | None = None,
    missing_codes: Mapping[str, Any] | Pairs = (),
    real_values: Mapping[str, Any] | Pairs = (),
    unweighted: bool = False,
    independent: bool = False,
    find_copies: bool = True,
    file_order: bool | None = None,
    progress: Progress = silent,
) -> EffectiveSize:
    """How many independent rows would estimate the mean of `column` as well as these do.

    `weights` combines with `group` or `time`. With neither, the table is searched for groups, a
    time, copies and likeness in file order, unless `independent`; a lone column is a series.
    `file_order` says whether the file's order is time, and then only copies are looked for.
    `strata` names a survey's strata; the groups may then be numbered anew in each.
    For MCMC draws, `chain` names the column of chain labels, or lists one column per chain; or
    pass one frame per chain. Without `column`, every parameter is diagnosed. `burn_in` is the
    share of each chain to drop from its start. The columns in `leave_out` are not looked at.
    `missing_codes`, `real_values` and `unweighted` are as for `check`, and leave draws alone.
    """
    frames = [frame] if isinstance(frame, pd.DataFrame) else list(frame)
    if not frames or not all(isinstance(each, pd.DataFrame) for each in frames):
        raise InputError("Give a pandas DataFrame, or a list of them with one chain in each.")
    chains = [chain] if isinstance(chain, str) else list(chain or ())
    left_out = [leave_out] if isinstance(leave_out, str) else list(leave_out or ())
    table = frames[0]
    if len(frames) > 1 and (weights or group or strata or time or chains):
        raise InputError("Several tables are read as one MCMC chain each: name only a column.")
    of_rows = bool(weights or group or strata)
    if chains and of_rows:
        raise InputError("MCMC chains cannot be combined with weights, groups or strata.")
    roles = [(weights, "the weights"), (group, "the group"), (strata, "the strata")]
    roles += [(time, "the time"), *((name, "a chain") for name in chains)]
    if len(frames) == 1:  # among several, the first may be an index of the others
        roles.append((column, "the values"))
    for each in frames:
        _check_names(each, roles)
    if len(frames) > 1 or chains or (not of_rows and is_sampler_output(table)):
        return chain_size(read_draws(frames, column, chains, time, left_out, burn_in), progress)

    if burn_in is not None:
        raise InputError("A burn-in is for MCMC chains, and this table is not a sampler's output.")
    if left_out:
        _check_names(table, [*roles, *((name, "a column to leave out") for name in left_out)])
        table = table.drop(columns=left_out)
    if independent:
        if group or strata or time:
            raise InputError("The rows cannot be both independent and tied by a group or time.")
        find_copies, file_order = False, False
    notes = []
    if not (weights or unweighted) and declared_weight(table) not in (column, group, strata, time):
        weights = declared_weight(table)
        notes += [f'Rows are weighted by "{weights}", as the file declares.'] if weights else []
    if group or strata or (time is None and file_order is None):
        free = table.drop(columns=[name for name in (column, weights, time) if name])
        declared, (group, strata) = (group, strata), survey_design(free, group, strata)
        if (group, strata) != declared:
            notes.append(
                f'By their names, "{group}" and "{strata}" are taken as the clusters and strata '
                "of a survey."
            )
    if not weights and (
        unused := [n for n in table.columns if is_survey_weight(n) and n != column]
    ):
        notes.append(f"The mean is unweighted. The survey's weights are in {named(unused)}.")
    if column is None and (group or strata or time or not weights):
        column = _only_column(table, (weights, group, strata, time))
    typed, real = (OPTIONS["missing_codes"].tidied(c or ()) for c in (missing_codes, real_values))
    _check_names(table, [(name, "a column with codes") for name in dict((*typed, *real))])
    codes = in_use(find_codes(table, typed, real), (column, time), (weights, group, strata))
    ask_about(codes)
    notes += [note.text for note in code_notes(codes, typed, real)]
    table = without_codes(table, missing_pairs(codes))
    result = _rows_size(table, column, weights, group, strata, time, find_copies, file_order)
    estimates = {k: v for k, v in result.estimates.items() if weights or k != "kish"}
    return replace(result, estimates=estimates).noting(notes)


def measured_columns(frame: pd.DataFrame) -> list[str]:
    """The numeric columns that are not IDs or row numbers."""
    described = describe_columns(frame).values()
    return [column.name for column in described if column.kind == "number" and not column.left_out]


def _rows_size(
    frame: pd.DataFrame,
    column: str | None,
    weights: str | None,
    group: str | None,
    strata: str | None,
    time: str | None,
    find_copies: bool,
    file_order: bool | None,
) -> EffectiveSize:
    notes = []
    if group and time:
        notes.append(f'Rows of one "{group}" may depend in any way, so "{time}" is not needed.')
        time = None
    require_no_series(group, strata, time)

    row_weights = read_weights(frame, weights) if weights else np.ones(len(frame))
    values = read_numbers(frame, column) if column else np.zeros(len(frame))
    times = time_values(frame, time) if time else np.arange(1.0, len(frame) + 1)
    used = _usable_rows(
        {
            f'"{weights}" is 0': row_weights == 0,
            f'"{weights}" is missing': np.isnan(row_weights),
            f'"{column}" is missing': np.isnan(values),
            f'"{time}" is missing': np.isnan(times),
            **{f'"{n}" is missing': frame[n].isna().to_numpy() for n in (group, strata) if n},
        },
        notes,
    )
    if column is None:
        return weights_size(row_weights[used]).noting(notes)

    observed = Observations(column, values[used], row_weights[used])
    if weights and not (group or strata or time or file_order or observed.varies):
        return weighted_mean_size(observed).noting(notes)
    if not observed.varies:
        return _without_spread(observed, "clusters" if group or strata else "series").noting(notes)
    if strata:
        return stratified_size(observed, Stratification.of(frame, strata, group), used).noting(
            notes
        )
    if group:
        codes, labels = pd.factorize(frame[group][used])
        return cluster_size(observed, codes, tuple(map(str, labels)), group).noting(notes)
    if time:
        dated = frame[time].dtype.kind == "M"
        return series_size(observed, times[used], time, dated).noting(notes)
    beside = frame.drop(columns=[name for name in (column, weights) if name])
    rows = np.flatnonzero(used)
    return undeclared_size(beside, observed, rows, bool(weights), find_copies, file_order).noting(
        notes
    )


def _check_names(frame: pd.DataFrame, roles: list[tuple[str | None, str]]) -> None:
    if frame.columns.has_duplicates:
        raise InputError(f'Two columns are named "{frame.columns[frame.columns.duplicated()][0]}".')
    names = [name for name, _ in roles if name is not None]
    for name, role in roles:
        require_column(frame, name, role)
        if names.count(name or "") > 1:
            raise InputError(f'"{name}" is given two roles; choose a different column for each.')
    if frame.empty:
        raise InputError("The table has no rows.")


def _only_column(frame: pd.DataFrame, taken: Sequence[str | None]) -> str:
    free = [name for name in frame.columns if name not in taken]
    names = free if len(free) == 1 else [n for n in measured_columns(frame) if n in free]
    if len(names) == 1:
        return names[0]
    choices = ", ".join(f'"{name}"' for name in names[:8]) + ", ..." * (len(names) > 8)
    raise InputError(f"Say which column's mean is wanted{f': {choices}' if names else ''}.")


def _usable_rows(faults: dict[str, Bools], notes: list[str]) -> Bools:
    """The rows with none of the faults. A note is added for each fault that costs rows."""
    used = np.ones_like(next(iter(faults.values())))
    for fault, has_it in faults.items():
        if lost := int((has_it & used).sum()):
            notes.append(f"Left out: {counted(lost, 'row')} where {fault}.")
            used = used & ~has_it
    if not used.any():
        raise InputError(" ".join(["No row is left.", *notes]))
    return used


def _without_spread(observed: Observations, kind: Literal["clusters", "series"]) -> EffectiveSize:
    reason = (
        f'Every value of "{observed.name}" is {observed.mean:g}: there is no spread to measure.'
    )
    return EffectiveSize(
        observed.n, None, kind, "None applies", {}, (reason,), column=observed.name
    )
