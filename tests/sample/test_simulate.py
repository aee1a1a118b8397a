from dataclasses import replace

import numpy as np
import pytest
import statsmodels.api as sm

from core import InputError, Simulation, simulate
from core.sample.simulate import PATTERNS, population

AWKWARD = Simulation(
    rows=100_000, candidates=4, true_terms=2, correlation=0.5, curvature=0.4, predictor_noise=0.7
)


def columns(simulation):
    frame = simulate(simulation).frame
    return frame[list(simulation.names)].to_numpy(), frame["y"].to_numpy()


@pytest.mark.parametrize("pattern", PATTERNS)
def test_the_response_has_variance_one_and_noise_is_a_ratio(pattern):
    truth = population(replace(AWKWARD, pattern=pattern, noise=2.0))
    assert truth.variance == pytest.approx(1)
    assert truth.noise**2 == pytest.approx(4 / 5)


def test_patterns_name_their_real_terms():
    recipe = Simulation(candidates=5, true_terms=2)
    assert population(recipe).real == ("x1", "x2")
    assert population(replace(recipe, pattern="dense")).real == recipe.names
    assert population(replace(recipe, true_terms=9)).real == recipe.names
    first, second = np.abs(population(replace(recipe, pattern="tapering")).coefficients[:2])
    assert second == pytest.approx(0.7 * first)


def test_pure_noise_has_nothing_to_explain():
    truth = population(Simulation(true_terms=0, pattern="dense", curvature=0.5, noise=2.0))
    assert truth.real == ()
    assert truth.floor == truth.variance == 1.0


def test_the_floor_is_the_noise_when_predictors_are_exact():
    assert population(replace(AWKWARD, predictor_noise=0.0)).floor == pytest.approx(0.49 / 1.49)


def test_the_floor_is_what_least_squares_reaches_with_very_many_rows():
    x, y = columns(AWKWARD)
    residual = np.linalg.lstsq(np.column_stack([np.ones(len(y)), x, x**2]), y)[1][0] / len(y)
    assert population(AWKWARD).floor == pytest.approx(residual, rel=0.015)
    assert residual > 2 * population(AWKWARD).noise ** 2


def test_the_exact_error_of_any_model_matches_new_rows():
    x, y = columns(AWKWARD)
    random = np.random.default_rng(1)
    intercept, (linear, squares) = random.normal(size=6), 0.3 * random.normal(size=(2, 6, 4))
    losses = (y[:, None] - intercept - x @ linear.T - x**2 @ squares.T) ** 2
    gap = population(AWKWARD).error(intercept, linear, squares) - losses.mean(axis=0)
    assert np.all(np.abs(gap) < 4 * losses.std(axis=0) / np.sqrt(len(y)))


@pytest.mark.parametrize("structure", [{}, {"cluster_size": 7}, {"autocorrelation": 0.8}])
def test_more_rows_and_candidates_extend_the_same_sample(structure):
    small = Simulation(rows=30, candidates=5, predictor_noise=0.3, weight_spread=1.0, **structure)
    before = simulate(small).frame
    after = simulate(replace(small, rows=90, candidates=30)).frame.loc[:29, before.columns]
    np.testing.assert_allclose(after.select_dtypes("number"), before.select_dtypes("number"))


@pytest.mark.parametrize("field", ["correlation", "predictor_noise", "autocorrelation"])
def test_a_small_move_changes_the_sample_a_little(field):
    before, after = columns(Simulation()), columns(Simulation(**{field: 0.001}))
    assert 0 < np.abs(before[0] - after[0]).max() < 0.2


def test_seeds_give_unrelated_samples():
    first, second = (columns(Simulation(rows=5000, seed=seed))[1] for seed in (0, 1))
    assert abs(np.corrcoef(first, second)[0, 1]) < 0.05


def test_rows_have_the_stated_autocorrelation():
    x, y = columns(Simulation(rows=50_000, candidates=2, autocorrelation=0.8))
    for series in (x[:, 0], y):
        assert np.corrcoef(series[1:], series[:-1])[0, 1] == pytest.approx(0.8, abs=0.01)
        assert np.corrcoef(series[5:], series[:-5])[0, 1] == pytest.approx(0.8**5, abs=0.03)
    assert x.var() == pytest.approx(1, abs=0.04)


def test_clusters_have_the_stated_icc_and_are_independent_of_each_other():
    y = columns(Simulation(rows=60_000, candidates=2, cluster_size=3, icc=0.3))[1].reshape(-1, 3)
    assert np.corrcoef(y[:, 0], y[:, 2])[0, 1] == pytest.approx(0.3, abs=0.02)
    panel = Simulation(rows=60_000, candidates=2, cluster_size=3, autocorrelation=0.9)
    y = columns(panel)[1].reshape(-1, 3)
    assert np.corrcoef(y[:-1, 2], y[1:, 0])[0, 1] == pytest.approx(0, abs=0.02)


def test_the_settings_declare_the_structure():
    simulated = simulate(
        Simulation(weight_spread=1.0, cluster_size=4, autocorrelation=0.5, curvature=0.2)
    )
    settings = simulated.settings
    assert list(simulated.frame.columns[-3:]) == [settings.weights, settings.group, settings.time]
    assert settings.functions == ("square",)
    assert simulated.frame[settings.group].nunique() == 13


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("rows", 10**9),
        ("rows", 10**400),
        ("rows", 50.5),
        ("candidates", 0),
        ("noise", float("nan")),
        ("noise", "1"),
        ("correlation", 1.0),
        ("seed", -1),
        ("pattern", "wavy"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_recipe_is_refused_by_name(field, value):
    with pytest.raises(InputError, match=field):
        Simulation(**{field: value})


def test_a_recipe_of_the_last_release_gives_the_same_sample():
    recipe = Simulation(80, 4, 2, "tapering", 0.3, 0.2, 0.5, 0.1, 0.4, 5, 0.3, 0.2, 7)
    assert simulate(recipe).frame.loc[79, ["y", "x4"]].tolist() == pytest.approx(
        [-1.25708343384902, -0.7919032518545175], rel=1e-12
    )


@pytest.mark.parametrize("more", [{}, {"predictor_noise": 0.7}, {"true_terms": 0}])
def test_a_yes_no_response_has_its_prevalence_and_its_exact_brier_scores(more):
    recipe = Simulation(100_000, 4, correlation=0.3, noise=1.0, prevalence=0.2, **more)
    drawn = simulate(recipe)
    y, x = drawn.frame["y"], sm.add_constant(drawn.frame[list(recipe.names)].to_numpy())
    assert set(y) == {0, 1}
    assert y.mean() == pytest.approx(0.2, abs=0.004)
    best = sm.Logit(y, x).fit(disp=0).params.to_numpy()
    if not recipe.predictor_noise:
        assert best[1:] == pytest.approx(drawn.truth.coefficients, abs=0.04)
    assert drawn.truth.error(best[0], best[1:]) == pytest.approx(drawn.truth.floor, rel=0.001)
    for model in (best, np.array([-1, 0.5, 0, 0, 2])):
        brier = ((y - 1 / (1 + np.exp(-x @ model))) ** 2).mean()
        assert drawn.truth.error(model[0], model[1:]) == pytest.approx(brier, rel=0.02)


def test_a_yes_no_response_keeps_the_recipes_predictors_and_refuses_curvature():
    plain, yes_no = (simulate(Simulation(prevalence=share)).frame for share in (0.0, 0.3))
    assert plain.drop(columns="y").equals(yes_no.drop(columns="y"))
    with pytest.raises(InputError, match="no curvature"):
        Simulation(prevalence=0.3, curvature=0.5)
