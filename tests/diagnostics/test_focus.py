"""One coefficient: its interval must cover, and its rows must give the power promised."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from core import InputError, check
from core.diagnostics.focus import focus_on, t_power
from core.sample.prepare import prepare
from core.settings import Settings

TRUE = 0.3


@pytest.mark.parametrize(
    ("kind", "rows", "width"),
    [
        ("plain", 30, 5),
        ("plain", 80, 25),
        ("unequal", 100, 5),
        ("skewed", 100, 5),
        ("weights", 100, 5),
        ("groups", 120, 5),
        ("group-level", 120, 5),
        ("series", 200, 5),
        ("walks", 100, 5),
        ("plain", 50, 60),
    ],
)
@pytest.mark.slow
def test_the_interval_covers(draw, rng, kind, rows, width):
    found = [focus_on(draw(rng, kind, rows, width), "x0", None) for _ in range(250)]
    low, high = np.transpose([focus.estimate.interval for focus in found])
    assert 0.91 <= np.mean((low < TRUE) & (high > TRUE)) <= 0.99
    assert {focus.selected for focus in found} == {width > rows}


@pytest.mark.slow
def test_it_covers_with_more_confounders_than_rows(rng):
    def covers():
        x = rng.normal(size=(70, 100))
        confounding = 0.8 * x @ (1 / np.arange(1, 101))
        dose = confounding + rng.normal(size=70)
        y = TRUE * dose + confounding + rng.normal(size=70)
        sample = prepare(pd.DataFrame(x).assign(dose=dose, y=y), Settings("y"))
        low, high = focus_on(sample, "dose", None).estimate.interval
        return low < TRUE < high

    assert np.mean([covers() for _ in range(150)]) >= 0.88


@pytest.mark.parametrize(
    ("kind", "pilot"),
    [("plain", 40), ("unequal", 200), ("weights", 200), ("groups", 300), ("series", 100)],
)
@pytest.mark.slow
def test_the_rows_needed_give_80_percent_power(draw, rng, kind, pilot):
    plans = [focus_on(draw(rng, kind, pilot), "x0", TRUE).rows_needed for _ in range(100)]
    rows = int(np.median([plan.estimate for plan in plans]))
    tests = [focus_on(draw(rng, kind, rows), "x0", None).estimate for _ in range(250)]
    assert 0.72 <= np.mean([test.p_value < 0.05 for test in tests]) <= 0.88
    assert 0.65 <= np.mean([plan.low <= rows <= plan.high for plan in plans]) <= 0.92


def test_power_of_a_two_sample_t_test():
    # Cohen's d of 0.5 takes 64 rows a group.
    assert t_power(0.5 * (63 / 2) ** 0.5, 124) < 0.8 < t_power(0.5 * (64 / 2) ** 0.5, 126)


def test_the_detectable_effect_needs_the_rows_in_hand(draw, rng):
    sample = draw(rng, "weights", 150)
    focus = focus_on(sample, "x0", focus_on(sample, "x0", None).detectable)
    assert focus.power == pytest.approx(0.8, abs=0.002)
    assert focus.rows_needed.estimate == 150


def test_it_is_the_full_models_coefficient_with_hc2_errors(shared):
    frame = pd.read_csv(shared / "reference/diabetes.csv")
    report = check(frame, "y", focus_term="age", smallest_effect=0.5, independent=True)
    expected = sm.OLS(frame.y, sm.add_constant(frame.drop(columns="y"))).fit(cov_type="HC2")
    focus = report.to_dict()["focus"]
    assert "age" not in report.model.coefficients
    assert focus["estimate"] == pytest.approx(expected.params["age"])
    assert focus["standard_error"] == pytest.approx(expected.bse["age"])
    assert f"about {focus['rows_needed']['estimate']:,} rows" in str(report)


@pytest.fixture
def trial(rng):
    frame = pd.DataFrame({"dose": rng.uniform(1, 9, 90), "age": rng.normal(50, 9, 90)})
    frame = frame.assign(arm=["a", "a", "a", "b", "b", "c"] * 15, sex=rng.choice(["f", "m"], 90))
    return frame.assign(y=frame.dose + 2 * (frame.arm == "b") + 0.3 * rng.normal(size=90))


def test_it_is_not_adjusted_for_its_own_functions(trial):
    def adjusted(name):
        report = check(trial, "y", ["dose", "age"], functions=["square", "log"], focus_term=name)
        return set(report.diagnostics.focus.adjusted_for) - {"age", "age²", "log(age)"}

    assert adjusted("dose") == adjusted("log(dose)") == set()
    assert adjusted("dose²") == {"dose"}


def test_levels_of_a_factor(trial):
    report = check(trial, "y", focus_term="arm = b")
    assert report.diagnostics.focus.estimate.value == pytest.approx(2, abs=0.2)
    assert 'against "a"' in str(report)
    assert check(trial, "y", focus_term="sex").diagnostics.focus.name == "sex = m"
    with pytest.raises(InputError, match='"arm = c" and "arm = b"'):
        check(trial, "y", focus_term="arm").to_dict()


def test_an_unknown_term_is_refused(trial):
    with pytest.raises(InputError, match='Did you mean "dose"'):
        check(trial, "y", focus_term="doses").to_dict()


def test_a_term_with_a_copy_has_no_effect_of_its_own(trial):
    report = check(trial.assign(grams=trial.dose / 1000), "y", focus_term="dose")
    assert report.to_dict()["focus"]["estimate"] is None
    assert "cannot be told apart" in str(report)


def test_two_groups_cannot_measure_what_differs_only_between_them(trial):
    frame = trial.assign(treated=1.0 * (trial.sex == "m"))
    report = check(frame, "y", ["treated"], group="sex", focus_term="treated")
    assert report.diagnostics.focus.estimate.interval is None


def test_a_narrow_interval_is_shown_with_figures_enough(trial):
    report = check(trial.assign(y=trial.y + 5000 * trial.dose), "y", focus_term="dose")
    shown = re.search(r"interval (\S+) to (\S+), p", str(report)).groups()
    ends = [float(end.replace(",", "")) for end in shown]
    assert ends == pytest.approx(report.diagnostics.focus.estimate.interval, abs=0.01)
