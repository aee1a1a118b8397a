"""Earlier values of the response and the predictors, as further candidates."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints
from ..errors import InputError
from ..limits import MAX_CELLS
from ..settings import Settings
from .outcome import Outcome, loosely
from .past import Continuation, Past
from .variables import Variable, read_factor, read_number, read_response


def lag_name(name: str, lag: int) -> str:
    return f"{name} (lag {lag})"


@dataclass(frozen=True, eq=False)
class Lags:
    """A lag is a row earlier in the same series, whether or not that row is complete."""

    past: Past
    count: int
    response: str  # its name as it is lagged: logged where asked
    outcome: Outcome | None  # the two values of a yes/no response

    @classmethod
    def of(cls, past: Past, count: int, response: str, outcome: Outcome | None) -> Self:
        if (count + 1) * (len(past.numbers) + 1) * len(past.response) > MAX_CELLS:
            raise InputError(f"{count} lags of every column are too many for a table of this size.")
        lags = cls(past, count, response, outcome)
        for name in lags.names & past.numbers.keys():
            raise InputError(f'The table has a column "{name}" already. Rename or remove it.')
        return lags

    @property
    def names(self) -> set[str]:
        return {lag_name(name, lag + 1) for name in self._series for lag in range(self.count)}

    @property
    def _series(self) -> dict[str, Floats]:
        return {self.response: self.past.response} | self.past.numbers

    def of_the_past(self) -> tuple[list[Variable], Bools]:
        """The lags, and which rows have so many rows before them."""
        places = self._places(self.past.previous, np.arange(len(self.past.response)))
        return _lagged(self._series, places), places[-1] >= 0

    def known_in(self, frame: pd.DataFrame, settings: Settings) -> Floats:
        """The new rows' response as it is lagged; NaN where they do not give it."""
        if settings.response not in frame.columns or frame[settings.response].isna().all():
            return np.full(len(frame), np.nan)
        if self.outcome is None:
            return read_response(frame, settings).values
        given = read_factor(frame, settings.response)
        coded = {loosely(self.outcome.event): 1.0, loosely(self.outcome.other): 0.0}
        values = [coded.get(loosely(level), np.nan) for level in given.levels or ()]
        return np.take([*values, np.nan], np.nan_to_num(given.values, nan=-1).astype(int))

    def added_to(self, frame: pd.DataFrame, response: Floats, placed: Continuation) -> pd.DataFrame:
        """New rows with their lags."""
        new = {
            name: read_number(frame, name, "predictor").values
            for name in self.past.numbers
            if name in frame.columns
        } | {self.response: response}
        series = {n: np.append(v, new[n]) for n, v in self._series.items() if n in new}
        start, previous = len(self.past.response), np.append(self.past.previous, placed.previous)
        lagged = _lagged(series, self._places(previous, start + np.arange(len(frame))))
        return frame.assign(**{each.name: each.values for each in lagged})

    def _places(self, previous: Ints, rows: Ints) -> list[Ints]:
        """Of the row one step before each of these, then two steps, …; −1 where there is none."""
        previous, places = np.append(previous, -1), [rows]
        for _ in range(self.count):
            places.append(previous[places[-1]])
        return places[1:]


def _lagged(series: dict[str, Floats], places: Sequence[Ints]) -> list[Variable]:
    return [
        Variable(lag_name(name, lag), np.append(values, np.nan)[rows])
        for name, values in series.items()
        for lag, rows in enumerate(places, 1)
    ]
