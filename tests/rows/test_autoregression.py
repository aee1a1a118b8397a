"""The one autoregressive filter, against its mathematics."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import solve_toeplitz, toeplitz
from statsmodels.tsa.arima_process import arma_acf

from core.rows.autoregression import Autoregression, autocorrelations
from core.sample.simulate import autoregress


def test_the_fit_is_yule_and_walkers():
    values = autoregress(np.random.default_rng(0).standard_normal(300), 0.6)
    rho = autocorrelations(values, 4)
    fitted = Autoregression.yule_walker(rho)
    assert_allclose(fitted.coefficients, solve_toeplitz(rho[:-1], rho[1:]))


@pytest.mark.parametrize("coefficients", [[0.8], [0.5, -0.3, 0.4]])
def test_the_filter_leaves_independent_rows_of_one_variance_in_every_series(coefficients):
    correlations = arma_acf(np.r_[1, -np.array(coefficients)], [1], 6)
    process = Autoregression.yule_walker(correlations[: len(coefficients) + 1])
    two_series = np.kron(np.eye(2), toeplitz(correlations))
    matrix = process.filtered(np.eye(12), np.arange(12) % 6)
    assert_allclose(matrix @ two_series @ matrix.T, process.unexplained * np.eye(12), atol=1e-12)
