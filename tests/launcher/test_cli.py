"""The command line gives the library's answer, and one plain message for bad input."""

import argparse
import json
import sys
from dataclasses import fields

import pytest

from core import Settings, Simulation, check, read_table, simulate
from launcher import check_command, serve_command
from launcher.cli import main


@pytest.fixture
def file(tmp_path):
    frame = simulate(Simulation(rows=60, candidates=5)).frame
    frame.loc[3, "x2"] = -999
    frame.to_csv(tmp_path / "table.csv", index=False)
    return str(tmp_path / "table.csv")


def parsed(command, *words):
    parser = argparse.ArgumentParser()
    command.add_arguments(parser)
    return parser.parse_args(words)


@pytest.mark.parametrize(
    ("words", "options"),
    [
        ("", {}),
        (
            "--predictors x1 x3 --predictors x4 --forced x5 --functions square --hierarchy",
            {
                "predictors": ["x1", "x3", "x4"],
                "forced": ["x5"],
                "functions": ["square"],
                "hierarchy": True,
            },
        ),
        (
            "--missing-codes x2 -999 --extra-terms product x1 x2 --extra-terms cube x3",
            {
                "missing_codes": {"x2": -999},
                "extra_terms": [("product", "x1", "x2"), ("cube", "x3")],
            },
        ),
        (
            "--max-terms 2 --tolerance 0.2 --seed 5 --subsamples 1 --independent",
            {"max_terms": 2, "tolerance": 0.2, "seed": 5, "subsamples": 1, "independent": True},
        ),
    ],
)
def test_json_is_the_librarys_answer(file, capsys, words, options):
    assert main(["check", file, "--response", "y", "--json", *words.split()]) == 0
    out, err = capsys.readouterr()
    expected = check(read_table(file).frame, "y", **options).to_dict()
    assert json.loads(out, parse_constant=pytest.fail) == json.loads(json.dumps(expected))
    assert err == ""


def test_the_summary_is_the_librarys(file, capsys):
    assert main(["check", file, "--response", "y"]) == 0
    assert capsys.readouterr().out == f"{check(read_table(file).frame, 'y')}\n"


def test_every_setting_is_an_option():
    arguments = parsed(check_command, "table.csv", "--response", "y")
    assert {field.name for field in fields(Settings)} <= set(vars(arguments))


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("--response yy", '"yy"'),
        ("--response y --tolerance 7", "tolerance"),
        ("--response y --functions exp", '"exp"'),
        ("--response y --missing-codes x2 none", '"none"'),
        ("--response y --weights x1", '"x1"'),
        ("--response \x1b[2J", "\ufffd[2J"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(file, capsys, words, named):
    assert main(["check", file, *words.split()]) == 2
    out, err = capsys.readouterr()
    assert (out, len(err.splitlines())) == ("", 1)
    assert named in err


def test_a_missing_file_is_named(tmp_path, capsys):
    assert main(["check", str(tmp_path / "absent.csv"), "--response", "y"]) == 2
    assert "absent.csv" in capsys.readouterr().err


def test_progress_goes_to_a_terminal_and_is_wiped(file, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    main(["check", file, "--response", "y", "--json"])
    out, err = capsys.readouterr()
    assert json.loads(out)["format"] == 1
    assert "%" in err
    assert "\n" not in err
    assert err.split("\r")[-2].isspace()


@pytest.mark.parametrize("words", [[], ["--port", "8600"], ["serve"]])
def test_the_dashboard_is_the_default_and_stays_on_this_computer(words, monkeypatch):
    flags = []
    monkeypatch.setattr(
        serve_command, "run", lambda a: flags.extend(serve_command.streamlit_flags(a))
    )
    assert main(words) == 0
    assert {"--server.address=127.0.0.1", "--browser.gatherUsageStats=false"} <= set(flags)
    hosts = {flag.split("=")[1] for flag in flags if "allowedHosts" in flag}
    assert hosts == {"127.0.0.1", "localhost"}


def test_a_named_host_is_let_in():
    flags = serve_command.streamlit_flags(parsed(serve_command, "--host-name", "class.example"))
    assert "--server.allowedHosts=class.example" in flags
