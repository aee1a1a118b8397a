"""Columns as arrays: numbers, or the level codes of a factor."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints
from ..errors import ColumnError, InputError
from ..phrases import named
from ..progress import pulse
from ..settings import Settings
from ..tables.origin import file_row, value_labels
from .columns import Column, describe_column, holds_codes
from .missing_codes import find_codes, missing_pairs, without_codes
from .ordering import time_values
from .weights import read_numbers, within_bounds

_SECONDS_A_DAY = 86_400
_TRUE, _FALSE = {"true", "t", "yes", "y", "1", "test"}, {"false", "f", "no", "n", "0", "train"}


@dataclass(frozen=True, eq=False)
class Variable:
    name: str
    values: Floats  # NaN where missing; for a factor, indices into `levels`
    levels: tuple[str, ...] | None = None
    codes_of_levels: Mapping[str, str] = field(
        default_factory=dict
    )  # a labelled file's: code, label
    is_date: bool = False  # the values are days since 1970
    is_change: bool = False  # since the row before
    gaps: Bools | None = None  # where `values` were filled in; None if nowhere
    gaps_are_a_level: bool = False  # the last one

    @property
    def observed(self) -> Floats:
        """NaN where a value is missing or was filled in."""
        return self.values if self.gaps is None else np.where(self.gaps, np.nan, self.values)

    @property
    def spelled(self) -> str:
        """What its values are, as an equation must say."""
        if self.is_change:
            return f"({'days since the last' if self.is_date else 'change in'} {self.name})"
        return f"(days from 1970-01-01 to {self.name})" if self.is_date else self.name

    def take(self, rows: Ints) -> Self:
        pulse()
        gaps = None if self.gaps is None else self.gaps[rows]
        return replace(self, values=self.values.take(rows), gaps=gaps)

    @property
    def codes(self) -> Ints:
        return self.values.astype(np.int64)


def with_levels_ranked(factor: Variable, response: Floats, pairs_by_name: bool = False) -> Variable:
    """Keep the levels that occur, as 0, 1, … from the most common down.

    Ties go by the response, so that neither names nor the order of rows matter. Two levels may
    be put in alphabetical order instead, as there the order affects no prediction.
    """
    seen = ~np.isnan(factor.values)
    names, codes, response = (
        factor.levels or (),
        factor.values[seen].astype(np.int64),
        response[seen],
    )
    counts = np.bincount(codes, minlength=len(names))
    spread = (response - response.min()) / (np.ptp(response) or 1.0) if len(codes) else response
    score = np.bincount(codes, np.exp(spread), len(names)).round(6)
    kept = np.lexsort([np.array(names), score, -counts])[: np.count_nonzero(counts)].tolist()
    if pairs_by_name and len(kept) == 2:
        kept.sort(key=names.__getitem__)
    place = np.zeros(len(names))
    place[kept] = np.arange(len(kept))
    values = factor.values.copy()
    values[seen] = place[codes]
    return replace(factor, values=values, levels=tuple(names[level] for level in kept))


def without_missing_codes(frame: pd.DataFrame, settings: Settings) -> pd.DataFrame:
    """With gaps for the codes that were typed or found."""
    codes = find_codes(frame, settings.missing_codes, settings.real_values)
    return without_codes(frame, missing_pairs(codes))


def read_factor(frame: pd.DataFrame, name: str) -> Variable:
    codes, found = pd.factorize(frame[name])
    labels = value_labels(frame, name)
    levels = [
        labels.get(level, _spelled(level))
        for level in (str(level) if isinstance(level, bool) else level for level in found.tolist())
    ]
    if len(set(levels)) < len(levels):  # two codes with one label
        levels = [f"{label} ({code})" for label, code in zip(levels, found, strict=True)]
    coded = {_spelled(code): label for code, label in labels.items()}
    return Variable(name, np.where(codes < 0, np.nan, codes), tuple(levels), coded)


def _spelled(level: object) -> str:
    return f"{level:.15g}" if isinstance(level, float | int) else str(level)


def read_date(frame: pd.DataFrame, name: str) -> Variable:
    return Variable(name, time_values(frame, name) / _SECONDS_A_DAY, is_date=True)


def read_predictor(
    frame: pd.DataFrame, column: Column, settings: Settings, cells: "pd.Series[Any] | None" = None
) -> Variable:
    pulse()
    name = column.name
    if name in settings.factors:
        return read_factor(frame, name)
    if column.problem:
        raise ColumnError(column.problem, name)
    if column.kind == "date":
        return read_date(frame, name)
    if column.kind == "number" or name in settings.numeric:
        return read_number(frame, name, "predictor", cells)
    return read_factor(frame, name)


class LabelledResponseError(InputError):
    """The response's numbers are codes for categories, and were not declared `numeric`."""


def read_response(frame: pd.DataFrame, settings: Settings) -> Variable:
    name = settings.response
    column = describe_column(frame, name)
    coded = holds_codes(frame[name])
    holds_numbers = coded or frame[name].dtype.kind in "biuf"
    if column.kind != "number" and not column.problem and not holds_numbers:
        held = frame[name].dropna()
        if len(held):
            is_word = pd.to_numeric(held.astype("str"), errors="coerce").isna().to_numpy()
            word = held.iloc[int(is_word.argmax())]
            what = "dates" if column.kind == "date" else f'text, such as "{word}"'
            raise InputError(
                f'The response "{name}" holds {what}. SampleCheck predicts a number or a yes/no '
                "outcome: choose a numeric column, or one with just two values."
            )
    if (
        column.kind != "number"
        and (coded or value_labels(frame, name))
        and name not in settings.numeric
    ):
        levels = read_factor(frame, name).levels or ()
        if len(levels) > 2:
            raise LabelledResponseError(
                f'The response "{name}" holds codes for the categories {named(levels, 4)}, and a '
                "linear regression predicts a number. Choose another column or, if the codes are "
                "a scale such as a rating, declare the column numeric."
            )
    response = read_number(frame, name, "response")
    if not settings.log_response:
        return response
    for position in np.flatnonzero(response.values + settings.plus_one <= 0)[:1]:
        raise InputError(
            f'The response "{name}" cannot be logged: row {file_row(frame, position)} holds '
            f"{response.values[position]:g}, and only numbers above 0 have a logarithm."
            + " For counts, add 1 first (plus_one)."
            * bool(response.values[position] == 0)
        )
    return replace(response, values=np.log(response.values + settings.plus_one))


def read_test_rows(frame: pd.DataFrame, name: str) -> Bools:
    """True for the rows marked for testing. An empty cell is no mark."""
    marks = read_factor(frame, name)
    words = [level.strip().casefold() for level in marks.levels or ()]
    for code, word in enumerate(words):
        if word not in _TRUE | _FALSE:
            position = int((marks.values == code).argmax())
            raise InputError(
                f'The marker of test rows "{name}" must hold true or false (or 1 and 0), but row '
                f'{file_row(frame, position)} holds "{frame[name].iloc[position]}".'
            )
    return np.isin(marks.values, [code for code, word in enumerate(words) if word in _TRUE])


def read_number(
    frame: pd.DataFrame, name: str, role: str, cells: "pd.Series[Any] | None" = None
) -> Variable:
    column = frame[name] if cells is None else cells
    if column.dtype.kind in "biuf":
        values = column.to_numpy(dtype=float, na_value=np.nan)
    else:
        values = read_numbers(frame, name, role)
    return Variable(name, within_bounds(values, frame, name, role))
