"""Workbooks, SPSS and SAS files and Parquet's text, which `worker.py` reads in another process."""

import codecs
import json
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED_BYTES
from ..phrases import listed, quoted
from .declared import Declared
from .formats import spss_weight, transport_members, unpacked_size
from .grid import MARGIN, Grid
from .sheet_xml import SheetFacts, sheet_facts
from .table import Floats, Options, ReadError, Rows, check_size, check_unpacked

_SECONDS = 120
_MEMORY = 2_500_000_000  # of address space, for the largest table that the limits admit
_SMALL_WORKBOOK_MEMORY = 400_000_000
_WORKERS = threading.BoundedSemaphore(2)  # so that many uploads at once cannot add up
_STOPPED = (signal.SIGINT, signal.SIGTERM, 1, 9)  # with SIGHUP and SIGKILL, which Windows lacks
_FAR_CELL = (
    "A stray cell far from the table is the usual cause: copy the table to a new workbook, or "
    "save it as CSV."
)


@dataclass(frozen=True, eq=False)
class Sheet:
    grid: Grid
    name: str
    names: tuple[str, ...]  # of all the workbook's sheets
    hidden: Rows
    uncalculated: Rows  # the row and column of each formula without a result, which was emptied
    merged: Rows  # likewise, of the first cell that each merged cell was copied into


def read_sheet(data: bytes, options: Options) -> Sheet:
    # A sheet is held as a dense block. A small file that needs a large one has a far stray cell.
    memory = min(_MEMORY, _SMALL_WORKBOOK_MEMORY + 20 * unpacked_size(data))
    facts = sheet_facts(data)
    far = [name for name, sheet in facts.items() if sheet.has_far_cell]
    is_ods = any(sheet.is_ods for sheet in facts.values())
    if far and is_ods:  # whose sheets are all built on opening it
        raise _far_cell(far[0], facts[far[0]])
    answer, payload = _ask(
        data, "workbook", memory, sheet=options.sheet, far=far, merges=not is_ods
    )
    names = tuple(answer.get("sheets", ()))
    try:
        if "no_sheet" in answer:
            raise _no_sheet("workbook has no sheet", options.sheet, names)
        if answer.get("sheet") in far:
            raise _far_cell(answer["sheet"], facts[answer["sheet"]])
        _refuse_failure(answer, "workbook")
    except ReadError as error:
        error.sheets = names
        raise
    return _sheet(answer, np.frombuffer(payload, np.float64), facts.get(answer["sheet"]))


def _sheet(answer: dict[str, Any], stored: Floats, facts: SheetFacts | None) -> Sheet:
    facts = facts or SheetFacts()
    width, top, left = max(1, answer["width"]), answer["top"], answer["left"]
    is_number = np.flatnonzero(~np.isnan(stored))
    cells = np.zeros(top * width + len(stored), np.int32)
    places = np.r_[is_number, np.array(answer["positions"], np.intp)] + top * width
    cells[places] = np.arange(1, len(places) + 1)
    index = np.asfortranarray(cells.reshape(-1, width))

    formulas = np.array(facts.uncalculated, np.intp).reshape(-1, 2) - (0, left)
    formulas = formulas[((formulas >= 0) & (formulas < index.shape)).all(axis=1)]
    index[tuple(formulas.T)] = 0
    merged = set()
    for (first, column), (last, end) in answer.get("merged", facts.merged):
        # Cells merged across columns are titles and notes.
        if column == end and first < min(last, len(index)) and 0 <= column - left < width:
            index[first : last + 1, column - left] = index[first, column - left]
            merged.add((first + 1, column - left))
    texts = pa.array(answer["texts"], pa.string())
    grid = Grid.of(
        [pc.cast(pa.array(stored[is_number]), pa.string()), texts],
        index,
        stored=np.r_[stored[is_number], np.full(len(texts), np.nan)],
    )
    hidden = np.array(facts.hidden, np.intp)
    filled = np.array(sorted(merged), np.intp).reshape(-1, 2)
    return Sheet(grid, answer["sheet"], tuple(answer["sheets"]), hidden, formulas, filled)


def _no_sheet(lack: str, wanted: object, names: tuple[str, ...]) -> ReadError:
    has = f" It has {listed([quoted(name) for name in names], 12)}." if names else ""
    error = ReadError(f"The {lack} {quoted(wanted)}.{has}", "sheet")
    error.sheets = names
    return error


def _far_cell(name: str, facts: SheetFacts) -> ReadError:
    return ReadError(
        f"Sheet {quoted(name)} reaches row {facts.rows:,} and column {facts.columns:,} with only "
        f"{facts.cells:,} cells written, which is past the limit. {_FAR_CELL}",
        "sheet",
    )


def choose_member(data: bytes, wanted: str | int | None) -> tuple[bytes, str, tuple[str, ...]]:
    """One data set of a SAS transport file as a file of its own, its name, and all their names."""
    members = transport_members(data)
    names = tuple(name for name, _ in members)
    for at, (name, member) in enumerate(members):
        if wanted in (None, at, name):
            return data[: members[0][1].start] + data[member], name, names
    if members:
        raise _no_sheet("file has no data set", wanted, names)
    return data, "", ()


def read_statistical(
    data: bytes, file_format: str, encoding: str | None
) -> tuple[pa.Table, Declared]:
    """The columns of an SPSS or SAS file, and what it says about them."""
    if encoding:  # as iconv spells it
        encoding = codecs.lookup(encoding).name.replace("_", "-")
        encoding = encoding.replace("iso8859", "iso-8859").replace("mac-roman", "macintosh")
    answer, payload = _ask(data, file_format, _MEMORY, encoding=encoding)
    _refuse_failure(answer, f"{file_format} file")
    table = pa.ipc.open_stream(payload).read_all()
    weight = spss_weight(data) if file_format == "sav" else None
    numeric = [field.name for field in table.schema if not pa.types.is_string(field.type)]
    return table, Declared(
        {name: dict(codes) for name, codes in answer["labels"].items()},
        {name: shown for name, shown in answer["formats"].items() if shown},
        tuple(answer["nominal"]),
        numeric[weight] if weight is not None and weight < len(numeric) else None,
    )


def read_parquet_columns(data: bytes, names: list[str]) -> pa.Table:
    answer, payload = _ask(data, "parquet", _MEMORY, names=names)
    _refuse_failure(answer, "parquet file")
    return pa.ipc.open_stream(payload).read_all()


def _ask(
    data: bytes, file_format: str, memory: int, **details: object
) -> tuple[dict[str, Any], bytes]:
    margin = MARGIN if file_format == "workbook" else 1
    request = {
        "format": file_format,
        **details,
        "memory": memory,
        "length": len(data),
        "rows": int(MAX_ROWS * margin),
        "columns": int(MAX_COLUMNS * margin),
        "cells": int(MAX_CELLS * margin),
        "bytes": MAX_UNPACKED_BYTES,
    }
    # -P keeps this folder off the path, where numbers.py would hide Python's own.
    command = [sys.executable, "-P", str(Path(__file__).with_name("worker.py"))]
    # Thread pools and Arrow's allocator reserve address space that they never use.
    lean = {"OPENBLAS_NUM_THREADS": "1", "ARROW_DEFAULT_MEMORY_POOL": "system"}
    try:
        with _WORKERS, _piped(json.dumps(request, default=int).encode() + b"\n", data) as source:
            done = subprocess.run(
                command,
                stdin=source,
                capture_output=True,
                timeout=_SECONDS,
                env=os.environ | lean | {"RUST_BACKTRACE": "0"},
                check=False,
            )
    except subprocess.TimeoutExpired as error:
        raise ReadError(
            f"The file was not read within {_SECONDS} seconds, the limit. Save it as CSV."
        ) from error
    facts, ended, payload = done.stdout.partition(b"\n\n")
    answer: dict[str, Any] = {}
    for line in (facts + ended[:1]).split(b"\n")[:-1]:  # a crash may cut the last line short
        answer |= json.loads(line)
    if -done.returncode in _STOPPED:
        raise ReadError(
            "The reader was stopped from outside, as happens when the machine runs out of memory. "
            "The file may well be sound: try again, or save it as CSV."
        )
    if done.returncode:
        answer.pop("done", None)
        answer.setdefault("error", done.stderr[-2000:].decode(errors="replace"))
    return answer, payload


@contextmanager
def _piped(*pieces: bytes) -> Iterator[int]:
    """A pipe to read these from. `subprocess` would itself write them 4 KB at a time."""

    def write() -> None:
        with suppress(OSError), os.fdopen(sink, "wb") as file:  # the reader may end early
            file.writelines(pieces)

    source, sink = os.pipe()
    threading.Thread(target=write, daemon=True).start()
    try:
        yield source
    finally:
        os.close(source)


def _refuse_failure(answer: dict[str, Any], what: str) -> None:
    if "done" in answer:
        return
    advice = _FAR_CELL if what == "workbook" else ""
    if "too_large" in answer:
        rows, columns, size = answer["too_large"]
        check_size(rows, columns, advice=advice)
        check_unpacked(size)
    cause = answer.get("error", "").lower()
    if "memory" in cause or "alloc" in cause or "limit exceeded" in cause:
        where = f"Sheet {quoted(answer['sheet'])}" if "sheet" in answer else f"The {what}"
        raise ReadError(
            f"{where} spans more cells than can be read (the limit is {MAX_CELLS:,}). "
            + (advice or "It may be damaged."),
            "sheet" if advice else None,
        )
    if "password" in cause:
        raise ReadError("The workbook has a password. Save a copy without one.")
    if "encoding" in cause or "unicode" in cause or "byte sequence" in cause:
        raise ReadError(f"The text in the {what} cannot be read. Choose its encoding.", "encoding")
    # A far cell in an ods file fails just as damage does.
    other = "has a stray cell far from its table" if advice else "is of a kind that cannot be read"
    raise ReadError(f"The {what} is damaged, or {other}. Save the table again, or as CSV.")
