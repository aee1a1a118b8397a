"""The fitted series, which new rows continue."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..errors import InputError
from ..tables.origin import file_row
from .ordering import dated_within_year
from .roles import require_column
from .rows import previous_rows
from .variables import Variable, read_factor


@dataclass(frozen=True, eq=False)
class Continuation:
    """Where new rows stand in their series. Places count through the past, then the new rows."""

    order: Ints  # of the new rows in time
    previous: Ints  # the place of each one's row before; −1 where it has none
    steps: Floats  # the time since that row, over the longest such time in the past

    def steps_ahead(self, response: Floats) -> Floats:
        """How far each new row lies past a known value of the response: the past's, then theirs."""
        start, ahead = len(response) - len(self.order), np.zeros(len(response) + 1)
        steps = np.empty(len(self.order))
        for row in self.order:
            steps[row] = ahead[self.previous[row]] + 1
            ahead[start + row] = steps[row] * np.isnan(response[start + row])
        return steps


@dataclass(frozen=True, eq=False)
class Past:
    response: Floats  # logged where asked
    numbers: dict[str, Floats]
    group: str | None
    time: str | None
    within_year: tuple[str, ...]
    keys: pd.DataFrame  # "group" and "time"
    previous: Ints  # each row's row before; −1 where it has none

    @classmethod
    def of(
        cls,
        response: Variable,
        predictors: Sequence[Variable],
        groups: Variable | None,
        times: Variable | None,
        within_year: tuple[str, ...],
    ) -> Self:
        """From rows in time order."""
        count = len(response.values)
        keys = _keys(groups, times.values if times else np.arange(-count, 0.0))
        numbers = {each.name: each.values for each in predictors if each.levels is None}
        group, time = (role.name if role else None for role in (groups, times))
        previous = previous_rows(groups, count)
        if times and (times.values == times.values[previous])[previous >= 0].any():
            raise InputError(
                f'Changes and lags cannot be taken: several rows have the same "{time}". If they '
                "belong to different series, choose the group column that tells them apart."
            )
        return cls(response.values, numbers, group, time, within_year, keys, previous)

    def continued_by(self, frame: pd.DataFrame, response: Floats) -> Continuation:
        """Without a time column, the new rows follow the past in the order given."""
        require_column(frame, self.group, "the new rows' group")
        timed = self.time is not None and self.time in frame.columns
        times = self.keys["time"].max() + 1 + np.arange(float(len(frame)))
        if timed:
            for name in self.within_year:
                require_column(frame, name, "a part of the new rows' date")
            times = dated_within_year(frame, str(self.time), self.within_year)
        for position in np.flatnonzero(np.isnan(times))[:1]:
            raise InputError(
                f'Row {file_row(frame, position)} has no "{self.time}", so it has no place in the '
                "series."
            )
        new = _keys(read_factor(frame, self.group) if self.group else None, times)
        pool = pd.concat([self.keys, new], ignore_index=True)
        # Of two rows for one time, the one whose response is known is taken as the row before.
        pool = pool.assign(known=~np.isnan(np.append(self.response, response)), then=pool["time"])
        pool = pool.sort_values(["time", "known"], kind="stable").reset_index(names="place")
        found = (
            pd.merge_asof(
                pool[["time", "group", "place"]],
                pool.rename(columns={"place": "previous"}),
                on="time",
                by="group",
                allow_exact_matches=False,
            )
            .set_index("place")
            .sort_index()
        )
        since, count = (found["time"] - found["then"]).to_numpy(float), len(self.keys)
        previous = found["previous"].fillna(-1).to_numpy(np.int64)[count:]
        steps = since[count:] / np.nanmax(since[:count]) if timed else np.ones(len(frame))
        return Continuation(times.argsort(), previous, steps)


def _keys(groups: Variable | None, times: Floats) -> pd.DataFrame:
    labels = np.array([*(groups.levels or () if groups else ()), ""], object)
    codes = np.nan_to_num(groups.values, nan=-1).astype(int) if groups else np.full(len(times), -1)
    return pd.DataFrame({"group": pd.array(labels[codes], "str"), "time": times})
