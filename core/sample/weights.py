"""A column of sampling or importance weights, checked."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..errors import ColumnError, InputError
from ..tables.origin import file_row
from .columns import describe_column

LARGEST = 1e100  # squares and their sums must stay finite


def read_numbers(frame: pd.DataFrame, name: str, role: str = "column") -> NDArray[np.float64]:
    """A column as finite numbers, NaN where missing. `role` names it in a refusal."""
    if problem := describe_column(frame, name).problem:
        raise ColumnError(problem, name)
    column = frame[name]
    if column.dtype.kind == "M":
        raise InputError(f'The {role} "{name}" must hold numbers, but it holds dates or times.')
    if column.dtype.kind == "c":
        raise InputError(f'The {role} "{name}" must hold real numbers, but it holds complex ones.')
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    numbers = pd.to_numeric(column, errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    unusable = np.flatnonzero(~np.isfinite(numbers) & column.notna().to_numpy())
    if unusable.size:
        position = int(unusable[0])
        raise InputError(
            f'The {role} "{name}" must hold finite numbers, but row {file_row(frame, position)} '
            f'holds "{column.iloc[position]}".'
        )
    return numbers


def within_bounds(
    values: NDArray[np.float64], frame: pd.DataFrame, name: str, role: str
) -> NDArray[np.float64]:
    """The column's values, unless their squares would overflow or vanish."""
    sizes = np.abs(values)
    largest = np.fmax.reduce(sizes, initial=0.0)
    if largest > LARGEST:
        position = int((sizes > LARGEST).argmax())
        raise InputError(
            f'The {role} "{name}" holds {values[position]:g} in row {file_row(frame, position)}. '
            f"Numbers must be finite and within ±{LARGEST:g}."
        )
    if 0 < largest < 1 / LARGEST:
        raise InputError(
            f'The {role} "{name}" is too near 0 to work with: its largest value is {largest:g}. '
            "Put it in a smaller unit."
        )
    return values


def read_weights(frame: pd.DataFrame, name: str) -> NDArray[np.float64]:
    """The weights in a column, NaN where missing. A zero is allowed: it removes its row."""
    weights = read_numbers(frame, name, "weight column")
    negative = np.flatnonzero(weights < 0)
    if negative.size:
        position = int(negative[0])
        raise InputError(
            f'The weight column "{name}" holds {weights[position]:g} in row '
            f"{file_row(frame, position)}. A weight cannot be negative; 0 leaves a row out."
        )
    if not (weights > 0).any():
        raise InputError(f'The weight column "{name}" has no weight above 0, so no row is left.')
    return weights
