"""The test for signal keeps its level among dependent rows, and finds a true relation."""

from functools import partial

import numpy as np
import pandas as pd
import pytest

from benchmarks.calibration.dependent_populations import Related
from benchmarks.calibration.dependent_scenarios import autoregressive, walks
from core import Settings, check
from core.check import Stages
from core.sample.simulate import autoregress
from core.sufficiency.signal import look_for_signal

IN_TIME = Settings("y", time="t")


def rows_of(count, **recipe):
    scenario = Related("", **recipe)
    return partial(scenario.draw, count), scenario.settings


def in_time(draw):
    return lambda rng: draw(rng).assign(t=lambda frame: frame.index), IN_TIME


def five_rows_a_day(rng):
    days = np.arange(200) // 5
    frame = autoregressive(rng, rows=40).take(days).reset_index(drop=True)
    return (frame + 0.7 * rng.standard_normal(frame.shape)).assign(t=days)


def walks_with(response, **recipe):
    return in_time(lambda rng: walks(rng, **recipe).assign(y=lambda frame: response(frame, rng)))


def between_groups_only(rng):
    frame = Related("", true_terms=0, size=10, icc=(0.5, 0.5)).draw(200, rng)
    return frame.assign(y=frame["y"] + 3 * frame.groupby("g")["x1"].transform("mean"))


UNRELATED = {
    "independent": rows_of(40, true_terms=0, weight_spread=0.5),
    "groups": rows_of(200, true_terms=0, size=10, icc=(0.8, 0.6), uneven=True, weight_spread=0.5),
    "as many candidates as groups": rows_of(100, true_terms=0, size=10, icc=(1.0, 0.6)),
    "few groups, each with its slope": rows_of(160, true_terms=0, size=20, own_slopes=0.5),
    "few long series": rows_of(200, true_terms=0, size=40, persistence=(0.9, 0.9)),
    "slow drift under noise": rows_of(200, true_terms=0, persistence=(0.95, 0.95), fresh=0.6),
    "drifting walks": in_time(partial(walks, drift=1.0)),
    "short walks": in_time(partial(walks, rows=20, drift=0.5, candidates=4)),
    "tied times": (five_rows_a_day, IN_TIME),
}
RELATED = {
    "independent": rows_of(60, r2=0.4),
    "groups": rows_of(200, size=10, icc=(0.5, 0.5), r2=0.25),
    "six groups": rows_of(60, size=10, icc=(0.5, 0.5), r2=0.5),
    "between groups only": (between_groups_only, Settings("y", group="g")),
    "series": rows_of(200, persistence=(0.9, 0.9), r2=0.25),
    "walks with related steps": walks_with(lambda frame, _: frame["y"] + frame["x1"] / 2),
    "a trend, tracked closely": walks_with(
        lambda frame, rng: frame["x1"] + 10 * rng.standard_normal(200), drift=2
    ),
}


def times_found(draw, settings, repeats):
    rng = np.random.default_rng(0)
    explored = (Stages(draw(rng), settings) for _ in range(repeats))
    return sum(look_for_signal(each.sample, each.curves, rng).found for each in explored)


@pytest.mark.parametrize("name", UNRELATED)
@pytest.mark.slow
def test_chance_is_rarely_taken_for_signal(name):
    assert times_found(*UNRELATED[name], 50) <= 7  # a 5% test passes this 99.7% of the time


@pytest.mark.parametrize("name", RELATED)
def test_a_true_relation_is_found(name):
    assert times_found(*RELATED[name], 15) >= 12


@pytest.mark.slow
def test_a_few_strong_terms_show_in_a_sample_as_wide_as_long():
    rng = np.random.default_rng(0)

    def no_signal(strength):
        x = pd.DataFrame(rng.normal(size=(20, 20))).add_prefix("x")
        frame = x.assign(y=strength * x.iloc[:, :3].sum(axis=1) + rng.normal(size=20))
        found = Stages(frame, Settings("y", independent=True))
        return not look_for_signal(found.sample, found.curves, rng).found

    assert np.mean([no_signal(2) for _ in range(100)]) <= 0.15
    assert np.mean([no_signal(0) for _ in range(300)]) >= 0.9


@pytest.mark.parametrize(("correlation", "lag"), [(0.4, 1), (0.9, 1), (0.98, 1), (0.9, 4)])
def test_a_series_is_predicted_by_its_own_past(correlation, lag):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        autoregress(rng.standard_normal((400, 5)), correlation), columns=[*"yabcd"]
    )
    frame = frame.assign(past=frame["y"].shift(lag).round(1), t=np.arange(400)).dropna()
    report = check(frame, "y", time="t")
    assert report.verdict != "no signal"
    assert report.assessment.error.r2 == pytest.approx(correlation ** (2 * lag), abs=0.15)
