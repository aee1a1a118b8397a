"""Each part of the rehearsal mends a case that goes wrong without it."""

from unittest.mock import patch

import numpy as np
import pandas as pd
import pytest

from benchmarks.calibration.ablation import PARTS
from benchmarks.calibration.populations import Synthetic
from benchmarks.calibration.truth import truth_of
from core import check

pytestmark = pytest.mark.slow


def with_and_without(part, measure):
    with patch.object(*PARTS[part]):
        without = measure()
    return measure(), without


def signs(frame, **options):
    return check(frame, "y", independent=True, **options).assessment.forecast.signs


def draw(population, rows, seed=0):
    return population.table(rows, np.random.default_rng(seed))


@pytest.mark.parametrize(
    ("part", "population", "rows"),
    [
        ("larger models in the average", Synthetic("tapering", 40, 0.6), 140),
        ("an R² above the held-out one", Synthetic("dense", 15, 0.3), 150),
    ],
)
def test_small_pilots_come_nearer_the_truth(part, population, rows):
    needed = truth_of(population, repeats=600).rows_needed

    def off():
        said = [signs(draw(population, rows, seed)).rehearsed for seed in range(12)]
        return abs(np.log(np.array(said) / needed).mean())

    whole, without = with_and_without(part, off)
    assert whole < without


def test_rare_rows_keep_a_strong_factor_from_never_being_learnt():
    rng = np.random.default_rng(0)
    level = rng.integers(150, size=600)
    y = 4 * rng.normal(size=150)[level] + rng.normal(size=600)
    frame = pd.DataFrame({"kind": [f"k{code}" for code in level], "y": y})
    whole, without = with_and_without("rare rows drawn more often", lambda: signs(frame).rehearsed)
    assert whole == pytest.approx(1650, rel=0.3) and without > 3 * 1650  # eleven rows a level


def test_crowding_gives_a_small_draw_the_error_of_a_large_one():
    frame = draw(Synthetic("dense", 40, 0.1), 20_000)

    def off():  # from what least squares takes for all the terms
        return abs(signs(frame, procedure="all").all_terms)

    whole, without = with_and_without("a small draw's crowding", off)
    assert whole < 0.05 < without


@pytest.mark.parametrize(
    ("part", "population", "rows"),
    [
        ("a draw's luck", Synthetic("dense", 8, 0.6), 300),
        ("further rehearsals", Synthetic("sparse", 150, 0.7, "skewed", "heavy"), 500),
    ],
)
def test_less_is_left_to_chance(part, population, rows):
    frame = draw(population, rows)
    whole, without = with_and_without(part, lambda: signs(frame).variance)
    assert whole < without / 1.5


def test_one_collinear_draw_does_not_decide_a_fixed_models_rows():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(120, 8))).add_prefix("x")
    frame["y"] = frame.sum(axis=1) + rng.normal(size=120)
    frame["total"] = (frame["x0"] + frame["x1"]).round(7) + (np.arange(120) < 4)

    def rehearsed():
        return signs(frame, procedure="all").rehearsed

    whole, without = with_and_without("the cap on one draw", rehearsed)
    assert whole < 300 < without
