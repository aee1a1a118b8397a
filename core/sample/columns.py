"""What each column holds, and whether it is a candidate unless the user says otherwise."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

Kind = Literal["number", "factor", "date", "text"]


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    left_out: str | None = None  # why it is no candidate by default: "it looks like an ID"
    problem: str | None = None  # raised as an InputError only when the column is used


def describe_column(frame: pd.DataFrame, name: str) -> Column:
    values = frame[name]
    if pd.api.types.is_datetime64_any_dtype(values):
        return Column(name, "date", "it holds dates")
    if pd.api.types.is_numeric_dtype(values) and not pd.api.types.is_bool_dtype(values):
        return Column(name, "number")
    if values.nunique() > values.count() / 2:
        return Column(name, "text", "it looks like names or free text")
    return Column(name, "factor")


def describe_columns(frame: pd.DataFrame) -> dict[str, Column]:
    return {name: describe_column(frame, name) for name in frame.columns}
