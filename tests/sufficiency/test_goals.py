"""A sample has one learning curve, and a goal only reads it."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from benchmarks.calibration.populations import Synthetic
from core import InputError, Settings, check
from core.check import Stages

DENSE = Synthetic("dense", 10, 0.8)
SEVERITY = ["sufficient", "borderline", "insufficient"]


def draw(population, rows, seed=0):
    return population.table(rows, np.random.default_rng(seed))


def test_the_curve_is_the_same_whatever_the_goal():
    frame, sizes = draw(DENSE, 60), np.geomspace(5, 1e6, 50)
    report = check(frame, "y")
    assert report.error_at(60) == pytest.approx(report.assessment.error.estimate)
    assert (np.diff(report.error_at(sizes)) < 0).all()
    assert (check(frame, "y", tolerance=0.01).error_at(sizes) == report.error_at(sizes)).all()
    accepting = check(frame, "y", acceptable_error=report.error_at(150) ** 0.5)
    assert (accepting.error_at(sizes) == report.error_at(sizes)).all()
    assert accepting.assessment.rows_needed.estimate == 150


@pytest.mark.parametrize(
    ("population", "rows"),
    [(DENSE, 47), (DENSE, 125), (DENSE, 400), (Synthetic("tapering", 60, 0.6, "skewed"), 150)],
)
def test_a_stricter_goal_never_gives_a_milder_verdict(population, rows):
    found, settings = check(draw(population, rows), "y").assessment, Settings("y")
    tolerances = np.geomspace(0.9, 0.001, 200)
    errors = np.sqrt(found.learning.floor * np.geomspace(3, 0.5, 400))
    by_tolerance = [found.for_goal(replace(settings, tolerance=each)) for each in tolerances]
    by_error = [found.for_goal(replace(settings, acceptable_error=each)) for each in errors]
    for readings in (by_tolerance, by_error):
        severities = [SEVERITY.index(each.verdict) for each in readings]
        assert severities == sorted(severities) and len(set(severities)) > 1
        ranges = [each.rows_needed for each in readings]
        ends = np.array([[n or 1e18 for n in (r.low, r.estimate, r.high)] for r in ranges])
        assert (np.diff(ends, axis=0) >= 0).all() and (np.diff(ends, axis=1) >= 0).all()
    for stated in by_error:
        laxer = [SEVERITY.index(each.verdict) for each in by_tolerance if each.goal >= stated.goal]
        assert SEVERITY.index(stated.verdict) >= max(laxer, default=0)


def test_a_change_of_goal_redoes_no_stage():
    frame, kept = draw(DENSE, 60), {}

    def keep(stage, compute, key):
        if (stage, key) not in kept:
            kept[stage, key] = compute()
        return kept[stage, key]

    for goal in ({"tolerance": 0.5}, {}, {"acceptable_error": 1.3}):
        report = Stages(frame, Settings("y", **goal), keep=keep).report
        assert report.to_dict() == check(frame, "y", **goal).to_dict()
    assert [stage for stage, _ in kept] == ["sample", "curves", "verdict", *["report"] * 3]


def test_a_range_that_would_not_help_becomes_a_sentence():
    frame = draw(DENSE, 60)
    near_today = check(frame, "y").error_at(70) ** 0.5
    vague = check(frame, "y", acceptable_error=near_today).wording.need
    assert "cannot rule out many more" in vague and "Doubling the rows would bring" in vague
    assert "10 to 10" not in check(frame, "y", acceptable_error=50).wording.headline


def test_a_limit_on_the_terms_is_part_of_the_goal_but_does_not_bind_the_f_test():
    frame = draw(DENSE, 200)
    limited, free = check(frame, "y", max_terms=1), check(frame, "y")
    assert "the best that 1-term models of these candidates allow" in limited.wording.goal
    assert limited.assessment.f_test_error.estimate == pytest.approx(
        free.assessment.f_test_error.estimate, rel=0.02
    )


def test_error_at_refuses_what_it_cannot_answer():
    with pytest.raises(InputError, match="assumed_r2"):
        check(draw(Synthetic("sparse", 10, 0.0), 40), "y").error_at(100)
    report = check(draw(DENSE, 60), "y")
    for rows in (0, "many", np.nan):
        with pytest.raises(InputError, match="must be a number"):
            report.error_at(rows)


def test_a_wide_table_that_falls_short_says_at_least():
    short = check(draw(Synthetic("tapering", 60, 0.6), 150), "y")
    assert short.verdict == "insufficient" and short.assessment.rows_needed.high is None
    assert short.wording.need.startswith("At least") and "Doubling" in short.wording.need
    assert check(draw(Synthetic("sparse", 60, 0.6), 1500), "y").verdict == "sufficient"


def test_a_wide_pilot_does_not_rule_an_error_out():
    report = check(draw(Synthetic("tapering", 60, 0.6), 100), "y", acceptable_error=0.3)
    needed = report.assessment.rows_needed
    assert (needed.estimate, needed.high) == (None, None) and needed.low > 100
    assert report.wording.title == "Not enough yet" and "no limit" in report.wording.need


@pytest.mark.parametrize("effect", [0, 1.5])
def test_a_factor_that_more_rows_would_admit_counts_if_it_matters(effect):
    rng = np.random.default_rng(0)
    place, x = rng.integers(120, size=150), rng.normal(size=150)
    y = 2 * x + effect * rng.normal(size=120)[place] + rng.normal(size=150)
    frame = pd.DataFrame({"place": [f"p{code}" for code in place], "x": x, "y": y})
    report = check(frame, "y", independent=True)
    assert "place" in report.sample.left_out
    assert report.verdict == ("insufficient" if effect else "sufficient")
    assert any("more rows would let it in" in note for note in report.notes) == bool(effect)
    if effect:  # 120 levels take about ten rows each
        assert report.assessment.rows_needed.estimate == pytest.approx(1200, rel=0.3)
