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

from ..limits import MAX_BYTES
from ..phrases import named, quoted
from .formats import find_format
from .gridded import grid_contents, grid_convention
from .layout import find_layout
from .native import choose_member, read_sheet, read_statistical
from .origin import Origin, remember
from .parquet import read_parquet
from .stata import read_stata
from .table import Contents, Options, ReadError, Table
from .text import split_text
from .typed import typed_contents

Source = str | os.PathLike[str] | bytes | IO[bytes]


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
    keep_codes: Iterable[str] = (),
    skip_hidden: bool = False,
    name: str | None = None,
) -> Table:
    """Read a path, a binary file or bytes. Options left at None are found from the contents.

    sheet: a workbook's sheet or an xpt file's data set, by name or by position from 0.
    header_row: the row of column names as the file counts it, from 1; 0 when there is none.
    decimal: "." or ",".
    last_row: the last row of data; no row up to it is then taken for a total or a footnote.
    separator: of a text file; " " for aligned columns, "" for a single column.
    encoding: for text that is not UTF-8, UTF-16 or Western Windows text, such as "cp1251".
    day_first: whether 01/02/2024 is in February.
    pad_rows: read rows with too few values as missing their last ones.
    as_text: columns to keep exactly as they are written.
    stray_as_missing: columns of numbers or dates in which any other text means missing.
    keep_codes: columns whose codes stay values although they are labelled as no answer.
    skip_hidden: leave out the rows that a sheet hides, as a filter does.
    name: what to call the file, if not by its own name.

    A column that cannot be read for sure stays text, and raises its problem only when it is used.
    """
    options = Options(
        *(sheet, header_row, decimal, last_row, separator, encoding, day_first, pad_rows),
        *(_names(as_text), _names(stray_as_missing), _names(keep_codes), skip_hidden),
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
    remember(
        frame,
        source_file,
        contents.file_rows,
        contents.problems,
        contents.labels,
        contents.weight,
        contents.encoding,
        facts.get("decimal", decimal),
    )
    notes = (*contents.notes, *problems)
    return Table(frame, notes, source_file.name, source_file.sha256, file_format, **facts)


def _names(given: Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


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
    sheet, encoding = None, None
    if file_format == "workbook":
        sheet = read_sheet(data, options)
        grid, facts = sheet.grid, {"sheets": sheet.names, "sheet": sheet.name}
        notes = _others("sheet", "workbook", sheet.name, sheet.names, options)
    elif file_format in ("text", "cmdstan"):
        if file_format == "cmdstan":
            options = replace(options, separator=",")
        text = split_text(data, options)
        grid, facts, notes = text.grid, {"separator": text.separator}, text.notes
        options, encoding = replace(options, separator=text.separator), text.encoding
    else:
        return _read_typed(data, file_format, options)
    facts["top"] = grid.top()
    try:
        layout = find_layout(grid, options, notes)
        convention = grid_convention(grid, layout, options)
        contents = grid_contents(grid, layout, convention, options, notes, sheet)
    except ReadError as error:
        error.sheets, error.top = facts.get("sheets", ()), facts["top"]
        raise
    contents.encoding = encoding
    facts["hidden_rows"] = int(np.isin(layout.rows, sheet.hidden).sum()) if sheet else 0
    header_row = 0 if layout.header is None else layout.header + 1
    return contents, facts | {"header_row": header_row, "decimal": convention.mark or "."}


def _read_typed(data: bytes, file_format: str, options: Options) -> tuple[Contents, dict[str, Any]]:
    member, members = "", tuple[str, ...]()
    if file_format == "xpt":
        data, member, members = choose_member(data, options.sheet)
    if file_format == "parquet":
        table, declared = read_parquet(data)
    elif file_format == "dta":
        table, declared = read_stata(data, options.encoding)
    else:
        table, declared = read_statistical(data, file_format, options.encoding)
    contents = typed_contents(table, declared, file_format, options)
    contents.notes[:0] = _others("data set", "file", member, members, options)
    return contents, {"sheets": members, "sheet": member} if len(members) > 1 else {}


def _others(
    part: str, whole: str, read: str, names: tuple[str, ...], options: Options
) -> list[str]:
    others = [name for name in names if name != read]
    if options.sheet is not None or not others:
        return []
    return [f"Read the {part} {quoted(read)}; the {whole} also has {named(others)}."]
