"""A saved check, or a report's JSON, dropped on the upload box."""

import json
from pathlib import Path

from core import check, example_table, load, read_table
from ui.common.widgets import escape

SAVED = Path(__file__).parents[1] / "saved"
PLOTS = (SAVED / "plots.csv").read_bytes()


def count(app, sentence):
    return sum(escape(sentence) in part.value for part in app.markdown)


def test_a_saved_check_reopens_and_stands_beside_one_of_more_rows(app, upload, widget):
    first = b"".join(PLOTS.splitlines(keepends=True)[:41])
    options = {"forced": ["soil"], "acceptable_error": 2.0, "focus_term": "sun", "seed": 3}
    report = check(read_table(first).frame, "yield", ["rain", "sun", "soil"], **options)
    upload(report.save(), "plots.samplecheck")
    assert count(app, report.wording.need) == 2  # as it was saved, and in the verdict's card
    assert not app.warning
    upload(PLOTS, "plots.csv")
    assert count(app, report.wording.headline)
    assert (widget("forced").value, widget("acceptable_error").value) == (["soil"], 2.0)
    assert "Saved check, 40 rows" in app.get("plotly_chart")[1].proto.spec


def test_an_old_json_waits_for_its_table_and_means_what_it_meant(app, upload):
    data = (SAVED / "format-1.json").read_bytes()
    upload(data, "report.json")
    assert 'upload "plots.csv"' in app.warning[0].value
    upload(PLOTS, "plots.csv")
    assert count(app, json.loads(data)["headline"])
    again = load(SAVED / "format-1.json", read_table(PLOTS).frame).run_again()
    assert count(app, again.wording.support)
    assert count(app, again.wording.need)


def test_the_json_of_an_example_needs_no_table(app, upload, widget):
    report = check(example_table("states").frame, "Poverty (%)", seed=4)
    upload(report.to_json().encode(), "report.json")
    assert widget("seed").value == 4
    assert count(app, report.wording.need) == 2


def test_a_damaged_file_leaves_the_work_as_it_is(app, upload):
    upload(PLOTS, "plots.csv")
    upload((SAVED / "format-1.samplecheck").read_bytes()[:-200], "a.samplecheck")
    assert "is damaged" in app.warning[0].value
    assert count(app, "60 rows, 7 columns")
