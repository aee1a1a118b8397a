"""A saved check opens as it was, whichever release wrote it.

Each file here stands for what users have stored, and must never be written again. format-1.json is
from release 0.2.0. Both are checks of plots.csv, which is simulated.
"""

import io
import json
import os
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from core import InputError, Report, check, load, read_table
from launcher.cli import main

HERE = Path(__file__).parent
OLD_JSON = json.loads((HERE / "format-1.json").read_text(encoding="utf-8"))
PREDICTORS = ["rain", "sun", "clay", "soil"]


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def plots():
    return read_table(HERE / "plots.csv").frame


@pytest.fixture(scope="module")
def report(plots):
    return check(plots, "yield", PREDICTORS, extra_terms=[("square", "rain")], seed=2)


def with_record(data, change):
    """The saved file after `change` has been made to its record."""
    old, file = zipfile.ZipFile(io.BytesIO(data)), io.BytesIO()
    record = json.loads(old.read("samplecheck.json"))
    change(record)
    with zipfile.ZipFile(file, "w") as new:
        new.writestr("samplecheck.json", json.dumps(record))
        new.writestr("table.parquet", old.read("table.parquet"))
    Path("changed.samplecheck").write_bytes(file.getvalue())
    return "changed.samplecheck"


def test_a_saved_check_gives_all_that_the_check_gave(report, plots):
    report.save("plots.samplecheck")
    opened = load("plots.samplecheck")
    assert isinstance(opened, Report)
    assert opened.to_json() == opened.run_again().to_json() == report.to_json()
    assert (str(opened), opened.methods) == (str(report), report.methods)
    assert opened.to_html() == report.to_html()
    assert opened.save() == report.save()
    pd.testing.assert_frame_equal(opened.predict(plots), report.predict(plots))


def test_a_frame_of_any_types_is_checked_alike_after_saving(plots):
    rows = len(plots)
    frame = plots[["yield", "rain"]].assign(
        kind=pd.Categorical(np.arange(rows) % 3),
        mixed=pd.Series([1, "a", "b", "a"] * (rows // 4), dtype=object),
        flag=pd.array(plots.sun > 10, "boolean"),
        day=pd.date_range("2024-01-01", periods=rows, tz="UTC"),
        sparse=pd.arrays.SparseArray(plots.sun.where(plots.sun > 10, 0.0), fill_value=0.0),
        wave=plots.sun + 1j,
    )
    frame = frame.rename(columns={"rain": 7}).set_axis([f"p{n}" for n in range(rows)])
    report = check(frame, "yield", frame.columns[1:-1], forced=["kind"], independent=True)
    frame.iloc[0, 0] = 1e6  # after the check, so not part of it
    report.save("odd.samplecheck")
    assert load("odd.samplecheck").run_again().to_json() == report.to_json()


def test_a_result_that_this_version_would_not_give_is_shown_as_it_was(report, plots):
    def as_another_version(record):
        record["summary"] = record["result"]["headline"] = "Borderline, as it was."
        model = {"intercept": 1.0, "coefficients": {"clay": 2.0}}
        record["result"] |= {"verdict": "borderline", "k1": 1, "model": model}

    opened = load(with_record(report.save(), as_another_version))
    assert (str(opened), opened.verdict, opened.k1) == ("Borderline, as it was.", "borderline", 1)
    assert opened.predict(plots[:3])["prediction"].tolist() == (1 + 2 * plots.clay[:3]).tolist()
    again = opened.run_again()
    assert again.k1 == report.k1
    assert "Borderline, as it was." in again.warnings[0].text


def test_with_more_rows_the_learning_curve_shows_both_checks(plots):
    first = check(plots[:35], "yield", PREDICTORS)
    first.save("first.samplecheck")
    later = load("first.samplecheck").run_again(plots)
    assert later.to_dict()["curves"] == check(plots, "yield", PREDICTORS).to_dict()["curves"]
    point = next(t for t in later.figures["learning_curve"].data if "Saved check" in t.name)
    assert point.x[0] == first.sample.rows
    assert point.y[0] ** 2 == pytest.approx(first.to_dict()["expected_error"]["estimate"])
    assert any(first.wording.headline in note for note in later.notes)


def test_the_json_of_release_0_2_means_what_it_meant(plots):
    """A 0/1 response by least squares, without the rows that have gaps, and −999 as a number."""
    opened = load(HERE / "format-1.json", plots)
    assert opened.to_dict() == OLD_JSON
    assert str(opened).startswith(OLD_JSON["headline"])
    again = opened.run_again().to_dict()
    assert (again["family"], again["procedure"]) == ("linear", "forward")
    assert again["rows"]["used"] == OLD_JSON["rows"]["used"] == 56
    for curve in ("in_sample", "cross_validation"):
        assert again["curves"][curve]["d"] == pytest.approx(OLD_JSON["curves"][curve]["d"])
    model = OLD_JSON["model"]
    line = model["intercept"] + plots[list(model["coefficients"])] @ pd.Series(
        model["coefficients"]
    )
    assert opened.predict(plots)["prediction"].tolist() == pytest.approx(line.tolist())


def test_an_old_jsons_candidates_stay_candidates(plots):
    old = json.loads(json.dumps(OLD_JSON).replace('"sun"', '"WTMEC2YR"'))
    old["settings"]["predictors"] = None
    Path("old.json").write_text(json.dumps(old))
    frame = plots.drop(columns="yield").rename(columns={"sun": "WTMEC2YR"})
    again = load("old.json", frame).run_again().to_dict()
    assert again["order"] == old["order"]


def test_the_first_saved_format_opens(plots):
    opened = load(HERE / "format-1.samplecheck")
    pd.testing.assert_frame_equal(opened.table, plots, check_dtype=False)
    assert (opened.origin.name, opened.k1) == ("plots.csv", 3)
    assert str(opened).startswith(opened.to_dict()["headline"])
    saved = opened.to_dict()["curves"]["cross_validation"]["d"]
    assert opened.run_again().curves.cross_validation.d == pytest.approx(saved)
    assert opened.predict(plots)["prediction"].corr(plots["yield"]) > 0.9


def test_a_json_needs_its_own_table(plots):
    with pytest.raises(InputError, match="not the table"):
        load(HERE / "format-1.json", pd.read_csv(HERE / "plots.csv")[:50])
    with pytest.raises(InputError, match="holds no table"):
        load(HERE / "format-1.json").run_again()


def test_damage_anywhere_is_refused_or_harmless(report):
    data, rng, refused = report.save(), np.random.default_rng(0), 0
    for at in rng.integers(len(data), size=40):
        for broken in (data[:at], data[:at] + bytes([data[at] ^ 0xFF]) + data[at + 1 :]):
            Path("x.samplecheck").write_bytes(broken)
            try:
                assert load("x.samplecheck").save() == data
            except InputError as error:
                refused += "damaged" in str(error)
    assert refused >= 75


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda record: record.update(format=2), "newer SampleCheck, in format 2"),
        (lambda record: record["result"]["settings"].update(magic=1), 'lacks: "magic"'),
        (lambda record: record["result"].pop("rows"), "damaged"),
    ],
)
def test_a_newer_or_incomplete_file_gets_a_clear_error(report, change, said):
    with pytest.raises(InputError, match=said):
        load(with_record(report.save(), change))


def test_a_table_is_no_saved_check():
    with pytest.raises(InputError, match="neither a saved check"):
        load(HERE / "plots.csv")


@pytest.mark.parametrize("export", ["save", "to_json", "to_xlsx"])
def test_a_failed_save_leaves_the_earlier_file(report, export, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    Path("kept").write_bytes(b"earlier")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match=r"No space.*kept"):
        getattr(report, export)("kept")
    assert [(path.name, path.read_bytes()) for path in Path().iterdir()] == [("kept", b"earlier")]


def test_saving_keeps_a_link_and_a_private_files_mode(report):
    Path("private").touch(0o600)
    Path("link").symlink_to("private")
    report.save("link")
    assert Path("private").read_bytes() == report.save()
    assert Path("private").stat().st_mode & 0o777 == 0o600


def test_the_command_saves_and_predicts(plots, capsys):
    words = ["check", str(HERE / "plots.csv"), "--response", "yield", "--predictors", *PREDICTORS]
    assert main([*words, "--save", "a.samplecheck", "--html", "a.samplecheck"]) == 2
    assert main([*words, "--save", "a.samplecheck"]) == 0
    plots[PREDICTORS][:5].to_csv("new.csv", index=False)
    capsys.readouterr()
    assert main(["predict", "a.samplecheck", "new.csv"]) == 0
    printed = pd.read_csv(io.StringIO(capsys.readouterr().out))
    expected = check(plots, "yield", PREDICTORS).predict(plots[:5])
    assert printed["high"].tolist() == pytest.approx(expected["high"].tolist())
    assert main(["predict", "a.samplecheck", "new.csv", "--out", "out.csv"]) == 0
    pd.testing.assert_frame_equal(pd.read_csv("out.csv"), printed)
    assert main(["predict", "a.samplecheck", "new.csv", "--out", "new.csv"]) == 2


def test_the_report_cites_this_version_and_only_the_methods_that_it_used(report, plots):
    cited = dict(report.references)
    assert report.to_dict()["version"] in cited["This program"]
    assert cited["Cross-validation"] in report.to_html()
    weighted = dict(check(plots, "yield", PREDICTORS[:1], weights="sun").references)
    assert ["Kish" in text for text in (str(cited), str(weighted))] == [False, True]
