"""Forecasting: lags, testing on later rows only, and new rows that continue the series."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from core import InputError, Settings, check
from core.rows.of_regression import arrange
from core.sample.simulate import autoregress


def series(rows=120, correlation=0.7):
    y, x = autoregress(np.random.default_rng(0).standard_normal((rows, 2)), correlation).T
    return pd.DataFrame({"year": 2020 - rows + np.arange(rows), "y": 5 + y, "x": x})


def test_lags_are_earlier_rows_of_the_same_group_whether_complete_or_not():
    frame = series(60).assign(firm=np.arange(60) // 20, year=np.arange(60) % 20)
    frame.loc[7, "y"] = np.nan
    shuffled = frame.sample(frac=1, random_state=0)
    sample = arrange(shuffled, Settings("y", group="firm", time="year", lags=2))
    for name, lag in [("y", 1), ("y", 2), ("x", 2)]:
        expected = frame.groupby("firm")[name].shift(lag)[shuffled.index[sample.positions]]
        known = expected.notna().to_numpy()
        assert_allclose(sample.variables[f"{name} (lag {lag})"].values[known], expected[known])
    assert sample.times.min() == 2


def test_a_model_with_lags_is_tested_on_later_rows_only():
    frame = series(101)[["year", "y"]]
    report = check(frame, "y", time="year", lags=1, procedure="all")
    before, y, misses = frame["y"].to_numpy()[:-1], frame["y"].to_numpy()[1:], []
    for start in range(50, 100, 5):
        line = np.polyfit(before[:start], y[:start], 1)
        misses += list((y - np.polyval(line, before))[start : start + 5])
    assert_allclose(report.assessment.error.estimate, np.mean(np.square(misses)))
    for fit in report.curves.refits:
        assert np.flatnonzero(fit.split.train).max() < np.flatnonzero(fit.split.test).min()


@pytest.mark.parametrize("procedure", ["forward", "all", "ridge"])
def test_new_rows_continue_the_fitted_series(procedure):
    frame = series(203)
    fitted, new = frame[:200], frame[200:]
    report = check(fitted, "y", time="year", lags=2, procedure=procedure)
    assert report.verdict != "no signal"
    assert report.assessment.error.estimate == pytest.approx(1 - 0.7**2, rel=0.3)

    def by_hand(table, row):
        lagged = {f"{n} (lag {lag})": table[n][row - lag] for n in "xy" for lag in (1, 2)}
        values = lagged | {"x": table["x"][row]}
        slopes = report.model.coefficients
        return report.model.intercept + sum(slopes[name] * values[name] for name in slopes)

    known = report.predict(new)
    assert_allclose(known["prediction"], [by_hand(frame, row) for row in new.index])
    forecast = frame.copy()
    for row in new.index:
        forecast.loc[row, "y"] = by_hand(forecast, row)
    for columns in (["year", "x"], ["x"]):
        ahead = report.predict(new[columns])
        assert_allclose(ahead["prediction"], forecast["y"][200:])
    widening = (ahead["high"] - ahead["low"]) / (known["high"] - known["low"])
    assert_allclose(widening[:2], [1, np.hypot(1, report.model.coefficients["y (lag 1)"])])
    assert [("earlier predictions" in note) for note in ahead["note"]] == [False, True, True]


def test_lags_of_logged_changes():
    growth = series(150)["y"] / 100
    frame = pd.DataFrame({"t": np.arange(150), "y": np.exp(growth.cumsum())})
    options = {"lags": 1, "difference": True, "log_response": True}
    report = check(frame, "y", time="t", **options)
    slope, intercept = np.polyfit(growth[1:-1], growth[2:], 1)
    first = intercept + slope * growth.iloc[-1]
    expected = frame["y"].iloc[-1] * np.exp(np.cumsum([first, intercept + slope * first]))
    assert_allclose(report.predict(pd.DataFrame({"t": [150, 151]}))["prediction"], expected)


def test_the_order_is_found_and_a_lone_column_is_in_order():
    frame = series()
    declared = check(frame[["year", "y"]], "y", time="year", lags=1).model.coefficients
    assert check(frame[["y"]], "y", lags=1).model.coefficients == pytest.approx(declared)
    assert arrange(frame.sample(frac=1, random_state=0), Settings("y", lags=1)).plan.time == "year"


def test_lags_take_an_order_in_time():
    with pytest.raises(InputError, match="time order"):
        check(series(correlation=0).drop(columns="year"), "y", lags=1)
    with pytest.raises(InputError, match='same "year"'):
        check(series().assign(year=np.arange(120) // 2), "y", time="year", lags=1)
    with pytest.raises(InputError, match="Only 0 of 120 rows"):
        check(series(), "y", time="year", lags=200)


@pytest.mark.parametrize(
    ("times", "unit", "a_row"),
    [
        (1900 + np.arange(60), "years", 1),
        (pd.date_range("2000-01-01", periods=60, freq="QS"), "years", 0.25),
        (pd.date_range("2000-01-01", periods=60, freq="min"), "hours", 1 / 60),
    ],
)
def test_a_series_rows_needed_are_also_given_as_time(times, unit, a_row):
    frame = series(60, 0.3).drop(columns="year").assign(when=times)
    report = check(frame.assign(y=frame["y"] + frame["x"]), "y", time="when", tolerance=0.01)
    amount, said = report.wording.need.split("about ")[1].split(" more ")[:2]
    assert said.startswith(unit)
    more = report.assessment.rows_needed.estimate - 60
    assert float(amount.replace(",", "")) == pytest.approx(more * a_row, rel=0.05, abs=0.5)
