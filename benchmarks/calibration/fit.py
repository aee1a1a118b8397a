"""Fit core/sufficiency/corrections.py to the tuning pilots, and show what each constant is worth.

python -m benchmarks.calibration --tuning --repeats 3           # these two record the pilots
python -m benchmarks.calibration.yes_no --tuning --repeats 4
python -m benchmarks.calibration.fit
"""

from collections.abc import Callable
from dataclasses import fields, replace

import numpy as np
import pandas as pd
from scipy.optimize import minimize

from core.sufficiency.corrections import FITTED, Z90, Corrections, Signs

from . import measures
from .study import CACHE

# The 80% range is fitted lopsided: a top that is seldom passed would leave too many samples with
# twice the rows needed "borderline".
_BELOW, _ABOVE = 0.07, 0.86
_FAR_OFF = 0.3  # in log rows: the centre is fitted for the typical pilot, not the wildest


def rows_rescored(records: pd.DataFrame, corrections: Corrections) -> pd.DataFrame:
    """The rows needed that the pilots would have given, unrounded, under other constants."""
    signs, rows = Signs(*(records[each.name] for each in fields(Signs))), records["rows"]
    estimate = signs.rehearsed * np.exp(corrections.shift(signs))
    down, up = corrections.margins(signs)
    open_ended = records["open-ended"].eq(True) & (estimate > rows)
    low, high = estimate * np.exp(-down), (estimate * np.exp(up)).mask(open_ended, np.inf)
    verdict = np.where(rows >= high, "sufficient", "")
    return records.assign(estimate=estimate, low=low, high=high, verdict=verdict)


def rescored(records: pd.DataFrame, corrections: Corrections) -> pd.DataFrame:
    """The same, with the expected error where that was recorded."""
    records, rows = rows_rescored(records, corrections), records["rows"]
    if "tail" not in records:
        return records
    tail, tunes = records["tail"], records["procedure"] != "all"
    luck = corrections.optimism(records["terms"], rows)
    error = records["five-fold error"] * np.where(tunes, luck, 1)
    spread = Z90 * np.sqrt(corrections.inflation(records["terms"], rows) * tail.clip(2) / rows)
    ends = {
        "error low": error * np.exp(-spread),
        "error high": error * np.exp(corrections.leaning(spread, tail, rows)),
    }
    return records.assign(error=error, **ends)


def _mean(records: pd.DataFrame, values: pd.Series) -> float:
    usable = np.isfinite(values)
    return float(np.average(values[usable], weights=records["weight"][usable]))


def _off(records: pd.DataFrame, column: str) -> pd.Series:
    return (np.log(records["needed"]) - np.log(records[column])).where(records["multiple"].notna())


def _pinball(misses: pd.Series, level: float) -> pd.Series:
    """Least for an end that the truth lies under with this chance."""
    return np.maximum(level * misses, (level - 1) * misses)


def centre_loss(records: pd.DataFrame) -> float:
    return _mean(records, np.log1p(_off(records, "estimate").abs() / _FAR_OFF))


def _range_loss(records: pd.DataFrame) -> float:
    ends = (("low", _BELOW), ("high", _ABOVE))
    return sum(_mean(records, _pinball(_off(records, end), level)) for end, level in ends)


def _bias_loss(records: pd.DataFrame) -> float:
    tuned = records[records["procedure"] != "all"]
    return float(np.abs(list(measures.bias_by_size(tuned).values())).mean())


def _interval_loss(records: pd.DataFrame) -> float:
    """Least, at a tenth, where each end is passed one time in twenty."""
    records = records.dropna(subset="true error")
    true = records["true error"]
    passed = true < records["error low"], true > records["error high"]
    return sum(0.05 + abs(_mean(records, each.astype(float)) - 0.05) for each in passed)


# Each loss decides these constants, in this order.
LOSSES: dict[Callable[[pd.DataFrame], float], tuple[str, ...]] = {
    centre_loss: ("overrun", "levels", "rare"),
    _range_loss: ("below", "above", "influence", "held"),
    _bias_loss: ("luck",),
    _interval_loss: ("choice", "few_rows"),
}


def worth(records: pd.DataFrame, corrections: Corrections) -> dict[str, float]:
    """Each constant's loss without it, over the loss with it."""
    return {
        name: loss(rescored(records, replace(corrections, **{name: 0})))
        / loss(rescored(records, corrections))
        for loss, names in LOSSES.items()
        for name in names
    }


def fitted(
    records: pd.DataFrame, start: Corrections, loss: Callable[[pd.DataFrame], float]
) -> Corrections:
    def trying(logs: np.ndarray) -> Corrections:
        values = (float(f"{value:.2g}") for value in np.exp(logs))
        return replace(start, **dict(zip(LOSSES[loss], values, strict=True)))

    first = np.log([getattr(start, name) for name in LOSSES[loss]])
    simplex = np.vstack([first, first + 0.7 * np.eye(len(first))])
    options = {"initial_simplex": simplex, "xatol": 0.03, "fatol": 1e-4}
    found = minimize(
        lambda logs: loss(rescored(records, trying(logs))),
        first,
        method="Nelder-Mead",
        options=options,
    )
    return trying(found.x)


def main() -> None:
    files = (CACHE / f"tuning-{name}.csv" for name in ("forward", "yes-no"))
    records = pd.concat(map(pd.read_csv, files), ignore_index=True)
    corrections = FITTED
    for loss in LOSSES:
        corrections = fitted(records, corrections, loss)
    print(f"{len(records):,} pilots\n\n| constant | fitted | loss without it |\n|---|---|---|")
    for name, ratio in worth(records, corrections).items():
        print(f"| `{name}` | {getattr(corrections, name):g} | {ratio - 1:+.1%} |")


if __name__ == "__main__":
    main()
