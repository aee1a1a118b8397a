"""Whether the rows that are left out differ from those that stay."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..arrays import Bools, Ints
from ..notes import Note, Remedy, Weight
from ..phrases import quoted
from .variables import Variable

_SMALLEST_SHARE, _FEWEST = 0.05, 10  # of the rows: losing fewer changes little, whoever they are
_SMALLEST_GAP = 0.3  # standard deviations between the two sets of rows
_P_VALUE = 0.005  # shared among the comparisons


def unlike_rows(
    response: Variable, predictors: Sequence[Variable], kept: Ints, usable: Ints
) -> Iterator[Note]:
    """Names the column in which they differ most. `usable` rows lack only predictors, if any."""
    lost = np.ones(len(response.values), bool)
    lost[kept] = False
    if lost.sum() < max(_SMALLEST_SHARE * len(lost), _FEWEST) or (~lost).sum() < _FEWEST:
        return
    from scipy.special import ndtri

    found = [one for variable in (response, *predictors) for one in _contrasts(variable, lost)]
    needed = -ndtri(_P_VALUE / 2 / max(len(found), 1))
    if not (clear := [one for one in found if one[0] > _SMALLEST_GAP and one[1] > needed]):
        return
    _, _, name, difference = max(clear, key=lambda one: (one[2] == response.name, one[1]))
    avoidable = len(usable) - len(kept) > lost.sum() / 2
    yield Note(
        "unlike rows",
        f"Leaving out {lost.sum():,} rows for their gaps changes who is in the sample: "
        f"{difference}. The verdict is about rows like those that stay.",
        Weight.WARNING if avoidable else Weight.ADVICE,
        (name,),
        (Remedy("Keep rows with gaps", {"gaps": "fill"}),) if avoidable else (),
    )


def _contrasts(variable: Variable, lost: Bools) -> Iterator[tuple[float, float, str, str]]:
    """Each difference in standard deviations and in standard errors, its column, and in words."""
    seen, name = ~np.isnan(variable.values), quoted(variable.name)
    values, out = variable.values[seen], lost[seen]
    if min(out.sum(), (~out).sum()) < _FEWEST or not np.ptp(values):
        return
    error = float(np.sqrt(1 / out.sum() + 1 / (~out).sum()))
    if variable.levels is None:
        gone, kept = values[out].mean(), values[~out].mean()
        size = float(abs(gone - kept) / np.ptp(values) / (values / np.ptp(values)).std())
        words = f"{name} averages {_plain(gone)} in them and {_plain(kept)} in the rest"
        if variable.is_date:
            words = f"{name} is {'later' if gone > kept else 'earlier'} in them than in the rest"
        yield size, size / error, variable.name, words
        return
    codes, levels = values.astype(np.int64), variable.levels
    counts = [np.bincount(codes[rows], minlength=len(levels)) for rows in (out, ~out)]
    for level, of_gone, of_kept in zip(levels, *counts, strict=True):
        share, gone, kept = (
            (of_gone + of_kept) / len(codes),
            of_gone / out.sum(),
            of_kept / (~out).sum(),
        )
        if min(share, 1 - share) / error**2 >= 5:  # rarer, and the normal law would not hold
            size = float(abs(gone - kept) / np.sqrt(share * (1 - share)))
            words = f"{name} is {quoted(level)} in {gone:.0%} of them and {kept:.0%} of the rest"
            yield size, size / error, variable.name, words


def _plain(value: float) -> str:
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"
