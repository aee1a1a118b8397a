"""The checks must find what is missing, and stay quiet when nothing is."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import stats
from statsmodels.stats.diagnostic import linear_reset

from core import check, read_table
from core.diagnostics.carry_over import Decorrelated
from core.diagnostics.fit import Fit
from core.diagnostics.influence import influential_rows
from core.diagnostics.omitted import look_for_omissions, reset
from core.diagnostics.residuals import log_advice
from core.sample.prepare import prepare
from core.settings import Settings


def fit_first(sample, count):
    columns = sample.design.columns.copy()
    columns[:, count + 1 : -1] = 0
    return Fit.of(columns)


@pytest.mark.parametrize(
    ("kind", "rows"),
    [
        *[("plain", 30), ("plain", 300), ("unequal", 50), ("unequal", 300), ("skewed", 200)],
        *[("weights", 150), ("groups", 150), ("group-level", 150), ("series", 150), ("walks", 150)],
    ],
)
@pytest.mark.slow
def test_false_alarms_with_the_true_model(draw, rng, kind, rows):
    alarms = []
    for _ in range(200):
        sample = draw(rng, kind, rows, 8)
        fit = fit_first(sample, 3)
        plain = Decorrelated.of(sample, fit, sample.design.columns)
        omissions = look_for_omissions(sample, plain, sample.terms[:3])
        bend = reset(plain, fit.fitted / sample.design.root_weights)
        alarms.append([bool(omissions.found), bend.found])
    assert omissions.tried >= 5 + 8 + 3 + 28
    assert (np.mean(alarms, axis=0) <= 0.08).all()


@pytest.mark.parametrize("noise", [0, 0.5])
@pytest.mark.parametrize("rows", [21, 201])
def test_a_parabola_with_only_x_offered(rng, rows, noise):
    x = np.linspace(-3, 3, rows)
    frame = pd.DataFrame({"x": x, "y": x**2 + noise * rng.normal(size=rows)})
    report = check(frame, "y")
    assert report.verdict == "no signal"
    (note,) = [note for note in report.notes if "curvature" in note]
    assert '"x"' in note
    assert "squares" in note
    assert note in str(report)

    (omitted,) = report.to_dict()["residual_checks"]["omitted"]
    mended = check(frame, "y", extra_terms=[omitted["extra_term"]])
    assert "x²" in [term.name for term in mended.model.terms]
    assert not mended.diagnostics.omissions.found


@pytest.mark.parametrize(
    ("truth", "recipe"),
    [
        (lambda f: 3 * np.log(f.a), ("log", "a")),
        (lambda f: 3 / f.a, ("inverse", "a")),
        (lambda f: f.a + f.b**3 / 2, ("cube", "b")),
        (lambda f: f.b * f.c, ("product", "b", "c")),
        (lambda f: f.b * (1 + 2 * (f.d == "yes")), ("product", "b", "d")),
    ],
)
@pytest.mark.parametrize("rows", [400, 12_000])
@pytest.mark.slow
def test_the_missing_function_is_named(rng, truth, recipe, rows):
    frame = pd.DataFrame({"a": np.exp(rng.uniform(-1.5, 1.5, rows))})
    frame = frame.assign(b=rng.uniform(-2, 2, rows), c=rng.uniform(-2, 2, rows))
    frame["d"] = rng.choice(["yes", "no"], rows)
    frame["y"] = truth(frame) + 0.3 * rng.normal(size=rows)
    assert check(frame, "y").diagnostics.omissions.found[0].recipe == recipe


@pytest.mark.parametrize("kind", ["weights", "groups", "series"])
def test_an_unused_column_is_found(draw, rng, kind):
    sample = draw(rng, kind, 600)
    rows = Decorrelated.of(sample, fit_first(sample, 2), sample.design.columns)
    first = look_for_omissions(sample, rows, sample.terms[:2]).found[0]
    assert (first.term.name, first.offered) == ("x2", True)


def test_reset_and_the_papers_check_against_references(shared):
    frame = pd.read_csv(shared / "reference/surgical.csv")
    report = check(frame, "y", independent=True)
    found = report.diagnostics
    fitted = sm.OLS(frame.y, sm.add_constant(frame[list(report.model.coefficients)])).fit()
    classical = linear_reset(fitted, power=3, use_f=True)
    share = found.reset.share
    assert share / 2 / ((1 - share) / classical.df_denom) == pytest.approx(classical.fvalue)
    assert found.reset.p_value >= classical.pvalue * (1 - 1e-6)

    expected = stats.pearsonr(frame.y, fitted.resid)
    assert found.paper_check.correlation == pytest.approx(expected.statistic)
    assert found.paper_check.p_value == pytest.approx(expected.pvalue)
    assert found.paper_check.identity == pytest.approx((1 - fitted.rsquared) ** 0.5)


def test_the_papers_check_rejects_a_correct_model_and_reset_finds_a_bend(rng):
    x = rng.uniform(0, 4, 200)
    straight = check(pd.DataFrame({"x": x, "y": x + rng.normal(size=200)}), "y").diagnostics
    assert straight.paper_check.p_value < 1e-6
    assert not straight.reset.found
    bent = check(pd.DataFrame({"x": x, "y": x * x + rng.normal(size=200)}), "y").diagnostics
    assert bent.reset.found


@pytest.mark.parametrize(
    ("response", "advised"),
    [
        (lambda x, noise: np.exp(np.log(x) / 2 + 0.7 * noise), True),
        (lambda x, noise: 5 + 4 * x + noise, False),  # skewed only because x is
        (lambda x, noise: 20 + noise, False),
        (lambda x, noise: np.exp(noise) - 1, False),
        (lambda x, noise: 1 + (noise > 1.3), False),
    ],
)
def test_logging_is_advised_only_where_it_helps(rng, response, advised):
    def advises():
        x, noise = np.exp(rng.normal(size=150)), rng.normal(size=150)
        sample = prepare(pd.DataFrame({"x": x, "y": response(x, noise)}), Settings("y"))
        return log_advice(sample, Fit.of(sample.design.columns)) is not None

    assert np.mean([advises() == advised for _ in range(50)]) >= 0.95


def test_salaries_are_better_logged(shared):
    frame = pd.read_csv(shared / "reference/hitters.csv")
    assert "predicting the log" in str(check(frame, "Salary"))
    assert "predicting the log" not in str(check(frame, "Salary", log_response=True))


def test_a_row_that_moves_the_answer_is_named_as_its_file_counts_it(rng, tmp_path):
    frame = pd.DataFrame({"x": rng.normal(size=60)})
    frame["y"] = 2 * frame.x + 0.5 * rng.normal(size=60)
    frame.loc[3, "x"], frame.loc[17] = np.nan, (4.0, -2.0)
    frame.to_csv(tmp_path / "typo.csv", index=False)
    read = read_table(tmp_path / "typo.csv").frame
    report = check(read, "y", gaps="drop")
    (row,) = report.diagnostics.influential_rows
    assert row.row == 19  # under the header, counting from 1
    assert any(note.startswith("Row 19 alone") for note in report.notes)

    def refit(rows):
        return sm.OLS(rows.y, sm.add_constant(rows.x)).fit()

    whole, without = refit(frame.dropna()), refit(frame.dropna().drop(17))
    assert (row.before, row.after) == pytest.approx((whole.params.x, without.params.x))
    assert row.cooks_distance == pytest.approx(whole.get_influence().cooks_distance[0].max())
    assert row.error_drop == pytest.approx(1 - (without.scale / whole.scale) ** 0.5)


def test_clean_samples_seldom_have_such_a_row(draw, rng):
    samples = [draw(rng, "plain", 50) for _ in range(200)]
    flagged = [influential_rows(sample, fit_first(sample, 3)) for sample in samples]
    assert np.mean([bool(rows) for rows in flagged]) <= 0.05
