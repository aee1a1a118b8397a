"""Yes/no responses, against statsmodels, scikit-learn and plain refitting."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose
from scipy.stats import norm
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import StandardScaler

from core import InputError, Settings, check
from core.check import Stages
from core.diagnostics.opinions import riley_yes_no
from core.logistic import chance
from core.models.procedures import PROCEDURES
from core.sample.splits import each_unit
from core.sufficiency.unseen import rarity
from core.validation.evaluate import cross_validate, refit, residuals_on_test_rows

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")


def table(rows=300, width=5, slope=1.5, shift=-0.8, seed=0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, width)) + 0.5 * rng.normal(size=(rows, 1))
    signal = shift + slope * x @ ((-1.0) ** np.arange(width) / np.arange(1, width + 1))
    return pd.DataFrame(x).add_prefix("x").assign(y=(rng.random(rows) < chance(signal)) * 1)


@pytest.mark.parametrize("procedure", ["forward", "all"])
def test_the_model_equals_statsmodels(procedure):
    frame, new = table().eval("x0 = 1000 + 50 * x0"), table(20, seed=1).eval("x0 = 1000 + 20 * x0")
    report = check(frame, "y", procedure=procedure)
    names = list(report.model.coefficients)
    peer = sm.Logit(frame.y, sm.add_constant(frame[names])).fit(disp=0, tol=1e-12)
    found = report.tables["coefficients"]
    assert_allclose(found.estimate, peer.params, rtol=1e-7)
    assert_allclose(found.standard_error, peer.bse, rtol=1e-6)
    assert_allclose(found.p_value, peer.pvalues, rtol=1e-4)
    assert_allclose(found.odds_ratio_low[1:], np.exp(peer.conf_int()[0])[1:], rtol=1e-6)
    said, expected = report.predict(new), peer.get_prediction(sm.add_constant(new[names]))
    assert_allclose(said.prediction, expected.predicted, rtol=1e-7)
    assert_allclose(said[["low", "high"]], expected.conf_int(alpha=0.1), rtol=0.02)


def test_weights_and_one_effect_equal_statsmodels():
    frame = table().assign(w=np.random.default_rng(1).uniform(1, 4, 300))
    report = check(frame, "y", weights="w", procedure="all", focus_term="x1", smallest_effect=1.5)
    x = sm.add_constant(frame.filter(like="x"))
    peer = sm.GLM(frame.y, x, sm.families.Binomial(), var_weights=frame.w).fit(cov_type="HC0")
    assert_allclose(report.tables["coefficients"].estimate, peer.params, rtol=1e-6)
    focus = report.diagnostics.focus.estimate
    assert focus.value == pytest.approx(peer.params["x1"], rel=1e-6)
    assert focus.standard_error == pytest.approx(peer.bse["x1"], rel=0.03)
    assert f"is {np.exp(focus.value):.2f} per unit" in report.methods
    assert report.diagnostics.focus.power == pytest.approx(
        norm.cdf(np.log(1.5) / peer.bse["x1"] - 1.96), abs=0.05
    )


def test_ridge_equals_scikit_learn():
    frame = table(120, 15, slope=1)
    report = check(frame, "y", procedure="ridge")
    x = StandardScaler().fit_transform(frame.drop(columns="y"))
    peer = LogisticRegression(C=1 / report.to_dict()["model"]["penalty"], tol=1e-10).fit(x, frame.y)
    assert_allclose(report.predict(frame).prediction, peer.predict_proba(x)[:, 1], atol=0.01)


@pytest.mark.parametrize(
    ("procedure", "recipe"),
    [
        ("forward", (80, 10, 1.5, 0)),
        ("forward", (150, 12, 1, -1.5)),
        ("forward", (100, 8, 5, 0)),
        ("forward", (80, 20, 0, 0)),
        ("all", (80, 10, 1.5, 0)),
        ("ridge", (60, 6, 1.5, 0)),
    ],
)
def test_the_held_out_curve_is_within_six_percent_of_refitting(procedure, recipe):
    sample = Stages(table(*recipe), Settings("y", independent=True)).sample
    design, way = sample.design, PROCEDURES[procedure]
    fast = cross_validate(way, design, sample.units).residuals
    refits = (refit(way, design, split, len(fast) - 1) for split in each_unit(sample.units))
    plain = np.hstack([residuals_on_test_rows(design, each) for each in refits])
    assert_allclose((fast**2).mean(axis=1), (plain**2).mean(axis=1), rtol=0.06)


def test_the_curves_are_brier_scores():
    frame = table()
    report = check(frame, "y")
    curves, order = report.curves, [term.name for term in report.curves.order]
    for k in (1, 3):
        fitted = sm.Logit(frame.y, sm.add_constant(frame[order[:k]])).fit(disp=0).predict()
        assert curves.in_sample.d[k] == pytest.approx(np.mean((frame.y - fitted) ** 2), rel=2e-3)
    assert "±" not in str(report) + report.methods and "Brier" in report.to_html()


def test_the_auc_is_the_mean_of_the_folds():
    report = check(table(), "y")
    y, found = report.sample.response, report.diagnostics.discrimination
    folds = [(~np.isnan(left), y - left) for left in report.assessment.trial.fold_residuals]
    by_peer = np.mean([roc_auc_score(y[test], chances[test]) for test, chances in folds])
    assert found.auc.estimate == pytest.approx(by_peer, abs=0.003)
    large = table(20_000, seed=5)
    assert found.auc.low < roc_auc_score(large.y, report.predict(large).prediction) < found.auc.high
    assert found.calibration_slope.low < 1 < found.calibration_slope.high


@pytest.mark.parametrize(
    ("no", "yes"),
    [
        ("no", "Yes"),
        (False, True),
        (1, 2),
        ("Alive", "Dead"),
        ("no relapse", "relapse"),
        ("b", "a"),
    ],
)
def test_any_two_values_give_the_same_model(no, yes):
    frame = table(150, 3)
    plain, spelled = Stages(frame, Settings("y")), frame.assign(y=frame.y.map({0: no, 1: yes}))
    found = Stages(spelled, Settings("y"))
    assert found.sample.outcome.event == str(yes)
    assert_allclose(found.curves.cross_validation.d, plain.curves.cross_validation.d)
    swapped = Stages(spelled, Settings.of(response="y", event=no))
    assert swapped.sample.response.sum() == 150 - frame.y.sum()


def test_swapping_the_event_turns_the_signs():
    frame = table()
    first, second = (check(frame, "y", event=event).model for event in (1, 0))
    assert second.coefficients == pytest.approx({k: -v for k, v in first.coefficients.items()})
    with pytest.raises(InputError, match='"maybe" is not a value of "y"'):
        check(frame, "y", event="maybe")
    with pytest.raises(InputError, match="two values"):
        check(frame, "x0", family="logistic")


def test_a_linear_model_can_still_be_had():
    frame = table()
    report = check(frame, "y", family="linear", procedure="all")
    peer = sm.OLS(frame.y, sm.add_constant(frame.drop(columns="y"))).fit()
    assert_allclose(report.tables["coefficients"].estimate, peer.params)
    assert report.to_dict()["family"] == "linear"


@pytest.mark.parametrize("procedure", list(PROCEDURES))
@pytest.mark.parametrize("kind", ["complete", "level"])
def test_separation_gives_a_finite_answer(procedure, kind):
    frame = table(160, 3).assign(site=list("abcd") * 40)
    y = (frame.x0 + frame.x1 > 0) * 1 if kind == "complete" else frame.y * (frame.site != "d")
    report = check(frame.assign(y=y), "y", procedure=procedure, independent=True)
    found = json.loads(report.to_json())
    assert found["verdict"] and found["separated"] == (procedure != "ridge")
    assert max(map(abs, found["model"]["coefficients"].values())) < 15


def test_too_few_events():
    frame = table(200).assign(y=(np.arange(200) < 4) * 1)
    report = check(frame, "y", independent=True)
    assert report.verdict is None and "about 500 rows" in report.wording.headline
    assert report.wording.title == "Too few events" and "Too few events" in report.to_html()


@pytest.mark.parametrize(
    ("procedure", "role"),
    [("forward", "group"), ("forward", "time"), ("all", "time"), ("ridge", "group")],
)
@pytest.mark.slow
def test_groups_series_and_gaps(procedure, role):
    frame = table(240, 4).assign(role=np.arange(240) // (6 if role == "group" else 1))
    frame.loc[::9, "x1"] = np.nan
    report = check(frame, "y", procedure=procedure, **{role: "role"})
    alone = check(frame.drop(columns="role"), "y", procedure=procedure).assessment
    assert report.sample.rows == 240
    assert report.assessment.error.estimate == pytest.approx(alone.error.estimate, rel=0.08)
    assert report.predict(frame).prediction.between(0, 1).all()


def test_rows_needed_follow_the_large_sample_formula():
    """For all terms the excess Brier score tends to tr(E[w²xxᵀ] E[wxxᵀ]⁻¹)/N, with w = p(1 − p)."""
    frame = table(8000, 8, slope=0.6)
    x = sm.add_constant(frame.drop(columns="y")).to_numpy()
    risks = sm.Logit(frame.y, x).fit(disp=0).predict()
    w = risks * (1 - risks)
    cost = np.trace((x.T * w**2) @ x @ np.linalg.inv((x.T * w) @ x))
    needed = check(frame, "y", procedure="all").assessment.rows_needed
    assert needed.estimate == pytest.approx(cost / (0.1 * risks.var()), rel=0.15)


def test_the_allowance_for_rare_events_does_not_depend_on_which_value_is_the_event():
    def allowance(events):
        frame = table(400).assign(y=(np.arange(400) < events) * 1)
        return rarity(Stages(frame, Settings("y", independent=True)).sample.design.family)

    assert allowance(200) == pytest.approx(0)
    assert allowance(20) == pytest.approx(allowance(380)) and allowance(20) > allowance(80) > 0


def test_rileys_criteria():
    found = riley_yes_no(0.288, 24, 0.174)
    assert (found.shrinkage, found.optimism, found.mean) == (623, 662, 221)
    rules = check(table(), "y").tables["second_opinions"].set_index("rule").rows
    assert rules["Ten events per parameter"] == np.ceil(50 / table().y.mean())


def test_responses_that_cannot_be_modelled():
    frame = table(100, 2).rename(columns={"y": "dead"})
    frame = frame.assign(status=np.arange(100) % 3, time=np.exp(frame.x0))
    with pytest.raises(InputError, match="3 categories with no order"):
        check(frame, "status")
    with pytest.raises(InputError, match='time to an event, which "dead"'):
        check(frame, "time")
    assert Stages(frame, replace(Settings("time"), numeric=("time",))).sample.rows == 100


def test_counts_with_negative_predictions_are_offered_a_log():
    frame = table()
    frame["y"] = np.random.default_rng(0).poisson(np.exp(frame.x0))
    (note,) = [note for note in check(frame, "y").findings if note.kind == "negative counts"]
    report = check(frame, "y", procedure="all", **note.remedies[0].changes)
    peer = sm.OLS(np.log1p(frame.y), sm.add_constant(frame.drop(columns="y"))).fit()
    assert_allclose(report.predict(frame).prediction, np.expm1(peer.predict()).clip(0), atol=1e-9)
    assert report.equation.startswith("ln(1 + y) = ")


def test_one_test_has_one_power_whatever_the_seed_and_event():
    frame = table(150, 6, slope=0.8)
    first, second = (check(frame, "y", procedure="all", seed=n, event=n) for n in (0, 1))
    rules = first.diagnostics.opinions
    assert rules.riley == second.diagnostics.opinions.riley
    assert f"and {rules.f_test_rows:,} rows would give 80%" in first.methods


def test_codes_for_categories_and_follow_up_time_are_not_taken_as_measurements():
    frame = table(150, 2).rename(columns={"y": "died"})
    frame = frame.assign(race=np.arange(150) % 3 + 1, time=np.exp(frame.x1) / (1 + frame.died))
    report = check(frame, "died", procedure="all", independent=True)
    assert report.sample.variables["race"].levels is not None
    assert report.leaks == ("time",)


@pytest.mark.parametrize("name", list(PROCEDURES))
def test_large_models_fitted_together_predict_as_those_fitted_in_turn(name, monkeypatch):
    rng, frame = np.random.default_rng(2), table(2000, 120)
    levels = rng.zipf(1.5, 2000).clip(max=40)  # some of them separate the outcomes
    frame = frame.assign(w=rng.uniform(1, 3, 2000), place=np.char.add("P", levels.astype(str)))
    design = Stages(frame, Settings("y", weights="w", independent=True)).sample.design

    def residuals():
        fits = PROCEDURES[name].fit(design)
        return design.family.residuals(fits.coefficients(fits.steps), design.columns)

    in_turn = residuals()
    monkeypatch.setattr("core.models.procedure._LARGE", 0)
    together = residuals()
    # One squared standard error, in any one direction, moves the predictions by about 0.2.
    assert 0 < ((together - in_turn) ** 2).sum(axis=1).max() < 0.2
    assert_allclose(*((each**2).sum(axis=1) for each in (together, in_turn)), rtol=3e-3)


def test_large_models_are_refitted_fewer_times_and_the_report_says_so(monkeypatch):
    monkeypatch.setattr("core.models.procedure._LARGE", 0)
    assert len(check(table(), "y").curves.refits) == 20
    monkeypatch.setattr("core.validation.evaluate._REFITTING", 0)
    report = check(table(), "y", procedure="ridge")
    assert len(report.curves.refits) == len(report.assessment.trial.refits) == 5
    assert "fewer refits" in {note.kind for note in report.findings}
    assert all(each.error for each in report.alternatives)
    assert "repeated" not in report.methods
    assert len(check(table(), "y", subsamples=7).curves.subsample.each) == 7
