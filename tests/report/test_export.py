"""Every export holds the report's own numbers, keeps users' text as text, and never fails."""

import csv
import io
import json
import re
from dataclasses import fields

import numpy as np
import openpyxl
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from core import InputError, Settings, check, effective_size, example_table, read_table
from core.report.export.summary import size_for_the_mean
from core.report.wording.formats import number
from core.report.wording.verdict import ASSUMPTION
from core.sample.examples import EXAMPLES

HOSTILE = [
    "![x](http://localhost/a)",
    "<b>x</b>",
    "a*b*c",
    "=1+1",
    "intercept",
    "</script><img src=x onerror=alert(1)>",
    "{=1+1}",
    "<r><t>x</t></r>",
    "http://localhost/b",
    "-2+3",
    "@SUM(1)",
    "{{ 7 * 7 }}",
]
LEVELS = ["=2+2", "<i>a</i>", "$a$"]
FILE_NAME = '=<u>"it\'s"<u>.csv'


@pytest.fixture(scope="module")
def hostile():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(150, len(HOSTILE))), columns=HOSTILE)
    frame["<s>y</s>"] = frame.sum(axis=1) + np.arange(150) % 3 + rng.normal(size=150) / 4
    frame["+kind"] = np.resize(LEVELS, 150)
    table = read_table(frame.to_csv(index=False).encode(), name=FILE_NAME)
    report = check(table.frame, "<s>y</s>", focus_term="<b>x</b>")
    assert report.k1 == len(HOSTILE) + 1
    return report


@pytest.fixture(scope="module")
def wheat():
    return check(example_table("wheat").frame, "Yield (kg/ha)", seed=3)


def page_of(report):
    """The parsed page without its scripts, and its charts."""
    page = BeautifulSoup(report.to_html(), "html.parser")
    charts = json.loads(page.find(id="charts").string, parse_constant=pytest.fail)
    for element in page(["script", "style"]):
        element.decompose()
    return page, charts


def sheets_of(report):
    return openpyxl.load_workbook(io.BytesIO(report.to_xlsx()))


def test_the_page_says_what_the_report_says(wheat):
    page, charts = page_of(wheat)
    text, words = page.get_text().replace("\N{NO-BREAK SPACE}", " "), wheat.wording
    for said in (words.title, words.need, wheat.equation, wheat.methods, words.f_test, ASSUMPTION):
        assert text.count(said) == 1
    assert " × " not in page.select_one("pre").get_text()  # no break inside a term
    assert EXAMPLES["wheat"].credit in text
    assert {place["data-chart"] for place in page.select("[data-chart]")} <= set(charts)
    drawn = next(t for t in charts["held_out_error"]["data"] if t.get("name") == "Held-out rows")
    assert drawn["y"] == pytest.approx(wheat.curves.cross_validation.d, rel=1e-11)
    assert charts["held_out_error"]["layout"]["template"]["layout"]["paper_bgcolor"] == "white"


def test_the_page_may_run_only_its_own_scripts_and_fetch_nothing(wheat):
    page, _ = page_of(wheat)
    policy = page.find("meta", {"http-equiv": "Content-Security-Policy"})["content"]
    assert re.match(r"default-src 'none'; script-src( 'sha256-\S+')+;", policy)
    assert not page.select("[src], [href]")


def test_json_says_what_the_result_was_made_from(hostile):
    values = json.loads(hostile.to_json())
    assert values == hostile.to_dict()
    assert values["source"] == {"name": FILE_NAME, "sha256": hostile.origin.sha256, "options": {}}
    assert re.fullmatch(r"\d+\.\d+\S*", values["version"])
    assert list(values["settings"]) == [field.name for field in fields(Settings)]
    assert Settings.of(**values["settings"]) == hostile.sample.settings
    assert set(HOSTILE) < set(values["model"]["coefficients"])


def test_tables_hold_the_numbers_unrounded(wheat):
    curves, model = wheat.tables["curves"], wheat.model
    assert curves.cross_validation_d.tolist() == wheat.curves.cross_validation.d.tolist()
    assert curves.term_added[1:].tolist() == wheat.to_dict()["order"]
    estimates = wheat.tables["coefficients"].estimate.tolist()
    assert estimates == pytest.approx([model.intercept, *model.coefficients.values()])
    for name, table in wheat.tables.items():
        text = pd.read_csv(io.StringIO(wheat.to_csv(name)))
        pd.testing.assert_frame_equal(text, table, check_dtype=False, rtol=1e-14)
        title = name.replace("_", " ").capitalize()
        sheet = pd.read_excel(io.BytesIO(wheat.to_xlsx()), title, engine="openpyxl")
        pd.testing.assert_frame_equal(sheet, table, check_dtype=False, rtol=1e-14)
    with pytest.raises(InputError, match="curves"):
        wheat.to_csv("curve")


def test_files_are_saved_as_they_are_returned(wheat, tmp_path):
    path = tmp_path / "saved"
    assert wheat.to_html(path).encode() == path.read_bytes()
    assert wheat.to_json(path).encode() == path.read_bytes()
    assert wheat.to_xlsx(path) == path.read_bytes()
    assert wheat.to_csv("curves", path).encode("utf-8-sig") == path.read_bytes()


def test_a_notebook_gets_a_light_summary_and_titled_figures(wheat):
    assert len(wheat._repr_html_()) < 3000
    assert wheat.wording.headline in wheat._repr_html_()
    assert str(wheat).startswith(wheat.wording.headline)
    assert len(str(wheat).splitlines()) < 12
    figure = wheat.figures["held_out_error"]
    assert figure.layout.title.text.startswith("Figure 5")
    assert figure.layout.template.layout.paper_bgcolor == "white"


def test_the_methods_paragraph_quotes_the_results(wheat):
    values, said = wheat.to_dict(), wheat.methods
    assert f"SampleCheck {values['version']} (random seed 3)" in said
    assert f"new data was {number(values['expected_error']['estimate'] ** 0.5)} " in said
    needed = "about {estimate:,} observations (80% range {low:,} to {high:,})"
    assert needed.format(**values["rows_needed"]) in said
    assert said.endswith(f"judged {wheat.verdict}.")


@pytest.mark.parametrize("name", ["firms", "economy"])
def test_the_size_for_the_mean_is_that_of_effective_size(name):
    settings, frame = EXAMPLES[name].settings, example_table(name).frame
    roles = {"group": settings.group, "time": settings.time}
    found = size_for_the_mean(check(frame, settings.response, **roles))
    assert found.ess == pytest.approx(effective_size(frame, settings.response, **roles).ess)


def test_names_stay_text_in_html(hostile):
    page, charts = page_of(hostile)
    cells = {cell.get_text() for cell in page(["th", "td"])}
    assert {*HOSTILE, FILE_NAME} <= cells
    assert all(level in page.get_text() for level in LEVELS)
    assert not page.select("img, a, s, u, r, pre *, td i, th *")
    assert not re.search(r"<(img|s>|i>|b>x)", json.dumps(charts))
    notebook = BeautifulSoup(hostile._repr_html_(), "html.parser")
    assert "<b>x</b>" in notebook.get_text()
    assert not notebook.select("img, a, s, b")


def test_names_stay_text_in_a_workbook(hostile):
    book = sheets_of(hostile)
    cells = [cell for sheet in book for row in sheet for cell in row]
    assert not [cell for cell in cells if cell.data_type == "f" or cell.hyperlink]
    assert set(HOSTILE) < {cell.value for cell in book["Coefficients"]["A"]}
    assert FILE_NAME in {cell.value for cell in book["Summary"]["B"]}


def test_names_cannot_run_from_a_csv(hostile):
    for table, column in (("coefficients", 0), ("curves", 1), ("selection", 0)):
        names = {row[column] for row in csv.reader(io.StringIO(hostile.to_csv(table)))}
        assert not [name for name in names if name.startswith(tuple("=+-@"))]
        assert set(HOSTILE) < {name.removeprefix("'") for name in names}


def table(rows, width=3, signal=1.0, noise=1.0):
    rng = np.random.default_rng(1)
    frame = pd.DataFrame(rng.normal(size=(rows, width))).add_prefix("x")
    return frame.assign(y=signal * frame.x0 + noise * rng.normal(size=rows))


GROUPS, STEPS = np.arange(80) // 5, np.arange(80)
ODD = {
    "no signal": (table(40, 30, signal=0), {}, "so no term was selected"),
    "planned": (table(40, 30, signal=0), {"assumed_r2": 0.3}, "supposing a true R² of 0.3"),
    "exact fit": (table(30, noise=0), {"focus_term": "x0"}, "the fit was exact"),
    "4 rows": (table(4), {}, "it had too few rows"),
    "wide": (table(12, 40, signal=9), {}, "to 40 candidate terms"),
    "grouped": (table(80).assign(school=GROUPS), {"group": "school"}, "in 16 schools"),
    "3 groups": (table(80).assign(g=STEPS % 3), {"group": "g"}, "too few groups"),
    "serial": (table(80).assign(t=STEPS), {"time": "t", "difference": True}, "contiguous blocks"),
    "tied times": (table(80).assign(t=GROUPS), {"time": "t"}, 'in the order of "t"'),
    "weighted": (table(80).assign(w=STEPS), {"weights": "w", "forced": "x1"}, "weight of zero"),
    "copies": (pd.concat([table(20, signal=3)] * 5), {}, "counted once"),
    "out of reach": (table(80), {"acceptable_error": 0.01}, "No sample size"),
    "squares": (table(80), {"functions": "square"}, "6 candidate terms (including"),
    "logged": (np.exp(table(80)), {"log_response": True}, "a factor of"),
}


@pytest.mark.parametrize("case", ODD)
@pytest.mark.slow
def test_odd_reports_export(case):
    frame, options, expected = ODD[case]
    report = check(frame, "y", **options)
    assert expected in report.methods
    page, _ = page_of(report)
    assert page.h1.get_text() == report.wording.title
    assert [note for note in report.notes if note not in page.get_text()] == []
    cells = [cell for sheet in sheets_of(report) for row in sheet.values for cell in row if cell]
    texts = [page.get_text(" "), str(report), report._repr_html_(), *map(str, cells)]
    texts += map(report.to_csv, report.tables)
    assert not re.findall(r"\b(?:nan|inf|None(?! stands))\b|<NA>", " ".join(texts))
    assert json.loads(report.to_json())["source"] is None
    assert report.command_line is None
