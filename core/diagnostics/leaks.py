"""Predictors that are the response in another form. Only observed values count as evidence."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ..arrays import Bools, Floats, Ints
from ..sample.gaps import has_many_gaps, rows_with_gaps
from ..sample.outcome import is_follow_up
from ..sample.sample import Sample
from ..sample.terms import Term
from ..sample.variables import Variable
from ..validation.curves import Curves
from .fit import Fit

Form = Literal[
    "same order",
    "reverse order",
    "bands",
    "banded",
    "gaps",
    "sum",
    "logs",
    "exact fit",
    "follow-up",
]

_FEWEST_IN_ORDER = 30  # rows: fewer often keep the order of a merely strong predictor
_CHANCE = 1e-8  # that unrelated columns keep each other's order
_EXACT, _NEARLY, _ROUNDED = 1e-12, 1e-4, 1e-2  # shares of the variance that a formula leaves
_MOST_NEARLY = 6  # columns in a formula that is not exact: many trending series fit anything
_SPARE_ROWS, _WIDEST = 10, 120
_GLANCE, _MOST_ROWS = 300, 20_000


@dataclass(frozen=True)
class Leak:
    form: Form
    columns: tuple[str, ...]
    lags: tuple[str, ...] = ()  # that have a part in it, and are no leak themselves


def find_leaks(sample: Sample, curves: Curves, exact_fit: bool) -> tuple[Leak, ...]:
    """So many that without their columns no other is left."""
    found = list(_in_order(sample))
    if sample.outcome:
        times = (name for name in sample.variables if is_follow_up(name, sample.settings.response))
        found += [Leak("follow-up", (name,)) for name in times]
    terms = list(
        {term.name: term for term in (*sample.forced, *curves.order, *sample.terms)}.values()
    )

    def gone() -> set[str]:
        return {name for leak in found for name in leak.columns}

    while terms := [term for term in terms if gone().isdisjoint(term.sources)]:
        # Most tables have none, which a few rows show.
        if not (_formula(sample, terms, _GLANCE) and (leak := _formula(sample, terms, _MOST_ROWS))):
            break
        found.append(leak)
    fitted = _sources([*sample.forced, *curves.order[: curves.k1]])
    if exact_fit and gone().isdisjoint(fitted):
        found.append(Leak("exact fit", fitted))
    lags = sample.lags.names if sample.lags else set()  # they are known beforehand
    own = (
        replace(
            leak,
            columns=tuple(c for c in leak.columns if c not in lags),
            lags=tuple(c for c in leak.columns if c in lags),
        )
        for leak in found
    )
    return tuple(leak for leak in own if leak.columns)


def _sources(terms: Sequence[Term]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name for term in terms for name in term.sources))


def _in_order(sample: Sample) -> Iterator[Leak]:
    """Columns that never put two rows in the opposite order to the response's."""
    response = sample.past.response if sample.past else sample.response
    if len(response) < _FEWEST_IN_ORDER or _only_grows(sample, response):
        return
    order = response.argsort()
    some = order[np.linspace(0, len(order) - 1, _FEWEST_IN_ORDER).astype(np.int64)]
    higher, lower = some[np.array(np.nonzero(response[some, None] > response[some]))]
    for name, variable in sample.variables.items():
        x = variable.observed
        tells = variable.gaps_are_a_level or has_many_gaps(variable)
        if tells and _order_shared(np.isnan(x) * 1.0, sample.response, False):
            yield Leak("gaps", (name,))
            continue
        if sample.past:
            if variable.levels:
                continue
            x = sample.past.numbers[name]
        if variable.levels is None:
            steps = x[higher] - x[lower]
            if (steps > 0).any() and (steps < 0).any():
                continue
        seen = ~np.isnan(x)
        x, y = x[seen], response[seen]
        if variable.levels:
            codes = x.astype(np.int64)
            x = (np.bincount(codes, y) / np.maximum(np.bincount(codes), 1))[codes]
        if form := _order_shared(x, y, bool(variable.levels)):
            yield Leak(form, (name,))


def _order_shared(x: Floats, y: Floats, is_factor: bool) -> Form | None:
    if len(y) < _FEWEST_IN_ORDER or not (np.ptp(x) and np.ptp(y)):
        return None
    rising = _agree(x, y)
    if not (rising or _agree(-x, y)):
        return None
    of_x, of_y = len(np.unique(x)), len(np.unique(y))
    if not (_beyond_chance(x, y, of_x if is_factor else 2) and _one_fixes_the_other(x, y)):
        return None
    if of_x < min(of_y, _FEWEST_IN_ORDER):
        return "bands" if _bands_touch(x, y) else None
    if is_factor:
        return "bands"
    if of_y < min(of_x, _FEWEST_IN_ORDER):
        return "banded" if _bands_touch(y, x) else None
    return "same order" if rising else "reverse order"


def _bands_touch(coarse: Floats, fine: Floats) -> bool:
    """Cuts fall between neighbouring values. A strong treatment leaves empty space instead."""
    values, first = np.unique(fine, return_index=True)
    steps, is_cut = np.diff(values), np.diff(coarse[first]) != 0
    return bool(np.median(steps[is_cut]) <= 1.01 * steps[~is_cut].max(initial=0.0))


def _only_grows(sample: Sample, response: Floats) -> bool:
    """A series that does so keeps the order of every other such series, and of time itself."""
    steps = np.diff(response)
    return sample.plan.serial and min((steps > 0).mean(), (steps < 0).mean()) < 0.05


def _agree(x: Floats, y: Floats) -> bool:
    return bool((np.diff(x[np.lexsort((x, y))]) >= 0).all())


def _tally(x: Floats, y: Floats | float = 0.0) -> tuple[NDArray[np.complex128], Ints]:
    """Each pair of values and its rows. Complex numbers sort many times quicker than pairs."""
    return np.unique(x + 1j * y, return_counts=True)


def _beyond_chance(x: Floats, y: Floats, free: int) -> bool:
    """Fisher's probability of their table of counts, for any order of `free` levels."""

    def orders(*columns: Floats) -> float:
        counts = _tally(*columns)[1]
        return sum(math.lgamma(count + 1) for count in counts[counts > 1].tolist())

    chance = orders(x) + orders(y) - orders(x, y) - math.lgamma(len(y) + 1) + math.lgamma(free + 1)
    return chance < math.log(_CHANCE)


def _one_fixes_the_other(x: Floats, y: Floats) -> bool:
    """Nearly, as rounding blurs the edges of steps.

    Two columns that are mostly 0 can keep each other's order by never being above 0 together.
    """
    pairs, rows = _tally(x, y)
    codes = [np.unique(values, return_inverse=True)[1] for values in (pairs.real, pairs.imag)]
    for known, guessed in (codes, codes[::-1]):
        right = np.zeros(known.max() + 1)
        np.maximum.at(right, known, rows)
        if len(y) - right.sum() <= 0.05 * (len(y) - np.bincount(guessed, rows).max()):
            return True
    return False


def _formula(sample: Sample, terms: Sequence[Term], most_rows: int) -> Leak | None:
    """A sum of terms or of their logs that gives the response, its log or its exponential."""
    rows = np.arange(0, sample.rows, sample.rows // most_rows + 1)
    names = _sources(terms[:_WIDEST])
    variables = {name: sample.variables[name].take(rows) for name in names}
    y = sample.response[rows]
    targets = [y]
    if (y > 0).mean() > 0.8:
        targets.append(_log(y))
    if 0.1 < np.ptp(y) < 15:
        targets.append(np.exp(y - y.max()))
    if len(np.unique(y)) <= 2:
        del targets[1:]
    plain = [(term, _observed(term, variables)) for term in terms[:_WIDEST]]
    logs = [
        (term, _log(x)) for term, x in plain if term.function == "column" and (x > 0).mean() > 0.8
    ]
    for parts, wanted in ((plain, targets), (logs, targets[: 1 + ((y > 0).mean() > 0.8)])):
        for target in wanted:
            if parts and (used := _identity(parts, target)):
                return Leak("sum" if parts is plain and target is y else "logs", _sources(used))
    return None


def _log(values: Floats) -> Floats:
    return np.log(np.where(values > 0, values, np.nan))


def _observed(term: Term, variables: dict[str, Variable]) -> Floats:
    values = term.values(variables)
    gaps = rows_with_gaps([variables[name] for name in term.sources], values.shape[1])
    if term.function == "missing" or variables[term.sources[0]].gaps_are_a_level:
        return values
    return np.where(gaps, np.nan, values)


def _identity(parts: Sequence[tuple[Term, Floats]], target: Floats) -> list[Term]:
    """The fewest of these terms that give the target; none where that leaves real noise."""
    owners, x, whole = _with_rows_to_spare(parts, ~np.isnan(target))
    y = target[whole]
    if not owners or not np.ptp(y):
        return []
    x, y = x[:, whole].T, (y - y.mean())
    scale, unit = np.where(np.ptp(x, axis=0) > 0, np.ptp(x, axis=0), 1.0), np.ptp(y)
    columns = np.column_stack([np.ones(len(y)), (x - x.mean(axis=0)) / scale, y / unit])
    # Without its ends, so that one wild row that is fitted does not pass for a formula.
    ends = np.sort(columns[:, -1])[[len(y) // 50 + 1, -2 - len(y) // 50]]
    variance = float(columns[:, -1].clip(*ends).var())
    fit = Fit.of(columns)
    left = fit.rss / fit.df
    if not left < _ROUNDED * variance:
        return []

    kept, allowed = fit.used, max(3 * left, _EXACT * variance)
    while len(kept) > 2:
        costs = fit.coefficients[1:] ** 2 / (fit.inverse[1:] ** 2).sum(axis=1)
        if (fit.rss + costs.min()) / (fit.df + 1) > allowed:
            break
        kept = np.delete(kept, 1 + costs.argmin())
        fit = Fit.of(columns[:, [*kept, -1]])
        kept = kept[fit.used]
    used, share = kept[1:] - 1, fit.rss / fit.df / variance
    slopes = fit.coefficients[1:] * unit / scale[used]
    found = list({owners[column].name: owners[column] for column in used}.values())
    if share < _EXACT or (share < _NEARLY and len(used) <= _MOST_NEARLY):
        return found
    # Parts that were rounded one by one add up to their total only within that rounding.
    adds_up = len(used) > 1 and (np.abs(np.abs(slopes) - 1) < 0.05).all()
    if adds_up and share < _ROUNDED:
        rounding = sum(_step(values) ** 2 / 12 for values in (y, *x[:, used].T))
        return found if fit.rss / fit.df * unit**2 < 1.5 * rounding else []
    return []


def _with_rows_to_spare(
    parts: Sequence[tuple[Term, Floats]], whole: Bools
) -> tuple[list[Term], Floats, Bools]:
    """The leading terms that have enough whole rows between them: owners, columns, those rows."""
    owners: list[Term] = []
    taken = [np.empty((0, len(whole)))]
    for term, values in parts:
        rest, width = whole & ~np.isnan(values[0]), len(owners) + len(values)
        if width <= _WIDEST and rest.sum() >= max(width + _SPARE_ROWS, len(whole) / 5):
            owners += [term] * len(values)
            taken.append(values)
            whole = rest
    return owners, np.concatenate(taken), whole


def _step(values: Floats) -> float:
    return float(np.diff(np.unique(values)).min())
