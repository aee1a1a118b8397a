"""A report's numbers as DataFrames, at full precision. What does not apply is missing.

The `printed_` tables hold the same as text, for the dashboard and the HTML report.
"""

import numpy as np
import pandas as pd

from ...diagnostics.values import as_values
from ...validation.curves import Curves
from ..result import Result
from ..wording.formats import figures, number, odds_ratio, odds_span, p_value, r_squared, span
from .values import curve_values

INTERCEPT = "(Intercept)"


def report_tables(report: Result) -> dict[str, pd.DataFrame]:
    return {
        "curves": _curves(report.curves),
        "coefficients": _coefficients(report),
        "selection": _selection(report),
        "second_opinions": _second_opinions(report),
        "procedures": _procedures(report),
    }


def printed_curves(curves: Curves) -> pd.DataFrame:
    exact = _curves(curves)
    table = pd.DataFrame({"k": exact["k"], "Term added": exact["term_added"].fillna("")})
    for key, name in (
        ("in_sample", "Fitted"),
        ("split", "Split"),
        ("cross_validation", "Held-out"),
    ):
        if f"{key}_d" in exact:
            table[f"{name} D"] = exact[f"{key}_d"].map(number)
            table[f"{name} R²"] = exact[f"{key}_r2"].map(r_squared)
    return table.assign(D2=exact["subsample_d2"].map(number))


def printed_coefficients(report: Result) -> pd.DataFrame:
    table = report.diagnostics.coefficients
    rows = [
        (
            name,
            number(estimate.value, max(5, figures(estimate))),
            "" if estimate.standard_error is None else number(estimate.standard_error),
            span(estimate),
            "" if estimate.p_value is None else p_value(estimate.p_value),
        )
        for name, estimate in [(INTERCEPT, table.intercept), *table.slopes.items()]
    ]
    headings = ["Term", "Coefficient", "Standard error", "95% interval", "p value"]
    printed = pd.DataFrame(rows, columns=headings)
    if report.sample.outcome:  # the intercept's are odds, and no ratio
        slopes = table.slopes.values()
        printed.insert(
            3, "Odds ratio", ["", *(odds_ratio(each.value, each.standard_error) for each in slopes)]
        )
        printed["95% interval"] = ["", *map(odds_span, slopes)]
    return printed.drop(columns=headings[2:]) if table.errors == "shrunk" else printed


def printed_opinions(report: Result) -> pd.DataFrame:
    rows = [
        (rule, "Does not apply", "", aim)
        if pd.isna(asked)
        else (rule, "Yes" if met else "No", f"{asked:,}", aim)
        for rule, aim, asked, met in _second_opinions(report).itertuples(index=False)
    ]
    return pd.DataFrame(rows, columns=["Rule", "Met?", "Rows", "Its aim"])


def _curves(curves: Curves) -> pd.DataFrame:
    """One row for each k. The columns are named after the keys of `to_dict()["curves"]`."""
    names = [None, *(term.name for term in curves.order)]
    table = pd.DataFrame({"term_added": pd.array(names, "str")})
    table.insert(0, "k", table.index)
    for name, curve in curve_values(curves).items():
        for key, numbers in (curve or {}).items():
            if isinstance(numbers, list):
                table[f"{name}_{key}"] = pd.Series(numbers, dtype=float)
    return table


def _coefficients(report: Result) -> pd.DataFrame:
    """The intercept is the first row, whatever the terms are called."""
    table = as_values(report.diagnostics)["coefficient_table"]
    frame = pd.DataFrame([table["intercept"], *table["coefficients"].values()], dtype=float)
    frame.insert(0, "term", [INTERCEPT, *table["coefficients"]])
    frame = frame[["term", "estimate", "standard_error", "low", "high", "p_value", "df"]]
    if report.sample.outcome:
        for name, logged in (("", "estimate"), ("_low", "low"), ("_high", "high")):
            frame[f"odds_ratio{name}"] = np.exp(frame[logged][1:].clip(upper=700))
    return frame


def _selection(report: Result) -> pd.DataFrame:
    stability = report.diagnostics.stability
    return pd.DataFrame(
        {
            "term": pd.array(list(stability.shares), "str"),
            "share_chosen": np.array(list(stability.shares.values()), float),
            "recommended": np.arange(len(stability.shares)) < len(stability.recommended),
        }
    )


def _procedures(report: Result) -> pd.DataFrame:
    rows = [
        (one.procedure.name, one.error, None if one.obstacle else one.change, one.clearly_better)
        for one in report.alternatives
    ]
    headings = ["procedure", "expected_error", "change_on_same_folds", "clearly_better"]
    return pd.DataFrame(rows, columns=headings)


def _second_opinions(report: Result) -> pd.DataFrame:
    table = pd.DataFrame(report.diagnostics_wording.opinions, columns=["rule", "aim", "rows"])
    table["rows"] = table["rows"].astype("Int64")
    table["met"] = table["rows"] <= round(report.diagnostics.opinions.effective_rows)
    return table


def rows_with_predictions(rows: pd.DataFrame, predictions: pd.DataFrame) -> pd.DataFrame:
    """The predictions first. A column of the user's own keeps its name."""
    added = predictions.rename(columns=lambda name: name + " (model)" * (name in rows.columns))
    return pd.concat([added.reset_index(drop=True), rows.reset_index(drop=True)], axis=1)
