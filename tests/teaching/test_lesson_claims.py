"""What each lesson tells the student, held to many seeds."""

from dataclasses import replace

import numpy as np
import pytest

from core.studies.methods import compare_methods
from core.studies.verdict_map import map_verdicts
from core.teaching.dozen_points import dozen_points
from core.teaching.marking import mark
from core.teaching.presets import GARBAGE, OVERFITTING
from core.teaching.repeat import replicas
from core.teaching.repeated_means import (
    CORRELATIONS,
    ROWS,
    WEIGHT_FALLS,
    correlated_means,
    mean_and_median,
    rows_for_median,
    weighted_means,
)
from core.teaching.sweeps import BASE, sweep
from core.teaching.three_points import DEGREES, MOST_NEW, three_points

pytestmark = pytest.mark.slow

SEEDS = range(200)


def test_1_the_parabola_fits_perfectly_and_predicts_worse():
    samples = [three_points(MOST_NEW, seed=seed) for seed in SEEDS]
    assert all(
        each.fitted_error("parabola") < 1e-20 < each.fitted_error("line") for each in samples
    )
    assert np.mean([each.new_error("line") < each.new_error("parabola") for each in samples]) > 0.8


@pytest.mark.parametrize(("bend", "winner"), [(0, "line"), (3, "line"), (10, "parabola")])
def test_1_the_long_run_errors_are_right_and_enough_bend_turns_them_round(bend, winner):
    samples = [three_points(MOST_NEW, bend, seed) for seed in range(1000)]
    for model in DEGREES:
        errors = [each.new_error(model) for each in samples]
        margin = 4 * np.std(errors) / len(errors) ** 0.5
        assert samples[0].long_run_error(model) == pytest.approx(np.mean(errors), abs=margin)
    assert min(DEGREES, key=samples[0].long_run_error) == winner


def test_2_fitted_error_always_falls_and_held_out_error_does_not():
    found = [mark(each).curves for each in replicas(OVERFITTING, 200)]
    assert all(curves.max_terms == OVERFITTING.candidates for curves in found)
    assert all((np.diff(curves.in_sample.d) <= 0).all() for curves in found)
    assert all((np.diff(curves.in_sample.r) >= 0).all() for curves in found)
    assert np.mean([curves.shape == "a" for curves in found]) > 0.9
    assert np.median([curves.k1 for curves in found]) == OVERFITTING.true_terms


def test_3_the_steps_add_up_to_the_curves_of_the_check():
    points = dozen_points()
    curves = points.marked.curves
    assert points.scores("leave_one_out").mean() == pytest.approx(curves.cross_validation.d[1])
    assert (sum(step.left_out for step in points.steps["leave_one_out"]) == 1).all()
    for split, subsample in zip(points.steps["split"], points.steps["subsample"], strict=True):
        out = split.left_out
        refit = np.polyval(np.polyfit(points.x[~out], points.y[~out], 1), points.x)
        whole = np.polyval(np.polyfit(points.x, points.y, 1), points.x)
        np.testing.assert_allclose(np.polyval(split.line[::-1], points.x), refit)
        assert split.score == pytest.approx(np.mean((points.y - refit)[out] ** 2))
        assert subsample.score == pytest.approx(np.mean((whole - refit) ** 2))


def test_3_one_split_is_luck_leaving_one_out_is_steadier_and_d2_is_not_error():
    samples = [dozen_points(seed) for seed in SEEDS]
    true = np.array([each.true_error for each in samples])
    split = np.array([each.scores("split")[0] for each in samples])
    one_out = np.array([each.scores("leave_one_out").mean() for each in samples])
    d2 = np.array([each.scores("subsample").mean() for each in samples])
    assert np.abs(split - true).mean() > 1.4 * np.abs(one_out - true).mean()
    assert one_out.mean() == pytest.approx(true.mean(), rel=0.1)
    assert d2.mean() < 0.1 * true.mean()
    assert (d2 < true).all()


@pytest.mark.parametrize("candidates", [1, 10, 40])
def test_4_the_f_test_is_fooled_as_often_as_the_formula_says(candidates):
    found = compare_methods(replace(GARBAGE, candidates=candidates), 300).outcomes
    chance = 1 - 0.95**candidates
    margin = 3 * (chance * (1 - chance) / 300) ** 0.5
    assert (found["f_test"].k1 > 0).mean() == pytest.approx(chance, abs=margin)


def test_4_choosing_the_terms_once_is_fooled_far_more_than_choosing_again():
    found = compare_methods(GARBAGE, 200).outcomes
    once, again = found["press"], found["cross_validation"]
    assert (once.k1 > 0).mean() > 0.95
    assert once.claimed.mean() < 0.8 < 1.5 < once.true.mean()  # nothing can truly beat 1
    assert again.k1.mean() < once.k1.mean() / 5


def test_5_more_rows_find_the_real_terms_and_always_lower_the_shortfall():
    found = sweep("rows")
    assert (np.diff(found.shortfall) < 0).all()
    assert found.real[0] < 0.7 * BASE.true_terms
    assert found.real[-1] == BASE.true_terms


def test_5_less_noise_helps_only_down_to_a_noise_of_one():
    found = sweep("noise")
    one = found.values.index(1.0)
    assert (np.diff(found.shortfall[one:]) > 0).all()
    assert found.shortfall[-1] > 5 * found.shortfall[one]
    np.testing.assert_allclose(found.shortfall[:one], found.shortfall[one], rtol=0.05)
    assert found.k1[-1] < found.k1[one]


def test_5_useless_candidates_raise_the_shortfall():
    found = sweep("candidates")
    assert found.shortfall[-1] > 2 * found.shortfall[0]
    assert np.corrcoef(np.log(found.values), found.shortfall)[0, 1] > 0.9


def test_5_the_verdict_follows_rows_and_noise():
    found = map_verdicts(BASE, 10, rows=[60, 400], noise=[0.2, 3.0])
    enough = {cell: counts["sufficient"] for cell, counts in found.counts.items()}
    assert enough.pop((400, 0.2)) >= 9
    assert max(enough.values()) <= 1


@pytest.mark.parametrize("seed", range(10))
def test_6_the_mean_varies_as_it_would_for_so_many_independent_rows(seed):
    designs = [weighted_means(fall, seed) for fall in WEIGHT_FALLS]
    designs += [correlated_means(correlation, seed) for correlation in CORRELATIONS]
    for found in designs:
        assert found.measured == pytest.approx(found.formula, rel=4 * (2 / len(found.means)) ** 0.5)
        assert found.means[0] == pytest.approx(np.average(found.example, weights=found.weights))


def test_6_the_extremes_give_all_the_rows_or_one():
    for design in (weighted_means, correlated_means):
        assert design(0.0).formula == pytest.approx(ROWS)
        assert design(1.0).formula == pytest.approx(1)


def test_6_the_median_of_independent_rows_is_worth_those_rows():
    assert rows_for_median(1.0) == pytest.approx(1)
    assert rows_for_median(1 - 3**0.5 / np.pi) == pytest.approx(3)  # the known variance for three


@pytest.mark.parametrize("correlation", CORRELATIONS[1:-1])
def test_6_the_median_keeps_more_of_correlated_rows_than_the_mean(correlation):
    sizes = [mean_and_median(correlation, seed) for seed in range(10)]
    assert all(each.median > 1.05 * each.mean for each in sizes)
