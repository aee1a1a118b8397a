"""The ways in which MCMC draws are saved, each turned into one (parameter, chain, draw) array."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import InputError
from ..phrases import counted
from ..sample.ordering import time_values
from ..sample.weights import read_numbers
from ..tables.origin import file_row, origin
from .chains import Draws
from .samplers import (
    CHAIN_NAMES,
    COUNTER_NAMES,
    Tables,
    after_burn_in,
    chain_column,
    columns_named,
    counts_draws,
    divergences,
    from_coda,
    is_coda_index,
    runs_in,
)

_PARAMETER_NAMES = ("parameter", "variable")
_ELEMENT = re.compile(r"\[.*\]$|(\.\d+)+$")  # of a vector: beta[2], or beta.2 as CmdStan has it


def read_draws(
    frames: Sequence[pd.DataFrame],
    column: str | None = None,
    chain: Sequence[str] = (),
    time: str | None = None,
    leave_out: Sequence[str] = (),
    burn_in: float | None = None,
) -> Draws:
    """The arguments are those of `effective_size`."""
    chains, notes = _chains(frames, column, chain, time)
    chains, burnt = after_burn_in(chains, burn_in)
    if _stacked_by(frames[0]) and column in frames[0].columns:
        column = None  # it held the values of every parameter
    found = {label: _parameters(table, column, label) for label, table in chains.items()}
    known = {name for table in (*frames, *chains.values()) for name in table.columns}
    unwanted = {name for wanted in leave_out for name in _elements(wanted, known)}
    names = [name for name in next(iter(found.values())) if name not in unwanted]
    if not names:
        raise InputError("No parameter is left: its column must hold numbers, and not be left out.")
    values: dict[str, Floats] = {}
    for label, table in chains.items():
        if lacking := [name for name in names if name not in found[label]]:
            raise InputError(f'Chain {label} has no column "{lacking[0]}".')
        if extra := set(found[label]) - set(names) - unwanted:
            raise InputError(f'Chain {next(iter(chains))} has no column "{min(map(str, extra))}".')
        try:
            draws = _values(table, names, strict=column is not None)
        except InputError as error:
            raise InputError(f"Chain {label}: {error}") from error
        for other, earlier in values.items():
            if np.array_equal(draws, earlier, equal_nan=True) and (draws != draws[:, :1]).any():
                raise InputError(f"Chains {other} and {label} hold the very same draws.")
        values[label] = draws
    return _equal_lengths(names, values, [*notes, *burnt, *divergences(chains)])


def parameter_names(frames: Sequence[pd.DataFrame], chain: Sequence[str] = ()) -> list[str]:
    """What can be left out: each vector as a whole, and then every parameter."""
    chains, _ = _chains(frames, None, chain, None)
    names = [str(n) for label, table in chains.items() for n in _parameters(table, None, label)]
    return list(dict.fromkeys([*(_ELEMENT.sub("", name) for name in names), *names]))


def _chains(
    frames: Sequence[pd.DataFrame], column: str | None, chain: Sequence[str], time: str | None
) -> tuple[Tables, list[str]]:
    """One table for each chain, with a column for each parameter and its draws in order."""
    if len(chain) > 1:
        if column:
            raise InputError(
                "With one column per chain, those columns are the draws: name no other."
            )
        return _by_column(frames[0], chain, time), []
    parts: dict[str, pd.DataFrame] = {}
    for label, table in from_coda(_by_label(frames)).items():
        numbered = chain[0] if chain else chain_column(table)
        if numbered is None and len(frames) > 1:
            numbered = next(iter(columns_named(table, CHAIN_NAMES)), None)
        if numbered is None:
            parts[label] = _in_order(table, time, [])
        else:
            for name, part in _by_chain_label(table, numbered, column, time).items():
                parts[name if len(frames) == 1 else f"{label}, {name}"] = part
    chains, notes = {}, []
    for label, part in parts.items():
        runs = runs_in(part)
        if len(runs) == 1:
            chains[label] = runs[0]
            continue
        prefix = f"{label}, part " * (len(parts) > 1)
        chains |= {f"{prefix}{number}": run for number, run in enumerate(runs, start=1)}
    if len(chains) > len(parts):
        notes.append(
            f"Chains stand end to end, {len(chains):,} in all: each starts where the sampler's "
            "counter starts again, or Stan's step size changes."
        )
    if warm_up := sum(map(len, parts.values())) - sum(map(len, chains.values())):
        notes.append(f"Left out: {counted(warm_up, 'draw')} of warm-up.")
    return chains, notes


def _by_label(frames: Sequence[pd.DataFrame]) -> Tables:
    frames = sorted(frames, key=is_coda_index)  # which takes no chain's number
    sources = (origin(frame) if len(frames) > 1 else None for frame in frames)
    return {
        f"{number} ({source.name})" if source else str(number): frame
        for number, (source, frame) in enumerate(zip(sources, frames, strict=True), start=1)
    }


def _by_column(frame: pd.DataFrame, chains: Sequence[str], time: str | None) -> Tables:
    """Each column is one chain of the same parameter. A shorter chain ends in empty cells."""
    frame, tables = _in_order(frame, time, []), {}
    for name in chains:
        length = int(np.flatnonzero(frame[name].notna()).max(initial=-1)) + 1
        if not length:
            raise InputError(f'Chain "{name}" holds no draws.')
        draws = _values(frame.iloc[:length], [name], strict=True)[0]
        tables[f'"{name}"'] = pd.DataFrame({"value": draws})
    return tables


def _by_chain_label(
    frame: pd.DataFrame, chain: str, column: str | None, time: str | None
) -> Tables:
    """One column says which chain each row is from.

    Parameters are the other columns, or are named by a "parameter" column beside their values.
    """
    if (unlabelled := np.flatnonzero(frame[chain].isna())).size:
        row = file_row(frame, int(unlabelled[0]))
        raise InputError(f'The chain column "{chain}" is empty in row {row}.')
    labels = frame[chain].unique()
    if len(labels) > len(frame) / 2:
        raise InputError(f'"{chain}" cannot be the chain column: most of its values occur once.')
    time = time or next(iter(columns_named(frame, COUNTER_NAMES)), None)
    stacked = _stacked_by(frame)
    frame = _in_order(frame, time, [chain, *stacked])
    tables = {_label(label): frame[frame[chain] == label].drop(columns=chain) for label in labels}
    if not stacked:
        return tables
    return {label: _unstacked(table, stacked[0], column) for label, table in tables.items()}


def _stacked_by(frame: pd.DataFrame) -> list[str]:
    """The column of parameters' names, if there is one."""
    names = columns_named(frame, _PARAMETER_NAMES)
    return [name for name in names if frame[name].dtype.kind not in "fiu"][:1]


def _unstacked(table: pd.DataFrame, names: str, column: str | None) -> pd.DataFrame:
    """`column` is the one that holds the values, where there are several that could."""
    parts = dict(list(table.groupby(table[names].astype(str), sort=False)))
    candidates = [column] if column else _parameters(next(iter(parts.values())), None, "")
    if len(candidates) != 1:
        raise InputError(f'Say which column holds the values of the parameters in "{names}".')
    columns = {n: pd.Series(_values(p, candidates, bool(column))[0]) for n, p in parts.items()}
    return pd.DataFrame(columns)


def _parameters(table: pd.DataFrame, column: str | None, label: str) -> list[str]:
    if column:
        if column not in table.columns:
            raise InputError(f'Chain {label} has no column "{column}".')
        return [column]
    bookkeeping = columns_named(table, CHAIN_NAMES + COUNTER_NAMES)
    return [
        name
        for name in table.columns
        if name not in bookkeeping
        and (name == "lp__" or not str(name).endswith("__"))
        and (cells := table[name]).dtype.kind not in "mM"
        and pd.to_numeric(cells, errors="coerce").count() > len(cells) / 2
        and not counts_draws(cells)
    ]


def _elements(name: str, known: set[str]) -> set[str]:
    """A vector's name stands for all its elements."""
    if elements := {each for each in known if name in (each, _ELEMENT.sub("", str(each)))}:
        return elements
    raise InputError(f'There is no column "{name}" to leave out.')


def _values(frame: pd.DataFrame, names: Sequence[str], strict: bool) -> Floats:
    """(parameter, row). A gap in the one column asked for is refused; among many it is NaN."""
    if not strict:
        columns = (pd.to_numeric(frame[name], errors="coerce") for name in names)
        return np.array([column.to_numpy(float, na_value=np.nan) for column in columns])
    values = read_numbers(frame, names[0])
    if (gaps := np.flatnonzero(np.isnan(values))).size:
        row = file_row(frame, int(gaps[0]))
        raise InputError(f'"{names[0]}" has no draw in row {row}; a chain cannot have gaps.')
    return values[None, :]


def _in_order(frame: pd.DataFrame, time: str | None, within: list[str]) -> pd.DataFrame:
    """Sorted by the time column, which is then dropped."""
    if time is None:
        return frame
    times = time_values(frame, time)
    unusable = np.isnan(times) | frame[[*within, time]].duplicated().to_numpy()
    if unusable.any():
        raise InputError(
            f'"{time}" is empty or repeats within a chain in row '
            f"{file_row(frame, int(unusable.argmax()))}, so the draws have no order."
        )
    return frame.iloc[np.argsort(times, kind="stable")].drop(columns=time)


def _label(value: object) -> str:
    return f"{value:g}" if isinstance(value, float) else str(value)


def _equal_lengths(
    names: Sequence[str], chains: Mapping[str, Floats], notes: Sequence[str] = ()
) -> Draws:
    lengths = {label: values.shape[1] for label, values in chains.items()}
    shortest = min(lengths, key=lengths.__getitem__)
    length = lengths[shortest]
    if length == 0:
        raise InputError(f"Chain {shortest} holds no draws.")
    notes = list(notes)
    if length < max(lengths.values()):
        notes.append(
            f"Chain {shortest} has {length:,} draws, so each chain's last {length:,} count."
        )
    values = np.stack([values[:, -length:] for values in chains.values()], axis=1)
    return Draws(tuple(map(str, names)), tuple(chains), values, tuple(notes))
