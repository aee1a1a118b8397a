"""How often the recorded pilots were right. Every population and size counts the same."""

import math

import numpy as np
import pandas as pd


def _mean(records: pd.DataFrame, values: pd.Series) -> float:
    known = values.notna()
    weights = records["weight"][known]
    return float(values[known].astype(float) @ weights / weights.sum()) if known.any() else math.nan


def median_factor(records: pd.DataFrame, column: str = "estimate") -> float:
    """A pilot that gives no figure counts as infinitely far off."""
    sized = records[records["multiple"].notna()]
    if sized.empty:
        return math.nan
    off = np.abs(np.log(sized[column] / sized["needed"])).fillna(np.inf)
    return float(np.exp(np.quantile(off, 0.5, weights=sized["weight"], method="inverted_cdf")))


def sufficient(records: pd.DataFrame, *multiples: float) -> float:
    some = records[records["multiple"].isin(multiples)]
    return _mean(some, some["verdict"] == "sufficient")


def range_covers(records: pd.DataFrame) -> float:
    """Among the pilots that give a range."""
    some = records[records["multiple"].notna() & records["estimate"].notna()]
    return _mean(some, some["needed"].between(some["low"], some["high"]))


def interval_covers(records: pd.DataFrame) -> float:
    return _mean(
        records, records["true error"].between(records["error low"], records["error high"])
    )


def mean_of(records: pd.DataFrame, column: str) -> float:
    return _mean(records, records[column]) if column in records else math.nan


def bias_by_size(records: pd.DataFrame) -> dict[int, float]:
    """Mean estimate over mean true error, less 1, averaged over the populations."""
    means = records[records["multiple"].isna()].groupby(["rows", "population"])
    ratio = means["error"].mean() / means["true error"].mean()
    return (ratio.groupby("rows").mean() - 1).to_dict()
