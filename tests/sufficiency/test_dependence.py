"""The regression's own design effect against its closed forms, and the sentences about it."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.calibration.dependent_populations import Related
from benchmarks.calibration.dependent_scenarios import walks
from core import InputError, Settings, Simulation, check, simulate
from core.check import Stages
from core.rows.of_regression import arrange
from core.sample.simulate import autoregress
from core.sample.unit_names import unit_noun
from core.sufficiency.dependence import can_difference, measure_dependence


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def measured(frame, settings):
    explored = Stages(frame, settings)
    return measure_dependence(explored.sample, explored.curves)


def in_a_large_sample(rng, **recipe):
    """With nine slopes and the intercept, all of them in the model."""
    scenario = Related("", candidates=9, true_terms=9, **recipe)
    return measured(scenario.draw(60_000, rng), scenario.settings)


@pytest.mark.parametrize(("of_predictors", "of_noise"), [(0, 0.5), (0.5, 0.5), (1, 0.3), (0.8, 0)])
def test_groups(rng, of_predictors, of_noise):
    def effect(size):
        return 1 + (size - 1) * of_noise * (1 + 9 * of_predictors) / 10

    found = in_a_large_sample(rng, size=10, icc=(of_predictors, of_noise))
    assert found.design_effect == pytest.approx(effect(10), rel=0.06)
    assert found.effective_rows == pytest.approx(60_000 / found.design_effect)
    assert found.doubling_gain == pytest.approx(2 * effect(10) / effect(20) - 1, abs=0.05)


@pytest.mark.parametrize(("of_predictors", "of_noise"), [(0, 0.6), (0.6, 0.6), (0.9, 0.8)])
def test_series(rng, of_predictors, of_noise):
    def effect(correlation):
        return (1 + correlation) / (1 - correlation)

    expected = (effect(of_noise) + 9 * effect(of_predictors * of_noise)) / 10
    found = in_a_large_sample(rng, persistence=(of_predictors, of_noise))
    assert found.design_effect == pytest.approx(expected, rel=0.08)


def test_longer_series_help_a_panel_whose_rows_forget(rng):
    assert in_a_large_sample(rng, size=20, persistence=(0.7, 0.7)).doubling_gain > 0.7


@pytest.mark.parametrize("recipe", [{"size": 8, "icc": (0.5, 0.5)}, {"persistence": (0.8, 0.8)}])
def test_the_stated_uncertainty_is_about_the_real_one(rng, recipe):
    scenario = Related("", **recipe)
    found = [measured(scenario.draw(240, rng), scenario.settings) for _ in range(40)]
    real = np.log([each.design_effect for each in found]).std()
    assert 0.6 < real / np.mean([each.log_variance for each in found]) ** 0.5 < 1.4


def test_negative_correlation_never_gives_more_than_the_rows(rng):
    x, noise = autoregress(rng.standard_normal((1000, 2)), 0.5), rng.standard_normal(1000)
    frame = pd.DataFrame(x).assign(y=x[:, 0] + autoregress(noise, -0.5), t=np.arange(1000))
    assert 950 < check(frame, "y", time="t").to_dict()["rows"]["effective"] <= 1000


def test_rows_of_one_time_are_not_a_series_for_being_sorted(rng):
    frame = simulate(Simulation(rows=400, candidates=5)).frame.assign(t=np.arange(400) // 10)
    settings = Settings("y", time="t")
    found = measured(frame, settings)
    assert found.design_effect < 1.4
    assert found.last_value_error is None
    assert not can_difference(arrange(frame, settings))


@pytest.mark.parametrize("structure", [{}, {"group": "g"}, {"time": "t"}])
def test_weights(rng, structure):
    frame = simulate(Simulation(rows=32, candidates=4, noise=0.3)).frame
    frame = frame.assign(w=rng.uniform(1, 3, 32), g=np.arange(32) // 3, t=np.arange(32))
    zero = frame.index % 3 == 2

    def answer(table):
        found = check(table, "y", ["x1", "x2", "x3", "x4"], weights="w", **structure).to_dict()
        rows = found["rows"]
        return [rows["used"], rows["effective"], *found["expected_error"].values(), found["k1"]]

    assert answer(frame.assign(w=frame["w"] * 1e9)) == pytest.approx(answer(frame))
    assert answer(frame.assign(w=frame["w"].mask(zero, 0))) == pytest.approx(answer(frame[~zero]))
    assert answer(frame)[1] <= frame["w"].sum() ** 2 / (frame["w"] ** 2).sum() * (1 + 1e-12)
    with pytest.raises(InputError, match="row 5"):
        answer(frame.assign(w=frame["w"].mask(frame.index == 4, -1)))


def test_repeating_the_last_value_beats_a_model_of_a_walk(rng):
    frame = walks(rng, dated=True)
    frame["y"] += frame["x1"]
    levels, changes = check(frame, "y"), check(frame, "y", difference=True)
    for report in (levels, changes):
        error = report.assessment.dependence.last_value_error
        assert error == pytest.approx((frame["y"].diff() ** 2).mean())
    assert "beats the model" in levels.wording.dependence
    assert "try predicting the changes" in levels.wording.dependence
    assert "the model does better" in changes.wording.dependence


def test_the_last_value_in_a_panel_is_the_groups_own(rng):
    scenario = Related("", size=6, icc=(0.5, 0.5), persistence=(0.5, 0.5))
    frame = scenario.draw(120, rng)
    found = measured(frame.sample(frac=1, random_state=0), scenario.settings)
    assert found.last_value_error == pytest.approx((frame.groupby("g")["y"].diff() ** 2).mean())


def test_a_lone_trend_cannot_be_differenced(rng):
    sample = arrange(walks(rng, dated=True)[["y", "year"]], Settings("y"))
    assert sample.plan.serial
    assert not can_difference(sample)


@pytest.mark.parametrize(("name", "several"), [("School_ID", "schools"), ("dnum", '"dnum" groups')])
def test_the_verdict_speaks_in_the_users_unit(rng, name, several):
    frame = Related("", size=15, icc=(0.8, 0.7)).draw(240, rng).rename(columns={"g": name})
    report = check(frame, "y", group=name)
    more = -(-report.assessment.rows_needed.estimate // 15) - 16
    assert f"about {more} more {several} of the same size" in report.wording.need
    assert report.wording.headline.endswith(f"for new {several}.")
    assert "cannot help much" in report.wording.dependence


def test_nouns():
    names = ("childid", "County code", "class", "Batch No", "Mouse", "school size")
    plurals = [noun and noun[1] for noun in map(unit_noun, names)]
    assert plurals == ["children", "counties", "classes", "batches", "mice", None]


@pytest.mark.parametrize("groups", [2, 3, 4])
def test_the_error_with_fewer_groups_than_folds(rng, groups):
    x, noise = rng.standard_normal((2, 3000))
    frame = pd.DataFrame({"y": x + noise, "x": x, "g": np.arange(3000) % groups})
    error = check(frame, "y", group="g").assessment.error
    assert error.estimate == pytest.approx(noise.var(), rel=0.02)
