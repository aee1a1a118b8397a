"""The sentences of a verdict agree with each other, and the grave ones come first."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core import InputError, Simulation, check, effective_size, read_table, simulate
from core.report.figures import style
from core.report.figures.curves import error_range
from core.sufficiency.rows_needed import RowsNeeded
from core.validation.curves import HeldOutCurve


def table(rows=120, seed=0):
    x, z, noise = np.random.default_rng(seed).normal(size=(3, rows))
    return pd.DataFrame({"y": 2 * x + noise, "x": x, "z": z})


@pytest.fixture(scope="module")
def report():
    return check(table(400), "y")


def reworded(report, **changes):
    return replace(report, assessment=replace(report.assessment, **changes))


def test_a_goal_that_is_probably_out_of_reach_names_no_number_of_rows(report):
    needed = RowsNeeded(None, 420, None)
    words = reworded(report, verdict="insufficient", rows_needed=needed).wording
    assert "some hope" in words.need
    assert "420" not in words.need
    assert "unlikely to meet" in words.what_if(100)


def test_more_rows_are_not_urged_on_a_sufficient_sample(report):
    assert "enough already" in report.wording.what_if(100)


def test_an_acceptable_error_that_the_average_meets_is_questioned():
    assert "predicting the average" in check(table(), "y", acceptable_error=3).notes[0]
    assert not check(table(), "y", acceptable_error=1.5).warnings


def test_a_dip_that_is_not_kept_is_called_so(report):
    def line(report):
        return style.heading(report.figures["held_out_error"])[1]

    forward = report.assessment.forward
    none = replace(forward, model=replace(forward.model, size=0))
    without = reworded(report, verdict="no signal", trial=none, forward=none, forecast=None)
    assert "not kept" in line(without)
    assert "not kept" not in line(report)


def test_a_short_curve_keeps_its_points():
    d = np.array([12, 6.2, 2.2, 2.8])
    curve = HeldOutCurve(d, d[0], 0.2 * d, k1=2, rows=15)
    assert error_range(curve, zoom=True, below=d / 2)[1] > 12


@pytest.mark.parametrize(("step", "period", "season"), [("MS", 12, "month"), ("D", 7, "weekday")])
def test_seasons_are_noted_only_where_there_are_some(step, period, season):
    frame = table().assign(date=pd.date_range("2001-01-01", periods=120, freq=step))
    assert "errors follow" not in " ".join(check(frame, "y", time="date").notes)
    frame["y"] += 4 * (np.arange(120) % period == 3)
    assert f'errors follow the {season} of "date"' in " ".join(check(frame, "y", time="date").notes)


def test_a_tie_with_the_last_value_is_no_defeat():
    report = check(table().assign(t=range(120)), "y", time="t")
    tied = replace(
        report.assessment.dependence,
        last_value_error=0.999 * report.assessment.error.estimate,
        effective_rows=120,
    )
    said = reworded(report, dependence=tied).wording.dependence
    assert "about the same as the model" in said
    assert "all 120 rows count in full" in said


@pytest.mark.parametrize(
    ("name", "noted"), [("pw", True), ("SamplingWeight", True), ("weight", False), ("wt", False)]
)
def test_only_unambiguous_names_are_taken_for_survey_weights(name, noted):
    frame = table().assign(**{name: np.tile([1.5, 2.5, 7.0], 40)})
    assert bool(check(frame, "y").warnings) == noted


def test_a_wild_row_is_noted_before_how_the_file_was_read():
    frame = table()
    frame.loc[5, ["y", "x"]] = -40, 6
    read = read_table(b"A title\n\n" + frame.to_csv(index=False).encode(), name="a.csv")
    notes = check(read.frame, "y").notes
    assert "alone moves" in notes[0]
    assert notes[-1] == read.notes[-1]


def test_a_stray_cell_names_the_option_that_settles_it():
    frame = table().astype({"x": object})
    frame.loc[3, "x"] = "broken"
    with pytest.raises(InputError, match=r"--stray-as-missing .* stray_as_missing in read_table"):
        check(read_table(frame.to_csv(index=False).encode(), name="a.csv").frame, "y")


def test_the_methods_paragraph_is_complete():
    frame = table().assign(school=np.arange(120) // 6)
    frame.loc[0, "z"] = -999
    report = check(frame, "y", group="school", missing_codes={"z": -999}, focus_term="x")
    for part in (
        'recoded -999 in "z"',
        'from "x" and "z"',
        "of whole clusters",
        "schools of the same size",
        report.focus_wording.effect,
    ):
        assert part in report.methods
    assert "Kish" not in report.to_html().partition("<script")[0]


def test_file_order_is_owned_up_to_and_has_no_gaps():
    frame = table()
    frame.loc[40:43, "y"] = np.nan
    notes = " ".join(effective_size(frame[["y"]], "y").notes)
    assert "order of the file was taken as time" in notes
    assert "gap" not in notes
    independent = effective_size(frame, "y", file_order=False)
    assert independent.ess == 116
    assert independent.standard_error == pytest.approx(frame["y"].sem())


def test_a_clear_dip_under_heavy_weights_is_not_called_nothing():
    weighted = table().assign(w=np.random.default_rng(0).lognormal(0, 2, 120))
    words = reworded(check(weighted, "y", weights="w"), verdict="no signal").wording
    assert "weighted this unequally" in words.support


@pytest.mark.parametrize(("rows", "rho", "warned"), [(50, 0.95, True), (300, 0.6, False)])
def test_only_a_short_slow_series_has_its_error_raised(rows, rho, warned):
    frame = simulate(Simulation(rows=rows, autocorrelation=rho)).frame
    notes = check(frame, "y", time="time").notes
    assert any("has not yet seen its own range" in note for note in notes) == warned


@pytest.mark.parametrize(("estimate", "doubtful"), [(450, False), (1400, True)])
def test_a_borderline_sample_far_below_the_estimate_is_called_unlikely(report, estimate, doubtful):
    needed = RowsNeeded(estimate, 300, None)
    words = reworded(report, verdict="borderline", rows_needed=needed).wording
    assert ("probably too few" in words.need) == doubtful


def test_a_hopeless_lower_end_of_r2_is_not_spelt_out(report):
    error = replace(report.assessment.error, r2_error=5.0)
    assert reworded(report, error=error).wording.r2_interval.startswith("below 0 to ")
    assert report.wording.r2_interval.startswith("0.7")


def test_a_column_that_costs_many_rows_is_named_beside_the_verdict():
    frame = table(200)
    frame.loc[:79, "z"] = np.nan
    frame.loc[70:89, "x"] = np.nan
    assert check(frame, "y", gaps="drop").notes[:1] == [
        'Only 110 of your 200 rows are used. Without "z", which has many gaps, 70 more would be.'
    ]
    frame.loc[:79, "y"] = np.nan  # those rows are lost whatever is left out
    assert check(frame, "y", gaps="drop").warnings == []


@pytest.mark.parametrize(("least", "remedy"), [(0, "leave the column out"), (1, "column's log")])
def test_a_log_is_advised_only_where_it_exists(least, remedy):
    frame = table().assign(z=least + np.append(np.arange(119) % 3, 500.0))
    assert any(remedy in note for note in check(frame, "y").notes)


def test_the_methods_paragraph_owns_up_to_a_raised_error():
    report = check(simulate(Simulation(rows=50, autocorrelation=0.95)).frame, "y", time="time")
    assert f"allowance of {report.assessment.error.raised_by:.0%}" in report.methods
    assert "allowance" not in check(table(), "y").methods
