"""Against values from R's coda, posterior and survey packages."""

import json

import pytest
from pytest import approx

from core import effective_size, read_table
from core.ess.clusters import one_way_anova


@pytest.fixture(scope="module")
def cases(shared):
    expected = json.loads((shared / "reference" / "expected.json").read_text())

    def of(kind):
        assert expected[kind]
        return [(c, read_table(shared / "reference" / c["file"]).frame) for c in expected[kind]]

    return of


def test_series(cases):
    for case, frame in cases("ess_series"):
        result = effective_size(frame, case["column"])
        assert result.n == case["n"]
        assert result.estimates == approx(
            {
                "autoregressive": case["coda_effective_size"],
                "geyer": case["ess_basic_unsplit"],
                "mean": case["ess_mean"],
            },
            rel=1e-10,
        )
        assert result.ess == approx(case["ess_basic_unsplit"])


def test_draws(cases):
    for case, frame in cases("ess_draws"):
        shuffled = frame.sample(frac=1, random_state=0)
        result = effective_size(shuffled, case["column"], time=case["draw"], chain=case["chain"])
        assert result.n == case["n_chains"] * case["n_draws"]
        (found,) = result.to_dict()["parameters"]
        for key in ("ess_bulk", "ess_tail", "ess_mean", "ess_q05", "ess_q50", "ess_q95", "rhat"):
            assert found[key] == approx(case[key], rel=1e-10), (case["id"], key)
        assert result.estimates["bulk"] == found["ess_bulk"]


def test_all_parameters_at_once_quote_the_worst(cases):
    draws = cases("ess_draws")
    result = effective_size(draws[0][1], chain="chain")
    expected = {case["column"]: case["ess_mean"] for case, _ in draws}
    assert {p.name: p.ess_mean for p in result.evidence.parameters} == approx(expected)
    assert result.column == min(expected, key=expected.get)


def test_surveys(cases):
    for case, frame in cases("ess_survey"):
        result = effective_size(
            frame, case["column"], case["weights"], case["cluster"], strata=case["strata"]
        )
        assert result.n == case["n"]
        assert result.estimates["kish"] == approx(case["kish_ess"], rel=1e-12)
        assert result.estimates["design"] == approx(case["ess_deff"], rel=1e-10)
        assert (result.mean, result.standard_error) == approx((case["mean"], case["se"]))
        assert result.ess == approx(
            case["ess_deff" if case["cluster"] or case["strata"] else "kish_ess"]
        )
        if expected := case["anova"]:
            assert result.estimates["icc"] == approx(expected["icc"], rel=1e-10)
            anova = one_way_anova(
                frame[case["cluster"]].to_numpy(int), frame[case["column"]].to_numpy(float)
            )
            assert anova.groups == expected["n_clusters"]
            for key in ("ms_between", "ms_within", "n0", "size_weighted_mean_size"):
                assert getattr(anova, key) == approx(expected[key], rel=1e-10)
