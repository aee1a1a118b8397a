"""Robust errors against their definition with whole n by n matrices, and on wide models."""

import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.special import stdtrit

from core import arrays
from core.diagnostics import robust


def factor_model(rng, rows, levels, units):
    """The influence, basis, residuals and bounds of a fit to two factors, with unit effects."""
    codes = (rng.permutation(np.arange(rows) % levels) for _ in range(2))
    x = np.column_stack([np.ones(rows), *(np.eye(levels)[each][:, 1:] for each in codes)])
    bounds = np.r_[0, np.sort(rng.choice(np.arange(1, rows), units - 1, replace=False)), rows]
    basis, triangle = np.linalg.qr(x)
    y = rng.normal(size=rows) + 2 * rng.normal(size=units).repeat(np.diff(bounds))
    return basis @ np.linalg.inv(triangle).T, basis, y - basis @ (basis.T @ y), bounds


@pytest.mark.parametrize(("levels", "units"), [(2, 7), (12, 30), (5, 90)])
@pytest.mark.parametrize("piece", [arrays._PIECE, 300])
def test_errors_and_degrees_of_freedom_follow_the_definition(
    rng, monkeypatch, levels, units, piece
):
    monkeypatch.setattr(arrays, "_PIECE", piece)
    influence, basis, residuals, bounds = model = factor_model(rng, 90, levels, units)
    member = np.eye(units)[np.arange(units).repeat(np.diff(bounds))]
    shared = robust._shared_noise(basis[:, 0], residuals, bounds)
    assert (shared > 0) == (units < 90)
    noise = np.eye(90) + shared * member @ member.T / 90
    errors, dfs = [], []
    for a in influence.T:
        whole = a[:, None] * member
        left = whole - basis @ (basis.T @ whole)
        true, seen = (np.diag(each.T @ noise @ each) for each in (whole, left))
        errors.append(np.sqrt((residuals @ whole) ** 2 @ (true / seen)))
        size = (whole**2).sum(axis=0)
        scaled = left * np.sqrt(size / (left**2).sum(axis=0))
        even = [each.sum() ** 2 / (each @ each) for each in (true, size)]
        dfs.append(size.sum() ** 2 / ((scaled.T @ scaled) ** 2).sum() * min(even[0] / even[1], 1))
    found = robust.robust_errors(*model)
    assert_allclose(found.standard_error, errors, rtol=1e-9)
    assert_allclose(found.df, np.maximum(dfs, 1), rtol=1e-9)


def test_comparing_only_the_heaviest_units_leaves_the_intervals_as_they_are(rng, monkeypatch):
    model = factor_model(rng, 600, 30, 150)
    exact = robust.robust_errors(*model)
    monkeypatch.setattr(robust, "_PAIR_WORK", 1)
    assert_allclose(stdtrit(robust.robust_errors(*model).df, 0.975), stdtrit(exact.df, 0.975), 2e-3)


def test_a_wide_model_takes_little_memory(rng):
    model = factor_model(rng, 1200, 200, 60)
    tracemalloc.start()
    robust.robust_errors(*model)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 60e6  # a matrix of coefficients by coefficients for each would take 500 MB
