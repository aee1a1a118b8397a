"""Stata files. pandas reads them in plain Python, so they need no process of their own."""

import io
import warnings
from typing import Any

import pyarrow as pa
from pandas.io.stata import StataReader

from .declared import Declared
from .decoding import decode
from .table import ReadError, check_size, check_unpacked


def read_stata(data: bytes, encoding: str | None) -> tuple[pa.Table, Declared]:
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            StataReader(io.BytesIO(data), convert_dates=False, convert_categoricals=False) as file,
        ):
            return _read(file, encoding)
    except (ReadError, MemoryError):
        raise
    except Exception as error:  # a damaged file can raise nearly anything
        raise ReadError(
            "The dta file is damaged, or is of a kind that cannot be read. Save the table again, "
            "or as CSV."
        ) from error


def _read(file: Any, encoding: str | None) -> tuple[pa.Table, Declared]:
    """pandas has no public name for a file's size, formats or sets of labels."""
    width = len(file.variable_labels())
    check_size(file._nobs, width)
    frame, sets = file.read(), file.value_labels()

    def text(word: str) -> str:
        if file._format_version >= 118 or word.isascii():
            return word
        return decode(word.encode("latin-1"), encoding)[0]  # pandas takes older files for Latin-1

    names, arrays, size = [text(name) for name in frame.columns], [], 0
    for _, column in frame.items():
        if column.dtype.kind in "if":
            arrays.append(pa.array(column.to_numpy()))
            continue
        cells = column.tolist()
        check_unpacked(size := size + sum(map(len, cells)))  # rows can share one long text
        spelled = {word: text(word) for word in set(cells)}
        arrays.append(pa.array([spelled[cell] for cell in cells], pa.string()))
    labels = {
        name: {float(code): text(label) for code, label in sets[used].items()}
        for name, used in zip(names, file._lbllist, strict=True)
        if used in sets
    }
    formats = dict(zip(names, file._fmtlist, strict=True))
    return pa.table(arrays, names=names), Declared(labels, formats)  # type: ignore[arg-type]
