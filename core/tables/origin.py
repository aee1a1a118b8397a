"""What a frame remembers of the file it came from.

It is kept in `frame.attrs` as one JSON string, because pandas deep-copies attrs at every
operation and a string costs nothing to copy.
"""

import json
import zlib
from bisect import bisect_right
from dataclasses import asdict, dataclass, field
from functools import lru_cache
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

_KEY = "samplecheck"

Labels = dict[float | str, str]


@dataclass(frozen=True)
class Origin:
    name: str
    sha256: str
    options: dict[str, Any]  # the keyword arguments of `read_table` that were given
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Problem:
    """Why a column could not be read as what it seems to hold. Its cells are kept as text."""

    kind: Literal["number", "date"]
    message: str
    option: str | None = None  # the argument of `read_table` that settles it


@dataclass(frozen=True)
class _Record:
    origin: Origin | None = None
    n_rows: int = 0
    runs: list[list[int]] = field(default_factory=list)  # [index, file row] where a run starts
    problems: dict[str, Problem] = field(default_factory=dict)
    labels: dict[str, Labels] = field(default_factory=dict)
    checksum: int = 0
    weight: str | None = None
    encoding: str | None = None
    decimal: str | None = None


def remember(
    frame: pd.DataFrame,
    source: Origin,
    file_rows: ArrayLike,
    problems: dict[str, Problem],
    labels: dict[str, Labels],
    weight: str | None = None,
    encoding: str | None = None,
    decimal: str | None = None,
) -> None:
    """Attach to a freshly read frame all that the functions below give back."""
    rows = np.asarray(file_rows)
    starts = np.flatnonzero(np.diff(rows, prepend=-1) != 1)
    frame.attrs[_KEY] = json.dumps(
        {
            "origin": asdict(source),
            "n_rows": len(rows),
            "runs": np.column_stack([starts, rows[starts]]).tolist(),
            "problems": {name: asdict(problem) for name, problem in problems.items()},
            "labels": {name: list(codes.items()) for name, codes in labels.items()},
            "checksum": _checksum(frame),
            "weight": weight,
            "encoding": encoding,
            "decimal": decimal,
        }
    )


def origin(frame: pd.DataFrame) -> Origin | None:
    """The file's name, SHA-256, read options and the reader's notes; None when unknown."""
    return _record(frame).origin


def unchanged_origin(frame: pd.DataFrame) -> Origin | None:
    """The origin, unless the frame was edited since: then the file no longer gives its results."""
    record = _record(frame)
    return record.origin if record.origin and record.checksum == _checksum(frame) else None


def file_row(frame: pd.DataFrame, position: int) -> int:
    """The number that the user's file gives to the frame's row at this position.

    It follows the index, so it stays right after rows are filtered or sorted.
    """
    record = _record(frame)
    index = frame.index[int(position)]
    if not isinstance(index, int | np.integer) or not 0 <= index < record.n_rows:
        return int(position) + 1
    start, row = record.runs[bisect_right(record.runs, int(index), key=lambda run: run[0]) - 1]
    return row + int(index) - start


def value_labels(frame: pd.DataFrame, name: str) -> Labels:
    """The labels that an SPSS or Stata file gives to a column's codes; empty when it has none."""
    return dict(_record(frame).labels.get(name, {}))


def declared_weight(frame: pd.DataFrame) -> str | None:
    """The column that the file names as its weight, while the frame still has it."""
    name = _record(frame).weight
    return name if name in frame.columns else None


def assumed_encoding(frame: pd.DataFrame) -> str | None:
    """The encoding of a text file that did not show its own, so that letters may be garbled."""
    return _record(frame).encoding


def decimal_mark(frame: pd.DataFrame) -> str | None:
    """The one that the file's numbers were read with."""
    return _record(frame).decimal


def read_problem(frame: pd.DataFrame, name: str) -> Problem | None:
    """Why the reader left this column as text, unless it has been converted since."""
    problem = _record(frame).problems.get(name)
    return problem if problem and pd.api.types.is_string_dtype(frame[name].dtype) else None


def _checksum(frame: pd.DataFrame) -> int:
    """Moves with any name, cell or change of row order, and costs far less than a real hash."""
    others = frame.select_dtypes(exclude=["float64", "int64"])
    rows = pd.util.hash_pandas_object(others, index=True).to_numpy()
    for kind in ("float64", "int64"):
        rows = rows + frame.select_dtypes(kind).to_numpy(kind).view(np.uint64).sum(axis=1)
    return zlib.crc32(rows.tobytes() + repr(list(frame.columns)).encode())


def _record(frame: pd.DataFrame) -> _Record:
    text = frame.attrs.get(_KEY)
    return _parse(text) if isinstance(text, str) else _Record()


@lru_cache(maxsize=16)
def _parse(text: str) -> _Record:
    stored = json.loads(text)
    source = stored["origin"]
    return _Record(
        Origin(source["name"], source["sha256"], source["options"], tuple(source["notes"])),
        stored["n_rows"],
        stored["runs"],
        {name: Problem(**problem) for name, problem in stored["problems"].items()},
        {name: dict(codes) for name, codes in stored["labels"].items()},
        stored["checksum"],
        stored.get("weight"),
        stored.get("encoding"),
        stored.get("decimal"),
    )
