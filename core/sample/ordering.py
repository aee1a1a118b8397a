"""A time column, as numbers to sort the rows by."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import ColumnError, InputError
from ..tables.origin import file_row
from .columns import describe_column
from .weights import read_numbers


def time_values(frame: pd.DataFrame, name: str) -> NDArray[np.float64]:
    """Numbers as they are, dates as seconds since 1970, ordered levels as their rank.

    Missing times are NaN. Other text is refused: alphabetical order is not time order.
    """
    if problem := describe_column(frame, name).problem:
        raise ColumnError(problem, name)
    column = frame[name]
    if isinstance(column.dtype, pd.CategoricalDtype):
        if column.dtype.ordered and not pd.api.types.is_numeric_dtype(column.cat.categories):
            return np.where(column.isna(), np.nan, column.cat.codes.to_numpy(dtype=float))
        column = pd.Series(np.asarray(column))
    if isinstance(column.dtype, pd.PeriodDtype):
        column = column.dt.to_timestamp()
    if column.dtype.kind == "m":
        return np.asarray(column.dt.total_seconds(), dtype=np.float64)
    if (
        column.dtype.kind != "M"
        and pd.to_numeric(column, errors="coerce").count() == column.count()
    ):
        return read_numbers(frame, name, "time column")

    dates = pd.to_datetime(column, format="ISO8601", errors="coerce", utc=True)
    unordered = np.flatnonzero((dates.isna() & column.notna()).to_numpy())
    if unordered.size:
        # Among numbers, blame the one cell that is not a number.
        is_text = pd.to_numeric(column.iloc[unordered], errors="coerce").isna().to_numpy()
        position = int(unordered[is_text.argmax()])
        raise InputError(
            f'The time column "{name}" cannot be put in order: row {file_row(frame, position)} '
            f'holds "{column.iloc[position]}". Use numbers, or dates such as 2024-03-31.'
        )
    since_1970 = dates - pd.Timestamp(0, unit="s", tz="UTC")
    return np.asarray(since_1970.dt.total_seconds(), dtype=np.float64)
