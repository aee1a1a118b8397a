"""Real files from other programs, against what two other readers found in them."""

import datetime
import decimal
import io
import json
import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pyreadstat
import pytest

from core import InputError, read_table
from core.tables.origin import file_row, origin, value_labels

N_TABLES = 18


@pytest.fixture(scope="module")
def expected(shared):
    tables = json.loads((shared / "formats" / "expected.json").read_text())["tables"]
    assert len(tables) == N_TABLES
    return tables


@pytest.mark.parametrize("number", range(N_TABLES))
def test_real_file(shared, expected, number):
    want = expected[number]
    # Bytes, so that the format is found with no name to go by.
    table = read_table((shared / "formats" / want["file"]).read_bytes(), sheet=want["sheet"])
    frame = table.frame
    assert (table.sha256, table.header_row) == (want["sha256"], want["header_row"])
    assert list(frame.columns) == want["columns"]
    assert frame.index.equals(pd.RangeIndex(want["n_rows"]))
    for cell in want["cells"]:
        got = frame.at[cell["row"], cell["column"]]
        if cell["value"] is None:
            assert pd.isna(got)
        elif re.fullmatch(r"\d\d:\d\d:\d\d", str(cell["value"])):
            assert got == pd.Timedelta(cell["value"]).total_seconds()
        else:
            is_date = isinstance(got, pd.Timestamp)
            assert got == (pd.Timestamp(cell["value"]) if is_date else cell["value"])
    for name, total in want["column_sums"].items():
        assert frame[name].astype(float).sum() == pytest.approx(total, rel=1e-11)
    assert {name: n for name, n in frame.isna().sum().items() if n} == want["n_missing"]
    for name, labels in want["value_labels"].items():
        assert value_labels(frame, name) == {float(code): text for code, text in labels.items()}


def test_reference_files_read_exactly_as_pandas_reads_them(shared):
    paths = sorted((shared / "reference").glob("*.csv"))
    assert len(paths) > 10
    for path in paths:
        want = pd.read_csv(path, engine="pyarrow")
        pd.testing.assert_frame_equal(
            read_table(path).frame, want, check_dtype=False, check_exact=True
        )


def test_cmdstan_rows_are_counted_past_the_comments(shared):
    table = read_table(shared / "formats" / "logistic_output_1.csv")
    assert (table.format, file_row(table.frame, 0)) == ("cmdstan", 45)


def test_parquet_types_become_ordinary_ones():
    stored = pa.table(
        {
            "count": pa.array([1, None, 3], pa.int16()),
            "price": [decimal.Decimal("0.10"), decimal.Decimal("2.35"), None],
            "day": [datetime.date(2024, 1, 31)] * 3,
            "dose": pa.array(["1", "2", "1"]).dictionary_encode(),
            "site": [" a", "b", ""],
            "nested": [[1], [2], []],
        }
    )
    file = io.BytesIO()
    pyarrow.parquet.write_table(stored, file)
    table = read_table(file)
    want = pd.DataFrame(
        {
            "count": [1, np.nan, 3],
            "price": [0.1, 2.35, np.nan],
            "day": pd.to_datetime(["2024-01-31"] * 3).as_unit("us"),
            "dose": pd.Categorical(["1", "2", "1"]),
            "site": ["a", "b", None],
        }
    )
    pd.testing.assert_frame_equal(table.frame, want, check_exact=True)
    assert '"nested"' in table.notes[0]


def test_compressed_spss_file_keeps_codes_and_drops_user_missing_values(tmp_path):
    path = tmp_path / "survey.zsav"
    pyreadstat.write_sav(
        pd.DataFrame({"sex": [1.0, 2, -9], "age": [30.0, 999, 41]}),
        path,
        compress=True,
        variable_value_labels={"sex": {1: "f", 2: "m"}},
        missing_ranges={"sex": [-9], "age": [999]},
    )
    frame = read_table(path).frame
    np.testing.assert_array_equal(frame.astype(float), [[1, 30], [2, np.nan], [np.nan, 41]])
    assert value_labels(frame, "sex") == {1: "f", 2: "m"}


@pytest.mark.parametrize("name", ["sample.dta", "iris.sas7bdat", "deaths.xlsx", "datasets.xls"])
def test_a_file_cut_short_is_refused(shared, name):
    with pytest.raises(InputError, match="damaged"):
        read_table((shared / "formats" / name).read_bytes()[:900])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"a,b\n", "no rows"),
        (b"%PDF-1.7 ...", "PDF"),
        (b"\x1f\x8b\x08\x00", "compressed"),
        (b"<html><table><tr><td>1</td></tr></table>", "HTML"),
        (b'[{"a": 1, "b": 2}]', "JSON"),
        (bytes(range(256)) * 4, "not a table"),
    ],
)
def test_other_files_are_refused_with_the_cause(data, cause):
    with pytest.raises(InputError, match=cause):
        read_table(data)


def test_paths_and_files(tmp_path):
    path = tmp_path / "plots.csv"
    path.write_text("a,b\n1,2\n3,4\n")
    with path.open("rb") as file:
        tables = [read_table(path), read_table(str(path)), read_table(file), read_table(file)]
    assert {(table.name, table.frame.shape) for table in tables} == {("plots.csv", (2, 2))}
    for missing in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(InputError, match="cannot be opened"):
            read_table(missing)


def test_the_frame_remembers_its_file_through_filtering_and_sorting():
    table = read_table(b"Title\n\na,b\n1,2\n\n3,4\n5,6\n", decimal=".", name="t.csv")
    frame = table.frame
    later = frame[frame.a > 1].sort_values("a", ascending=False)
    assert [file_row(later, position) for position in range(2)] == [7, 6]
    source = origin(later)
    assert (source.name, source.sha256) == ("t.csv", table.sha256)
    assert (source.options, source.notes) == ({"decimal": "."}, table.notes)
    json.dumps(frame.attrs)
    own = pd.DataFrame({"a": [1, 2]}, index=[7, 9])
    assert (origin(own), file_row(own, 1), value_labels(own, "a")) == (None, 2, {})
