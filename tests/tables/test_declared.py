"""What a file says about its columns and rows is used, or named in a note."""

import datetime
import io
import struct
import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlsxwriter

from core import InputError, effective_size, read_table
from core.sample.prepare import prepare
from core.settings import Settings

RNG = np.random.default_rng(0)
BASE = pd.DataFrame(RNG.normal(size=(30, 2)), columns=["x", "y"])
CODES = np.resize([1.0, 2, 3], 30)
REGIONS = {1: "North", 2: "South", 3: "East"}


@pytest.fixture
def saved(tmp_path):
    def save(kind, frame, **declared):
        getattr(pyreadstat, f"write_{kind}")(frame, tmp_path / "file", **declared)
        return (tmp_path / "file").read_bytes()

    return save


def levels(frame, name, **options):
    return prepare(frame, Settings.of(response="y", **options)).variables[name].levels


def test_labels_and_measurement_levels_make_categories_that_outlast_a_merge(saved):
    frame = BASE.assign(labelled=CODES, nominal=CODES, text=CODES.astype(int).astype(str))
    frame = frame.assign(scale=CODES, key=np.arange(30.0))
    labels = {"labelled": REGIONS, "text": {str(k): v for k, v in REGIONS.items()}}
    labels["scale"] = {1: "Lowest", 3: "Highest"}
    measures = {"nominal": "nominal", "scale": "nominal"}
    frame = read_table(
        saved("sav", frame, variable_value_labels=labels, variable_measure=measures)
    ).frame
    assert {*levels(frame, "labelled")} == {*levels(frame, "text")} == {*REGIONS.values()}
    assert (frame.labelled == 2).sum() == 10
    assert levels(frame, "labelled", numeric="labelled") is None
    merged = pd.DataFrame({"key": np.arange(30.0), "z": RNG.normal(size=30)}).merge(frame)
    assert not merged.attrs
    assert [len(levels(merged, name)) for name in ("labelled", "nominal", "text")] == [3, 3, 3]
    assert levels(merged, "scale") is None
    with pytest.raises(InputError, match="codes for the categories"):
        prepare(merged, Settings("labelled"))
    assert prepare(merged, Settings("labelled", numeric=("labelled",))).response.max() == 3


def test_codes_labelled_as_no_answer_are_missing(saved):
    labels = {-2: "No answer", 8: "Don't know", 9: "Keine Angabe", 1: "Missing teeth", 5: "Many"}
    frame = BASE.assign(rating=np.resize(np.array([1, 2, 5, -2, 8, 9], "int32"), 30))
    data = saved("dta", frame, variable_value_labels={"rating": labels})
    table = read_table(data)
    np.testing.assert_array_equal(table.frame.rating[:6], [1, 2, 5, *[np.nan] * 3])
    assert '-2 ("No answer")' in table.notes[0]
    assert read_table(data, keep_codes=["rating"]).frame.rating.tolist() == frame.rating.tolist()


def test_the_weight_is_used_and_is_no_predictor(saved):
    frame = BASE.assign(freq=CODES)
    frame.insert(0, "town", "a name that takes three records"[:20])
    data = bytearray(saved("sav", frame, column_labels=["Town", None, "Outcome", None]))
    struct.pack_into("<i", data, 76, 6)
    frame = read_table(data).frame
    sample = prepare(frame, Settings("y"))
    assert (sample.settings.weights, list(sample.variables)) == ("freq", ["x"])
    assert sample.weights.sum() == CODES.sum()
    (undo,) = (remedy for note in sample.notes for remedy in note.remedies)
    plain = prepare(frame, Settings.of(response="y", **undo.changes))
    assert (plain.weights, list(plain.variables)) == (None, ["x"])
    assert prepare(frame, Settings("freq")).weights is None
    assert effective_size(frame, "y").mean == pytest.approx(np.average(BASE.y, weights=CODES))
    assert effective_size(frame, "y", unweighted=True).mean == pytest.approx(BASE.y.mean())


SPSS_2020 = (datetime.date(2020, 4, 1) - datetime.date(1582, 10, 14)).days * 86_400.0
DAYS_2020 = float((datetime.date(2020, 4, 1) - datetime.date(1960, 1, 1)).days)


@pytest.mark.parametrize(
    ("kind", "stored"),
    [
        ("dta", {"%td": DAYS_2020, "%tm": 723, "%tq": 241, "%tc": DAYS_2020 * 864e5}),
        ("sav", {"QYR8": SPSS_2020, "MOYR8": SPSS_2020, "ADATE10": SPSS_2020}),
        ("xport", {"MONYY7": DAYS_2020, "DATETIME20": DAYS_2020 * 86_400}),
    ],
)
def test_dates_in_any_format_and_an_impossible_one(saved, kind, stored):
    formats = {f"d{at}": shown for at, shown in enumerate(stored)}
    frame = pd.DataFrame({name: [stored[shown], 1e18] for name, shown in formats.items()})
    table = read_table(saved(kind, frame, variable_format=formats))
    assert table.frame.iloc[0].tolist() == [pd.Timestamp("2020-04-01")] * len(stored)
    assert table.frame.iloc[1].isna().all() and "impossible date" in table.notes[0]


def test_a_duration_keeps_its_days_and_any_name_of_an_encoding_works(saved):
    data = saved("sav", pd.DataFrame({"t": [117253.0, 30853]}), variable_format={"t": "DTIME11"})
    assert read_table(data, encoding="latin-1").frame.t.tolist() == [117253, 30853]


def test_an_older_stata_file_is_read_in_the_chosen_encoding():
    file = io.BytesIO()
    word = "Омск".encode("cp1251").decode("latin-1")
    pd.DataFrame({"town": [word], "y": [1.5]}).to_stata(file, write_index=False, version=117)
    assert read_table(file, encoding="cp1251").frame.town.tolist() == ["Омск"]


def test_each_data_set_of_a_transport_file_is_read_alone(saved):
    one = saved("xport", BASE, table_name="ONE", file_format_version=5)
    data = one + saved("xport", BASE[:7], table_name="TWO", file_format_version=5)[240:]
    table = read_table(data)
    assert (len(table.frame), table.sheets) == (30, ("ONE", "TWO"))
    assert '"TWO"' in table.notes[0]
    assert len(read_table(data, sheet="TWO").frame) == 7


@pytest.mark.parametrize("index", [pd.RangeIndex(1901, 1961, 2), pd.Index(np.arange(30) ** 2)])
def test_a_named_index_of_a_parquet_file_is_a_column(index):
    frame = read_table(BASE.set_axis(index.rename("year")).to_parquet()).frame
    assert frame.year.tolist() == index.tolist()


def workbook(change):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [[None, "x", "y"], *([None, *row] for row in BASE.to_numpy().tolist())]:
        book.active.append(row)
    change(book.active)
    book.save(file)
    return file.getvalue()


def test_hidden_rows_are_named_and_can_be_left_out():
    data = workbook(lambda sheet: sheet.row_dimensions.group(5, 14, hidden=True))
    table = read_table(data)
    assert (len(table.frame), table.hidden_rows) == (30, 10)
    assert "hides 10 of the 30 rows" in table.notes[0]
    np.testing.assert_allclose(read_table(data, skip_hidden=True).frame, BASE.drop(range(3, 13)))


def test_a_merged_cell_holds_for_all_its_rows():
    def merge(sheet):
        sheet["D1"], sheet["D2"], sheet["D12"] = "dose", 5, 20
        sheet.merge_cells("D2:D11")
        sheet.merge_cells("D12:D31")

    assert read_table(workbook(merge)).frame.dose.tolist() == [5] * 10 + [20] * 20


@pytest.mark.parametrize("result", [0, "", 7])
def test_formulas_that_were_never_calculated_are_no_zeros(result):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 1, ["x", "y", "z"])
        for at, row in enumerate(BASE.to_numpy(), 1):
            sheet.write_row(at, 1, row)
            sheet.write_formula(at, 3, "=MAX(B2,0)", None, result and result * (at % 2))
    table = read_table(file)
    if result:
        assert table.frame.z.tolist() == [7, 0] * 15
    else:
        assert '"z" were never calculated' in table.notes[0]
        with pytest.raises(InputError, match="never calculated"):
            prepare(table.frame, Settings("y", predictors=("z",)))


def test_a_far_cell_is_refused_before_the_sheet_is_built(monkeypatch):
    monkeypatch.setattr("core.tables.native._SMALL_WORKBOOK_MEMORY", 2**40)
    with pytest.raises(InputError, match=r"row 600,000 and column 26 .* stray cell"):
        read_table(workbook(lambda sheet: sheet.cell(600_000, 26, "note")))

    def only_format(sheet):
        sheet["XFD1048576"].number_format = "0.00"

    assert read_table(workbook(only_format)).frame.shape == (30, 2)


def test_a_reader_that_is_killed_does_not_blame_the_file(monkeypatch):
    killed = subprocess.CompletedProcess([], -9, b"", b"")
    monkeypatch.setattr(subprocess, "run", lambda *_, **__: killed)
    with pytest.raises(InputError, match="stopped from outside"):
        read_table(workbook(lambda sheet: None))
