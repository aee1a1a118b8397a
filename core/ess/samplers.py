"""What Stan, BEAST, MrBayes and JAGS write beside their draws: counters, warm-up and indexes."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from ..errors import InputError
from ..phrases import counted

Tables = Mapping[str, pd.DataFrame]  # by their labels

# Names as posterior, ArviZ, CmdStanPy, tidybayes and ggmcmc write them, without dots or "__".
CHAIN_NAMES = ("chain",)
COUNTER_NAMES = ("iteration", "iter", "draw")
_DENSITY_NAMES = ("posterior", "joint", "likelihood", "lnl")  # in BEAST's and MrBayes's logs

_TRACER_BURN_IN, _MRBAYES_BURN_IN = 0.10, 0.25  # those programs' own defaults
_RISING = 0.9  # of a counter's steps; the others join two runs
_SETTLED = 3  # draws with one step size, which Stan's warm-up never gives


def is_sampler_output(frame: pd.DataFrame) -> bool:
    return _is_stan_output(frame) or _is_log(frame) or chain_column(frame) is not None


def _is_stan_output(frame: pd.DataFrame) -> bool:
    return "lp__" in frame.columns


def chain_column(frame: pd.DataFrame) -> str | None:
    """The column that numbers the chains, if the table also counts draws as samplers do."""
    chain = next(iter(columns_named(frame, CHAIN_NAMES)), None)
    return chain if columns_named(frame, COUNTER_NAMES) or _is_stan_output(frame) else None


def columns_named(frame: pd.DataFrame, plain_names: Sequence[str]) -> list[str]:
    return [
        name
        for plain in plain_names
        for name in frame.columns
        if str(name).strip("._").lower() == plain
    ]


def counts_draws(column: "pd.Series[float]") -> bool:
    """Whole numbers that keep rising, by any step. No parameter's draws do that."""
    if column.dtype.kind not in "fiu" or len(column) < 3:
        return False
    numbers = column.to_numpy(float, na_value=np.nan)
    return bool((numbers == numbers.round()).all() and (np.diff(numbers) > 0).mean() >= _RISING)


def runs_in(table: pd.DataFrame) -> list[pd.DataFrame]:
    """The chains that stand end to end in a table, without Stan's saved warm-up.

    Stan changes its step size at every draw of warm-up, and each chain then keeps its own.
    Other samplers' chains start where the counter does.
    """
    if "stepsize__" in table.columns:
        runs = _cut(table, np.diff(table["stepsize__"].to_numpy()) != 0)
        if settled := [table.iloc[run] for run in runs if run.stop - run.start >= _SETTLED]:
            return settled
    for name in table.columns[:1]:
        if counts_draws(table[name]):
            counter = table[name].to_numpy()
            return [table.iloc[run] for run in _cut(table, counter[1:] <= counter[0])]
    return [table]


def after_burn_in(chains: Tables, share: float | None) -> tuple[Tables, list[str]]:
    """Without that share of each chain's first draws. None: as a log's own program would."""
    why = ""
    if share is None:
        if not any(_is_log(chain) and _starts_outside(chain) for chain in chains.values()):
            return chains, []
        of_mrbayes = columns_named(next(iter(chains.values())), ["gen"])
        share = _MRBAYES_BURN_IN if of_mrbayes else _TRACER_BURN_IN
        why = f", as {'MrBayes' if of_mrbayes else 'Tracer'} does unless told otherwise"
    if not (isinstance(share, int | float) and 0 <= share < 1):
        raise InputError(f"The burn-in is a share of each chain, from 0 to under 1, not {share}.")
    kept = {label: chain.iloc[int(share * len(chain)) :] for label, chain in chains.items()}
    note = f"Left out as burn-in: the first {100 * share:.3g}% of each chain{why}."
    return kept, [note] if share else []


def divergences(chains: Tables) -> list[str]:
    count = sum(c["divergent__"].eq(1).sum() for c in chains.values() if "divergent__" in c)
    return [f"Stan marks {count:,} of the draws as divergent, which may bias them."] * bool(count)


def from_coda(tables: Tables) -> Tables:
    """JAGS's and BUGS's files as one table for each chain; any other tables as they are.

    A chain's file holds an iteration and a value on each line, one parameter after another. The
    index gives each parameter's name, first line and last line.
    """
    index = next(filter(is_coda_index, tables.values()), None)
    if index is None:
        for label, table in tables.items():
            if _is_coda_chain(table) and len(runs_in(table)) > 1:
                raise InputError(
                    f"Chain {label} holds several parameters in the CODA format of JAGS and BUGS. "
                    "Give its index file too, such as CODAindex.txt."
                )
        return tables
    chains, lines = {}, int(index.iloc[:, 2].max())
    for label, table in tables.items():
        if table is index:
            continue
        if table.shape != (lines, 2):
            raise InputError(
                f"The CODA index is for {counted(lines, 'line')} of an iteration and a value, but "
                f"chain {label} has {counted(len(table), 'line')} of {table.shape[1]} values."
            )
        # Parameters that were monitored for longer are cut to the shortest.
        length = int((index.iloc[:, 2] - index.iloc[:, 1]).min()) + 1
        values = table.iloc[:, 1].to_numpy()
        chains[label] = pd.DataFrame(
            {name: values[last - length : last] for name, _, last in index.itertuples(index=False)}
        )
    if not chains:
        raise InputError("This is a CODA index. Give its chains too, such as CODAchain1.txt.")
    return chains


def is_coda(table: pd.DataFrame) -> bool:
    return is_coda_index(table) or _is_coda_chain(table)


def is_coda_index(table: pd.DataFrame) -> bool:
    if [dtype.kind in "iu" for dtype in table.dtypes] != [False, True, True] or table.empty:
        return False
    first, last = table.iloc[:, 1].to_numpy(), table.iloc[:, 2].to_numpy()
    return bool((first == np.r_[0, last[:-1]] + 1).all() and (first <= last).all())


def _is_coda_chain(table: pd.DataFrame) -> bool:
    headerless = list(table.columns) in (["column 1", "column 2"], [0, 1])
    return headerless and counts_draws(table.iloc[:, 0])


def _is_log(frame: pd.DataFrame) -> bool:
    return bool(columns_named(frame, _DENSITY_NAMES)) and counts_draws(frame.iloc[:, 0])


def _starts_outside(log: pd.DataFrame) -> bool:
    """Whether the first draw is beyond all of the second half's, as starting values are."""
    draws = log.iloc[:, 1:].select_dtypes("number").to_numpy(float, na_value=np.nan)
    later = draws[len(draws) // 2 :]
    return bool(((draws[0] < later.min(axis=0)) | (draws[0] > later.max(axis=0))).any())


def _cut(table: pd.DataFrame, starts_anew: np.ndarray) -> list[slice]:
    """`starts_anew` has an entry for each row but the first."""
    bounds = [0, *(np.flatnonzero(starts_anew) + 1).tolist(), len(table)]
    return list(map(slice, bounds, bounds[1:]))
