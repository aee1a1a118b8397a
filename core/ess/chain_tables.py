"""The ways in which MCMC draws are saved, each turned into one (parameter, chain, draw) array."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import InputError
from ..phrases import counted
from ..sample.ordering import time_values
from ..sample.weights import read_numbers
from ..tables.origin import file_row
from .chains import Draws

# Names as posterior, ArviZ, CmdStanPy, tidybayes and ggmcmc write them, without dots or "__".
_CHAIN_NAMES = ("chain",)
_COUNTER_NAMES = ("iteration", "iter", "draw")
_PARAMETER_NAMES = ("parameter", "variable")


def chain_column(frame: pd.DataFrame) -> str | None:
    """The column that numbers the chains, if the table also counts draws as samplers do."""
    chain = next(iter(_named(frame, _CHAIN_NAMES)), None)
    return chain if _named(frame, _COUNTER_NAMES) or is_stan_output(frame) else None


def is_stan_output(frame: pd.DataFrame) -> bool:
    return "lp__" in frame.columns


def long_draws(frame: pd.DataFrame, chain: str, column: str | None, time: str | None) -> Draws:
    """One column says which chain each row is from.

    Parameters are the other columns, or are named by a "parameter" column beside their values.
    """
    if (unlabelled := np.flatnonzero(frame[chain].isna())).size:
        row = file_row(frame, int(unlabelled[0]))
        raise InputError(f'The chain column "{chain}" is empty in row {row}.')
    time = time or next(iter(_named(frame, _COUNTER_NAMES)), None)
    stacked = [n for n in _named(frame, _PARAMETER_NAMES) if frame[n].dtype.kind not in "fiu"]
    names = [column] if column else _parameter_columns(frame, [chain, time])
    values = _values(frame, names, strict=column is not None)
    order = _draw_order(frame, time, [chain, *stacked[:1]])
    codes, labels = pd.factorize(frame[chain])
    if len(labels) > len(frame) / 2:
        raise InputError(f'"{chain}" cannot be the chain column: most of its values occur once.')
    texts = [_label(label) for label in labels]
    if not stacked:
        sampler = frame.filter(["stepsize__", "divergent__"]).reset_index(drop=True).iloc[order]
        sampled, notes = _after_warm_up([part for _, part in sampler.groupby(codes[order])])
        chains = [values[:, part.index] for part in sampled]
        return _equal_lengths(names, dict(zip(texts, chains, strict=True)), notes)

    if len(names) > 1:
        raise InputError(f'Say which column holds the values of the parameters in "{stacked[0]}".')
    rows = pd.DataFrame({"name": frame[stacked[0]].astype(str).to_numpy(), "chain": codes})
    rows = rows.assign(value=values[0]).iloc[order]
    rows["draw"] = rows.groupby(["name", "chain"]).cumcount()
    wide = rows.pivot(index=["chain", "draw"], columns="name", values="value")
    names = list(frame[stacked[0]].astype(str).dropna().unique())
    chains = [wide[names].loc[code].to_numpy().T for code in range(len(labels))]
    return _equal_lengths(names, dict(zip(texts, chains, strict=True)))


def wide_draws(frame: pd.DataFrame, chains: Sequence[str], time: str | None) -> Draws:
    """Each column is one chain of the same parameter. A shorter chain ends in empty cells."""
    frame = frame.iloc[_draw_order(frame, time, [])]
    columns = {}
    for name in chains:
        filled = np.flatnonzero(frame[name].notna())
        length = filled[-1] + 1 if filled.size else 0
        columns[f'"{name}"'] = _values(frame.iloc[:length], [name], strict=True)
    return _equal_lengths(["value"], columns)


def file_draws(frames: Mapping[str, pd.DataFrame], column: str | None) -> Draws:
    """Each table is one chain, as CmdStan writes them."""
    (first_label, first), *_ = frames.items()
    names = [column] if column else _parameter_columns(first, [])
    chains: dict[str, Floats] = {}
    sampled, notes = _after_warm_up(list(frames.values()))
    for label, frame in zip(frames, sampled, strict=True):
        theirs = {column} & set(frame.columns) if column else set(_parameter_columns(frame, []))
        if lacking := [name for name in names if name not in theirs]:
            raise InputError(f'Chain {label} has no column "{lacking[0]}".')
        if extra := theirs - set(names):
            raise InputError(f'Chain {first_label} has no column "{min(map(str, extra))}".')
        if any(frame[name].nunique() > 1 for name in _named(frame, _CHAIN_NAMES)):
            raise InputError(f"{label} holds several chains. Give it alone, or one file per chain.")
        try:
            values = _values(frame, names, strict=column is not None)
        except InputError as error:
            raise InputError(f"Chain {label}: {error}") from error
        for other, earlier in chains.items():
            if np.array_equal(values, earlier, equal_nan=True):
                raise InputError(f"Chains {other} and {label} hold the very same draws.")
        chains[label] = values
    return _equal_lengths(names, chains, notes)


def _after_warm_up(chains: list[pd.DataFrame]) -> tuple[list[pd.DataFrame], list[str]]:
    """Stan's chains without their saved warm-up, and notes on that and on divergences.

    Stan changes its step size only during warm-up.
    """
    kept, notes = [], []
    for chain in chains:
        steps = chain.get("stepsize__", pd.Series()).to_numpy()
        start = int(np.flatnonzero(steps[1:] != steps[:-1]).max(initial=-1)) + 1
        jittered = start >= len(chain) - 1
        kept.append(chain if jittered else chain.iloc[start:])
    if warm_up := sum(map(len, chains)) - sum(map(len, kept)):
        notes.append(f"Left out: {counted(warm_up, 'draw')} of warm-up.")
    if divergent := sum(c["divergent__"].eq(1).sum() for c in kept if "divergent__" in c):
        notes.append(f"Stan marks {divergent:,} of the draws as divergent, which may bias them.")
    return kept, notes


def _named(frame: pd.DataFrame, plain_names: Sequence[str]) -> list[str]:
    return [
        name
        for plain in plain_names
        for name in frame.columns
        if str(name).strip("._").lower() == plain
    ]


def _parameter_columns(frame: pd.DataFrame, taken: Sequence[str | None]) -> list[str]:
    bookkeeping = {*taken, *_named(frame, _CHAIN_NAMES + _COUNTER_NAMES)}
    names = []
    for name in frame.columns:
        if name in bookkeeping or (str(name).endswith("__") and name != "lp__"):
            continue
        numbers = pd.to_numeric(frame[name], errors="coerce")
        counts_rows = len(frame) > 2 and (np.diff(numbers.to_numpy(float, na_value=0)) == 1).all()
        if frame[name].dtype.kind not in "mM" and numbers.count() > len(frame) / 2:
            names += [] if counts_rows else [name]
    if not names:
        raise InputError("No column holds draws: a parameter's column must hold numbers.")
    return names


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


def _draw_order(frame: pd.DataFrame, time: str | None, within: list[str]) -> np.ndarray:
    if time is None:
        return np.arange(len(frame))
    times = time_values(frame, time)
    unusable = np.isnan(times) | frame[[*within, time]].duplicated().to_numpy()
    if unusable.any():
        raise InputError(
            f'"{time}" is empty or repeats within a chain in row '
            f"{file_row(frame, int(unusable.argmax()))}, so the draws have no order."
        )
    return np.argsort(times, kind="stable")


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
