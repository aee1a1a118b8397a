"""`samplecheck ess` gives the library's answer."""

import json

import pytest
from pytest import approx

from core import effective_size, read_table
from launcher.cli import main


@pytest.fixture
def ess(capsys):
    def run(*words):
        status = main(["ess", *map(str, words)])
        return status, *capsys.readouterr()

    return run


def test_json_is_the_librarys(ess, shared):
    path = shared / "reference" / "apiclus1.csv"
    status, out, _ = ess(path, "--column", "api00", "--weights", "pw", "--group", "dnum", "--json")
    expected = effective_size(read_table(path).frame, "api00", "pw", "dnum")
    assert (status, json.loads(out)) == (0, expected.to_dict())


def test_summary_with_a_target(ess, shared):
    path = shared / "reference" / "apiclus1.csv"
    _, out, _ = ess(path, "--column", "api00", "--group", "dnum", "--target", 100)
    assert "183 rows are worth about 20 independent ones for estimating the mean" in out
    assert "926 rows like these" in out


def test_several_cmdstan_files(ess, shared):
    _, out, _ = ess(*sorted((shared / "formats").glob("logistic_output_*.csv")), "--json")
    assert json.loads(out)["n"] == 400
    assert len(json.loads(out)["parameters"]) == 3


def test_a_matrix(ess, tmp_path):
    (tmp_path / "matrix.csv").write_text("1,0.5\n0.5,1\n")
    assert json.loads(ess(tmp_path / "matrix.csv", "--matrix", "--json")[1])["ess"] == approx(4 / 3)


@pytest.mark.parametrize(
    ("words", "answer"),
    [
        ("--rows 200 --rho 0", "worth about 200"),
        ("--target 100 --rho 0.5", "299 rows"),
        ("--clusters 10 --cluster-size 6 --icc 0.2", "worth about 30"),
        ("--target 100 --cluster-size 6 --icc 0.2", "34 clusters"),
        ("--target 100 --clusters 10 --icc 0.2", "cannot pass 50"),
    ],
)
def test_the_calculator(ess, words, answer):
    assert answer in ess(*words.split())[1]


@pytest.mark.parametrize(
    "words", ["", "--rows 5", "--rows 5 --rho 2", "--column y", "absent.csv", "a.csv --icc 0.1"]
)
def test_bad_input_is_one_message(ess, words):
    status, out, err = ess(*words.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
