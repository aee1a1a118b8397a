"""What was learned from the fitted rows, and how any other rows become the same columns."""

from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats
from ..errors import InputError
from ..phrases import named, quoted
from ..settings import Settings
from .filling import Filler
from .gaps import completed
from .outcome import loosely
from .past import Continuation, Past
from .terms import Term
from .variables import Variable, read_date, read_factor, read_number

_FAR = 0.25  # of the fitted range, beyond either end of it

Ends = TypeVar("Ends", float, Floats)


def limits(low: Ends, high: Ends) -> tuple[Ends, Ends]:
    """Where a value is held when predicting, for this fitted range."""
    return low - _FAR * (high - low), high + _FAR * (high - low)


class RowNotes:
    """Sentences about single rows."""

    def __init__(self, rows: int) -> None:
        self._texts = np.full(rows, "", object)

    def __len__(self) -> int:
        return len(self._texts)

    def add(self, rows: Bools, text: str) -> None:
        self._texts[rows] += f" {text}"

    @property
    def texts(self) -> list[str]:
        return [text[1:] for text in self._texts]


@dataclass(frozen=True, eq=False)
class Input:
    """One of the table's columns, as the fitted rows had it."""

    kind: Variable  # with no values
    low: float
    high: float
    fill: float  # the mean, or the most common level
    is_trend: bool = False  # in time, and so followed past its range

    @classmethod
    def of(cls, variable: Variable, weights: Floats | None) -> Self:
        seen = ~np.isnan(variable.observed)
        values, weights = variable.values[seen], None if weights is None else weights[seen]
        usual = np.bincount(values.astype(np.int64)).argmax() if variable.levels else None
        fill = np.average(values, weights=weights) if usual is None else usual
        kind = replace(variable, values=np.empty(0), gaps=None)
        return cls(kind, float(values.min()), float(values.max()), float(fill))

    def read(self, frame: pd.DataFrame, notes: RowNotes) -> Floats:
        """NaN where there is a gap."""
        name, levels = self.kind.name, self.kind.levels
        if frame[name].isna().all():
            return np.full(len(frame), np.nan)
        if self.kind.is_date:
            if frame[name].dtype.kind in "iuf":
                raise InputError(f"{quoted(name)} must hold dates, such as 2024-03-31.")
            return read_date(frame, name).values
        if levels is None:
            return read_number(frame, name, "predictor").values
        known = {level: code for code, level in enumerate(levels)}
        coded = self.kind.codes_of_levels.items()
        known = {code: known[label] for code, label in coded if label in known} | known
        known = {loosely(level): code for level, code in known.items()} | known
        given, values = read_factor(frame, name), np.full(len(frame), np.nan)
        for code, level in enumerate(given.levels or ()):
            rows = given.values == code
            values[rows] = known.get(level, known.get(loosely(level), np.nan))
            if level not in known and loosely(level) not in known:
                said = f"{quoted(level)} is a new level of {quoted(name)}"
                notes.add(rows, f"{said}, and was taken as a gap.")
        if self.kind.gaps_are_a_level:
            values[values == len(levels) - 1] = np.nan
        return values

    def tamed(self, variable: Variable, functions: set[str], notes: RowNotes) -> Variable:
        """With no wild value, and none for which these functions fail."""
        name, values = quoted(self.kind.name), variable.values
        how = "is a category of its own" if self.kind.gaps_are_a_level else "was filled in"
        notes.add(
            np.isnan(variable.observed),
            f"{name} is missing: the gap {how}, and the interval allows for that.",
        )
        if self.kind.levels:
            return variable
        low, high = limits(self.low, self.high)
        far = (values < low) | (values > high)
        undefined = np.zeros(len(values), bool)
        if "sqrt" in functions:
            undefined |= values < 0
        if functions & {"log", "inverse"}:
            undefined |= values * np.sign(self.high) <= 0
        what = f"The change in {name}" if self.kind.is_change else name
        outside = f"{what} lies far outside the fitted range, {self._range}"
        notes.add(undefined, f"{outside}, and was taken as the nearer end of it.")
        values, far = (
            np.where(undefined, values.clip(self.low, self.high), values),
            far & ~undefined,
        )
        if self.is_trend:
            notes.add(far, f"{outside}, so the prediction may be far off.")
            return replace(variable, values=values)
        for rows, limit in ((values < low, low), (values > high, high)):
            notes.add(
                rows, f"{outside}, and was held at {limit:.4g}. The prediction may be far off."
            )
        return replace(variable, values=values.clip(low, high))

    @property
    def _range(self) -> str:
        if self.kind.is_date and not self.kind.is_change:
            return " to ".join(str(np.datetime64(int(day), "D")) for day in (self.low, self.high))
        return f"{self.low:.4g} to {self.high:.4g}"


@dataclass(frozen=True, eq=False)
class Encoder:
    terms: tuple[Term, ...]
    inputs: dict[str, Input]  # the columns that they are made from
    filler: Filler
    settings: Settings
    past: Past | None

    @classmethod
    def of(
        cls,
        terms: Sequence[Term],
        variables: Mapping[str, Variable],
        weights: Floats | None,
        settings: Settings,
        past: Past | None,
    ) -> Self:
        used = {name for term in terms for name in term.sources}
        inputs = {name: Input.of(each, weights) for name, each in variables.items() if name in used}
        return cls(tuple(terms), inputs, Filler(variables), settings, past)

    def following(self, trends: Collection[str]) -> Self:
        """With these columns followed past their range, and not held."""
        inputs = {
            name: replace(each, is_trend=name in trends) for name, each in self.inputs.items()
        }
        return replace(self, inputs=inputs)

    def read(
        self, frame: pd.DataFrame, notes: RowNotes, series: Continuation | None
    ) -> dict[str, Floats]:
        """The inputs and, if those have gaps, the fit's other predictors that the frame holds."""
        if lacking := [name for name in self.inputs if name not in frame.columns]:
            raise InputError(
                f"The new rows have no column{'s' * (len(lacking) > 1)} {named(lacking)}, which "
                f"the model needs. Their columns are {named(list(frame.columns) or ['none'], 12)}."
            )

        def values_of(each: Input, notes: RowNotes) -> Floats:
            values = each.read(frame, notes)
            if each.kind.is_change and self.past and series:
                earlier = np.concatenate([self.past.numbers[each.kind.name], values, [np.nan]])
                values = values - earlier[series.previous]
            return values

        given = {name: values_of(each, notes) for name, each in self.inputs.items()}
        if any(np.isnan(values).any() for values in given.values()):
            for name, variable in self.filler.variables.items():
                if name in frame.columns and name not in given:
                    with suppress(InputError):  # the model can do without it
                        given[name] = values_of(Input.of(variable, None), RowNotes(len(frame)))
        return given

    def encode(self, frame: pd.DataFrame, notes: RowNotes, series: Continuation | None) -> Floats:
        return self.columns(self.read(frame, notes, series), notes)

    def columns(self, given: Mapping[str, Floats], notes: RowNotes) -> Floats:
        """Row by label of the terms."""
        functions: dict[str, set[str]] = {name: set() for name in self.inputs}
        for term in self.terms:
            functions[term.sources[0]].add(term.function)
        variables = completed(self.filler, given)
        for name, each in self.inputs.items():
            variables[name] = each.tamed(variables[name], functions[name], notes)
        columns = [term.values(variables) for term in self.terms]
        return np.concatenate([np.empty((0, len(notes))), *columns]).T
