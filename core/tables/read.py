"""From a file to a `Table`: format, grid of cells, layout, then column by column."""

import hashlib
import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from ..limits import MAX_BYTES
from ..phrases import listed, quoted, row_numbers
from .convert import Converter
from .formats import find_format
from .grid import Grid, spread
from .layout import Placement, find_layout
from .native import read_sheet, read_typed
from .numbers import Convention, Numbers, find_convention, read_numbers
from .origin import Origin, remember
from .table import Contents, Options, ReadError, Table, check_size
from .text import split_text
from .totals import find_totals
from .typed import typed_contents
from .words import unique_names

Source = str | os.PathLike[str] | bytes | IO[bytes]

_THREADS = min(4, os.cpu_count() or 1)
_WORTH_THREADS = 20_000  # rows


def read_table(
    source: Source,
    sheet: str | int | None = None,
    header_row: int | None = None,
    decimal: str | None = None,
    *,
    last_row: int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    day_first: bool | None = None,
    pad_rows: bool = False,
    as_text: Iterable[str] = (),
    stray_as_missing: Iterable[str] = (),
    name: str | None = None,
) -> Table:
    """Read a path, a binary file or bytes. Options left at None are found from the contents.

    sheet: a workbook's sheet, by name or by position from 0.
    header_row: the row of column names as the file counts it, from 1; 0 when there is none.
    decimal: "." or ",".
    last_row: the last row of data; no row up to it is then taken for a total or a footnote.
    separator: of a text file; " " for aligned columns, "" for a single column.
    encoding: for text that is not UTF-8, UTF-16 or Western Windows text, such as "cp1251".
    day_first: whether 01/02/2024 is in February.
    pad_rows: read rows with too few values as missing their last ones.
    as_text: columns to keep exactly as they are written.
    stray_as_missing: columns of numbers or dates in which any other text means missing.
    name: what to call the file, if not by its own name.

    A column that cannot be read for sure stays text, and raises its problem only when it is used.
    """
    options = Options(
        *(sheet, header_row, decimal, last_row, separator, encoding, day_first, pad_rows),
        *(
            (names,) if isinstance(names, str) else tuple(names)
            for names in (as_text, stray_as_missing)
        ),
    )
    try:
        data, own_name = _load(source)
        file_format = find_format(data)
        with ThreadPoolExecutor(1) as thread:
            digest = thread.submit(hashlib.sha256, data)
            contents, facts = _read(data, file_format, options)
        frame = pd.DataFrame(contents.columns)
    except MemoryError as error:
        raise ReadError("There is not enough memory to read this file.") from error
    problems = [problem.message for problem in contents.problems.values()]
    if len(problems) > 5:
        problems[4:] = [f"{len(problems) - 4:,} more columns could not be read for sure."]
    source_file = Origin(
        name or own_name, digest.result().hexdigest(), options.given(), tuple(contents.notes)
    )
    remember(frame, source_file, contents.file_rows, contents.problems, contents.labels)
    notes = (*contents.notes, *problems)
    return Table(frame, notes, source_file.name, source_file.sha256, file_format, **facts)


def _load(source: Source, size_hint: int = 0) -> tuple[bytes, str]:
    if isinstance(source, str | os.PathLike):
        try:
            with Path(source).open("rb") as file:
                _check_bytes(size := os.fstat(file.fileno()).st_size)
                return _load(file, size)
        except OSError as error:
            raise ReadError(f'The file "{source}" cannot be opened: {error.strerror}.') from error
    if isinstance(source, bytes | bytearray):
        _check_bytes(len(source))
        return bytes(source), "table"
    if source.seekable():
        source.seek(0)
    pieces, size = [], 0
    while piece := source.read(
        max(size_hint - size, 2**22)
    ):  # in pieces, as a stream may never end
        size += len(piece)
        _check_bytes(size)
        pieces.append(piece.encode() if isinstance(piece, str) else piece)
    return b"".join(pieces), Path(str(getattr(source, "name", "table"))).name


def _check_bytes(size: int) -> None:
    if size > MAX_BYTES:
        raise ReadError(
            f"The file is larger than {MAX_BYTES / 1e6:,.0f} MB, the limit. Keep only the rows "
            "and columns that you need."
        )


def _read(data: bytes, file_format: str, options: Options) -> tuple[Contents, dict[str, Any]]:
    """The file's columns, and the fields of `Table` that say how they were read."""
    facts: dict[str, Any]
    if file_format == "workbook":
        sheet = read_sheet(data, options)
        grid, facts, notes = sheet.grid, {"sheets": sheet.names, "sheet": sheet.name}, []
        if options.sheet is None and len(sheet.names) > 1:
            others = listed([quoted(name) for name in sheet.names if name != sheet.name])
            notes.append(f"Read the sheet {quoted(sheet.name)}; the workbook also has {others}.")
    elif file_format in ("text", "cmdstan"):
        if file_format == "cmdstan":
            options = replace(options, separator=",")
        text = split_text(data, options)
        grid, facts, notes = text.grid, {"separator": text.separator}, text.notes
        options = replace(options, separator=text.separator)
    else:
        return typed_contents(*read_typed(data, file_format, options), options), {}
    facts["top"] = grid.top()
    try:
        layout = find_layout(grid, options, notes)
        convention = _convention(grid, layout, options)
        contents = _grid_contents(grid, layout, convention, options, notes)
    except ReadError as error:
        error.sheets, error.top = facts.get("sheets", ()), facts["top"]
        raise
    header_row = 0 if layout.header is None else layout.header + 1
    return contents, facts | {"header_row": header_row, "decimal": convention.mark or "."}


def _convention(grid: Grid, layout: Placement, options: Options) -> Convention:
    """The decimal mark, from a sample of the cells that are written as text."""
    columns = spread(layout.columns, 200)
    sample = grid.index[np.ix_(spread(layout.rows, 4000 // len(columns)), columns)].ravel()
    if grid.stored is not None:
        sample = sample[np.isnan(grid.stored[sample])]
    return find_convention(grid.pool.take(sample), options.decimal, options.separator)


def _grid_contents(
    grid: Grid, layout: Placement, convention: Convention, options: Options, notes: list[str]
) -> Contents:
    rows = layout.rows
    if options.last_row is None:
        totals = find_totals(grid, layout, convention)
        if totals.any():
            label = quoted(grid.first_cells(rows[totals])[0].as_py(), 40)
            notes.append(f"Left out as totals or averages: {row_numbers(rows[totals])} ({label}).")
            rows = rows[~totals]
    check_size(len(rows), len(layout.columns))
    if convention.mark == "," and not convention.chosen:
        notes.append("Numbers were read with a decimal comma.")
    contents = Contents(rows + 1, notes)
    converter = Converter(contents, options)

    def read(column: int) -> tuple[pa.Array, Numbers]:
        cells = grid.column(rows, column)
        return cells, read_numbers(cells, convention, grid.stored_numbers(rows, column))

    with ThreadPoolExecutor(_THREADS) as threads:  # Arrow works outside the interpreter's lock
        columns = (threads.map if len(rows) > _WORTH_THREADS else map)(read, layout.columns)
        for name, column in zip(unique_names(layout.names, notes), columns, strict=True):
            converter.add(name, *column)
    notes += converter.notes()
    return contents
