"""The lines that a report offers give that report again, and the manual's examples run."""

import json
import re
import shlex
import shutil
import subprocess
import sys
from dataclasses import fields
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import core
from core import Settings, Simulation, check, example_table, read_table, simulate, simulated_table
from core.report.export.reproduce import as_argument, from_argument
from launcher.cli import main

ROOT = Path(__file__).resolve().parents[2]
MANUAL = (ROOT / "docs" / "library.md").read_text(encoding="utf-8")
NAMES = ["-y", "--seed", "it's $(echo a) `b`", 'a "b" \\ *', "=ls", "\\-x", "--", "größe; c"]


@pytest.fixture(autouse=True)
def as_if_installed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setitem(sys.modules, "samplecheck.core", core)


def words_of(line):
    """As a real shell hands them to the command, or else by the rules of one."""
    if not shutil.which("sh"):
        return shlex.split(line)[1:]
    script = f"samplecheck() {{ printf '%s\\0' \"$@\"; }}; {line}"
    return subprocess.check_output(["sh", "-c", script]).decode().split("\0")[:-1]


def assert_reproduced(report, capsys):
    saved, expected = Path("report.html"), report.to_html().encode()
    assert main([*words_of(report.command_line), "--json"]) == 0
    assert capsys.readouterr().out == report.to_json()
    assert saved.read_bytes() == expected
    saved.unlink()
    exec(report.python_code, {})
    assert saved.read_bytes() == expected


def sample(rows=60):
    return simulate(Simulation(rows=rows, candidates=len(NAMES) - 1)).frame


def test_awkward_names_and_nearly_every_setting(capsys):
    frame = sample().set_axis(NAMES, axis="columns").assign(**{"-w": 1 + np.arange(60) % 4})
    frame = frame.assign(**{"-kind": np.arange(60) % 3, "-test": np.arange(60) < 15})
    frame.loc[3, "--seed"], frame.loc[4, "--"] = -999, -1e30
    frame.to_csv("-my 'data'.csv", index=False)
    report = check(
        read_table("-my 'data'.csv").frame,
        "-y",
        [*NAMES[1:], "-kind"],
        factors="-kind",
        missing_codes={"--seed": -999, "--": -1e30},
        forced="\\-x",
        extra_terms=[("product", "--seed", "--"), ("square", "=ls")],
        gaps="drop",
        hierarchy=True,
        weights="-w",
        test_rows="-test",
        independent=True,
        max_terms=np.int64(5),
        tolerance=0.2,
        acceptable_error=1,
        focus_term="--seed",
        smallest_effect=1e-5,
        seed=7,
        subsamples=3,
    )
    assert report.sample.rows == 58
    assert "'=ls'" in report.command_line
    assert_reproduced(report, capsys)


def test_read_options(capsys):
    frame = sample().astype(object).assign(day=pd.date_range("2024-01-01", periods=60))
    frame.loc[5, "x1"] = "нет"
    cells = frame.to_csv(sep="\t", index=False, date_format="%m/%d/%Y").replace(".", ",")
    Path("Pasted cells").write_bytes(f"Title\n{cells}".encode("cp1251"))
    options = {"header_row": 2, "decimal": ",", "last_row": 55, "separator": "\t"}
    options |= {"encoding": "cp1251", "day_first": False, "pad_rows": True}
    table = read_table("Pasted cells", **options, as_text="x7", stray_as_missing="x1")
    assert_reproduced(check(table.frame, "y", ["x1", "x2"], time="day", difference=True), capsys)


@pytest.mark.parametrize("sheet", ["-second", 1])
def test_a_sheet(sheet, capsys):
    with pd.ExcelWriter("book.xlsx") as book:
        sample(90).to_excel(book, sheet_name="first", index=False)
        sample(40).to_excel(book, sheet_name="-second", index=False)
    report = check(read_table("book.xlsx", sheet).frame, "y")
    assert report.sample.rows == 40
    assert_reproduced(report, capsys)


def test_an_example(capsys):
    assert_reproduced(check(example_table("firms").frame, "Investment", group="Firm"), capsys)


def test_a_simulation(capsys):
    recipe = Simulation(candidates=4, noise=1, curvature=0.3, cluster_size=5, seed=2**40)
    assert_reproduced(check(simulated_table(recipe).frame, **vars(recipe.settings)), capsys)


def test_forced_terms_with_no_other_predictors(capsys):
    frame = simulated_table(Simulation()).frame
    assert_reproduced(check(frame, "y", [], forced="x1", extra_terms=[("square", "x2")]), capsys)


def test_a_plain_frame_gets_python_lines_alone():
    report, scope = check(sample(), "y", functions="square"), {"frame": sample()}
    exec(report.python_code, scope)
    assert scope["report"].to_dict() == report.to_dict()


@settings(derandomize=True, database=None)
@given(st.text("-\\a1. "))
def test_any_name_survives_as_an_argument(name):
    assert from_argument(as_argument(name)) == name


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ("curves.csv --html curves.csv", "overwrite"),
        ("curves.csv --xlsx ./curves.csv", "overwrite"),
        ("curves.csv --csv .", "overwrite"),
        ("curves.csv --html absent/report.html", "no folder"),
        ("curves.csv --html .", "cannot be saved"),
        ("--example none", '"none"'),
        ("--simulate size=3", '"size"'),
        ("--simulate rows=many", "whole number"),
    ],
)
def test_what_cannot_be_done_is_refused_and_the_data_stay(words, named, capsys):
    data = sample().to_csv(index=False)
    Path("curves.csv").write_text(data)
    assert main(["check", *words.split(), "--response", "y"]) == 2
    assert named in capsys.readouterr().err
    assert Path("curves.csv").read_text() == data


def test_the_manuals_examples_run(capsys):
    scope = {}
    for block in re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL):
        exec(block, scope)
    for block in re.findall(r"```sh\n(.*?)```", MANUAL, re.DOTALL):
        for line in block.splitlines():
            assert main(shlex.split(line, comments=True)[1:]) == 0, line
    assert Path("tables/coefficients.csv").read_bytes() == Path("coefficients.csv").read_bytes()
    assert json.loads(Path("report.json").read_text()) == scope["report"].to_dict()


def test_the_manual_names_every_setting_key_and_figure():
    report = check(example_table("economy").frame, "Inflation (%)", focus_term="Unemployment (%)")

    def keys(values):
        for key, value in values.items():
            yield key
            for inner in value[:1] if isinstance(value, list) else [value]:
                if isinstance(inner, dict) and key not in ("coefficients", "shares"):
                    yield from keys(inner)

    names = {*keys(report.to_dict()), *report.figures, *report.tables}
    names |= {field.name for field in fields(Settings)}
    assert names - set(re.findall(r"\w+", " ".join(re.findall(r"`[^`\n]+`", MANUAL)))) == set()
