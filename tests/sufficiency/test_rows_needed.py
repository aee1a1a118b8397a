"""Rows needed and expected error against theory."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.calibration.populations import Synthetic
from benchmarks.calibration.study import noise_verdicts
from benchmarks.calibration.truth import truth_of
from core import check

DENSE = Synthetic("dense", 10, 0.8)


def draw(population, rows, seed=0):
    return population.table(rows, np.random.default_rng(seed))


def true_rows_needed(population, repeats):
    return truth_of(population, repeats=repeats).rows_needed


def by_theory(parameters, tolerance):
    """With normal predictors that all enter, the excess is about σ²(p + 1)/(N − p − 2)."""
    return (parameters + 1) / tolerance + parameters + 2


@pytest.mark.parametrize("tolerance", [0.05, 0.1])
def test_matches_least_squares_theory(tolerance):
    needed = check(draw(DENSE, 2000), "y", tolerance=tolerance).assessment.rows_needed
    assert needed.estimate == pytest.approx(by_theory(10, tolerance), rel=0.1)
    assert needed.low < needed.estimate < needed.high


def test_the_studys_truth_matches_theory():
    assert true_rows_needed(DENSE, repeats=300) == pytest.approx(by_theory(10, 0.1), rel=0.08)


def test_a_weak_signal_is_followed_far_past_the_rows_drawn():
    weak = Synthetic("dense", 5, 0.01)
    needed = check(draw(weak, 60_000), "y").assessment.rows_needed
    assert needed.estimate == pytest.approx(true_rows_needed(weak, 200), rel=0.3)


def test_the_learning_curve_passes_through_the_headline_figures():
    found = check(draw(DENSE, 50), "y").assessment
    curve = found.learning
    assert curve.error_at(50) == pytest.approx(found.error.estimate)
    assert curve.rows_for(found.goal) == pytest.approx(found.rows_needed.estimate, rel=0.05)
    assert (np.diff(curve.error_at(np.geomspace(5, 1e6, 50))) < 0).all()


def test_an_acceptable_error_replaces_the_tolerance():
    frame = draw(DENSE, 200)  # the noise is 1

    def accepting(error):
        return check(frame, "y", acceptable_error=error)

    assert accepting(1.5).verdict == "sufficient"
    assert accepting(1.5).assessment.rows_needed.estimate < 60
    today = accepting(1.5).assessment.error.estimate ** 0.5
    assert accepting(today).verdict == "borderline"
    assert accepting(today).assessment.rows_needed.estimate == 200
    hopeless = accepting(0.5)
    assert hopeless.verdict == "insufficient" and hopeless.assessment.rows_needed.estimate is None
    assert "better predictors" in hopeless.wording.headline


def test_a_pilot_without_signal_plans_for_a_typed_r2():
    frame = draw(Synthetic("sparse", 10, 0.0), 40)
    assert check(frame, "y").wording.title == "Too few rows to tell"
    report = check(frame, "y", assumed_r2=0.2)
    needed = report.assessment.rows_needed
    assert (report.verdict, report.k1) == ("no signal", 0)
    assert needed.low < true_rows_needed(Synthetic("tapering", 10, 0.2), 150) < needed.high


def test_a_large_sample_of_noise_rules_a_signal_out():
    assert check(draw(Synthetic("sparse", 10, 0.0), 5000), "y").wording.title == "No signal"


def test_a_thousand_useless_candidates_cost_rows():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(200, 1000))).add_prefix("x")
    frame["y"] = frame.iloc[:, :4].sum(axis=1) + rng.normal(size=200)
    many = check(frame, "y").assessment.rows_needed.estimate
    few = check(frame, "y", frame.columns[:10]).assessment.rows_needed.estimate
    assert few < many < few * np.log(1000) / np.log(10)  # a false entry costs about 2·log(p)


@pytest.mark.slow
@pytest.mark.parametrize("procedure", ["forward", "all"])
@pytest.mark.parametrize("factors", [1, 3])
def test_factors_of_many_strong_levels_need_about_ten_rows_a_level(factors, procedure):
    rng = np.random.default_rng(0)
    codes = pd.DataFrame(rng.integers(180, size=(3000, factors))).add_prefix("kind")
    y = sum(2 * rng.normal(size=180)[codes[name]] for name in codes) + rng.normal(size=3000)
    frame = ("k" + codes.astype(str)).assign(y=y)
    needed = check(frame, "y", procedure=procedure, independent=True).assessment.rows_needed
    assert needed.estimate == pytest.approx(by_theory(179 * factors, 0.1), rel=0.3)


@pytest.mark.parametrize(
    ("population", "rows"),
    [(Synthetic("sparse", 20, 0.0, "skewed", "skewed"), 100), (Synthetic("sparse", 50, 0.0), 20)],
)
@pytest.mark.slow
def test_noise_is_called_noise(population, rows):
    verdicts = noise_verdicts(population, rows, 100)
    assert verdicts.count("no signal") >= 90 and "sufficient" not in verdicts
