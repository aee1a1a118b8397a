"""Rows far out in the predictors, against full-size samples and the textbook measures."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from core import Settings, check
from core.check import Stages
from core.sufficiency.holding import Holding
from core.sufficiency.miniature import Miniature
from core.sufficiency.unseen import top_influence


def long_tailed(rows, seed=0):
    """Noise that grows with a log-normal predictor, so that a few rows carry most of the cost."""
    rng = np.random.default_rng(seed)
    x = rng.lognormal(0, 1.2, (rows, 3))
    y = x.sum(axis=1) + (1 + x[:, 0]) * rng.standard_normal(rows)
    return pd.DataFrame(x, columns=["a", "b", "c"]).assign(y=y)


@pytest.mark.parametrize("orthogonal", [True, False])
def test_a_stand_in_misses_by_as_much_as_a_full_sample(orthogonal):
    frame, rng, rows = long_tailed(5000), np.random.default_rng(1), 8000
    x = sm.add_constant(frame[["a", "b", "c"]]).to_numpy()
    residuals = sm.OLS(frame["y"], x).fit().resid.to_numpy()
    columns = np.column_stack([x, residuals])
    centred = (x[:, 1:] - x[:, 1:].mean(axis=0)) ** 2
    carried = (centred / centred.sum(axis=0)).sum(axis=1)
    plan = Miniature.of(residuals, np.linalg.qr(x)[0], orthogonal, carried, rows)

    def miss(drawn):
        wrong = np.linalg.lstsq(drawn[:, :-1], drawn[:, -1])[0]
        return np.mean((x @ wrong) ** 2)

    full = np.mean([miss(columns[rng.integers(len(x), size=rows)]) for _ in range(1500)])
    stood_in = np.mean([miss(plan.draw(columns, np.zeros(len(x)), rng)[0]) for _ in range(1500)])
    assert stood_in == pytest.approx(full, rel=0.12)


def test_a_stand_in_of_full_size_is_a_plain_resample():
    rng = np.random.default_rng(0)
    basis, residuals = rng.standard_cauchy((50, 2)), rng.standard_cauchy(50)
    plan = Miniature.of(residuals, basis, False, np.ones(50), rows=200)
    assert plan.scale == pytest.approx(1)
    assert plan.noise == pytest.approx(residuals)
    assert plan.cumulative == pytest.approx(np.arange(1, 51) / 50)


def test_a_factor_of_many_strong_rare_levels_needs_what_full_size_samples_need():
    rng, chances = np.random.default_rng(0), 1 / np.arange(1, 61) ** 0.8
    effects = 2.5 * rng.normal(size=60)

    def drawn(rows):
        level = rng.choice(60, rows, p=chances / chances.sum())
        return level, effects[level] + rng.normal(size=rows)

    def shortfall(rows):  # a level that was not seen gets the most common one's mean
        level, y = drawn(rows)
        means = pd.Series(y).groupby(level).mean()
        missed = means.reindex(range(60)).fillna(means[0]) - effects
        return np.average(missed**2, weights=chances)

    level, y = drawn(300)
    frame = pd.DataFrame(rng.normal(size=(300, 6))).add_prefix("x")
    report = check(frame.assign(kind=[f"k{code}" for code in level], y=y), "y", independent=True)
    needed = report.assessment.rows_needed.estimate
    half, twice = (np.mean([shortfall(n) for _ in range(100)]) for n in (needed // 2, 2 * needed))
    assert twice < 0.1 < half


def test_the_cost_of_holding_is_the_change_in_predictions_without_the_outer_rows():
    frame = long_tailed(300)
    found = Stages(frame, Settings("y"))
    x, slopes = frame[["a", "b", "c"]], sm.OLS(frame.y, sm.add_constant(frame.iloc[:, :3])).fit()
    low, high = np.sort(x, axis=0)[[4, -5]]
    held = x.clip(low - (high - low) / 4, high + (high - low) / 4, axis=1)
    cost = Holding.of(found.sample).cost(found.curves.coefficients[3], spared=4)
    expected = (((x - held) @ slopes.params[1:]) ** 2).mean()
    assert expected > 0 and cost * found.sample.design.error_unit == pytest.approx(expected)


def test_top_influence_is_a_share_of_leverage_times_squared_held_out_error():
    frame = long_tailed(300)
    found = Stages(frame, Settings("y", forced=("a", "b")))
    influence = sm.OLS(frame["y"], sm.add_constant(frame[["a", "b", "c"]])).fit().get_influence()
    each = influence.hat_matrix_diag * influence.resid_press**2
    assert top_influence(found.sample, found.curves) == pytest.approx(each.max() / each.sum())


def test_a_row_that_dominates_a_predictor_is_named():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(300, 4)), columns=["a", "b", "c", "debt"])
    frame["y"] = frame["a"] + frame["b"] + rng.normal(size=300)
    assert check(frame, "y").assessment.lone_value is None
    frame.loc[41, "debt"] = 90.0
    assert any(note.startswith("Row 42 holds 9") for note in check(frame, "y").notes)


def test_one_wild_fold_does_not_decide_the_expected_error():
    rng = np.random.default_rng(7)
    frame = pd.DataFrame(rng.normal(size=(200, 6)), columns=list("abcdef"))
    frame["y"] = frame["a"] + 0.25 * frame["b"] + rng.normal(size=200)
    frame.loc[0, "f"] = 300.0
    errors = [check(frame, "y", seed=seed).assessment.error.estimate for seed in range(6)]
    assert max(errors) < 1.2 * min(errors)


def test_a_wild_value_is_held_with_a_note_and_ordinary_ones_are_not():
    frame = long_tailed(200)
    report = check(frame, "y", procedure="all")
    new = pd.DataFrame({"a": [1.0, frame.a.max() * 1.1, 1e6], "b": 1.0, "c": 1.0})
    held = new.assign(a=new.a.clip(upper=frame.a.max() + np.ptp(frame.a) / 4))
    peer = sm.OLS(frame.y, sm.add_constant(frame[["a", "b", "c"]])).fit()
    found = report.predict(new)
    assert list(found.prediction) == pytest.approx(
        list(peer.predict(sm.add_constant(held, has_constant="add")))
    )
    assert ["was held at" in note for note in found.note] == [False, False, True]


@pytest.mark.parametrize(
    ("name", "start", "options"),
    [("season", 1950, {}), ("t", 0, {}), ("gdp", 0, {"time": "when"})],
)
def test_a_trend_in_time_still_extrapolates(name, start, options):
    steps = np.arange(60.0)
    y = 2 * steps + np.random.default_rng(0).normal(size=60)
    frame = pd.DataFrame({name: start + steps, "when": steps, "y": y})
    report = check(frame, "y", [name], **options)
    found = report.predict(pd.DataFrame({name: [start + 200.0], "when": 200.0}))
    assert found.prediction[0] == pytest.approx(400, rel=0.02) and "far outside" in found.note[0]


@pytest.mark.parametrize("procedure", ["forward", "all"])
def test_the_expected_error_is_that_of_the_model_that_holds(procedure):
    frame = long_tailed(80, seed=2).assign(w=np.linspace(1, 3, 80))
    frame.loc[5, "b"] = 2 * frame.b.max()
    report = check(frame, "y", weights="w", procedure=procedure)
    sample, trial = report.sample, report.assessment.trial
    rows, weights = frame.iloc[sample.positions], sample.design.root_weights

    def misses(train, names):
        fitted = rows[train][names]
        peer = sm.WLS(rows.y[train], sm.add_constant(fitted), rows.w[train]).fit()
        reach = (fitted.max() - fitted.min()) / 4
        held = rows[names].clip(fitted.min() - reach, fitted.max() + reach, axis=1)
        return (rows.y - peer.predict(sm.add_constant(held))).to_numpy() * weights

    if procedure == "all":
        expected = [misses(np.arange(80) != row, ["a", "b", "c"])[row] for row in range(80)]
        assert report.assessment.error.estimate == pytest.approx(np.mean(np.square(expected)))
    for fit, found in list(zip(trial.refits, trial.fold_residuals, strict=True))[:10]:
        names = [term.name for term in sample.terms_at(fit.fits.order[: report.k1])]
        test = fit.split.test
        assert found[test] * sample.design.scale[-1] == pytest.approx(misses(~test, names)[test])
