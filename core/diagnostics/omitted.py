"""Is something left out? Tests of the residuals against what the model does not hold."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from ..arrays import Floats, Ints, pieces
from ..sample.sample import Sample
from ..sample.terms import FunctionMaker, Term
from .carry_over import Decorrelated
from .fit import Fit
from .robust import robust_errors

LEVEL = 0.05
_LEADING = 12  # columns of the model whose every function and product is tried
_SHORTLIST = 6
_SCREENING_ROWS = 10_000
_NEW = 1e-10  # the share of a column's sum of squares that must lie outside the model

Recipe = tuple[str, ...]
"""A function and its columns, as in `Settings.extra_terms`."""


@dataclass(frozen=True)
class Addition:
    """The test of adding something to the model."""

    share: float  # of the residual sum of squares that it would remove
    p_value: float

    @property
    def found(self) -> bool:
        return self.p_value < LEVEL


@dataclass(frozen=True)
class Omission(Addition):
    """Its p value is multiplied by the number of terms tried (Bonferroni)."""

    term: Term
    offered: bool  # it is a candidate already, which selection passed over

    @property
    def recipe(self) -> Recipe:
        return (self.term.function, *self.term.sources)


@dataclass(frozen=True)
class Omissions:
    tried: int
    strongest: tuple[Omission, ...]  # the clearest first; one for each column or pair

    @property
    def found(self) -> tuple[Omission, ...]:
        return tuple(omission for omission in self.strongest if omission.found)


def try_adding(rows: Decorrelated, values: Floats, tried: int = 1) -> Addition | None:
    """Test further columns jointly. None where they add no rank, or leave no residual.

    The p value is the larger of the F test's and a robust test's along the fitted direction. The
    first fails under unequal noise or related rows, the second under skewed noise.
    """
    from scipy.special import fdtrc

    fit, columns = rows.fit, rows.like(values)
    fresh = fit.unexplained(columns / np.maximum(np.linalg.norm(columns, axis=0), 1e-300))
    sizes, axes = np.linalg.eigh(fresh.T @ fresh)
    new = sizes > _NEW
    width = int(new.sum())
    if width == 0 or fit.df - width < 2 or fit.rss == 0:
        return None
    axes = axes[:, new]
    gain = fresh @ (axes @ (fit.residuals @ fresh @ axes / sizes[new]))
    gained, left = float(gain @ gain), fit.residuals - gain
    if gained <= 1e-12 * fit.rss:
        return Addition(0.0, 1.0)
    floor = 1e-30 * fit.rss
    variance = max(float(left @ left) / (fit.df - width), floor)
    p_value = tried * fdtrc(width, fit.df - width, gained / width / variance)
    if p_value < 1:
        basis = np.column_stack([fit.basis, fresh @ (axes / np.sqrt(sizes[new]))])
        robust = robust_errors(gain[:, None] / math.sqrt(gained), basis, left, rows.bounds)
        variance = np.maximum(robust.standard_error[0] ** 2, floor)
        p_value = np.maximum(p_value, tried * fdtrc(width, robust.df[0], gained / width / variance))
    return Addition(min(gained / fit.rss, 1.0), float(np.fmin(p_value, 1.0)))


def reset(rows: Decorrelated, predictions: Floats) -> Addition | None:
    """Ramsey's RESET: do the square and cube of the model's own predictions help?"""
    if rows.fit.rank == 1 or np.ptp(predictions) < 1e-12:
        return None
    z = _standardised(predictions[:, None])
    return try_adding(rows, np.hstack([z * z, z * z * z]))


def look_for_omissions(sample: Sample, rows: Decorrelated, model: tuple[Term, ...]) -> Omissions:
    """Try the unused candidates, every column's square, and more functions of the model's columns.

    A quick screen makes a shortlist, and only that is tested in full.
    """
    layout, part = sample.design.layout, _screening_rows(sample)
    fit = rows.fit
    if sample.rows > _SCREENING_ROWS:
        fit = Fit.of(np.column_stack([fit.basis[part], fit.residuals[part]]))
    x, root = sample.design.x[part], sample.design.root_weights[part, None]
    by_column = [_scores(fit, rows.like(x[:, some] / root, part)) for some in pieces(*x.T.shape)]
    by_term = np.add.reduceat(np.concatenate(by_column), layout.starts[:-1])
    unused = np.setdiff1d(np.arange(1, len(by_term)), layout.term_of_column[rows.fit.used])
    widths = layout.widths[unused]
    strengths = [(by_term[unused] - widths) / np.sqrt(widths) + 1]  # as if each had one parameter

    offered = {(term.function, frozenset(term.sources)) for term in sample.terms}
    recipes: list[Recipe] = []
    for batch, values in _functions(sample, model, part):
        scores = _scores(fit, rows.like(values - values.mean(axis=0), part))
        new = [(recipe[0], frozenset(recipe[1:])) not in offered for recipe in batch]
        keep = np.flatnonzero(np.array(new, bool) & (scores > 0))
        recipes += [batch[i] for i in keep]
        strengths.append(scores[keep])

    tried, results = len(unused) + len(recipes), []
    for term, is_candidate in _shortlist(sample, unused, recipes, np.concatenate(strengths)):
        values = _standardised(term.values(sample.variables).T)
        if test := try_adding(rows, values, tried):
            results.append(Omission(test.share, test.p_value, term, is_candidate))
    return Omissions(tried, tuple(sorted(results, key=lambda one: (not one.found, -one.share))))


def _screening_rows(sample: Sample) -> slice:
    if sample.units.structure == "serial":  # neighbours must stay together
        start = max(sample.rows - _SCREENING_ROWS, 0) // 2
        return slice(start, start + _SCREENING_ROWS)
    step = math.ceil(sample.rows / _SCREENING_ROWS)
    return slice(step // 2, None, step)


def _scores(fit: Fit, columns: Floats) -> Floats:
    """Each column's score statistic, about χ² on one degree of freedom; 0 if it adds no rank."""
    inside, whole = fit.basis.T @ columns, np.einsum("ij,ij->j", columns, columns)
    outside = whole - np.einsum("ij,ij->j", inside, inside)
    gains = (fit.residuals @ columns) ** 2 * fit.df / max(fit.rss, 1e-200)
    scores: Floats = gains / np.where(outside > _NEW * whole, outside, np.inf)
    return scores


def _functions(
    sample: Sample, model: tuple[Term, ...], part: slice
) -> Iterator[tuple[list[Recipe], Floats]]:
    """Batches of recipes with their values, up to scale: `Term` is too slow for thousands."""
    variables = [v for v in sample.variables.values() if v.levels is None or len(v.levels) == 2]
    if not variables:
        return
    x = np.array([variable.values[part] for variable in variables]).T
    names, low, high = [variable.name for variable in variables], x.min(axis=0), x.max(axis=0)
    z, many_values = _standardised(x), ((x > low) & (x < high)).any(axis=0)
    place = {name: i for i, name in enumerate(names)}
    in_model = dict.fromkeys(place[s] for term in model for s in term.sources if s in place)
    leading = np.array(list(in_model)[:_LEADING], np.int64)

    def of(function: str, columns: Ints) -> list[Recipe]:
        return [(function, names[i]) for i in columns]

    every, bent = np.flatnonzero(many_values), leading[many_values[leading]]
    for some in pieces(len(every), len(z)):
        yield of("square", every[some]), z[:, every[some]] ** 2
    yield of("cube", bent), z[:, bent] ** 2 * z[:, bent]
    positive, rooted = bent[low[bent] > 1e-100], bent[low[bent] >= 0]
    yield of("log", positive), np.log(x[:, positive])
    yield of("inverse", positive), low[positive] / x[:, positive]
    yield of("sqrt", rooted), np.sqrt(x[:, rooted] / high[rooted])
    paired = range(len(names)) if len(names) <= _LEADING else sorted(leading)
    if pairs := list(combinations(paired, 2)):
        first, second = np.transpose(pairs)
        yield [("product", names[i], names[j]) for i, j in pairs], z[:, first] * z[:, second]


def _shortlist(
    sample: Sample, unused: Ints, recipes: list[Recipe], strengths: Floats
) -> list[tuple[Term, bool]]:
    """The strongest term of each of a few columns or pairs, and whether it is a candidate."""
    maker = FunctionMaker(sample.variables, sample.weights)
    listed: dict[tuple[str, ...], tuple[Term, bool]] = {}
    for i in np.argsort(-strengths, kind="stable")[: 8 * _SHORTLIST]:
        if i < len(unused):
            term = sample.terms[unused[i] - 1]
            listed.setdefault(term.sources, (term, True))
        else:
            function, *sources = recipes[i - len(unused)]
            if not any(maker.obstacle(function, source) for source in sources):
                listed.setdefault(tuple(sources), (maker.term(function, *sources), False))
        if len(listed) == _SHORTLIST:
            break
    return list(listed.values())


def _standardised(values: Floats) -> Floats:
    span = np.ptp(values, axis=0)
    z: Floats = values - values.mean(axis=0)
    z /= np.where(span > 0, span, 1.0)
    return z
