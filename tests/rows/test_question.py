"""New groups or the same ones: which is asked by default, and that each is answered rightly."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from benchmarks.calibration import dependent_scenarios as tables
from core import InputError, Settings, check
from core.rows.of_regression import arrange


def plan_for(frame, **options):
    return arrange(frame, Settings.of(response="y", **options)).plan


def schools(count, size=30, spread=1.0, name="school"):
    """Noise has a variance of 1, and the schools' own levels one of `spread`²."""
    rng, group = np.random.default_rng(0), np.arange(count).repeat(size)
    x, noise = rng.standard_normal((2, len(group)))
    y = x + spread * rng.standard_normal(count)[group] + noise
    return pd.DataFrame({name: [f"G{code}" for code in group], "x": x, "y": y})


def panel(name="firm", count=8, years=12):
    return schools(count, years, name=name).assign(year=np.tile(2000 + np.arange(years), count))


def test_each_question_is_named_and_gives_the_others_error():
    frame = schools(7, 60, spread=2)
    new = check(frame, "y")
    (note,) = new.wording.question
    same = check(frame, "y", **note.remedies[0].changes)
    assert new.wording.headline.endswith("for new schools.")
    assert same.wording.headline.endswith("for new rows from the same 7 schools.")
    assert [r.to_dict()["predict_for"] for r in (new, same)] == ["new_groups", "same_groups"]
    assert "school" in same.to_dict()["order"]
    assert "school" not in new.to_dict()["order"]
    assert same.assessment.error.estimate == pytest.approx(1, abs=0.15)
    assert new.assessment.error.estimate > 2
    assert new.other_question.error == same.assessment.error.estimate
    assert same.other_question.error == new.assessment.error.estimate
    assert new.wording.size(same.assessment.error.estimate) in note.text
    assert note.text in new.notes


@pytest.mark.parametrize("spread", [0, 0.3, 2])
@pytest.mark.parametrize(("name", "same"), [("school", False), ("Neighborhood", True)])
def test_the_question_does_not_move_with_the_rows(name, same, spread):
    frame = schools(12, 40, spread, name).sample(frac=1, random_state=0)
    plans = [plan_for(frame.head(rows)) for rows in (50, 100, 200, 480)]
    assert {(plan.group, plan.same_groups) for plan in plans} == {(name, same)}


def test_groups_too_few_to_stand_for_others_are_the_same_ones():
    frame = schools(3)
    assert "the same 3 schools" in check(frame, "y").wording.headline
    assert check(frame, "y", predict_for="new_groups").assessment.obstacle == "too few groups"


def test_coded_groups_are_categories_for_the_same_groups():
    frame = schools(12, name="subject_id")
    coded = frame.assign(subject_id=pd.factorize(frame["subject_id"])[0] * 7)
    errors = [check(f, "y", predict_for="same_groups").assessment.error for f in (frame, coded)]
    assert errors[0].estimate == pytest.approx(errors[1].estimate)


def test_of_nested_samples_the_outer_is_held_out():
    frame = schools(24, 8, name="pupil")
    assert plan_for(frame.assign(school=np.arange(192) // 32)).group == "school"
    assert plan_for(frame.assign(school=np.arange(192) // 64)).group == "pupil"


@pytest.mark.parametrize(
    "options",
    [
        {"forced": ["firm"]},
        {"forced": ["firm"], "group": "firm"},
        {"group": "firm", "time": "year"},
        {"time": "year"},
        {"predict_for": "same_groups"},
    ],
)
def test_what_means_the_same_groups_at_later_times(options):
    sample = arrange(panel(), Settings.of(response="y", **options))
    assert (sample.plan.group, sample.plan.time, sample.plan.same_groups) == ("firm", "year", True)
    assert sample.units.later_only
    assert "firm" in sample.variables


def test_a_panels_later_times_against_refitting():
    frame = panel().sample(frac=1, random_state=0)
    report = check(frame, "y", ["x"], group="firm", time="year", procedure="all")
    x, misses = pd.get_dummies(frame[["x", "firm"]], dtype=float).to_numpy(), []
    for year in range(2006, 2012):
        past, now = (frame["year"] < year).to_numpy(), (frame["year"] == year).to_numpy()
        misses += list(frame["y"][now] - x[now] @ np.linalg.lstsq(x[past], frame["y"][past])[0])
    assert_allclose(report.assessment.error.estimate, np.mean(np.square(misses)))
    assert_allclose(report.curves.cross_validation.d[-1], np.mean(np.square(misses)))
    assert "for the same 8 firms at later times" in report.wording.headline


def test_a_new_group_is_never_predicted_from_the_groups_own_levels():
    assert "firm" not in check(panel(), "y", ["x", "firm"], group="firm").sample.variables
    with pytest.raises(InputError, match="cannot be in the model"):
        check(panel(), "y", forced=["firm"], predict_for="new_groups")


def test_a_question_about_groups_takes_a_group():
    frame = tables.independent(np.random.default_rng(0))
    with pytest.raises(InputError, match="Name the group column"):
        check(frame, "y", predict_for="new_groups")
    with pytest.raises(InputError, match="new_groups, same_groups"):
        check(frame, "y", predict_for="others")


def test_one_huge_weight_gives_no_verdict_and_no_error():
    frame = schools(1, 100).drop(columns="school").assign(w=[1e6] + [1] * 99)
    report = check(frame, "y", weights="w")
    assert (report.verdict, report.to_dict()["expected_error"]["estimate"]) == (None, None)
    assert "worth at least 10" in report.wording.headline
    assert "±" not in str(report)
