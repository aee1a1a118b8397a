"""The Lab's marking and comparison, for a yes/no response."""

from dataclasses import replace

import numpy as np
import pytest

from core import InputError, Simulation, check, example_table, simulate
from core.studies.methods import choices, compare_methods
from core.teaching.figures import lab
from core.teaching.marking import mark

RECIPE = Simulation(rows=300, candidates=6, noise=1.0, prevalence=0.3)


def test_the_true_error_is_the_brier_score_on_fresh_rows():
    marked, fresh = mark(RECIPE), simulate(replace(RECIPE, rows=100_000, seed=1)).frame
    fitted = marked.sample.design.unscaled(marked.curves.path.coefficients(6))
    risks = 1 / (1 + np.exp(-fitted[:, :1] - fitted[:, 1:] @ fresh.iloc[:, 1:].to_numpy().T))
    brier = ((risks - fresh["y"].to_numpy()) ** 2).mean(axis=1)
    assert marked.true_error == pytest.approx(brier, rel=0.015)
    assert "Brier score" in lab.reading(marked)
    low, high = lab.error_against_truth(marked).layout.yaxis.range
    assert low < marked.truth.floor < marked.true_error.max() < high < 0.5


def test_every_method_claims_a_brier_score():
    marked = mark(replace(RECIPE, rows=2000))
    for method, (k, claimed) in choices(marked).items():
        assert claimed == pytest.approx(marked.true_error[k], rel=0.1), method


def test_samples_without_an_event_are_left_out_of_a_comparison():
    assert 0 < compare_methods(Simulation(15, 3, prevalence=0.05), 12).repeats < 12
    with pytest.raises(InputError, match="both outcomes"):
        compare_methods(Simulation(8, 3, prevalence=0.001), 2)


def test_the_worked_example_finds_its_three_real_terms():
    frame = example_table("hospital").frame
    values = check(frame, "Readmitted").to_dict()
    assert values["family"] == "logistic"
    assert set(values["model"]["coefficients"]) == set(frame.columns[1:4])
