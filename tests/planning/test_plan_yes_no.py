"""Plans for a yes/no response, and the integrals behind them."""

import math

import numpy as np
import pytest
from scipy import stats
from scipy.special import expit, xlogy

from core import plan
from core.sample.risks import Risks, latent_correlation, risks_with_auc


@pytest.mark.parametrize(("auc", "prevalence"), [(0.8, 0.2), (0.6, 0.5), (0.95, 0.03)])
def test_the_risks_have_the_figures_that_a_large_sample_shows(auc, prevalence):
    risks = risks_with_auc(auc, prevalence)
    signal, noise, other = np.random.default_rng(0).standard_normal((3, 300_000))
    y, true = risks.events(signal, noise), expit(risks.intercept + risks.slope * signal)
    pairs = y.sum() * (~y).sum()
    assert y.mean() == pytest.approx(prevalence, rel=0.03)
    assert stats.mannwhitneyu(signal[y], signal[~y])[0] / pairs == pytest.approx(auc, abs=0.004)
    assert ((y - true) ** 2).mean() == pytest.approx(risks.floor, rel=0.03)
    gain = np.mean(
        xlogy(true, true / true.mean()) + xlogy(1 - true, (1 - true) / (1 - true.mean()))
    )
    assert 1 - math.exp(-2 * gain) == pytest.approx(risks.cox_snell, rel=0.02)
    guessed = expit(-1 + 0.7 * signal + 0.4 * other)
    assert risks.excess(-1, 0.7, 0.4) == pytest.approx(((guessed - true) ** 2).mean(), rel=0.02)


def test_the_latent_correlation_gives_the_events_theirs():
    assert latent_correlation(0.3, 0.5) == pytest.approx(math.sin(0.3 * math.pi / 2))
    latent, rng = latent_correlation(0.2, 0.1), np.random.default_rng(0)
    noise = rng.multivariate_normal([0, 0], [[1, latent], [latent, 1]], 300_000)
    events = Risks(math.log(0.1 / 0.9), 0.0).events(np.zeros_like(noise), noise)
    assert np.corrcoef(events.T)[0, 1] == pytest.approx(0.2, abs=0.01)


@pytest.mark.slow
def test_the_headline_counts_events():
    values = plan(predictors=10, auc=0.8, prevalence=0.2).to_dict()
    rows = values["rows_needed"]["estimate"]
    assert (values["family"], values["events_needed"]) == ("logistic", round(0.2 * rows))
    assert f"{rows} rows, with {round(0.2 * rows)} events" in values["headline"]
    assert "±" not in values["headline"]
    assert [case["auc"] for case in values["if_weaker"]] == [0.76, 0.71]
    assert rows < values["if_weaker"][0]["rows"] < values["if_weaker"][1]["rows"]


def test_a_weak_signal_takes_the_rows_of_a_linear_model_with_its_r2():
    found = plan(predictors=6, auc=0.56, prevalence=0.5)
    assert found.rows == pytest.approx(plan(6, found.population.r2).rows, rel=0.04)


def test_a_draw_that_stands_for_millions_of_rows_is_still_fitted_closely():
    found = plan(predictors=3, auc=0.51, prevalence=0.1)
    assert found.rows == pytest.approx(plan(3, 0.001).rows * 0.001 / found.population.r2, rel=0.05)


def test_rileys_criteria_and_events_per_parameter():
    """His example has 24 parameters, a prevalence of 0.174 and a Cox–Snell R² of 0.288."""
    found = plan(predictors=24, auc=0.89, prevalence=0.174)
    assert found.population.risks.cox_snell == pytest.approx(0.288, abs=0.001)
    rules = {rule.key: rule.rows for rule in found.rules_of_thumb}
    expected = {"ten_per_parameter": 1380, "riley_1": 623, "riley_2": 662, "riley_3": 221}
    assert rules == pytest.approx(expected, abs=2)


def test_one_effect_comes_to_hsiehs_formula_where_the_signal_is_weak():
    z = stats.norm.ppf([0.975, 0.95]).sum()
    hsieh = z**2 / (0.5 * 0.5 * math.log(1.5) ** 2)
    found = plan(predictors=3, auc=0.51, prevalence=0.5, odds_ratio=1.5, power=0.95)
    assert found.power[1].rows == math.ceil(hsieh) == 317
