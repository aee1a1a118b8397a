"""A fixed model and ridge, through the whole check."""

import json
from dataclasses import asdict, replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from core import InputError, Simulation, check, simulate
from core.diagnostics.opinions import detectable_r2, f_test_power
from core.models.procedure import Procedure
from core.models.procedures import PROCEDURES
from core.models.ridge import PENALTIES
from core.sample.design import Design, Layout
from core.sample.splits import each_unit
from core.sample.units import Units
from core.settings import OPTIONS
from core.sufficiency.corrections import FITTED
from core.validation.evaluate import cross_validate


def sample(**recipe):
    return simulate(Simulation(**{"rows": 85, "candidates": 9} | recipe)).frame


def exact_excess(rows, parameters):
    return (1 + 1 / rows) * (rows - 2) / (rows - parameters - 2) - 1


def gaussian(rows, parameters, r2):
    """With an R² of exactly r2, so that only the rehearsal is being tested."""
    x = np.random.default_rng(parameters).normal(size=(rows, parameters + 1))
    x = np.linalg.qr(x - x.mean(axis=0))[0]
    y = x[:, 1:].sum(axis=1) * np.sqrt(r2 / parameters) + x[:, 0] * np.sqrt(1 - r2)
    return pd.DataFrame(x[:, 1:]).add_prefix("x").assign(y=y)


@pytest.mark.parametrize(("parameters", "r2"), [(10, 0.3), (3, 0.1), (20, 0.7), (60, 0.5)])
def test_rows_needed_for_all_terms_match_the_exact_formula(parameters, r2):
    rows = np.arange(parameters + 3, 5000)
    exact = rows[exact_excess(rows, parameters) <= 0.1 * min(1, r2 / (1 - r2))][0]
    report = check(gaussian(8000, parameters, r2), "y", procedure="all", independent=True)
    assert report.assessment.rows_needed.estimate == pytest.approx(exact, rel=0.06)


def test_a_fixed_model_is_least_squares_with_its_press():
    frame = sample()
    frame = frame.clip(frame.quantile(0.02), frame.quantile(0.98), axis=1)  # so that none is held
    report = check(frame, "y", procedure="all")
    peer = sm.OLS(frame.y, sm.add_constant(frame.drop(columns="y"))).fit()
    table = report.tables["coefficients"]
    assert_allclose(table.estimate, peer.params)
    assert_allclose(table.standard_error, peer.bse)
    press = np.mean(peer.get_influence().resid_press ** 2)
    assert report.assessment.error.estimate == pytest.approx(press)
    assert report.k1 == 9 and "has 80% power" in str(report)
    assert "no selection" in report.methods and "ignore selection" not in report.to_html()


def test_forcing_every_predictor_means_all_terms():
    frame = sample()
    forced = check(frame, "y", forced=list(frame.columns[1:])).to_dict()
    fixed, default = (check(frame, "y", procedure=name).to_dict() for name in ("all", "forward"))
    for key in ("procedure", "verdict", "model", "rows_needed", "expected_error"):
        assert forced[key] == fixed[key]
    assert forced["curves"] == fixed["curves"] == default["curves"]


def test_a_fixed_model_that_cannot_be_fitted():
    with pytest.raises(InputError, match=r"21 coefficients.*forward selection or ridge"):
        check(sample(rows=20, candidates=20), "y", procedure="all")


@pytest.mark.parametrize(("rows", "width", "forced"), [(30, 5, 0), (30, 5, 2), (12, 20, 1)])
def test_ridges_short_cut_equals_refitting(rows, width, forced):
    rng = np.random.default_rng(0)
    x, layout = rng.normal(size=(rows, width)), Layout.of(np.ones(width, np.int64), forced)
    design = Design.of(x, x[:, 0] + rng.normal(size=rows), layout, rng.uniform(1, 3, rows))
    fast = cross_validate(PROCEDURES["ridge"], design, Units.rows(rows)).residuals
    variances = (design.x**2).mean(axis=0) * (np.arange(width + 1) > forced)
    for size in (5, 20, 30):
        for row in range(rows):
            x, y = np.delete(design.x, row, axis=0), np.delete(design.y, row)
            slopes = np.linalg.solve(x.T @ x + np.diag(PENALTIES[size] * variances), x.T @ y)
            assert fast[size, row] == pytest.approx(design.y[row] - design.x[row] @ slopes)


def refitted_error(report, penalty):
    """By plain refitting on the check's own folds, allowing for luck and a slow series."""
    design, found, squares = report.sample.design, report.assessment, []
    for split in found.trial.splits or each_unit(report.sample.units):
        x, y, root = design.x[split.train], design.y[split.train], design.root_weights[split.train]
        variances = np.cov(x.T / root, aweights=root**2, ddof=0).diagonal()
        slopes = np.linalg.solve(x.T @ x + np.diag(penalty * variances), x.T @ y)
        squares.extend((design.y - design.x @ slopes)[split.test] ** 2)
    luck = FITTED.optimism(found.trial.terms, design.rows) if found.trial.splits else 1
    return np.mean(squares) * design.error_unit * np.exp(found.error.unseen) * luck


@pytest.mark.parametrize("procedure", ["all", "ridge"])
@pytest.mark.parametrize(
    "recipe",
    [{"weight_spread": 0.7}, {"cluster_size": 5}, {"autocorrelation": 0.6}, {"true_terms": 0}],
)
def test_the_whole_check(procedure, recipe):
    simulated = simulate(Simulation(rows=150, candidates=6, **recipe))
    report = check(simulated.frame, **asdict(simulated.settings) | {"procedure": procedure})
    found = json.loads(report.to_json())
    error = refitted_error(report, found["model"].get("penalty", 1e12 * (procedure == "ridge")))
    assert found["expected_error"]["estimate"] == pytest.approx(error, rel=0.01)
    assert (found["rows_needed"] is None) == (found["verdict"] == "no signal")
    assert (found["verdict"] == "no signal") == ("true_terms" in recipe)
    assert "Forward selection was" not in report.methods
    assert "If you cannot collect more" in report.to_html()


def test_the_comparison_quotes_what_a_switch_would_give():
    frame = sample(rows=60, candidates=30, true_terms=30, noise=0.8)
    report = check(frame, "y")
    table = report.tables["procedures"].set_index("procedure")
    for name in PROCEDURES:
        switched = check(frame, "y", procedure=name).assessment.error.estimate
        assert table.expected_error[name] == pytest.approx(switched)
    assert table.clearly_better.to_dict() == {"forward": False, "all": False, "ridge": True}
    assert "With ridge, these same rows" in str(report)
    assert not check(sample(rows=300), "y").tables["procedures"].clearly_better.any()


def test_the_detectable_r2_has_80_percent_power():
    assert f_test_power(detectable_r2(9, 85), 9, 85) == pytest.approx(0.8, abs=0.002)


class Halved(Procedure):
    """The mean, least squares with its slopes halved, and least squares."""

    name = title = question = "halved"

    def fit(self, design, steps=None):
        slopes, width = np.linalg.lstsq(design.x, design.y)[0], design.x.shape[1]
        return SimpleNamespace(
            rows=design.rows,
            steps=2,
            ranks=np.linspace(1, width, 3),
            coefficients=lambda steps: np.outer([0, 0.5, 1], slopes)[: steps + 1],
            columns=lambda size: np.arange(width if size else 1),
        )

    def method(self, fits, size, candidates, validation):
        return f"Slopes for {candidates} were scaled by {size / 2}, chosen{validation}."

    def work(self, rows, width, parameters):
        return 3e6


def test_a_new_procedure_needs_only_to_be_listed(monkeypatch):
    monkeypatch.setitem(PROCEDURES, "halved", Halved())
    monkeypatch.setitem(OPTIONS, "procedure", replace(OPTIONS["procedure"], choices=(*PROCEDURES,)))
    frame = sample(noise=0.3)
    report = check(frame, "y", procedure="halved")
    fixed = check(frame, "y", procedure="all")
    assert_allclose(report.predict(frame).prediction, fixed.predict(frame).prediction)
    needed = [each.assessment.rows_needed.estimate for each in (report, fixed)]
    assert needed[0] == pytest.approx(needed[1], rel=0.3)
    assert "scaled by 1.0, chosen by 12-fold" in report.to_html()


def test_all_terms_of_a_wide_table_are_refused_by_their_rank_and_not_their_number():
    rng = np.random.default_rng(0)
    x, noise = rng.normal(size=(30, 100)), rng.normal(size=30)
    with pytest.raises(InputError, match="101 coefficients"):
        check(pd.DataFrame(x).assign(y=x[:, 0] + noise), "y", procedure="all")
    repeated = pd.DataFrame(x[:, :3] @ rng.normal(size=(3, 100))).assign(y=x[:, 0] + noise)
    assert check(repeated, "y", procedure="all").assessment.trial.model.parameters == 4
