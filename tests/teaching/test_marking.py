from dataclasses import replace

import numpy as np
import pytest

from core import Simulation, simulate
from core.check import Stages
from core.studies.verdict_map import TOO_FEW, map_verdicts
from core.teaching.marking import mark
from core.teaching.presets import PRESETS
from core.teaching.repeat import replicas

CURVED = Simulation(
    rows=60, candidates=4, true_terms=2, curvature=0.5, correlation=0.4, predictor_noise=0.5
)


@pytest.mark.parametrize(
    "structure", [{}, {"weight_spread": 1.0}, {"cluster_size": 5}, {"autocorrelation": 0.7}]
)
def test_the_lab_draws_the_curves_of_the_real_check(structure):
    recipe = replace(CURVED, **structure)
    simulated = simulate(recipe)
    checked = Stages(simulated.frame, simulated.settings).curves
    np.testing.assert_array_equal(
        mark(recipe).curves.cross_validation.d, checked.cross_validation.d
    )


def test_the_true_error_of_each_model_matches_a_refit_scored_on_new_rows():
    marked = mark(CURVED)
    own, new = simulate(CURVED).frame, simulate(replace(CURVED, rows=100_000, seed=1)).frame

    def design(frame, terms):
        columns = [
            (frame[term.sources[0]] - own[term.sources[0]].mean())
            ** (2 if term.function == "square" else 1)
            for term in terms
        ]
        return np.column_stack([np.ones(len(frame)), *columns])

    for k, error in enumerate(marked.true_error):
        terms = marked.curves.order[:k]
        fitted = np.linalg.lstsq(design(own, terms), own["y"])[0]
        losses = (new["y"] - design(new, terms) @ fitted) ** 2
        assert error == pytest.approx(losses.mean(), abs=4 * losses.sem())


def test_real_terms_are_told_from_garbage():
    marked = mark(CURVED)
    names = np.array([term.name for term in marked.curves.order])
    assert set(names[marked.models.real]) == {"x1", "x2", "x1²"}
    assert marked.real_terms == 3
    assert marked.models.garbage(8) == 5


@pytest.mark.parametrize("name", ["a", "b", "c"])
@pytest.mark.slow
def test_a_preset_gives_its_shape_in_nine_seeds_of_ten(name):
    shapes = [mark(each).curves.shape for each in replicas(PRESETS[name].simulation, 200)]
    assert shapes.count(name) >= 180


@pytest.mark.slow
def test_the_noise_preset_shows_no_signal_in_nine_seeds_of_ten():
    noise = PRESETS["noise"].simulation
    found = map_verdicts(noise, 200, rows=[noise.rows], noise=[noise.noise])
    counts = found.counts[noise.rows, noise.noise]
    assert counts["no signal"] + counts[TOO_FEW] >= 180
    assert counts["sufficient"] == 0
