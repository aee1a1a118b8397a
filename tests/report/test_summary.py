"""The printed summary says what matters, first and once."""

import numpy as np
import pandas as pd
import pytest

from core import check
from core.notes import Note, Weight, by_weight


@pytest.fixture
def frame():
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 3)), columns=["a", "b", "y"])
    return table.assign(y=table["y"] + 2 * table["a"])


def test_it_says_what_enough_means(frame):
    lines = str(check(frame, "y", tolerance=0.2)).splitlines()
    assert lines[2].split()[:2] == ["Enough", "means"]
    assert "within 20% of the best" in lines[2]


def test_a_warning_follows_the_headline_and_is_not_repeated(frame):
    report = check(frame, "y", acceptable_error=100)
    warning = report.warnings[0].text
    assert str(report).split("\n\n")[1] == f"Warning: {warning}"
    assert str(report).count(warning) == report._repr_html_().count(warning) == 1


def test_notes_that_differ_only_in_their_column_become_one(frame):
    rng = np.random.default_rng(1)
    for number in range(14):
        frame[f"kind{number}"] = rng.permutation(["rare", *["p"] * 29, *["q"] * 30])
    findings = check(frame.assign(blank=np.nan, void=np.nan), "y", independent=True).findings
    (lone,) = (note for note in findings if note.kind == "lone level")
    assert len(lone.columns) == 14
    assert '"kind11" and 2 more each have a level that only one row has' in lone.text
    (left_out,) = (note for note in findings if note.kind == "left out")
    assert left_out.text.startswith('"blank" and "void" are not candidates')


def test_merging_keeps_the_order_and_notes_that_differ():
    notes = [
        Note("k", "one", columns=("a",), plural="are odd."),
        Note("k", "two", columns=("b",), plural="are even."),
        Note("other", "grave", Weight.WARNING),
        Note("k", "three", columns=("{c}",), plural="are odd."),
        Note("other", ""),
    ]
    assert [note.text for note in by_weight(notes)] == ["grave", '"a" and "{c}" are odd.', "two"]


def test_the_headline_says_what_the_count_of_terms_means(frame):
    plenty, few = (check(frame, "y", tolerance=each).wording for each in (0.9, 0.001))
    assert plenty.headline.startswith("Enough: 60 rows keep 1 of the 2 terms on offer.")
    assert few.headline.startswith("Not enough yet: 60 rows find 1 term so far.")


def test_a_signal_that_no_model_can_use_gets_no_rows_needed():
    """One row holds the whole relation: the test sees it, but it cannot be predicted held out."""
    table = pd.DataFrame(np.random.default_rng(2).normal(size=(100, 2)), columns=["x", "y"])
    table["y"] -= np.polyval(np.polyfit(table["x"][1:], table["y"][1:], 1), table["x"])
    table["y"] -= 0.1 * table["x"]
    table.loc[0] = 15.0, 15.0
    report = check(table, "y", independent=True)
    assert (report.assessment.signal.found, report.k1) == (True, 0)
    assert (report.verdict, report.to_dict()["rows_needed"]) == ("no signal", None)
    assert "a trace of a relation" in report.wording.headline
    assert "no evidence" not in report.methods
