"""The definition itself, by Monte Carlo: Var(mean) = σ²/n_eff. Every row has σ = 1."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from core import effective_size
from core.ess.calculator import cluster_design, series_design, weights_design
from core.ess.matrix import matrix_size
from core.sample.simulate import autoregress

pytestmark = pytest.mark.slow

REPEATS = 8_000  # a variance from this many means has a standard error of 1.6%
ESTIMATES = 120


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def variance_of_mean(samples, weights=None):
    return np.average(samples, axis=0, weights=weights).var()


def estimated_variance(samples, roles, **columns):
    """1/n_eff and the squared standard error, each averaged over samples."""
    results = [
        effective_size(pd.DataFrame({"y": values, **columns}), "y", **roles)
        for values in samples.T[:ESTIMATES]
    ]
    return np.mean([(1 / result.ess, result.standard_error**2) for result in results], axis=0)


def clustered(rng, codes, icc):
    shared = rng.normal(size=(codes.max() + 1, REPEATS))[codes]
    return np.sqrt(icc) * shared + np.sqrt(1 - icc) * rng.normal(size=shared.shape)


def test_weights(rng):
    weights, samples = rng.lognormal(size=200), rng.normal(size=(200, REPEATS))
    truth = variance_of_mean(samples, weights)
    assert 1 / weights_design(weights).ess == approx(truth, rel=0.05)
    assert estimated_variance(samples, {"weights": "w"}, w=weights) == approx(truth, rel=0.15)


@pytest.mark.parametrize(("rows", "rho"), [(10, 0.9), (200, 0.7), (51, -0.5), (40, 0.9999999)])
def test_planned_series(rng, rows, rho):
    samples = autoregress(rng.normal(size=(rows, REPEATS)), rho)
    assert 1 / series_design(rows, rho).ess == approx(variance_of_mean(samples), rel=0.05)


@pytest.mark.parametrize("weighted", [False, True])
def test_observed_series(rng, weighted):
    samples = autoregress(rng.normal(size=(1000, REPEATS)), 0.6)
    weights = rng.lognormal(0, 0.7 * weighted, 1000)
    found = estimated_variance(samples, {"time": "t", "weights": "w"}, t=range(1000), w=weights)
    assert found == approx(variance_of_mean(samples, weights), rel=0.15)


def test_several_rows_at_each_time(rng):
    times = np.repeat(np.arange(400), 3)
    common = autoregress(rng.normal(size=(400, REPEATS)), 0.5)[times]
    samples = np.sqrt(0.5) * (common + rng.normal(size=common.shape))
    found = estimated_variance(samples, {"time": "t"}, t=times)
    assert found == approx(variance_of_mean(samples), rel=0.2)


def test_chains(rng):
    samples = np.vstack([autoregress(rng.normal(size=(300, REPEATS)), 0.5) for _ in range(4)])
    found = estimated_variance(samples, {"chain": "c"}, c=np.repeat(range(4), 300))
    assert found == approx(variance_of_mean(samples), rel=0.1)


def test_planned_clusters(rng):
    samples = clustered(rng, np.repeat(np.arange(12), 8), 0.25)
    assert 1 / cluster_design(12, 8, 0.25).ess == approx(variance_of_mean(samples), rel=0.05)


@pytest.mark.parametrize("weighted", [False, True])
def test_observed_clusters_of_unequal_size(rng, weighted):
    codes = np.repeat(np.arange(60), rng.integers(2, 20, 60))
    samples, weights = clustered(rng, codes, 0.3), rng.lognormal(0, 0.6 * weighted, len(codes))
    found = estimated_variance(samples, {"group": "g", "weights": "w"}, g=codes, w=weights)
    assert found == approx(variance_of_mean(samples, weights), rel=0.1)


def test_one_cluster_that_dwarfs_the_rest(rng):
    """The linearised variance is many times too small here."""
    codes = np.repeat(np.arange(21), [400] + [5] * 20)
    samples = clustered(rng, codes, 0.3)
    found = estimated_variance(samples, {"group": "g"}, g=codes)
    assert found == approx(variance_of_mean(samples), rel=0.3)


def test_copied_rows(rng):
    codes = rng.permutation(np.repeat(np.arange(60), rng.integers(1, 6, 60)))
    samples = rng.normal(size=(60, REPEATS))[codes]
    found = estimated_variance(samples, {}, x=rng.normal(size=60)[codes])
    assert found == approx(variance_of_mean(samples), rel=0.1)


def test_matrix(rng):
    mixing = rng.uniform(-0.3, 1, size=(25, 40))
    covariance, samples = mixing @ mixing.T, mixing @ rng.normal(size=(40, REPEATS))
    result = matrix_size(covariance)
    assert samples.var() / result.ess == approx(variance_of_mean(samples), rel=0.05)
    assert result.standard_error**2 == approx(variance_of_mean(samples), rel=0.05)
