"""The usual rules against their published values."""

import pandas as pd
import pytest

from core import check
from core.diagnostics.opinions import f_test_power, riley


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ((0.2, 25, 1.9, 0.6), (918, 401, 259, 918)),
        ((0.3, 25, 1.9, 0.6), (574, 351, 259, 574)),
        ((0.2, 50, 1.9, 0.6), (1924, 801, 284, 1924)),
        ((0.5, 100, 1.9, 2), (1264, 1001, 334, 1264)),
        ((0.89, 30, 3.3, 1.1, 0.84), (32, 67, 264, 264)),
        ((0.9, 20, 26.7, 8.7), (68, 41, 254, 254)),
    ],
)
def test_rileys_criteria(given, expected):
    found = riley(*given)
    assert (found.shrinkage, found.optimism, found.residual_sd, found.rows) == expected


def test_the_mean_criterion_binds_or_does_not_apply():
    assert riley(0.5, 5, 1, 2).rows == 771
    assert riley(0.5, 5, 0, 2).mean is None


def test_power_of_the_f_test():
    assert f_test_power(0.1, 5, 110) == pytest.approx(0.7518, abs=1e-4)
    assert f_test_power(0.99, 5, 1e6) == 1


def test_through_check(rng):
    frame = pd.DataFrame(rng.normal(size=(90, 3)), columns=list("abc"))
    frame["kind"] = list("pqrs") * 22 + ["p", "q"]
    frame["y"] = 5 + frame.a + rng.normal(size=90)
    report = check(frame, "y")
    rules = report.diagnostics.opinions
    assert rules.parameters == 6
    assert (rules.ten_per_parameter, rules.green, rules.green_one_predictor) == (60, 98, 110)
    assert rules.r2 == report.to_dict()["expected_r2"]
    assert rules.riley == riley(rules.r2, 6, frame.y.mean(), frame.y.std())
    short, enough = (f_test_power(rules.r2, 6, rules.f_test_rows + more) for more in (-1, 0))
    assert short < 0.8 <= enough
    centred = check(frame.assign(y=frame.y - frame.y.mean()), "y")
    assert centred.diagnostics.opinions.riley.mean is None


def test_without_signal_they_need_an_assumed_r2(rng):
    frame = pd.DataFrame(rng.normal(size=(40, 6))).add_prefix("x")
    assert check(frame, "x0").diagnostics.opinions.riley is None
    assert check(frame, "x0", assumed_r2=0.3).diagnostics.opinions.riley.optimism == 71
