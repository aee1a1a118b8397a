"""Input past the limits is refused, by a process that has little memory and lives on."""

import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pyarrow as pa
import pyarrow.parquet
import pytest

from core import InputError, limits, read_table

READ_ALL = """
import json, resource, sys
resource.setrlimit(resource.RLIMIT_AS, (3_000_000_000,) * 2)
from core import InputError, read_table
answers = {}
for path in sys.argv[1:]:
    try:
        answers[path] = str(read_table(path).frame.shape)
    except InputError as error:
        answers[path] = str(error)
answers["child_kb"] = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
print(json.dumps(answers))
"""


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, pieces in parts.items():
            with archive.open(name, "w") as part:
                part.writelines(pieces)
    return file.getvalue()


def xlsx(stray):
    book = openpyxl.Workbook()
    for row in [["x", "y"], *[[n, n * n] for n in range(25)]]:
        book.active.append(row)
    book.active[stray] = "note"
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def ods(rows, columns, filler=""):
    cell = '<table:table-cell office:value-type="float" office:value="1"/>'
    content = (
        '<office:document-content xmlns:office="o" xmlns:table="t"><office:body>'
        '<office:spreadsheet><table:table table:name="S">'
        f"<table:table-row>{cell}{cell}</table:table-row>"
        f'<table:table-row table:number-rows-repeated="{rows}">{filler or "<table:table-cell/>"}'
        "</table:table-row><table:table-row>"
        f'<table:table-cell table:number-columns-repeated="{columns}"/>{cell}</table:table-row>'
        "</table:table></office:spreadsheet></office:body></office:document-content>"
    )
    return zipped(
        {
            "mimetype": [b"application/vnd.oasis.opendocument.spreadsheet"],
            "META-INF/manifest.xml": [b"<manifest/>"],
            "content.xml": [content.encode()],
        }
    )


def parquet(rows):
    file = io.BytesIO()
    pyarrow.parquet.write_table(pa.table({"x": np.zeros(rows)}), file)
    return file.getvalue()


REPEATED = (
    '<table:table-cell table:number-columns-repeated="900" office:value-type="float" '
    'office:value="2"/>'
)
TOO_LARGE = {
    "last cell of an xlsx": (lambda: xlsx("XFD1048576"), "stray cell"),
    "far cell of an xlsx": (lambda: xlsx("ZZ100000"), "stray cell"),
    "last cell of an ods": (lambda: ods(1_048_000, 16_000), "stray cell"),
    "far cell of an ods": (lambda: ods(100_000, 700), "stray cell"),
    "repeated cells of an ods": (lambda: ods(100_000, 1, REPEATED), "limit"),
    "zip bomb": (lambda: zipped({"xl/sharedStrings.xml": [b" " * 10**6] * 501}), "unpacks to 501"),
    "rows": (lambda: b"x\n" + b"1\n" * 1_200_000, "rows; the limit is 1,000,000"),
    "columns": (lambda: (b"1," * 12_000 + b"1\n") * 2, "columns; the limit is 10,000"),
    "one long line": (lambda: b"1," * 3_000_000, "the limit"),
    "one wide row": (lambda: b"a,b\n" + b"1,2\n" * 100_000 + b"," * 9000 + b"1", "cells"),
    "empty rows under a wide one": (lambda: b"a," * 9000 + b"a" + b"\n" * 10**6 + b"1", "cells"),
    "parquet": (lambda: parquet(1_000_001), "1,000,001 rows"),
}


@pytest.fixture(scope="module")
def answers(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("only Linux enforces a limit on address space")
    folder = tmp_path_factory.mktemp("large")
    for name, (make, _) in TOO_LARGE.items():
        (folder / name).write_bytes(make())
    (folder / "near").write_bytes(xlsx("Z5000"))
    paths = [str(folder / name) for name in [*TOO_LARGE, "near"]]
    done = subprocess.run(
        [sys.executable, "-c", READ_ALL, *paths],
        cwd=Path(limits.__file__).parent.parent,
        capture_output=True,
        check=True,
    )
    return {Path(path).name: answer for path, answer in json.loads(done.stdout).items()}


@pytest.mark.parametrize("name", TOO_LARGE)
def test_refusal_names_the_cause(answers, name):
    assert TOO_LARGE[name][1] in answers[name]


def test_the_memory_is_not_spent_and_the_next_file_is_read(answers):
    assert answers["child_kb"] < 500_000
    assert answers["near"] == "(25, 2)"


def test_too_many_bytes_are_refused_unread(tmp_path):
    path = tmp_path / "large.csv"
    with path.open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    with pytest.raises(InputError, match="200 MB"):
        read_table(path)


def test_rows_of_bare_separators_do_not_count():
    rows = [",".join(f"x{n}" for n in range(30)), "1," * 29, *["," * 29] * 1_048_000]
    assert read_table("\n".join(rows).encode()).frame.shape == (1, 30)


def test_the_limits_admit_what_users_bring():
    assert limits.MAX_ROWS >= 100_000
    assert limits.MAX_CELLS >= 100_000 * 50
    names = ",".join(f"x{n}" for n in range(5000))
    rows = (",".join([f"{n}.5"] * 5000) for n in range(200))
    assert read_table("\n".join([names, *rows]).encode()).frame.shape == (200, 5000)
