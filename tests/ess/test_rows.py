"""Weights, series, clusters and copies, on the inputs that trip up other tools."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from statsmodels.tsa.stattools import acf

from core import InputError, effective_size, read_table
from core.ess.calculator import ar1_ess
from core.ess.clusters import one_way_anova
from core.ess.weights import kish_ess
from core.report.figures.ess import ess_figures
from core.rows.autoregression import autocorrelations
from core.sample.simulate import autoregress


def normals(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def measure(y, **roles):
    """Each keyword is a role and its column. Whatever the result, it must be fit to show."""
    result = effective_size(pd.DataFrame({"y": y, **roles}), "y", **{r: r for r in roles})
    json.dumps(result.to_dict(), allow_nan=False)
    assert result.ess is not None or result.notes
    assert "nan" not in str(result).split()
    ess_figures(result)
    return result


def says(result, words):
    return any(words in note for note in result.notes)


def test_kish_at_its_extremes():
    assert kish_ess([3] * 7) == approx(7)
    assert kish_ess([1, 0, 0]) == 1
    assert kish_ess([1e300, 2e300]) == approx(kish_ess([1e-300, 2e-300])) == approx(1.8)


def test_zero_weights_are_as_deleted_rows_and_a_negative_one_is_refused():
    y, weights = normals(32), np.r_[np.zeros(10), np.exp(normals(22, seed=1))]
    with_zeros, deleted = measure(y, weights=weights), measure(y[10:], weights=weights[10:])
    assert with_zeros.to_dict() | {"notes": 0} == deleted.to_dict() | {"notes": 0}
    assert with_zeros.n == 22
    assert says(with_zeros, '10 rows where "weights" is 0')

    weights[14] = -1
    frame = read_table(pd.DataFrame({"y": y, "w": weights}).to_csv(index=False).encode()).frame
    with pytest.raises(InputError, match=r'"w" holds -1 in row 16\b'):
        effective_size(frame, weights="w")


@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([0, 0], "no weight above 0"),
        ([1, np.inf], "row 2"),
        (["1", "heavy"], 'row 2 holds "heavy"'),
    ],
)
def test_unusable_weights(weights, message):
    with pytest.raises(InputError, match=message):
        effective_size(pd.DataFrame({"w": weights}), weights="w")


def test_heavy_weights_on_extreme_values_widen_the_standard_error():
    y = normals(2000)
    result = measure(y, weights=np.exp(y))
    assert result.estimates["design"] < 0.7 * result.ess
    assert result.standard_error / result.naive_se == approx(
        (2000 / result.estimates["design"]) ** 0.5
    )
    assert says(result, "unusual values")


def test_one_dominant_weight_gives_no_standard_error():
    result = measure(normals(20), weights=[1e9] + [1] * 19)
    assert result.ess == approx(1)
    assert result.standard_error is None


@pytest.mark.parametrize("arrange", ["adjacent", "stacked", "shuffled"])
@pytest.mark.parametrize("columns", [1, 4])
def test_twenty_rows_copied_five_times_are_worth_twenty(arrange, columns):
    rows = np.repeat(np.arange(20), 5) if arrange == "adjacent" else np.tile(np.arange(20), 5)
    if arrange == "shuffled":
        rows = np.random.default_rng(0).permutation(rows)
    frame = pd.DataFrame(normals(20, columns)[rows], columns=list("yabc")[:columns])
    result = effective_size(frame, "y")
    assert (result.ess, result.structure) == (approx(20), "copies")
    assert effective_size(frame, "y", find_copies=False).structure in ("series", "independent")
    assert effective_size(frame.assign(g=rows), "y", group="g").ess == approx(20, rel=0.05)


def test_rows_that_tie_by_chance_are_not_copies():
    rng = np.random.default_rng(0)
    ratings = pd.DataFrame(rng.integers(1, 6, (300, 4)), columns=list("yabc"))
    score = pd.Series(rng.integers(0, 40, 300))
    for frame in (
        ratings,
        ratings[["y"]],
        ratings[["y"]].assign(label=ratings["y"].map(dict(enumerate("-ecabd")))),
        pd.DataFrame({"y": score, "z": (score - 20) / 7, "lost": 40 - score}),
    ):
        assert effective_size(frame, "y").ess > 200


def test_repeats_of_a_series_are_still_a_series():
    rows = np.repeat(np.arange(500), 3)
    frame = pd.DataFrame(autoregress(normals(500, 2), 0.8)[rows], columns=["y", "x"])
    assert effective_size(frame, "y").ess == approx(ar1_ess(500, 0.8), rel=0.5)


def test_negative_autocorrelation_is_worth_more_than_n_and_says_why():
    results = [measure(autoregress(normals(1000, seed=seed), -0.5)) for seed in range(15)]
    assert np.median([result.ess for result in results]) == approx(3000, rel=0.15)
    assert all(says(result, "errors cancel") for result in results)


def test_independent_rows_are_never_worth_more_than_n_by_luck():
    sizes = np.array([measure(normals(200, seed=seed)).ess for seed in range(60)])
    assert (sizes > 200.001).mean() <= 0.1
    assert np.median(sizes) > 170


def test_strict_alternation_is_capped():
    result = measure([0, 1] * 50)
    assert (result.ess, result.caution) == (approx(200), "capped")
    assert says(result, "capped")


@pytest.mark.parametrize("roles", [{}, {"group": np.arange(100) % 10}])
def test_equal_values_have_no_effective_size(roles):
    result = measure([0.1] * 100, **roles)
    assert result.ess is None
    assert says(result, "no spread")


@pytest.mark.parametrize("y", [np.arange(50.0), normals(200) + np.linspace(0, 3, 200)])
def test_a_trend_is_called_a_trend(y):
    result = measure(y)
    assert result.caution == "trend"
    assert "has a trend" in result.sentence


def test_a_short_series_is_called_too_short():
    assert measure(normals(6)).ess is None
    for y in (normals(6), normals(20), np.cos(np.linspace(0, 2 * np.pi, 80))):
        assert "too short" in str(measure(y))
    assert measure(autoregress(normals(500), 0.5)).caution is None


def test_the_range_usually_holds_the_truth():
    truth = ar1_ess(300, 0.6)
    ranges = [measure(autoregress(normals(300, seed=s), 0.6)).likely_range for s in range(80)]
    assert 0.75 <= np.mean([low <= truth <= high for low, high in filter(None, ranges)]) <= 0.97


def test_a_time_column_puts_the_rows_in_order():
    y, order = autoregress(normals(200), 0.8), np.random.default_rng(0).permutation(200)
    days = pd.date_range("2020-01-01", periods=200)
    for time in (np.arange(200), days, days.strftime("%Y-%m-%d"), days.to_period("D")):
        assert measure(y[order], time=time[order]).ess == approx(measure(y).ess)
    with pytest.raises(InputError, match='row 1 holds "spring"'):
        measure([1, 2], time=["spring", "autumn"])


@pytest.mark.parametrize(("shift", "scale"), [(1e9, 1), (0, 1e-17), (0, 1e200)])
@pytest.mark.parametrize("roles", [{}, {"group": np.arange(300) // 10}])
def test_units_change_nothing(shift, scale, roles):
    y = autoregress(normals(300), 0.7)
    plain, moved = measure(y, **roles), measure(shift + scale * y, **roles)
    assert moved.estimates == approx(plain.estimates, rel=1e-5)
    assert moved.standard_error / scale == approx(plain.standard_error, rel=1e-5)


def test_missing_values_are_counted():
    y = normals(100)
    y[[3, 50]] = np.nan
    result = measure(y)
    assert result.n == 98
    assert says(result, '2 rows where "y" is missing')


def test_groups_at_their_extremes():
    y = normals(60)
    assert measure(y, group=["a"] * 60).ess is None
    assert measure(y, group=np.arange(60)).ess == approx(60)
    assert measure([1, 2, 3] * 20, group=np.arange(60) // 3).ess == approx(60)


def test_a_panel_is_grouped():
    y, group = autoregress(normals(200), 0.8), np.arange(200) // 10
    assert measure(y, group=group, time=np.arange(200) % 10).ess == measure(y, group=group).ess


@pytest.mark.parametrize(
    ("roles", "message"),
    [
        ({"column": "hieght"}, 'Did you mean "height"'),
        ({}, 'Say which column.*"height", "mass"'),
        ({"column": "mass", "weights": "mass"}, "two roles"),
        ({"column": "kind"}, "must hold finite numbers"),
        ({"chain": "kind", "weights": "mass"}, "cannot be combined"),
    ],
)
def test_unusable_choices(roles, message):
    frame = pd.DataFrame({"height": normals(30), "mass": normals(30) ** 2, "kind": ["a", "b"] * 15})
    with pytest.raises(InputError, match=message):
        effective_size(frame, **roles)


def test_a_result_shows_itself_with_names_as_text():
    result = effective_size(pd.DataFrame({"<b>x</b>": autoregress(normals(400), 0.5)}))
    assert repr(result).startswith("400 rows are worth about")
    assert "Standard error, corrected" in str(result)
    assert "Standard error, naive" in str(result)
    assert "&lt;b&gt;x" in result._repr_html_()
    assert "<b>" not in result._repr_html_()
    assert "<b>" not in ess_figures(result)["trace"].layout.yaxis.title.text


def test_anova_of_a_matrix_matches_scipy():
    codes, values = np.repeat([0, 2, 5], [4, 9, 7]), normals(20, 3)
    expected = stats.f_oneway(*(values[codes == code] for code in (0, 2, 5)))
    assert one_way_anova(codes, values).p_value == approx(expected.pvalue)


@pytest.mark.parametrize("lags", [3, 40])
def test_autocorrelations_of_a_matrix_match_statsmodels(lags):
    values = autoregress(normals(64, 2), 0.5)
    assert autocorrelations(values, lags)[:, 1] == approx(acf(values[:, 1], nlags=lags))
