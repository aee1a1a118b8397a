"""The saved check: a ZIP file of one JSON record and one Parquet table. Neither can hold code.

What one release wrote, every later one must read: tests/saved keeps a file of each format.
"""

import io
import json
import zipfile
import zlib
from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ...errors import InputError
from ...limits import MAX_UNPACKED_BYTES
from ...tables.origin import origin
from ...tables.table import check_size
from ..result import Result
from .methods import methods_paragraph
from .summary import summary_text
from .values import report_values

FORMAT = 1
SUFFIX = ".samplecheck"

_RECORD, _TABLE = "samplecheck.json", "table.parquet"
_FIRST_NAME = 30  # where a ZIP file names its first member
_DAMAGE = (zipfile.BadZipFile, zlib.error, pa.ArrowException, OSError, EOFError, RuntimeError)


def record_of(report: Result) -> dict[str, Any]:
    """The result in figures and in words, as no later version may give either again."""
    learning = report.assessment.learning
    rows = np.geomspace(max(report.sample.rows / 2, 4), 200 * report.sample.rows, 60)
    return {
        "format": FORMAT,
        "result": report_values(report),
        "summary": summary_text(report),
        "equation": report.equation,
        "methods": methods_paragraph(report),
        "learning": np.column_stack([rows, learning.error_at(rows)]).tolist() if learning else [],
        "origin": report.origin and asdict(report.origin),
    }


def packed(record: dict[str, Any], frame: pd.DataFrame) -> bytes:
    file = io.BytesIO()
    text = json.dumps(record, allow_nan=False, indent=2)
    with zipfile.ZipFile(file, "w") as archive:  # with no dates, so equal checks are equal files
        archive.writestr(zipfile.ZipInfo(_RECORD), text, zipfile.ZIP_DEFLATED)
        archive.writestr(zipfile.ZipInfo(_TABLE), _storable(frame).to_parquet(compression="zstd"))
    return file.getvalue()


def is_archive(data: bytes) -> bool:
    """By its first bytes, so that a damaged one is still known for what it was."""
    return data.startswith(b"PK") and data.startswith(_RECORD.encode(), _FIRST_NAME)


def unpacked(data: bytes, name: str) -> tuple[dict[str, Any], pd.DataFrame]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _require_small(sum(member.file_size for member in archive.infolist()), name)
            record = json.loads(archive.read(_RECORD))
            require_format(record["format"], FORMAT, name)
            return record, _table(archive.read(_TABLE), name)
    except InputError:
        raise
    except (*_DAMAGE, ValueError, LookupError, TypeError) as error:
        raise damaged(name) from error


def require_format(found: int, newest: int, name: str) -> None:
    if found > newest:
        raise InputError(
            f'"{name}" was saved by a newer SampleCheck, in format {found}. This one reads up to '
            f"format {newest}: upgrade it."
        )


def damaged(name: str) -> InputError:
    return InputError(
        f'"{name}" is damaged or incomplete, so the saved check cannot be opened. Use another '
        "copy, or check the table again."
    )


def _table(data: bytes, name: str) -> pd.DataFrame:
    from pyarrow import parquet

    facts = parquet.read_metadata(io.BytesIO(data))
    check_size(facts.num_rows, facts.num_columns, margin=2)  # an index may be among the columns
    groups = map(facts.row_group, range(facts.num_row_groups))
    _require_small(sum(group.total_byte_size for group in groups), name)
    frame = pd.read_parquet(io.BytesIO(data))
    origin(frame)  # refuses now what it could not read later
    return frame


def _require_small(size: int, name: str) -> None:
    if size > MAX_UNPACKED_BYTES:
        limit = f"{MAX_UNPACKED_BYTES / 1e6:,.0f} MB"
        raise InputError(f'"{name}" unpacks to more than {limit}, the limit.')


def _storable(frame: pd.DataFrame) -> pd.DataFrame:
    """With text for what Parquet has no type for, which is how a check reads such columns too."""
    frame = frame.set_axis([str(name) for name in frame.columns], axis="columns")
    if frame.index.dtype.kind not in "iu":  # only whole numbers lead back to a file's rows
        frame = frame.reset_index(drop=True)
    frame = frame.rename_axis(None)
    for name, column in frame.items():
        if column.dtype.kind not in "biufM" or isinstance(column.dtype, pd.SparseDtype):
            frame[name] = _storable_column(column)
    frame.attrs = {key: value for key, value in frame.attrs.items() if isinstance(value, str)}
    return frame


def _storable_column(column: "pd.Series[Any]") -> "pd.Series[Any]":
    if isinstance(column.dtype, pd.SparseDtype):
        return pd.Series(np.asarray(column), column.index)
    if isinstance(column.dtype, pd.CategoricalDtype):  # Parquet keeps categories of text only
        levels = column.cat.categories
        texts = [f"{level:.15g}" if isinstance(level, float) else str(level) for level in levels]
        return column.cat.rename_categories(texts)
    try:
        pa.array(column)
    except pa.ArrowException:
        return column.astype("str")
    return column
