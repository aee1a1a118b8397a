"""The curves against R (leaps, lm) and NIST's certified values."""

import json

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from core import leave_one_out
from core.check import Stages
from core.settings import Settings
from core.validation.trace import press

CASES = [
    *("hald_cement", "prostate", "diabetes", "hitters", "mtcars", "apistrat_weighted"),
    *("chickweight", "apiclus1_grouped", "surgical", "nist_longley", "nist_pontius", "nist_filip"),
    *(f"nist_wampler{i}" for i in range(1, 6)),
]


@pytest.fixture(scope="module")
def cases(shared):
    listed = json.loads((shared / "reference/expected.json").read_text())["regression"]
    assert sorted(case["id"] for case in listed) == sorted(CASES)
    return {case["id"]: case for case in listed}


def run(shared, case, **options):
    frame = pd.read_csv(shared / "reference" / case["file"])
    if case["split"]:
        frame["test"] = ~frame[case["split"]]
        options["test_rows"] = "test"
    settings = Settings(
        case["response"],
        tuple(case["predictors"]),
        weights=case["weights"],
        independent="group" not in options,
        **options,
    )
    return Stages(frame, settings)


def assert_curve(actual, expected, case):
    assert_allclose(actual, expected, rtol=case["rtol"], atol=case["atol"])


@pytest.mark.parametrize("name", CASES)
def test_curves_order_and_f_test(shared, cases, name):
    case = cases[name]
    found = run(shared, case)
    sample, curves = found.sample, found.curves
    assert (sample.rows_read, sample.rows) == (case["n_rows"], case["n_used"])
    assert_curve(curves.in_sample.d, case["mse_in_sample"], case)
    assert_curve(curves.cross_validation.d, case["mse_loo"], case)
    assert curves.cross_validation.lowest == case["k1"]
    assert curves.f_test_terms == case["k_p05"]
    assert_allclose(curves.path.p_to_enter, case["p_enter"], rtol=0, atol=1e-6)
    if not case["near_tie"]:
        assert [term.name for term in curves.order] == case["order"]
        assert_curve(press(sample, curves), case["mse_press"], case)
        coefficients = sample.design.unscaled(curves.coefficients[case["k1"]])
        assert_curve(coefficients[curves.path.pivots[: case["k1"] + 1]], case["coef_k1"], case)


def test_marked_split(shared, cases):
    case = cases["prostate"]
    curves = run(shared, case).curves
    assert [term.name for term in curves.split_order] == case["holdout"]["order"]
    assert_curve(curves.split.d, case["holdout"]["mse"], case)
    assert (curves.split.k1, curves.split.rows) == (3, case["holdout"]["n_test"])


@pytest.mark.parametrize("name", ["chickweight", "apiclus1_grouped"])
def test_leaving_out_groups(shared, cases, name):
    case = cases[name]
    found = run(shared, case, group=case["group"])
    assert found.sample.units.count == case["logo"]["n_groups"]
    assert_curve(found.curves.cross_validation.d, case["logo"]["mse"], case)
    assert found.curves.k1 == case["logo"]["k1"]


@pytest.mark.parametrize("name", [name for name in CASES if name.startswith("nist")])
def test_certified_values(shared, cases, name):
    case = cases[name]
    found, certified = run(shared, case), case["certified"]
    design, curves = found.sample.design, found.curves
    assert_allclose(design.unscaled(curves.coefficients[-1]), certified["coefficients"], rtol=1e-5)
    assert_curve(curves.in_sample.d[-1], certified["rss"] / design.rows, case)
    assert curves.in_sample.r2[-1] == pytest.approx(certified["r_squared"], rel=1e-8)


def test_arrays_in(shared, cases):
    frame = pd.read_csv(shared / "reference/diabetes.csv")
    x, y = frame.drop(columns="y").to_numpy(), frame["y"].to_numpy()
    expected = np.array(cases["diabetes"]["mse_loo"])
    assert_allclose(leave_one_out(x, y).d, expected, rtol=1e-9)
    assert_allclose(leave_one_out(x, y, max_terms=3).d, expected[:4], rtol=1e-9)
