"""What may make a verdict mislead, as notes. Each function yields those that apply."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from ...arrays import Floats
from ...notes import Note, Remedy, Weight
from ...phrases import named, quoted
from ...sample.sample import Sample
from ...sample.survey import is_survey_weight, may_be_survey_weight
from ...sufficiency.tails import LoneValue
from ...sufficiency.unseen import AwaitedFactor
from ...validation.curves import Curves

_SEASONAL_SHARE = 0.1  # of the squared error, to be worth a note
_MANY_GAPS = 0.25  # of the rows


def lax_goal(sample: Sample, curves: Curves) -> Iterator[Note]:
    accepted = sample.settings.acceptable_error
    if accepted and accepted**2 >= curves.cross_validation.baseline:
        yield Note(
            "lax goal",
            "The error that you accept is larger than that of simply predicting the average, so it "
            "takes no model to meet it. Check its units.",
            Weight.WARNING,
        )


def gaps(sample: Sample) -> Iterator[Note]:
    """Where leaving out the predictors that have most gaps would win back many rows."""
    lost = {name: rows for name, rows in sample.lost_rows.items() if name in sample.variables}
    costly = [name for name, rows in lost.items() if len(rows) > _MANY_GAPS * sample.rows_read]
    if not costly or len(costly) == len(sample.variables):
        return
    others = [rows for name, rows in sample.lost_rows.items() if name not in costly]
    freed = np.setdiff1d(
        np.concatenate([lost[name] for name in costly]), np.concatenate([[], *others])
    )
    if len(freed) <= _MANY_GAPS * sample.rows_read:
        return
    yield Note(
        "costly gaps",
        f"Only {sample.rows:,} of your {sample.rows_read:,} rows are used. Without "
        f"{named(costly)}, which {'has' if len(costly) == 1 else 'have'} many gaps, "
        f"{len(freed):,} more would be.",
        Weight.WARNING,
        tuple(costly),
        (Remedy("Keep rows with gaps", {"gaps": "fill"}),) * (sample.settings.gaps == "drop"),
    )


def lone_value(sample: Sample, lone: LoneValue) -> Iterator[Note]:
    positive = sample.variables[lone.column].values.min() > 0
    remedy = "use the column's log" if positive else "leave the column out"
    yield Note(
        "lone value",
        f'Row {lone.row} holds {lone.share:.0%} of the variation in "{lone.column}", which makes '
        f"the rows needed less certain. Check that value, or {remedy}.",
        Weight.ADVICE,
        (lone.column,),
    )


def awaited_factor(awaited: AwaitedFactor) -> Iterator[Note]:
    yield Note(
        "awaited factor",
        f'"{awaited.column}" has about {awaited.levels} categories, too many for these rows, but '
        "it bears on the response and more rows would let it in. The rows needed allow for that: "
        "leave it out of the predictors if you do not mean to use it.",
        Weight.ADVICE,
        (awaited.column,),
    )


def unused_weights(sample: Sample) -> Iterator[Note]:
    numbers = (v for v in sample.variables.values() if v.levels is None)
    used = [v.name for v in numbers if may_be_survey_weight(v.name) and v.values.min() >= 0]
    unused = [name for name in sample.left_out if is_survey_weight(name) and sample.weights is None]
    if not (names := used or unused):
        return
    said = f"{named(names, 3)} {'look' if len(names) > 1 else 'looks'} like survey weights, but "
    if used:
        said += "may enter the model as a predictor."
    else:
        said += "the rows are not weighted, so the result is for this sample's own mix."
    use = "Use {} as the weights".format
    yield Note(
        "unused weights",
        said,
        Weight.WARNING,
        tuple(names),
        tuple(Remedy(use(quoted(n) if names[1:] else "it"), {"weights": n}) for n in names[:3]),
    )


def seasons(sample: Sample, residuals: Floats) -> Iterator[Note]:
    """Whether the residuals go with the month or the weekday of the time column."""
    times = sample.times
    if times is None or (times % 60).any() or not 1e6 < np.abs(times).max() < 1e11:
        return  # not dates, which are held as seconds
    from scipy.special import fdtrc

    dates = pd.DatetimeIndex(times.astype("datetime64[s]"))
    for name, unit, season in (("month", "M", dates.month), ("weekday", "D", dates.day_of_week)):
        rows = pd.DataFrame({"season": season, "residual": residuals})
        # Rows of one month or day are alike anyway, so the test is on their means.
        means = rows.groupby(dates.to_period(unit)).mean()
        between = means["season"].nunique() - 1
        within = len(means) - between - 1
        if not 0 < between < within:
            continue
        share, of_means = _explained(rows), _explained(means)
        f = of_means / max(1 - of_means, 1e-12) * within / between
        if share > _SEASONAL_SHARE and fdtrc(between, within, f) < 0.001:
            yield Note(
                "seasons",
                f'The errors follow the {name} of "{sample.plan.time}", which accounts for '
                f"{share:.0%} of the remaining squared error. Add a column with the name of the "
                f"{name} to the predictors.",
                Weight.ADVICE,
            )
            return


def _explained(table: pd.DataFrame) -> float:
    fitted = table.groupby("season")["residual"].transform("mean").to_numpy(float)
    return float(fitted.var() / (table["residual"].to_numpy(float).var() or 1.0))
