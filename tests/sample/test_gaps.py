import numpy as np
import pandas as pd
import pytest

from core import InputError, check
from core.check import arrange
from core.sample.filling import Filler
from core.sample.prepare import prepare
from core.sample.variables import Variable
from core.settings import Settings


def table(rows=200, share=0.1, seed=0, noise=1.0):
    """Four predictors that correlate by 0.6, with that share of their cells missing."""
    rng = np.random.default_rng(seed)
    x = 0.6**0.5 * rng.normal(size=(rows, 1)) + 0.4**0.5 * rng.normal(size=(rows, 4))
    y = 3 * x[:, 0] + x[:, 1] + noise * rng.normal(size=rows)
    x[rng.random(x.shape) < share] = np.nan
    return pd.DataFrame(x, columns=list("abcd")).assign(y=y)


def in_file_order(sample, name):
    return sample.variables[name].values[sample.positions.argsort()]


def note(found, kind):
    return next((each for each in found.notes if each.kind == kind), None)


def test_only_a_missing_response_or_role_loses_a_row():
    frame = table().assign(w=1.0, g=np.arange(200.0) // 10, t=np.arange(200.0))
    for row, name in enumerate("ywgt"):
        frame.loc[row, name] = np.nan
    frame.loc[9, list("abcd")] = np.nan
    sample = prepare(frame, Settings("y", weights="w", group="g", time="t"))
    assert sorted(sample.positions) == list(range(4, 200))
    assert np.isfinite(sample.design.columns).all()


def test_drop_gives_the_result_of_the_whole_rows():
    frame = table()
    dropped, whole = check(frame, "y", gaps="drop"), check(frame.dropna(), "y")
    assert dropped.model.coefficients == whole.model.coefficients
    assert dropped.to_dict()["rows_needed"] == whole.to_dict()["rows_needed"]
    with pytest.raises(InputError, match="Choose from fill, drop"):
        check(frame, "y", gaps="mean")


@pytest.mark.parametrize("rows", [200, 6000])
def test_filling_sees_neither_the_response_nor_the_order_of_rows(rows):
    frame = table(rows).assign(kind=np.resize(["p", "q", "q", "r", "q", "r"], rows))
    other = frame.assign(y=np.random.default_rng(1).normal(size=rows))[::-1]
    first, second = (prepare(each, Settings("y")) for each in (frame, other))
    assert in_file_order(first, "a") == pytest.approx(in_file_order(second, "a")[::-1], abs=1e-9)


def test_a_gap_takes_its_conditional_mean_even_when_gaps_follow_another_predictor():
    rng = np.random.default_rng(0)
    b = rng.normal(size=4000)
    a = 5 + 0.8 * b + 0.6 * rng.normal(size=4000)
    a[(b > 0.5) & (rng.random(4000) < 0.7)] = np.nan
    filler = Filler({"a": Variable("a", a), "b": Variable("b", b)})
    given = {"a": np.full(3, np.nan), "b": np.array([-1, 2, np.nan])}
    assert filler.filled(given)["a"] == pytest.approx([4.2, 6.6, 5], abs=0.07)
    left = filler.unknown(given, {"a": np.array([np.nanstd(a)])})
    assert left == pytest.approx([0.36, 0.36, 1], rel=0.1)


def test_units_do_not_change_what_is_filled_in():
    frame = table()
    other = frame.assign(a=frame.a * -1e60 + 3e60, b=frame.b * 1e-60)
    first, second = (prepare(each, Settings("y")) for each in (frame, other))
    assert in_file_order(second, "a") == pytest.approx(in_file_order(first, "a") * -1e60 + 3e60)


@pytest.mark.parametrize("procedure", ["forward", "all", "ridge"])
def test_predict_fills_as_the_fit_did(procedure):
    frame = table(share=0.2).assign(
        kind=np.resize(["p", "q", "r", None, "q"], 200), yes=np.resize(["y", "n", "n", None], 200)
    )
    frame["y"] += 3 * frame.kind.isna() + 3 * frame.yes.isna() + frame.a.fillna(0) ** 2
    report = check(frame, "y", procedure=procedure, functions=["square"], independent=True)
    predicted = report.predict(frame.drop(columns="y")).iloc[report.sample.positions]
    assert predicted.prediction.to_numpy() == pytest.approx(report.diagnostics.predictions)
    gaps = frame.a.isna()[predicted.index]
    assert (predicted.note.str.contains('"a" is missing') == gaps).all()


def test_predict_needs_only_the_models_columns():
    report = check(table(), "y", max_terms=1)
    alone = report.predict(pd.DataFrame({"a": [np.nan]})).iloc[0]
    helped = report.predict(pd.DataFrame({"a": [np.nan], "b": [2], "c": [2], "d": ["?"]})).iloc[0]
    assert alone.prediction == pytest.approx(table().y.mean(), abs=0.3)
    assert helped.prediction > alone.prediction + 3
    assert helped.high - helped.low < alone.high - alone.low


@pytest.mark.parametrize("share", [0, 0.1])
def test_intervals_hold_for_rows_with_gaps_and_for_rows_without(share):
    report = check(table(1500, share, noise=0.5), "y", independent=True)
    new = table(8000, 0.2, seed=1, noise=0.5)
    found = report.predict(new)
    inside = new.y.between(found.low, found.high)
    for rows in (new.a.isna(), new.a.notna() & new.b.isna(), new.notna().all(axis=1)):
        assert inside[rows].mean() == pytest.approx(0.9, abs=0.04)


def test_a_gap_that_means_none_is_learned_and_widens_little():
    rng = np.random.default_rng(0)
    quality = rng.choice(np.array(["good", "fair", "poor", None]), 600)
    area = np.where(rng.random(600) < 0.3, np.nan, rng.normal(20, 3, 600))
    y = pd.Series(quality).map({"good": 9, "fair": 6, "poor": 3}).fillna(0) + np.nan_to_num(area)
    frame = pd.DataFrame({"quality": quality, "area": area, "y": y + rng.normal(size=600)})
    report = check(frame, "y")
    assert {"quality = (missing)", "area is missing"} <= report.model.coefficients.keys()
    assert report.assessment.error.estimate == pytest.approx(1, abs=0.2)
    found = report.predict(frame)
    assert (found.high - found.low).max() < 1.5 * (found.high - found.low).min()


def test_a_yes_no_column_keeps_one_coefficient_and_gets_no_functions():
    frame = table(share=0).assign(treated=np.resize(["no", "yes"], 200))
    frame["flag"] = (frame.a > 0) * 1.0
    frame.loc[:11, ["treated", "flag"]] = np.nan
    sample = prepare(frame, Settings("y", ("treated", "flag", "a"), functions=("square",)))
    assert sample.labels[:3] == ["treated = yes", "flag", "a"]
    assert [term.name for term in sample.terms[3:]] == ["a²"]


def test_functions_are_defined_on_filled_values():
    frame = table().assign(a=lambda f: np.exp(2 * f.a))
    sample = prepare(frame, Settings("y", functions=("log", "inverse", "sqrt", "product")))
    assert "log(a)" in sample.labels
    assert np.isfinite(sample.design.columns).all()


def test_changes_are_taken_before_filling():
    frame = table(share=0).cumsum().assign(t=np.arange(200))
    frame.loc[[50, 199], "a"] = np.nan
    report = check(frame, "y", time="t", difference=True)
    change = report.sample.variables["a"]
    assert report.sample.positions[change.gaps].tolist() == [50, 51, 199]
    assert np.abs(change.values).max() <= frame.a.diff().abs().max()
    ahead = report.predict(frame[-1:].assign(t=200, a=1.0, y=np.nan)).iloc[0]
    assert ahead.low < frame.y.iloc[-1] < ahead.high
    assert '"a" is missing' in ahead.note


def test_a_column_that_is_mostly_empty_is_used_only_when_named():
    frame = table(share=0).assign(none=np.nan)
    frame.loc[:139, "a"] = np.nan
    assert {"a", "none"} <= prepare(frame, Settings("y")).left_out.keys()
    sample = prepare(frame, Settings("y", ("a", "b", "none")))
    assert (sample.rows, sample.labels) == (200, ["a", "b", "a is missing"])


def test_a_model_that_is_all_forced_gets_no_further_term():
    sample = prepare(table(share=0.3), Settings("y", ("a", "b"), forced=("a", "b")))
    assert (sample.labels, sample.settings.procedure) == (["a", "b"], "all")


def test_a_wide_table_keeps_its_rows():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(1000, 600))
    holed = np.where(rng.random(x.shape) < 0.02, np.nan, x)
    sample = prepare(pd.DataFrame(holed).assign(y=x[:, 0]), Settings("y"))
    filled = np.concatenate([each.values[each.gaps] for each in sample.variables.values()])
    assert sample.rows == 1000
    assert filled.var() < 0.3  # the columns are unrelated, so the best guess is 0


def test_filled_rows_are_no_copies_and_filled_values_no_groups():
    frame = table(400, share=0).round({"y": 0}).assign(b=lambda f: (f.b * 8).round())
    frame.loc[frame.index % 3 == 0, list("abcd")] = np.nan
    sample = arrange(frame, Settings("y"))
    assert (sample.rows, sample.plan.found) == (400, False)


def test_true_copies_are_found_with_their_gaps():
    frame = table(100, share=0).assign(a=lambda f: f.a.mask(f.index % 4 == 0))
    sample = arrange(pd.concat([frame, frame[:60]], ignore_index=True), Settings("y"))
    assert (sample.rows, sample.plan.drop_copies) == (100, True)


def test_a_table_sorted_by_a_column_with_gaps_is_no_series():
    frame = table(400, share=0).sort_values("a", ignore_index=True)
    frame["y"] += 2 * frame.a**2
    frame.loc[[30, 200, 310], "a"] = np.nan
    assert arrange(frame, Settings("y")).units.structure == "independent"


def test_dropping_that_changes_who_is_in_the_sample_is_said():
    frame = table(400, share=0)
    at_random = frame.assign(c=frame.c.mask(frame.index % 3 == 0))
    assert note(prepare(at_random, Settings("y", gaps="drop")), "unlike rows") is None
    selective = frame.assign(c=frame.c.mask(frame.a > 0.5))
    found = note(prepare(selective, Settings("y", gaps="drop")), "unlike rows")
    assert f"{frame.y[frame.a > 0.5].mean():.4g} in them" in found.text
    assert found.remedies[0].changes == {"gaps": "fill"}
    assert note(prepare(selective, Settings("y")), "unlike rows") is None
    unanswered = note(
        prepare(frame.assign(y=frame.y.mask(frame.a > 1)), Settings("y")), "unlike rows"
    )
    assert (unanswered.columns, unanswered.remedies) == (("a",), ())


def test_the_methods_and_the_coefficients_say_what_was_filled():
    frame = table()
    frame.loc[0, "y"] = np.nan
    report, kept = check(frame, "y"), frame[1:]
    assert 'Observations with no value for "y" were excluded.' in report.methods
    assert f"We kept {kept.isna().any(axis=1).sum()} observations with" in report.methods
    assert "without using the response" in report.methods
    used = kept[[term.name for term in report.model.terms]]
    assert (
        f"filled in for {used.isna().any(axis=1).sum()} rows" in report.diagnostics_wording.errors
    )


@pytest.mark.parametrize("row", range(3))
def test_a_redundant_column_stays_redundant(row):
    frame = table(80, share=0).assign(
        total=lambda f: f.a + 2 * f.b, alive=lambda f: (f.c > 0) * 1.0
    )
    frame["outcome"] = np.where(frame.alive, "alive", "dead")
    frame.loc[5, [["alive", "total"], ["alive", "outcome"], ["a", "total", "d"]][row]] = np.nan
    report = check(frame, "y", procedure="all")
    assert len(report.model.coefficients) == 5
    new = frame.assign(alive=np.nan, outcome=None, total=np.nan)
    assert (report.predict(new).prediction - frame.y).std() < 1.2


def test_a_chance_is_less_sure_where_a_value_was_filled_in():
    frame = table(400, noise=3).assign(y=lambda f: f.y > 0)
    options = {"family": "logistic", "independent": True, "focus_term": "a"}
    report = check(frame, "y", ["a", "b"], procedure="all", **options)
    found = report.predict(pd.DataFrame({"a": [0, np.nan], "b": 0.0}))
    assert found.prediction[1] == pytest.approx(found.prediction[0], abs=0.05)
    assert found.high[1] - found.low[1] > 3 * (found.high[0] - found.low[0])
    whole = check(frame, "y", ["a", "b"], gaps="drop", **options)
    wanted = whole.diagnostics.focus.estimate.interval
    assert report.diagnostics.focus.estimate.interval == pytest.approx(wanted, rel=1e-3)


def test_where_relating_the_columns_would_take_too_long_the_mean_stands_in(monkeypatch):
    monkeypatch.setattr("core.sample.filling._MOST_WORK", 100)
    frame = table()
    report = check(frame, "y", independent=True)
    assert in_file_order(report.sample, "a") == pytest.approx(frame.a.fillna(frame.a.mean()))
    assert "column averages" in note(report.sample, "gaps filled").text
    width = report.predict(frame).eval("high - low")
    assert width[frame.a.isna()].min() > width[frame.notna().all(axis=1)].max()
