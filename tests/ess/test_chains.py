"""MCMC draws in each layout, and the input on which arviz-stats fails in silence."""

import json

import numpy as np
import pandas as pd
import pytest
from arviz_stats.base import array_stats
from pytest import approx

from core import InputError, effective_size, read_table
from core.ess.chains import focus_on
from core.ess.examples import example_chains
from core.report.figures.ess import ess_figures
from core.sample.simulate import autoregress


def chains(rho=0.5, draws=500):
    """(draw, chain)"""
    return autoregress(np.random.default_rng(0).normal(size=(draws, 4)), rho)


def long(values):
    return pd.DataFrame({"chain": np.repeat([1, 2, 3, 4], len(values)), "mu": values.T.ravel()})


def measure(frame, **options):
    result = effective_size(frame, **{"chain": "chain"} | options)
    json.dumps(result.to_dict(), allow_nan=False)
    assert ess_figures(result)
    assert "R-hat" in str(result)
    return result


def test_every_layout_gives_arviz_values():
    values = chains(0.9)
    table = long(values).assign(draw=np.tile(np.arange(500), 4))
    stacked = table.assign(other=table["mu"] * 2).melt(["chain", "draw"], var_name="Parameter")
    expected = {
        "mean": array_stats.ess(values.T, method="mean"),
        "bulk": array_stats.ess(values.T, method="bulk"),
        "tail": array_stats.ess(values.T, method="tail", prob=(0.05, 0.95)),
        "rhat": array_stats.rhat(values.T),
    }
    for result in (
        measure(table),
        measure(table.sample(frac=1, random_state=0), chain=None),
        measure(stacked),
        measure(pd.DataFrame(values, columns=list("abcd")), chain=list("abcd")),
        measure([pd.DataFrame({"mu": chain}) for chain in values.T], chain=None),
    ):
        assert result.n == 2000
        assert result.standard_error == approx(array_stats.mcse(values.T))
        assert result.estimates == approx({key: float(value) for key, value in expected.items()})


def test_cmdstan_files(shared):
    paths = sorted((shared / "formats").glob("logistic_output_*.csv"))
    result = measure([read_table(path).frame for path in paths], chain=None)
    found = {parameter.name: parameter for parameter in result.evidence.parameters}
    assert list(found) == ["lp__", "beta.1", "beta.2"]
    draws = np.array([pd.read_csv(path, comment="#")["beta.1"] for path in paths])
    assert found["beta.1"].ess_bulk == approx(array_stats.ess(draws))
    alone = measure(read_table(paths[0]).frame, chain=None)
    assert alone.estimates["rhat"] is None
    assert "R-hat needs at least two chains." in alone.notes


@pytest.mark.parametrize("jitter", [0, 1e-12])
def test_a_stuck_chain_is_named(jitter):
    values = chains()
    values[:, 2] *= jitter
    result = measure(long(values).assign(fine=chains().T.ravel()))
    assert result.ess is None
    assert '"mu": chain 3 is stuck' in result.notes[0]


def test_chains_each_at_its_own_constant():
    result = measure(long(np.ones((100, 1)) * [1, 2, 3, 4]))
    assert result.ess is None
    assert "chains 1, 2, 3 and 4 are stuck" in result.notes[0]


def test_a_constant_gets_no_size_and_does_not_hide_the_others():
    table = long(chains()).assign(fixed=0.1)
    assert measure(table, column="fixed").ess is None
    assert measure(table).column == "mu"
    assert 'There is no effective size for "fixed": it never changes.' in measure(table).notes


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_missing_or_infinite_draw(bad):
    table = long(chains())
    table.loc[6, "mu"] = bad
    assert "missing or infinite" in measure(table).notes[0]
    with pytest.raises(InputError, match="row 7"):
        measure(table, column="mu")


def test_short_chains_get_no_size():
    assert effective_size(long(chains()).iloc[:-499], chain="chain").ess is None
    result = measure(long(chains(draws=6)))
    assert result.ess is None
    assert "too short" in result.notes[0]


def test_the_cap_is_labelled():
    result = measure(long(chains(-0.9, 1000)))
    assert (result.ess, result.caution) == (approx(4000 * np.log10(4000)), "capped")


def test_tiny_units_are_not_taken_for_a_constant():
    assert measure(long(1e-17 * chains(0.9))).ess == approx(measure(long(chains(0.9))).ess)


def test_a_quantile_at_the_largest_value_gets_no_size():
    (parameter,) = measure(long((chains() > 0).astype(float))).evidence.parameters
    assert parameter.ess_mean < 2000
    assert parameter.ess_q95 is None


def test_chains_that_disagree_say_so_in_the_sentence():
    assert "not converged" in measure(long(chains() + np.array([0, 0, 0, 3]))).sentence


def test_unequal_chains_are_cut_to_the_shortest():
    result = measure(long(chains()).iloc[:-100])
    assert result.n == 1600
    assert any("Chain 4 has 400 draws" in note for note in result.notes)


def test_files_that_do_not_belong_together():
    first, second, *_ = example_chains()
    with pytest.raises(InputError, match='Chain 2 has no column "beta"'):
        effective_size([first, second.drop(columns="beta")])
    with pytest.raises(InputError, match="very same draws"):
        effective_size([first, second, first])


def test_focus_on_another_parameter():
    result = effective_size(example_chains())
    assert result.column == "sigma"
    assert (
        focus_on(result, "alpha").to_dict()["estimates"]
        == (effective_size(example_chains(), "alpha").to_dict()["estimates"])
    )


def test_saved_warm_up_is_left_out_and_divergences_are_counted():
    table = long(chains()).rename(columns={"mu": "lp__"})
    draw = np.tile(np.arange(500), 4)
    table["stepsize__"] = np.where(draw < 200, 1 / (draw + 1), 0.37)
    table["divergent__"] = np.isin(draw, [5, 300]).astype(int)
    expected = measure(long(chains()[200:])).ess
    for result in (measure(table), measure([c for _, c in table.groupby("chain")], chain=None)):
        assert (result.n, result.ess) == (1200, approx(expected))
        assert "Left out: 800 draws of warm-up." in result.notes
        assert "4 of the draws as divergent" in result.notes[-1]
    assert measure(table.assign(stepsize__=chains().ravel())).n == 2000
