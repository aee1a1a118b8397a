"""One coefficient: its interval, and the rows that it takes to detect an effect.

The recommended model will not do for this. It drops a confounder whose own effect is unclear, and
keeps the term itself only when its estimate happens to be large. So the term is adjusted for every
other candidate, with no selection. Where those are too many, it is adjusted for the ones that
predict either it or the response (double selection: Belloni, Chernozhukov and Hansen, 2014).

Filled-in values would bias it, so it uses the rows that have no gap in any of those terms. That
is valid however the gaps depend on the predictors.
"""

import math
from dataclasses import astuple, dataclass, replace
from difflib import get_close_matches
from typing import Literal

import numpy as np

from ..arrays import Bools, Ints
from ..errors import InputError
from ..models.final import FinalFit
from ..models.forward.path import select
from ..phrases import named
from ..sample.design import Layout
from ..sample.gaps import rows_with_gaps
from ..sample.prepare import FEWEST_TO_FIT
from ..sample.sample import Sample
from ..sample.terms import Term
from ..sufficiency.rows_needed import fewest_rows
from .carry_over import Decorrelated
from .fit import Fit, working_sample
from .opinions import POWER, power
from .robust import Estimate, robust_errors
from .search import fewest

_SPARE_ROWS = 20  # with this many beyond the parameters, or half the rows, nothing is selected
_USELESS_TERMS = 1.5  # that pass each step's test: one costs less than a missed confounder
_RUNS_OFF = 0.5  # in log odds: under separation a further step moves a coefficient by about 1
_RANGE = 1.2816  # standard errors either side, for 80%


@dataclass(frozen=True)
class RowsForPower:
    estimate: int
    low: int  # an 80% range, as the noise is only estimated
    high: int


@dataclass(frozen=True)
class Focus:
    name: str
    term: Term
    adjusted_for: tuple[str, ...]
    selected: bool  # those came from double selection, so the interval is approximate
    rows: int  # that have no gap in it or in them
    estimate: Estimate | None = None
    obstacle: Literal["redundant", "exact fit", "too few rows", "separation"] | None = None
    detectable: float | None = None  # the effect that these rows have 80% power for
    power: float | None = None  # for the smallest effect that matters
    rows_needed: RowsForPower | None = None


def focus_on(sample: Sample, name: str, smallest_effect: float | None) -> Focus:
    """`name` is that of a term or, in a factor, of one level's coefficient ("diet = B")."""
    design, layout = sample.design, sample.design.layout
    column = focus_column(sample, name)
    number = int(layout.term_of_column[column])
    others = _adjusters(sample, number)
    count = int(_whole_rows(sample, column, others).sum())
    room = max(count // 2, count - _SPARE_ROWS)
    selected = 1 + layout.widths[[number, *others]].sum() > room and (others >= layout.forced).any()
    if selected:
        others = _double_selection(sample, column, others)
    names = tuple(term.name for term in sample.terms_at(others))
    whole = _whole_rows(sample, column, others)
    count = int(whole.sum())
    found = Focus(sample.labels[column - 1], sample.terms[number - 1], names, bool(selected), count)
    if count < FEWEST_TO_FIT:
        return replace(found, obstacle="too few rows")
    whole_sample, every_row = sample, sample.rows
    if count < every_row:
        design = design.take(whole)
        bounds = np.unique(np.append(0, whole.cumsum())[sample.units.bounds])
        sample = replace(sample, design=design, units=replace(sample.units, bounds=bounds))

    beside = layout.columns_of(np.array([0, number, *others]))
    columns = design.columns.take([*beside[beside != column], column, -1], axis=1)
    plain = Fit.of(columns)
    if plain.df == 0:
        return replace(found, obstacle="too few rows")
    if sample.outcome:
        order = np.array([*beside[beside != column], column])
        final = FinalFit.of(design, order[plain.used])
        sample = working_sample(sample, final.coefficients)
        columns = sample.design.columns.take([*order, -1], axis=1)
        plain = Fit.at(columns, plain.used, final.coefficients[order])
        if final.separated and plain.used[-1] == len(order) - 1:
            # Separation on other columns only takes their rows out of play.
            moved = plain.inverse[-1] @ (plain.residuals @ plain.basis)
            if abs(moved) > _RUNS_OFF:
                return replace(found, obstacle="separation")
    rows = Decorrelated.of(sample, plain, columns)
    fit, unit = rows.fit, float(design.scale[-1] / design.scale[column])
    if fit.used[-1] != len(beside) - 1:
        return replace(found, obstacle="redundant")
    value = float(fit.coefficients[-1]) * unit
    if plain.rss < 1e-20 * (design.y @ design.y):
        return replace(found, estimate=Estimate(value, None, fit.df), obstacle="exact fit")
    influence = fit.basis @ fit.inverse[-1:].T
    robust = robust_errors(influence, fit.basis, fit.residuals, rows.bounds, sample.strata)
    error, df = float(robust.standard_error[0]) * unit, float(robust.df[0])
    if not error > 1e-12 * unit:
        return replace(found, estimate=Estimate(value, None, df), obstacle="too few rows")

    # The log of an estimated variance is too low by about 1/df, which would flatter the plan.
    firmness = min(df, float(robust.observed_df[0]))
    planned = error * math.exp(0.5 / firmness)
    found = replace(found, estimate=Estimate(value, error, df), detectable=planned * _needed_t(df))
    if smallest_effect is None:
        return found
    t = smallest_effect / planned
    needed = _rows_for(t, df, firmness, fit.rows, fit.rank, count / every_row)
    if needed and sample.outcome:  # with a handful of events the estimate is far from normal
        least = fewest_rows(whole_sample)
        needed = RowsForPower(*(max(rows, least) for rows in astuple(needed)))
    return replace(found, power=t_power(t, df), rows_needed=needed)


def focus_column(sample: Sample, name: str) -> int:
    """The design's column for this name."""
    labels = sample.labels
    if name in labels:
        return labels.index(name) + 1
    for term in sample.terms:
        if term.name == name and len(term.labels) == 1:
            return labels.index(term.labels[0]) + 1
        if term.name == name:
            raise InputError(
                f'"{name}" has a coefficient for each level but "{term.reference}". Focus on one '
                f"of {named(term.labels)}."
            )
    close = get_close_matches(name, [term.name for term in sample.terms], 1)
    hint = f' Did you mean "{close[0]}"?' if close else ""
    raise InputError(f'The term to focus on, "{name}", is not among the candidates.{hint}')


def t_power(t: float, df: float) -> float:
    """Of a two-sided 5% test, for a true effect of t standard errors."""
    return power(t * t, 1, df)


def _needed_t(df: float) -> float:
    thousandths = fewest(lambda t: t_power(t / 1000, df) >= POWER, 2800)
    return (thousandths or math.inf) / 1000


def _rows_for(
    t: float, df: float, firmness: float, rows: int, spent: int, whole: float
) -> RowsForPower | None:
    """Information and degrees of freedom both grow with the rows beyond those spent on fitting.

    Only a share of new rows will be `whole`, and so count.
    """

    def solve(t: float) -> int | None:
        def enough(n: int) -> bool:
            growth = (n * whole - spent) / (rows - spent)
            return df * growth >= 1 and t_power(t * math.sqrt(growth), df * growth) >= POWER

        return fewest(enough, spent + 2)

    # The log of the standard error has variance 1/2df from the noise, and some from the predictor.
    slack = math.exp(_RANGE * math.sqrt(0.65 / firmness))
    estimate, low, high = solve(t), solve(t * slack), solve(t / slack)
    if not (estimate and low and high):
        return None
    return RowsForPower(_rounded(estimate), _rounded(low), _rounded(high))


def _rounded(rows: int) -> int:
    """Up to three significant figures: the plan is not as sure as a fourth would suggest."""
    step: int = 10 ** max(len(str(rows)) - 3, 0)
    return math.ceil(rows / step) * step


def _whole_rows(sample: Sample, column: int, others: Ints) -> Bools:
    """Where the focus is on the gaps themselves, they are what was observed."""
    layout = sample.design.layout
    number = layout.term_of_column[column]
    focus = sample.terms[number - 1]
    names = {name for term in (focus, *sample.terms_at(others)) for name in term.sources}
    own = sample.variables[focus.sources[0]]
    if focus.function == "missing" or (own.gaps_are_a_level and column == layout.starts[number]):
        names.remove(own.name)
    return ~rows_with_gaps((sample.variables[name] for name in names), sample.rows)


def _adjusters(sample: Sample, number: int) -> Ints:
    """The other terms, less the focus's own functions, which cannot stay fixed while it moves."""
    focus, forced = sample.terms[number - 1], len(sample.forced)

    def rival(term: Term) -> bool:
        if term.function == "missing":  # it never varies in whole rows
            return True
        is_parent = bool(focus.centres) and term.function in ("column", "factor")
        return not is_parent and any(source in focus.sources for source in term.sources)

    kept = [t for t, term in enumerate(sample.terms, 1) if t <= forced or not rival(term)]
    return np.array([t for t in kept if t != number], np.int64)


def _double_selection(sample: Sample, column: int, others: Ints) -> Ints:
    design, layout = sample.design, sample.design.layout
    forced, free = others[others < layout.forced], others[others >= layout.forced]
    terms = np.concatenate([forced, free])
    among = Layout.of(layout.widths[terms], len(forced))

    def predictors_of(target: int) -> Ints:
        # The focus is not among them: it would stand in for its own confounders.
        columns = design.columns.take([0, *layout.columns_of(terms), target], axis=1)
        path = select(columns, among, sample.rows // 6)
        steps = path.f_test_terms(_USELESS_TERMS / len(free))
        return terms[path.order[: min(steps, (path.ranks[1:] <= sample.rows // 3).sum())] - 1]

    return np.concatenate([forced, np.union1d(predictors_of(column), predictors_of(-1))])
