"""The coefficient table against NIST, statsmodels and simulation."""

import json

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

from core import check
from core.check import Stages
from core.diagnostics.coefficients import coefficient_table
from core.diagnostics.fit import Fit
from core.diagnostics.robust import robust_errors
from core.settings import Settings

NIST = ["longley", "pontius", "filip", *(f"wampler{i}" for i in range(1, 6))]


def estimates(table):
    return [table.intercept, *table.slopes.values()]


@pytest.mark.parametrize("name", NIST)
def test_certified_standard_errors(shared, name):
    cases = json.loads((shared / "reference/expected.json").read_text())["regression"]
    case = next(case for case in cases if case["id"] == f"nist_{name}")
    frame, certified = pd.read_csv(shared / "reference" / case["file"]), case["certified"]
    found = Stages(frame, Settings(case["response"], tuple(case["predictors"]), independent=True))
    fit = Fit.along(found.curves.path, found.sample.design.columns, len(case["predictors"]))
    table = coefficient_table(found.sample, fit)
    listed = [table.intercept, *(table.slopes[name] for name in case["predictors"])]
    assert_allclose([one.value for one in listed], certified["coefficients"], rtol=1e-5)
    assert_allclose([one.standard_error for one in listed], certified["standard_errors"], rtol=1e-6)


@pytest.mark.parametrize("weights", [None, "pw"])
def test_same_as_statsmodels_on_the_raw_columns(shared, weights):
    frame = pd.read_csv(shared / "reference/apistrat.csv")
    report = check(frame, "api00", ["ell", "meals", "mobility"], weights=weights, independent=True)
    table = report.diagnostics.coefficients
    x = sm.add_constant(frame[list(table.slopes)])
    model = sm.WLS(frame["api00"], x, frame["pw"] if weights else 1.0)
    expected = model.fit(cov_type="HC2" if weights else "nonrobust")
    assert table.errors == ("weighted" if weights else "classical")
    assert_allclose([one.value for one in estimates(table)], expected.params, rtol=1e-10)
    assert_allclose([one.standard_error for one in estimates(table)], expected.bse, rtol=1e-10)
    slopes = {name: one.value for name, one in table.slopes.items()}
    assert slopes == pytest.approx(report.model.coefficients)
    if not weights:
        assert_allclose([one.p_value for one in estimates(table)], expected.pvalues, rtol=1e-8)
        assert_allclose([one.interval for one in estimates(table)], expected.conf_int())


@pytest.mark.parametrize("groups", [300, 800])
def test_many_groups_approach_the_usual_cluster_errors(draw, rng, groups):
    sample = draw(rng, "groups", 10 * groups)
    table = coefficient_table(sample, Fit.of(sample.design.columns))
    x = sm.add_constant(np.column_stack([sample.variables[name].values for name in table.slopes]))
    expected = sm.OLS(sample.response, x).fit(
        cov_type="cluster", cov_kwds={"groups": sample.groups.codes}
    )
    assert_allclose([one.standard_error for one in estimates(table)], expected.bse, rtol=0.02)


def test_a_mean_of_equal_groups_is_the_t_test_on_their_means(rng):
    y = rng.normal(size=(8, 5)) + rng.normal(size=(8, 1))
    basis = np.full((40, 1), 40**-0.5)
    found = robust_errors(basis**2, basis, y.ravel() - y.mean(), np.arange(0, 41, 5))
    assert found.standard_error[0] == pytest.approx(y.mean(axis=1).std(ddof=1) / 8**0.5)
    assert found.df[0] == pytest.approx(7)


@pytest.mark.parametrize(("kind", "rows"), [("weights", 100), ("groups", 120), ("series", 200)])
@pytest.mark.slow
def test_robust_intervals_cover_for_fixed_terms(draw, rng, kind, rows):
    samples = [draw(rng, kind, rows) for _ in range(250)]
    tables = [coefficient_table(sample, Fit.of(sample.design.columns)) for sample in samples]
    low, high = np.transpose([table.slopes["x0"].interval for table in tables])
    assert 0.9 <= np.mean((low < 0.3) & (high > 0.3)) <= 0.99


def test_a_sign_against_the_correlation_is_named(rng):
    a = rng.normal(size=300)
    b = a + 0.5 * rng.normal(size=300)
    frame = pd.DataFrame({"a": a, "b": b, "y": 3 * a - b + 0.3 * rng.normal(size=300)})
    report = check(frame, "y")
    (conflict,) = report.diagnostics.sign_conflicts
    assert conflict.name == "b"
    assert conflict.correlation == pytest.approx(frame.corr().loc["b", "y"])
    assert conflict.coefficient == pytest.approx(report.model.coefficients["b"])
    assert '"b" has a negative coefficient' in report.diagnostics_wording.sign_conflicts[0]


def test_two_predictors_correlated_095(rng):
    common = rng.normal(size=60)
    a, b = 0.95**0.5 * common + 0.05**0.5 * rng.normal(size=(2, 60))
    frame = pd.DataFrame({"a": a, "b": b, "c": rng.normal(size=60)})
    frame["y"] = common + rng.normal(size=60)
    report = check(frame, "y")
    model, shares = report.model.coefficients, report.to_dict()["stability"]["shares"]
    expected = sm.OLS(frame.y, sm.add_constant(frame[list(model)])).fit().params
    assert model == pytest.approx(expected.drop("const").to_dict())
    assert shares["a"] + shares["b"] >= 1

    report = check(frame, "y", max_terms=1)
    stability = report.diagnostics.stability
    in_order = frame.iloc[report.sample.positions]
    firsts = [
        in_order[refit.split.train].corr()["y"].drop("y").abs().idxmax()
        for refit in report.curves.refits
    ]
    assert stability.shares == {name: firsts.count(name) / len(firsts) for name in "abc"}
    assert stability.shares["a"] + stability.shares["b"] == pytest.approx(1)
    (twins,) = stability.twins
    assert {twins.kept, twins.other} == {"a", "b"}
    assert twins.correlation == pytest.approx(frame.a.corr(frame.b))


def test_the_terms_that_the_f_test_keeps(shared):
    cases = json.loads((shared / "reference/expected.json").read_text())["regression"]
    case = next(case for case in cases if case["id"] == "diabetes")
    frame = pd.read_csv(shared / "reference/diabetes.csv")
    for limit in (None, 1):
        found = check(frame, "y", max_terms=limit, independent=True).diagnostics
        assert list(found.f_test_terms) == case["order"][: case["k_p05"]]
