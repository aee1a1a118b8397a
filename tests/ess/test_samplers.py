"""Files as Stan, BEAST, MrBayes and JAGS write them give the result of their bare draws."""

import json

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from core import InputError, effective_size, read_table
from core.ess.chain_tables import parameter_names
from core.sample.simulate import autoregress
from launcher.cli import main

DRAWS = 200


def chains(count=2, names=("posterior", "rate"), apart=0.0):
    values = np.random.default_rng(1).normal(size=(count, DRAWS, len(names)))
    values[:, 0] = 0
    return [
        pd.DataFrame(autoregress(each, 0.4) + apart * number, columns=list(names)).round(6)
        for number, each in enumerate(values)
    ]


def read(text):
    return read_table(text.encode()).frame


def log(chain, counter, steps, top):
    table = pd.concat([pd.Series(steps, name=counter), chain], axis=1)
    return top + table.to_csv(sep="\t", index=False)


def assert_same(result, bare):
    expected = effective_size(bare, burn_in=0)
    assert result.n == expected.n
    assert [p.name for p in result.evidence.parameters] == list(bare[0].columns)
    assert result.estimates == approx(expected.estimates)


@pytest.mark.parametrize(
    ("counter", "steps", "top"),
    [
        ("state", 1000 * np.arange(DRAWS), "# BEAST v1.10.4\n# Generated today\n"),
        ("Sample", 50 * np.arange(DRAWS), "#\n# model:\n#\n"),
        ("Gen", np.maximum(100 * np.arange(DRAWS), 1), "[ID: 8559160747]\n"),
        ("anything", np.arange(DRAWS) ** 2 + 7, ""),
    ],
)
def test_a_counter_is_no_parameter_and_its_restart_begins_a_chain(counter, steps, top):
    texts = [log(chain, counter, steps, top) for chain in chains()]
    assert_same(effective_size([read(text) for text in texts]), chains())
    assert_same(effective_size(pd.concat(map(read, texts))), chains())
    assert effective_size(read(texts[0])).structure == "chains"


def test_a_parameter_of_whole_numbers_is_no_counter():
    counts = [(3 * chain).round().astype(int) for chain in chains()]
    assert len(effective_size(counts).evidence.parameters) == 2


@pytest.mark.parametrize(("counter", "kept"), [("state", 180), ("Gen", 150)])
def test_a_log_that_starts_far_off_loses_its_programs_usual_burn_in(counter, kept):
    bare = chains()
    for chain in bare:
        chain.loc[:4, "posterior"] = [-900, -300, -90, -30, -9]
    logs = [read(log(chain, counter, 10 * np.arange(DRAWS), "")) for chain in bare]
    result = effective_size(logs)
    assert_same(result, [chain.iloc[-kept:] for chain in bare])
    assert "burn-in" in result.notes[-1]
    assert [effective_size(logs, burn_in=share).n for share in (0, 0.5)] == [400, 200]
    with pytest.raises(InputError, match="share of each chain"):
        effective_size(logs, burn_in=100)


@pytest.mark.parametrize("warm_up", [0, 50])
@pytest.mark.parametrize("headers", [True, False], ids=["cat", "grep and sed"])
def test_stan_chains_joined_in_one_file(warm_up, headers):
    bare, text = chains(4, ("lp__", "theta"), apart=1), ""
    for number, chain in enumerate(bare):
        adapting = (chain.iloc[:warm_up] + 9).assign(stepsize__=1 / np.arange(1, warm_up + 1))
        comments = ["# stan_version_major = 2\n", "# Adaptation terminated\n", "# Elapsed Time\n"]
        top, middle, end = comments if headers else ("", "", "")
        text += top + adapting.to_csv(index=False, header=headers or not number) + middle
        text += chain.assign(stepsize__=0.81 + number / 9).to_csv(index=False, header=False) + end
    result = effective_size(read(text))
    assert_same(result, bare)
    assert result.caution == "not converged"
    assert ("Left out: 200 draws of warm-up." in result.notes) == bool(warm_up)


def coda_files(bare):
    index = "".join(f"{n} {DRAWS * i + 1} {DRAWS * (i + 1)}\n" for i, n in enumerate(bare[0]))
    lines = (
        "".join(f"{101 + 2 * i}  {v}\n" for name in chain for i, v in enumerate(chain[name]))
        for chain in bare
    )
    return [*map(read, lines), read(index)]


@pytest.mark.parametrize("names", [("mu",), ("mu", "b[1]", "b[2,1]")])
def test_jags_coda_files(names):
    bare = chains(names=names)
    files = coda_files(bare)
    assert_same(effective_size(files), bare)
    assert [label[0] for label in effective_size(files[::-1]).evidence.labels] == ["1", "2"]
    assert effective_size(files[::-1], "mu").ess == approx(effective_size(bare, "mu").ess)


def test_coda_files_that_do_not_go_together():
    first, second, index = coda_files(chains())
    with pytest.raises(InputError, match="index file"):
        effective_size([first, second])
    with pytest.raises(InputError, match=r"is for 400 lines.*has 399"):
        effective_size([index, first, second.iloc[1:]])


def test_leaving_columns_out():
    whole = chains(names=("mu", "y_rep.1", "y_rep.2", "z[1]"))
    whole[1]["seconds"] = np.arange(DRAWS) / 7
    bare = [chain[["mu"]] for chain in whole]
    assert_same(effective_size(whole, leave_out=["y_rep", "z[1]", "seconds"]), bare)
    assert parameter_names(whole)[:4] == ["mu", "y_rep", "z", "seconds"]
    with pytest.raises(InputError, match='no column "nu" to leave out'):
        effective_size(whole, leave_out="nu")
    with pytest.raises(InputError, match="No parameter is left"):
        effective_size(bare, leave_out="mu")
    assert effective_size(whole[0].iloc[:, :2], leave_out="mu").column == "y_rep.1"


def test_the_command_leaves_out_a_column_and_a_burn_in(tmp_path, capsys):
    paths = [tmp_path / "1.log", tmp_path / "2.log"]
    for path, chain in zip(paths, chains(), strict=True):
        path.write_text(log(chain, "state", np.arange(DRAWS), ""))
    main(["ess", *map(str, paths), "--leave-out", "posterior", "--burn-in", "0.2", "--json"])
    found = json.loads(capsys.readouterr().out)
    assert (found["n"], [p["name"] for p in found["parameters"]]) == (320, ["rate"])
