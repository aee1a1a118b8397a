"""What becomes of a gap in a predictor: a value that is filled in, or a level of its own."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Bools, Floats
from ..notes import Note, Remedy, Weight
from ..phrases import counted, named, quoted
from .filling import Filler
from .variables import Variable

MISSING = "(missing)"

_FEWEST_FOR_A_LEVEL = 5
_MANY, _FEWEST_OF_MANY = 0.15, 10  # a share of the rows, and a count


def varies(variable: Variable) -> bool:
    """In a factor a gap can be the only other level, as where a box is ticked or left empty."""
    x = variable.values
    if abs(x[0] - x[-1]) >= 1e-300 or np.fmax.reduce(x) - np.fmin.reduce(x) >= 1e-300:
        return True
    return variable.levels is not None and _FEWEST_FOR_A_LEVEL <= int(np.isnan(x).sum()) < len(x)


def has_many_gaps(variable: Variable) -> bool:
    """So many that the gap itself may say something, and is worth a candidate of its own."""
    if variable.gaps is None or variable.gaps_are_a_level:
        return False
    return bool(variable.gaps.sum() >= max(_MANY * len(variable.gaps), _FEWEST_OF_MANY))


def fill_gaps(variables: Mapping[str, Variable]) -> tuple[dict[str, Variable], Filler]:
    """The variables with a value in every row, and what fills other rows in the same way."""
    known = {name: _with_gaps(variable) for name, variable in variables.items()}
    filler = Filler(known)
    if all(variable.gaps is None for variable in known.values()):
        return known, filler
    return completed(filler, {name: each.values for name, each in variables.items()}), filler


def completed(filler: Filler, given: Mapping[str, Floats]) -> dict[str, Variable]:
    """Any rows of the filler's variables, fitted or new, with a value in place of each NaN."""
    found = {}
    for name, values in filler.filled(given).items():
        variable, gaps = filler.variables[name], np.isnan(given[name])
        if (level := _fixed_fill(variable)) is not None:
            values = np.where(gaps, level, values)
        found[name] = replace(variable, values=values, gaps=gaps if gaps.any() else None)
    return found


def _fixed_fill(variable: Variable) -> int | None:
    """The level that all gaps take, where the model can tell them from every true level."""
    if variable.levels is None:
        return None
    if variable.gaps_are_a_level:
        return len(variable.levels) - 1
    return 0 if has_many_gaps(variable) else None


def _with_gaps(variable: Variable) -> Variable:
    gaps = np.isnan(variable.values)
    if not gaps.any():
        return variable
    variable, levels = replace(variable, gaps=gaps), variable.levels
    # A yes/no column stays one, so that it keeps its one coefficient and its products.
    if levels and len(levels) != 2 and gaps.sum() >= _FEWEST_FOR_A_LEVEL:
        level = MISSING + "′" * (MISSING in levels)
        return replace(variable, levels=(*levels, level), gaps_are_a_level=True)
    return variable


def marked(variable: Variable) -> Variable:
    """With one value for all its gaps that no other row has, so that rows can be compared."""
    x, levels = variable.observed, variable.levels
    if not (gaps := np.isnan(x)).any():
        return variable
    if levels is not None:
        return Variable(variable.name, np.where(gaps, len(levels), x), (*levels, MISSING))
    low, high = np.nan_to_num([np.fmin.reduce(x), np.fmax.reduce(x)])
    return Variable(variable.name, np.where(gaps, low - (high - low or 1.0), x))


def comparable(variables: Sequence[Variable]) -> list[Variable]:
    """For finding copies: a gap matches only a gap, and a row that is mostly gaps matches none."""
    empty = 2 * sum(np.isnan(variable.observed) for variable in variables) >= len(variables)
    apart = [Variable("", np.cumsum(empty) * empty * 1.0)] if variables and np.any(empty) else []
    return [*map(marked, variables), *apart]


def rows_with_gaps(variables: Iterable[Variable], rows: int) -> Bools:
    found = np.zeros(rows, bool)
    for variable in variables:
        if variable.gaps is not None:
            found |= variable.gaps
    return found


def gap_counts(variables: Iterable[Variable]) -> dict[str, int]:
    """Of those that have any, the most first."""
    counts = {each.name: int(each.gaps.sum()) for each in variables if each.gaps is not None}
    return dict(sorted(counts.items(), key=lambda item: -item[1]))


def gap_notes(variables: Mapping[str, Variable], filler: Filler) -> Iterator[Note]:
    if not (counts := gap_counts(variables.values())):
        return
    rows = len(next(iter(variables.values())).values)
    kept = int(rows_with_gaps(variables.values(), rows).sum())
    where = ", ".join(f"{quoted(name)} in {count:,}" for name, count in list(counts.items())[:6])
    said = [
        f"{counted(kept, 'row')} with a gap in a predictor {'is' if kept == 1 else 'are'} kept: "
        f"{where}{', and others' * (len(counts) > 6)}."
    ]
    levels = [name for name in counts if variables[name].gaps_are_a_level]
    if levels:
        said.append(f"In {named(levels)}, a gap is a category of its own.")
    if len(levels) < len(counts):
        source = "the row's other predictors" if filler.uses_other_predictors else "column averages"
        said.append(f"{'Other gaps' if levels else 'Gaps'} are filled in from {source}.")
    said.append("Errors and rows needed are for rows like these, gaps included.")
    drop = Remedy("Leave out rows with gaps", {"gaps": "drop"})
    yield Note("gaps filled", " ".join(said), Weight.DETAIL, tuple(counts), (drop,))
