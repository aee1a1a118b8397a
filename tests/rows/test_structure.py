"""What is found in rows whose structure was not declared, and what is left alone."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from statsmodels.datasets import macrodata

from benchmarks.calibration import dependent_scenarios as tables
from core import InputError, Settings, check
from core.rows.of_regression import arrange


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def plan_for(frame, response="y", **options):
    return arrange(frame, Settings.of(response=response, **options)).plan


def assert_same_answer(first, second):
    first, second = first.to_dict(), second.to_dict()
    assert_allclose(*(each["curves"]["cross_validation"]["d"] for each in (first, second)))
    for key in ("order", "verdict", "rows_needed"):
        assert first[key] == second[key]


@pytest.mark.parametrize("counter", [None, "id", "ticket"])
def test_twenty_rows_copied_five_times_count_as_twenty(rng, counter):
    twenty = tables.independent(rng, rows=20, candidates=4, noise=0.3)
    copied = pd.concat([twenty] * 5).sample(frac=1, random_state=0).reset_index(drop=True)
    if counter:
        copied[counter] = np.arange(100) + 701
    report = check(copied, "y")
    assert_same_answer(report, check(twenty, "y"))
    assert report.to_dict()["rows"]["effective"] == 20
    assert report.wording.what_was_found.startswith("Only 20 of the 100 rows are distinct")


def test_rows_that_were_copied_unevenly(rng):
    frame = tables.some_copies(rng)
    assert plan_for(frame).distinct == (len(frame.drop_duplicates()), 200)


def test_a_rating_table_that_was_copied_whole(rng):
    once = tables.ratings(rng, items=2)
    assert not plan_for(once).found
    assert plan_for(pd.concat([once] * 3, ignore_index=True)).drop_copies


def test_copied_rows_may_also_be_a_series(rng):
    series = tables.walks(rng, rows=100)
    sample = arrange(series.take(np.arange(300) // 3), Settings("y"))
    assert (sample.rows, sample.units.structure) == (100, "serial")


@pytest.mark.parametrize("name", ["g", "PatientID", "school"])
@pytest.mark.parametrize("coded", [False, True])
def test_a_group_that_is_found_gives_what_declaring_it_does(rng, name, coded):
    frame = tables.clusters(rng, coded=coded, true_terms=3).rename(columns={"g": name})
    found = check(frame, "y")
    assert f'"{name}"' in found.wording.what_was_found
    assert name not in found.sample.variables
    assert_same_answer(found, check(frame, "y", group=name))


def test_the_group_need_not_be_among_the_predictors(rng):
    assert plan_for(tables.clusters(rng), predictors=["x1", "x2", "x3"]).group == "g"


def test_two_names_for_the_same_groups_do_not_hide_each_other(rng):
    frame = tables.clusters(rng)
    assert plan_for(frame.assign(h=frame["g"] + "b")).group in ("g", "h")


def test_a_gap_in_the_group_column_costs_no_row(rng):
    frame = tables.clusters(rng, coded=True).rename(columns={"g": "subject"})
    frame.loc[:2, "subject"] = -99
    sample = arrange(frame, Settings.of(response="y", missing_codes={"subject": -99}))
    assert (sample.plan.group, sample.rows, sample.units.count) == ("subject", 200, 23)
    assert sample.plan.ungrouped_rows


def test_a_measurement_that_marks_the_groups_stays_a_candidate(rng):
    frame = tables.clusters(rng, coded=True, icc=0.8)
    frame["beds"] = rng.permutation(900)[frame.pop("g")]
    sample = arrange(frame, Settings("y"))
    assert sample.plan.group == "beds"
    assert "beds" in sample.variables


def test_a_factor_that_the_model_cannot_do_without_is_not_taken_away(rng):
    frame = tables.clusters(rng).rename(columns={"g": "school"})
    for options in ({"forced": ["school"]}, {"predictors": ["school"]}):
        sample = arrange(frame, Settings.of(response="y", **options))
        assert sample.plan.same_groups
        assert "school" in sample.variables


def test_a_gas_a_first_name_and_the_response_in_another_form_are_no_groups(rng):
    frame = tables.independent(rng, rows=600)
    assert not plan_for(frame.assign(NO=np.round(90 + 8 * frame["y"] + 4 * frame["x1"]))).found
    frame = tables.clusters(rng)
    assert not plan_for(frame.rename(columns={"g": "first_name"})).found
    doses = np.exp(pd.factorize(frame.pop("g"))[0] - 10.0)
    assert not plan_for(frame.assign(y=doses, log_y=np.log(doses).round())).found


@pytest.mark.parametrize("made_by", [{"jitter": 0.05}, {"imputed": 0.15}])
def test_near_copies_are_held_out_together(rng, made_by):
    report = check(tables.near_copies(rng, **made_by), "y")
    assert report.sample.units.sizes.tolist() == [10] * 40
    assert report.to_dict()["rows"]["effective"] < 60
    assert "400 rows from 40 cases" in report.wording.headline


def test_replicates_of_a_designed_experiment_are_no_near_copies(rng):
    cells = pd.MultiIndex.from_product([[1, 2, 4], [10, 20, 50], [0.1, 0.3, 1], range(4)])
    frame = cells.to_frame(index=False, name=["a", "b", "c", "run"]).sample(
        frac=0.9, random_state=0
    )
    frame["y"] = frame["a"] * frame["b"] * frame["c"] + rng.standard_normal(len(frame))
    assert not plan_for(frame).found


def test_a_panel_without_an_id_whose_response_rises_for_everyone(rng):
    frame = tables.panel_without_id(rng)
    assert plan_for(frame.assign(y=frame["y"] + 0.5 * (np.arange(200) % 5))).found


def test_rows_that_are_alike_in_file_order_are_not_called_a_series(rng):
    report = check(tables.autoregressive(rng, 0.8), "y")
    assert report.sample.units.structure == "serial"
    said = f"{report.wording.what_was_found} {report.wording.dependence} {report.methods}"
    assert "Neighbouring rows" in said
    assert not any(word in said for word in ("a series", "changes", "last value"))


def test_years_of_school_are_no_group(rng):
    frame = tables.independent(rng, rows=3000)
    frame["school"] = np.clip(np.round(12 + 3 * frame["x1"]), 0, 20)
    frame["y"] += 0.03 * (frame["school"] - 12) ** 2
    assert not plan_for(frame).found


def test_a_panel_is_grouped_and_put_in_time_order(rng):
    plan = plan_for(tables.clusters(rng, autocorrelation=0.7))
    assert (plan.group, plan.time, plan.serial) == ("g", "time", False)


@pytest.mark.parametrize("as_text", [False, True])
def test_a_shuffled_series_is_found_by_its_dates(rng, as_text):
    dates = pd.date_range("2001-01-01", periods=200, freq="MS")
    frame = tables.walks(rng).assign(when=dates.astype(str) if as_text else dates)
    sample = arrange(frame.sample(frac=1, random_state=0), Settings("y"))
    assert sample.plan.time == "when"
    assert_allclose(sample.response, frame["y"])


def test_a_short_series_is_found_by_its_years(rng):
    found = [plan_for(tables.walks(rng, rows=25, dated=True)).time for _ in range(20)]
    assert found.count("year") >= 18


@pytest.mark.parametrize("order", ["forwards", "backwards", "shuffled"])
def test_a_short_series_is_found_by_its_years_and_quarters(rng, order):
    frame = macrodata.load_pandas().data.tail(50)
    rows = {"forwards": np.arange(50), "backwards": np.arange(50)[::-1]}
    frame = frame.take(rows.get(order, rng.permutation(50)))
    assert arrange(frame, Settings("unemp")).units.structure == "serial"


def test_quarters_in_file_order_with_predictors_that_do_not_wander(rng):
    year, quarter = np.divmod(np.arange(200), 4)
    frame = tables.independent(rng).assign(year=1970 + year, quarter=quarter + 1)
    assert not plan_for(frame).found
    assert plan_for(frame.assign(y=tables.autoregressive(rng, 0.97)["y"])).within_year


@pytest.mark.parametrize("flaw", [None, "soon"])
def test_a_flawed_date_column_is_passed_over(rng, flaw):
    dates = pd.date_range("2001-01-01", periods=200).astype(str).tolist()
    dates[50] = flaw
    sample = arrange(tables.walks(rng).assign(date=dates), Settings("y"))
    assert (sample.plan.in_file_order, sample.rows) == (True, 200)


def test_rounded_or_steadily_rising_walks_are_a_series(rng):
    for _ in range(10):
        assert plan_for(tables.walks(rng).round()).in_file_order
        assert plan_for(tables.walks(rng, drift=4)).in_file_order


def test_a_series_that_was_found_can_be_differenced(rng):
    frame = tables.walks(rng)
    sample = arrange(frame, Settings("y", difference=True))
    assert_allclose(sample.response, np.diff(frame["y"]))
    with pytest.raises(InputError, match="time order"):
        arrange(tables.independent(rng), Settings("y", difference=True))


def test_independent_rows_give_one_answer_in_any_order(rng):
    frame = tables.independent(rng, rows=80).assign(date=pd.date_range("2020-01-01", periods=80))
    first = check(frame, "y")
    for other in (frame.sort_values("y"), frame.sort_values("x1", ascending=False)):
        assert_same_answer(check(other, "y"), first)


def test_nothing_is_looked_for_once_something_is_declared(rng):
    assert not plan_for(tables.walks(rng), independent=True).found
    assert not plan_for(tables.walks(rng, dated=True), time="year").found


def test_columns_without_names(rng):
    assert plan_for(tables.clusters(rng).set_axis(range(12), axis=1), response=0).group == "11"


def test_reference_tables(shared):
    dependent = {"chickweight": ("Chick", "Time"), "nist_longley": (None, "x6")}
    for case in json.loads((shared / "reference/expected.json").read_text())["regression"]:
        frame = pd.read_csv(shared / "reference" / case["file"])
        for predictors in (None, case["predictors"]):
            plan = plan_for(frame, case["response"], predictors=predictors, weights=case["weights"])
            if case["id"] in dependent:
                assert (plan.group, plan.time) == dependent[case["id"]]
            else:
                assert not plan.found, case["id"]
