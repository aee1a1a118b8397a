"""Workbooks, SPSS, Stata, SAS and Parquet files, which `worker.py` reads in another process."""

import json
import os
import subprocess
import sys
import threading
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..limits import MAX_CELLS, MAX_COLUMNS, MAX_ROWS, MAX_UNPACKED_BYTES
from ..phrases import listed, quoted
from .formats import unpacked_size
from .grid import MARGIN, Grid
from .table import Options, ReadError, check_size

_SECONDS = 120
_MEMORY = 2_500_000_000  # of address space, for the largest table that the limits admit
_SMALL_WORKBOOK_MEMORY = 400_000_000
_WORKERS = threading.BoundedSemaphore(2)  # so that many uploads at once cannot add up
_FAR_CELL = (
    "A stray cell far from the table is the usual cause: copy the table to a new workbook, or "
    "save it as CSV."
)


@dataclass(frozen=True, eq=False)
class Sheet:
    grid: Grid
    name: str
    names: tuple[str, ...]  # of all the workbook's sheets


def read_sheet(data: bytes, options: Options) -> Sheet:
    # A sheet is held as a dense block. A small file that needs a large one has a far stray cell.
    memory = min(_MEMORY, _SMALL_WORKBOOK_MEMORY + 20 * unpacked_size(data))
    answer, payload = _ask(data, "workbook", options, memory)
    names = tuple(answer.get("sheets", ()))
    try:
        if "no_sheet" in answer:
            has = f" It has {listed([quoted(name) for name in names], 12)}." if names else ""
            raise ReadError(f"The workbook has no sheet {quoted(options.sheet)}.{has}", "sheet")
        _refuse_failure(answer, "workbook")
    except ReadError as error:
        error.sheets = names
        raise
    stored = np.frombuffer(payload, np.float64)
    width, top = max(1, answer["width"]), answer["top"]
    is_number = np.flatnonzero(~np.isnan(stored))
    index = np.zeros(top * width + len(stored), np.int32)
    places = np.r_[is_number, np.array(answer["positions"], np.intp)] + top * width
    index[places] = np.arange(1, len(places) + 1)
    texts = pa.array(answer["texts"], pa.string())
    grid = Grid.of(
        [pc.cast(pa.array(stored[is_number]), pa.string()), texts],
        np.asfortranarray(index.reshape(-1, width)),
        stored=np.r_[stored[is_number], np.full(len(texts), np.nan)],
    )
    return Sheet(grid, answer["sheet"], names)


def read_typed(
    data: bytes, file_format: str, options: Options
) -> tuple[pa.Table, dict[str, dict[float, str]]]:
    """The columns of a format that names and types them, and their value labels."""
    answer, payload = _ask(data, file_format, options, _MEMORY)
    _refuse_failure(answer, f"{file_format} file")
    labels = {
        name: {float(code): label for code, label in codes}
        for name, codes in answer.get("labels", {}).items()
    }
    return pa.ipc.open_stream(payload).read_all(), labels


def _ask(
    data: bytes, file_format: str, options: Options, memory: int
) -> tuple[dict[str, Any], bytes]:
    margin = MARGIN if file_format == "workbook" else 1
    request = {
        "format": file_format,
        "sheet": options.sheet,
        "encoding": options.encoding,
        "memory": memory,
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
        with _WORKERS:
            done = subprocess.run(
                [*command, json.dumps(request)],
                input=data,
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
    if done.returncode:
        answer.pop("done", None)
        answer.setdefault("error", done.stderr[-2000:].decode(errors="replace"))
    return answer, payload


def _refuse_failure(answer: dict[str, Any], what: str) -> None:
    if "done" in answer:
        return
    advice = _FAR_CELL if what == "workbook" else ""
    if "too_large" in answer:
        rows, columns, _ = answer["too_large"]
        check_size(rows, columns, advice=advice)
        raise ReadError(
            f"The file unpacks to more than {MAX_UNPACKED_BYTES / 1e6:,.0f} MB, the limit."
        )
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
