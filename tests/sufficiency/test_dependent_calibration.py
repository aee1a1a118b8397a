"""A quick seeded slice of benchmarks/calibration/dependent.py, held to the same targets."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.calibration import dependent
from benchmarks.calibration.dependent_populations import REPORTED, SLOW
from benchmarks.calibration.dependent_scenarios import (
    DECLARABLE,
    HARD_TO_SEE,
    OWN_LAGS,
    TO_LEAVE_ALONE,
    UNRELATED,
)
from core import check

pytestmark = pytest.mark.slow


def test_no_true_relation():
    rates = [dependent.unrelated(name, repeats=12) for name in UNRELATED]
    found, sufficient, claimed = np.mean(rates, axis=0)
    assert found >= 0.95
    assert sufficient <= 0.03
    assert claimed <= 0.07


def test_what_is_not_dependent_is_left_alone():
    for name in TO_LEAVE_ALONE:
        assert min(dependent.left_alone(name, repeats=20)) >= 0.95, name


def test_near_copies_and_few_groups_feign_no_relation():
    assert np.mean([dependent.hard_to_see(name, repeats=4) for name in HARD_TO_SEE]) <= 0.07


def test_a_series_own_past_is_found():
    assert np.mean([dependent.own_past(name, repeats=3) for name in OWN_LAGS]) >= 0.9


def test_a_means_effective_size_is_as_if_declared():
    assert np.mean([dependent.as_declared(name, repeats=8) for name in DECLARABLE]) >= 0.95


def test_true_relation():
    names = ("weights, spread 0.8", "groups of 10, ICC 0.5", "AR(1) 0.8", "panel of 6 times")
    pilots = []
    for scenario in (each for each in REPORTED if each.name in names):
        pilots += dependent.pilots(scenario, dependent.true_rows(scenario, repeats=150), repeats=4)
    at_half, at_four_times, factor, _ = dependent.summary(pilots)
    assert len(pilots) == 80
    assert at_half <= 0.05
    assert at_four_times >= 0.9
    assert factor <= 1.4


def test_the_error_of_a_short_slow_series_is_not_understated():
    ratios, covered = np.array([dependent.error_of(each, 60, repeats=25) for each in SLOW]).T
    assert 0.8 <= np.exp(np.log(ratios).mean()) <= 1.25
    assert covered.mean() >= 0.8


def test_fresh_noise_about_a_trend_is_not_raised():
    rng, year = np.random.default_rng(0), np.arange(1960, 2020)
    frame = pd.DataFrame({"year": year, "x": year + rng.normal(size=60)})
    frames = (frame.assign(y=frame["x"] + rng.normal(size=60)) for _ in range(20))
    errors = [check(each, "y", time="year").assessment.error.estimate for each in frames]
    assert 0.9 < np.median(errors) < 1.2  # the noise has a variance of 1
