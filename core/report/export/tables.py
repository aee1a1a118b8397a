"""A report's numbers as DataFrames, at full precision. What does not apply is missing."""

import numpy as np
import pandas as pd

from ...diagnostics.values import as_values
from ..report import Report

INTERCEPT = "(Intercept)"


def report_tables(report: Report) -> dict[str, pd.DataFrame]:
    return {
        "curves": _curves(report),
        "coefficients": _coefficients(report),
        "selection": _selection(report),
        "second_opinions": _second_opinions(report),
    }


def _curves(report: Report) -> pd.DataFrame:
    """One row for each k. The columns are named after the keys of `to_dict()["curves"]`."""
    values = report.to_dict()
    table = pd.DataFrame({"term_added": pd.array([None, *values["order"]], "str")})
    table.insert(0, "k", table.index)
    for name, curve in values["curves"].items():
        for key, numbers in (curve or {}).items():
            if isinstance(numbers, list):
                table[f"{name}_{key}"] = pd.Series(numbers, dtype=float)
    return table


def _coefficients(report: Report) -> pd.DataFrame:
    """The intercept is the first row, whatever the terms are called."""
    table = as_values(report.diagnostics)["coefficient_table"]
    frame = pd.DataFrame([table["intercept"], *table["coefficients"].values()], dtype=float)
    frame.insert(0, "term", [INTERCEPT, *table["coefficients"]])
    return frame[["term", "estimate", "standard_error", "low", "high", "p_value", "df"]]


def _selection(report: Report) -> pd.DataFrame:
    stability = report.diagnostics.stability
    return pd.DataFrame(
        {
            "term": pd.array(list(stability.shares), "str"),
            "share_chosen": np.array(list(stability.shares.values()), float),
            "recommended": np.arange(len(stability.shares)) < len(stability.recommended),
        }
    )


def _second_opinions(report: Report) -> pd.DataFrame:
    table = pd.DataFrame(report.diagnostics_wording.opinions, columns=["rule", "aim", "rows"])
    table["rows"] = table["rows"].astype("Int64")
    table["met"] = table["rows"] <= round(report.diagnostics.opinions.effective_rows)
    return table
