"""Candidate terms: columns, whole factors, and functions of columns."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError
from ..limits import MAX_CELLS, MAX_LEVELS, MAX_TERMS
from ..notes import Note
from ..phrases import named
from ..progress import pulse
from ..settings import Settings
from .design import Layout
from .gaps import has_many_gaps
from .variables import Variable

_POWERS = {"square": (2, "²"), "cube": (3, "³")}
_NAMES = {"log": "log({})", "sqrt": "√{}", "inverse": "1/{}"}
_FORMULAS = _NAMES | {"log": "ln({})"}


@dataclass(frozen=True)
class Term:
    """What enters the model in one step."""

    name: str
    function: str  # "column", "factor", "missing" or one of settings.FUNCTIONS
    sources: tuple[str, ...]  # the table's columns that it is made from
    labels: tuple[str, ...]  # what each of its coefficients multiplies
    formulas: tuple[str, ...]  # the same, spelled out to be worked by hand
    centres: tuple[float, ...] = ()  # taken off each source before a power or product
    levels: tuple[int, ...] = ()  # the level that each of a factor's columns stands for
    reference: str | None = None  # the level that a factor's coefficients are differences from

    def values(self, variables: Mapping[str, Variable]) -> Floats:
        """A row for each of its columns."""
        pulse()
        x = variables[self.sources[0]].values
        match self.function:
            case "factor":
                return np.equal.outer(self.levels, x).astype(float)
            case "missing":
                x = np.isnan(variables[self.sources[0]].observed).astype(float)
            case "square" | "cube":
                x = (x - self.centres[0]) ** _POWERS[self.function][0]
            case "product":
                x = (x - self.centres[0]) * (variables[self.sources[1]].values - self.centres[1])
            case "log":
                x = np.log(x)
            case "sqrt":
                x = np.sqrt(x)
            case "inverse":
                x = 1 / x
        return x[None]


def plain_term(variable: Variable) -> Term:
    name, levels = variable.name, variable.levels
    if levels is None:
        return Term(name, "column", (name,), (name,), (variable.spelled,))
    if len(levels) > MAX_LEVELS:
        raise InputError(
            f'"{name}" has {len(levels):,} different values, and a categorical predictor can have '
            f"{MAX_LEVELS}. Leave it out, merge its levels, or use it as the group column."
        )
    # Rarest first: a level that a training set lacks is then predicted as its most common one.
    coded = tuple(range(len(levels) - 1, 0, -1))
    labels = tuple(f"{name} = {levels[level]}" for level in coded)
    formulas = tuple(f"[{label}]" for label in labels)
    return Term(name, "factor", (name,), labels, formulas, levels=coded, reference=levels[0])


def _missing_terms(variables: Mapping[str, Variable]) -> list[Term]:
    """One for each pattern of many gaps."""
    patterns: dict[bytes, str] = {}
    for name, variable in variables.items():
        if variable.gaps is not None and has_many_gaps(variable):
            patterns.setdefault(variable.gaps.tobytes(), name)
    labels = {name: f"{name} is missing" for name in patterns.values()}
    return [
        Term(label, "missing", (name,), (label,), (f"[{label}]",)) for name, label in labels.items()
    ]


class FunctionMaker:
    """Makes the functions that are defined on every row, and add something to their column."""

    def __init__(self, variables: Mapping[str, Variable], weights: Floats | None) -> None:
        self._variables, self._weights = variables, weights
        self._centred: dict[str, tuple[float, str, str]] = {}

    def obstacle(self, function: str, name: str) -> str | None:
        """Why this function of this column is not offered."""
        variable = self._variables.get(name)
        if variable is None:
            return "it is constant"
        if variable.levels is not None:
            return None if function == "product" and len(variable.levels) == 2 else "it is a factor"
        if function == "product":
            return None
        x = variable.values if variable.gaps is None else variable.values[~variable.gaps]
        low, high = x.min(), x.max()
        if ((x == low) | (x == high)).all():
            return "it has only two values"
        if function == "sqrt" and low < 0:
            return "it holds negative values"
        if function == "log" and low <= 0:
            return "it holds 0 or negative values"
        if function == "inverse" and low <= 1e-100 and high >= -1e-100:
            return "it holds or crosses 0"
        return None

    def term(self, function: str, *sources: str) -> Term:
        if function in _NAMES:
            name = _NAMES[function].format(sources[0])
            formula = _FORMULAS[function].format(self._variables[sources[0]].spelled)
            return Term(name, function, sources, (name,), (formula,))
        centres, labels, spelled = zip(*(self._centre(source) for source in sources), strict=True)
        mark = _POWERS[function][1] if function in _POWERS else ""
        name, label = " × ".join(sources) + mark, " × ".join(labels) + mark
        return Term(name, function, sources, (label,), (" × ".join(spelled) + mark,), centres)

    def offered(self, functions: Sequence[str]) -> Iterator[Term]:
        for function in functions:
            names = [name for name in self._variables if not self.obstacle(function, name)]
            for sources in combinations(names, 2 if function == "product" else 1):
                yield self.term(function, *sources)

    def _centre(self, name: str) -> tuple[float, str, str]:
        if name not in self._centred:
            variable = self._variables[name]
            centre = float(np.average(variable.values, weights=self._weights))
            decimals = 5 - math.floor(math.log10(np.ptp(variable.values)))
            shown = np.format_float_positional(abs(round(centre, decimals)), trim="-")
            spelled = plain_term(variable).formulas[0]
            less = f"{'+' if centre < 0 else '−'} {shown}"
            subject = spelled if variable.levels else name
            self._centred[name] = centre, f"({subject} {less})", f"({spelled} {less})"
        return self._centred[name]


def candidate_terms(
    variables: Mapping[str, Variable], weights: Floats | None, settings: Settings
) -> tuple[list[Term], list[Note]]:
    """The terms, forced ones first, and notes on the functions that could not be offered."""
    maker = FunctionMaker(variables, weights)
    terms = [plain_term(variable) for variable in variables.values()]
    terms += islice(maker.offered(settings.functions), MAX_TERMS + 1)
    made = {(term.function, frozenset(term.sources)) for term in terms}
    for function, *sources in settings.extra_terms:
        for source in sources:
            if obstacle := maker.obstacle(function, source):
                raise InputError(f'The {function} of "{source}" cannot be a term: {obstacle}.')
        if (function, frozenset(sources)) not in made:
            made.add((function, frozenset(sources)))
            terms.append(maker.term(function, *sources))
    if any(term.name not in settings.forced for term in terms):  # or else the model is fixed
        terms += _missing_terms(variables)
    _require_within_limits(terms, len(next(iter(variables.values())).values))
    terms = _with_distinct_names(terms)

    by_name = {term.name: term for term in terms}
    for name in settings.forced:
        if name not in by_name:
            raise InputError(
                f'"{name}" cannot be forced into the model: no column that varies, and no function '
                "of one that is on offer, has that name."
            )
    forced = [by_name.pop(name) for name in settings.forced]
    return forced + list(by_name.values()), _not_offered(maker, variables, settings)


def layout_of(terms: Sequence[Term], settings: Settings) -> Layout:
    widths = np.array([len(term.labels) for term in terms])
    # With all of them forced the model is a fixed one, and the paper's curves take them as free.
    forced = 0 if len(settings.forced) == len(terms) else len(settings.forced)
    return Layout.of(widths, forced, _parents(terms) if settings.hierarchy else None)


def _parents(terms: Sequence[Term]) -> Ints:
    number = {(term.function, term.sources[0]): t for t, term in enumerate(terms, 1)}
    parents = np.full((len(terms), 2), -1)
    for row, term in zip(parents, terms, strict=True):
        if term.centres:
            for i, source in enumerate(term.sources):
                row[i] = number.get(("column", source)) or number["factor", source]
        if term.function == "cube":
            row[1] = number.get(("square", term.sources[0]), -1)
    return parents


def _require_within_limits(terms: Sequence[Term], rows: int) -> None:
    width = sum(len(term.labels) for term in terms)
    remedy = "Choose fewer predictors or functions."
    if width > MAX_TERMS:
        raise InputError(f"That makes more than {MAX_TERMS:,} candidate terms, the limit. {remedy}")
    if width * rows > MAX_CELLS:
        raise InputError(
            f"{rows:,} rows of {width:,} candidate terms are more than the limit of "
            f"{MAX_CELLS:,} values. {remedy}"
        )


def _with_distinct_names(terms: Sequence[Term]) -> list[Term]:
    """The table's own columns keep their names; a made-up name that clashes gets a prime."""
    own = {term.name for term in terms if term.function in ("column", "factor")}
    names, labels = set(own), set(own)

    def fresh(name: str, taken: set[str]) -> str:
        while name in taken:
            name += "′"
        taken.add(name)
        return name

    return [
        term
        if term.function == "column"
        else replace(
            term,
            name=term.name if term.function == "factor" else fresh(term.name, names),
            labels=tuple(fresh(label, labels) for label in term.labels),
        )
        for term in terms
    ]


def _not_offered(
    maker: FunctionMaker, variables: Mapping[str, Variable], settings: Settings
) -> list[Note]:
    skipped: dict[tuple[str, str], list[str]] = {}
    for function in settings.functions:
        for name, variable in variables.items():
            if variable.levels is None and (obstacle := maker.obstacle(function, name)):
                skipped.setdefault((function, obstacle), []).append(name)
    return [
        Note(
            "not offered",
            f"The {function} is not offered for {named(names)}: "
            f"{obstacle if len(names) == 1 else obstacle.replace('it', 'each', 1)}.",
            columns=tuple(names),
        )
        for (function, obstacle), names in skipped.items()
    ]
