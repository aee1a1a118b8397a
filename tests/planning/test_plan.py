"""Plans against exact formulas, published figures and plain simulation."""

import json
import math

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from benchmarks import plans
from core import InputError, check, plan
from core.planning.after_pilot import assumptions_after
from core.planning.curve import rehearsed
from launcher.cli import main


def exact_error(n, p, r2):
    return (1 - r2) * (1 + 1 / n) * (n - 2) / (n - p - 2)


@pytest.mark.parametrize(
    ("p", "r2", "tolerance"), [(10, 0.3, 0.1), (1, 0.2, 0.1), (40, 0.9, 0.02), (5000, 0.05, 0.3)]
)
def test_all_terms_take_the_fewest_rows_that_meet_the_goal(p, r2, tolerance):
    found = plan(predictors=p, r2=r2, tolerance=tolerance)
    goal = 1 - r2 + tolerance * min(r2, 1 - r2)
    assert exact_error(found.rows, p, r2) <= goal < exact_error(found.rows - 1, p, r2)
    assert found.error_at(2 * found.rows) == pytest.approx(exact_error(2 * found.rows, p, r2))


def test_the_manuals_example():
    needed = plan(predictors=10, r2=0.3, procedure="all", tolerance=0.10).to_dict()["rows_needed"]
    assert needed == {"estimate": 269, "low": 269, "high": 269}


@pytest.mark.parametrize(("p", "r2", "correlation"), [(10, 0.3, 0), (3, 0.6, 0.8), (20, 0.05, 0)])
def test_rehearsing_all_terms_finds_the_exact_formula(p, r2, correlation):
    exact = plan(predictors=p, r2=r2, correlation=correlation)
    curve = rehearsed(exact.population, exact.procedure, 0)
    assert curve.rows_for(exact.goal) == pytest.approx(exact.rows, rel=0.03)


def test_predictors_of_whole_clusters_leave_a_regression_on_the_clusters_means():
    size, icc = 10, 0.2
    found = plan(predictors=4, r2=0.3, cluster_size=size, icc=icc, predictor_icc=1)
    noise_of_a_mean = icc + (1 - icc) / size
    clusters = next(
        g for g in range(7, 999) if noise_of_a_mean * (exact_error(g, 4, 0.3) - 0.7) <= 0.03
    )
    assert found.rows == pytest.approx(size * clusters, rel=0.04)
    assert found.rows % size == 0
    by_default = plan(predictors=4, r2=0.3, cluster_size=size, icc=icc)
    assert plan(predictors=4, r2=0.3).rows < by_default.rows < found.rows
    assert by_default.if_predictors_describe_clusters == size * clusters


@pytest.mark.slow
@pytest.mark.parametrize("options", [plans.PLANS[1], plans.PLANS[4]], ids=str)
def test_a_plan_comes_true_in_a_checks_own_stages(options):
    found = plan(**options)
    assert plans.shortfalls(found.given, found.rows, 200).mean() == pytest.approx(0.1, rel=0.1)
    stages = plans.stages_of(found.given, found.rows, np.random.default_rng(0))
    slopes = plans.coefficients_of(stages)[1:]
    model = {f"x{place}": slope for place, slope in enumerate(slopes) if slope}
    assert stages.report.model.coefficients == pytest.approx(model)


def test_a_goal_only_reads_the_curve():
    found = [plan(3, 0.4, procedure="ridge", tolerance=each) for each in (0.2, 0.1, 0.07)]
    assert found[0].rows < found[1].rows < found[2].rows
    assert len({float(each.error_at(90)) for each in found}) == 1
    promised = 5 * math.sqrt(found[0].error_at(90))
    accepting = plan(3, 0.4, procedure="ridge", sd=5, acceptable_error=promised * (1 + 1e-9))
    assert accepting.rows == 90


def test_an_sd_and_an_acceptable_error_imply_an_r2():
    found = plan(predictors=10, sd=10, acceptable_error=8)
    assert found.population.r2 == pytest.approx(0.4)  # 60 + 10% of 40 is 8²
    assert found.rows == plan(predictors=10, r2=0.4).rows
    assert "what your acceptable error calls for" in str(found)


def test_an_error_below_the_floor_is_out_of_reach():
    found = plan(predictors=10, r2=0.3, sd=10, acceptable_error=8)
    assert found.to_dict()["rows_needed"] == {"estimate": None, "low": None, "high": None}
    assert "takes an R² above 0.36" in str(found)
    assert "No number of rows is enough" in found.to_html()


def test_each_weaker_case_is_the_plan_for_that_r2():
    weaker = plan(predictors=10, r2=0.3).to_dict()["if_weaker"]
    assert [case["r2"] for case in weaker] == [0.23, 0.15]
    assert [case["rows"] for case in weaker] == [plan(10, r2).rows for r2 in (0.23, 0.15)]


def test_dropout_adds_recruits_and_no_rows_to_analyse():
    values = plan(predictors=10, r2=0.3, dropout=0.2).to_dict()
    assert (values["rows_needed"]["estimate"], values["rows_to_recruit"]) == (269, 337)
    assert values["headline"].startswith("Recruit 337 rows, to keep 269.")


@pytest.mark.parametrize(
    ("p", "f2", "rows"),
    [(1, 0.15, 55), (3, 0.02, 550), (3, 0.15, 77), (3, 0.35, 36), (5, 0.15, 92)],
)
def test_the_f_test_takes_the_rows_that_g_power_gives(p, f2, rows):
    assert plan(predictors=p, r2=f2 / (1 + f2)).to_dict()["power"]["whole_model"] == rows


@pytest.mark.parametrize(
    ("p", "f2", "alpha", "power"), [(5, 0.02, 0.05, 0.8), (9, 0.15, 0.01, 0.95)]
)
def test_one_effect_takes_the_rows_of_a_two_sided_t_test(p, f2, alpha, power):
    def power_at(n):
        df = n - p - 1
        critical, t = stats.t.isf(alpha / 2, df), stats.nct(df, math.sqrt(f2 * n))
        return t.sf(critical) + t.cdf(-critical)

    rows = plan(p, 0.3, effect=f2, alpha=alpha, power=power).to_dict()["power"]["one_effect"]
    assert power_at(rows - 1) < power <= power_at(rows)


def test_correlation_costs_one_effect_its_variance_inflation_and_prediction_nothing():
    apart, related = plan(10, 0.3), plan(10, 0.3, correlation=0.6)
    inflation = np.linalg.inv(0.6 + 0.4 * np.eye(10))[0, 0]
    assert related.power[1].rows == pytest.approx(inflation * apart.power[1].rows, rel=0.01)
    assert related.rows == apart.rows


def test_the_rules_of_thumb():
    assert plan(predictors=25, r2=0.2).to_dict()["rules_of_thumb"] == {
        "ten_per_parameter": 250,
        "green": 250,
        "green_one_predictor": 129,
        "riley_1": 918,
        "riley_2": 401,
        "riley_3": 259,
    }


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"r2": 0.3}, "how many predictors"),
        ({"predictors": 5}, "Give the R²"),
        ({"predictors": 2.5, "r2": 0.3}, "whole number"),
        ({"predictors": 5, "r2": 30}, "R² must be a number from"),
        ({"predictors": 5, "r2": math.nan}, "R² must be a number from"),
        ({"predictors": 5, "r2": "0.3"}, "R² must be a number from"),
        ({"predictors": 5, "r2": 0.3, "procedure": "lasso"}, 'no procedure "lasso"'),
        ({"predictors": 5, "r2": 0.3, "drop_out": 0.1}, 'Did you mean "dropout"'),
        ({"predictors": 5, "r2": 0.3, "cluster_size": 9}, "need an ICC"),
        ({"predictors": 5, "r2": 0.3, "icc": 0.1}, "needs a cluster size"),
        ({"predictors": 5, "acceptable_error": 2}, "needs the response's SD"),
        ({"predictors": 5, "sd": 1, "acceptable_error": 2}, "predicting the average"),
        ({"predictors": 500, "r2": 0.3, "procedure": "ridge"}, "limited to 200"),
        ({"predictors": 99, "r2": 0.3, "cluster_size": 999, "icc": 0.9}, "can be simulated"),
        ({"predictors": 5, "auc": 0.8}, "both its prevalence and an AUC"),
        ({"predictors": 5, "auc": 0.8, "prevalence": 0.2, "r2": 0.3}, "response that is a number"),
        ({"predictors": 5, "r2": 0.3, "odds_ratio": 2}, "for a yes/no response"),
    ],
)
def test_bad_assumptions_are_refused_by_their_cause(options, cause):
    with pytest.raises(InputError, match=cause):
        plan(**options)


def test_the_command_gives_the_same_plan_and_saves_it(capsys, tmp_path):
    found = plan(np.int64(6), np.float64(0.25), sd=3, dropout=0.1, power=0.9)
    page = tmp_path / "plan.html"
    assert main([*found.given.command_line.split()[1:], "--json", "--html", str(page)]) == 0
    assert json.loads(capsys.readouterr().out) == json.loads(found.to_json())
    assert page.read_text(encoding="utf-8") == found.to_html()
    assert main(["plan", "--predictors", "6", "--r2", "0.2", "--html", str(page / "x")]) == 2
    assert "cannot be saved" in capsys.readouterr().err


def test_a_pilot_with_no_signal_fills_in_a_plan():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(120, 3)), columns=["a", "b", "y"])
    frame["y"] += rng.normal(size=20).repeat(6)
    frame["arm"], frame["site"] = rng.choice(list("pqrs"), 120), np.arange(20).repeat(6)
    report = check(frame, "y", group="site", procedure="all")
    given = assumptions_after(report.sample, report.assessment)
    assert (given.predictors, given.cluster_size, given.procedure) == (5, 6, "all")
    assert given.sd == pytest.approx(frame["y"].std(), rel=0.01)
    assert given.icc == pytest.approx(0.5, abs=0.15)
    assert 0 < given.r2 < report.assessment.r2_ceiling
    assert given.command_line in str(report)

    report = check(frame.assign(y=frame["y"] + 3 * frame["a"]), "y", group="site")
    assert assumptions_after(report.sample, report.assessment) is None
