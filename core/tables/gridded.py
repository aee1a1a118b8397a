"""The columns of a text file or a sheet, once the table's place in its grid is known."""

import os
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..phrases import quoted, row_numbers
from .convert import Converter
from .grid import WORDS, Grid, spread
from .layout import Placement
from .native import Sheet
from .numbers import Convention, Numbers, find_convention, read_numbers
from .origin import Problem
from .spellings import matches
from .table import Contents, Options, ReadError, Rows, check_size
from .ticks import find_ticks
from .totals import find_totals
from .words import unique_names

_THREADS = min(4, os.cpu_count() or 1)
_WORTH_THREADS = 20_000  # rows


def grid_convention(grid: Grid, layout: Placement, options: Options) -> Convention:
    """The decimal mark, from a sample of the cells that are written as text."""
    columns = spread(layout.columns, 200)
    rows = spread(layout.rows, 4000 // len(columns))
    if matches(grid.block(rows, columns), r"^\d\d?,\d").any():  # 1,2 may be a list of ticks
        columns = columns[[not find_ticks(grid.column(layout.rows[:2000], c)) for c in columns]]
    sample = grid.index[np.ix_(rows, columns)].ravel()
    if grid.stored is not None:
        sample = sample[np.isnan(grid.stored[sample])]
    return find_convention(grid.pool.take(sample), options.decimal, options.separator)


def grid_contents(
    grid: Grid,
    layout: Placement,
    convention: Convention,
    options: Options,
    notes: list[str],
    sheet: Sheet | None,
) -> Contents:
    def read(rows: Rows, column: int) -> tuple[pa.Array, Numbers]:
        if len(rows) == len(layout.rows) and column in done:
            return done[column]
        cells = grid.column(rows, column)
        return cells, read_numbers(cells, convention, grid.stored_numbers(rows, column))

    rows, done = layout.rows, dict[int, tuple[pa.Array, Numbers]]()
    if options.last_row is None:
        totals = find_totals(grid, layout, lambda c: done.setdefault(c, read(rows, c))[1].values)
        if totals.any():
            label = quoted(grid.first_cells(rows[totals])[0].as_py(), 40)
            notes.append(f"Left out as totals or averages: {row_numbers(rows[totals])} ({label}).")
            rows = rows[~totals]
    if sheet:
        rows = _shown_rows(rows, sheet.hidden, options, notes)
    check_size(len(rows), len(layout.columns))
    if convention.mark == "," and not convention.chosen:
        notes.append("Numbers were read with a decimal comma.")
    contents = Contents(rows + 1, notes)
    converter = Converter(contents, options)
    names = dict(zip(layout.columns.tolist(), unique_names(layout.names, notes), strict=True))
    leading = True
    with ThreadPoolExecutor(_THREADS) as threads:  # Arrow works outside the interpreter's lock
        each = threads.map if len(rows) > _WORTH_THREADS else map
        for (column, name), (cells, numbers) in zip(
            names.items(), each(partial(read, rows), names), strict=True
        ):
            leading = leading and name not in options.as_text and _heads_runs(grid, rows, column)
            if leading:
                cells = pc.fill_null_forward(cells)
                converter.note("Each label was carried down to the empty cells below it", name)
            converter.add(name, cells, numbers)
    if sheet:
        _note_cells(sheet, rows, names, contents, converter)
    notes += converter.notes()
    return contents


def _shown_rows(rows: Rows, hidden: Rows, options: Options, notes: list[str]) -> Rows:
    is_hidden = np.isin(rows, hidden)
    if not is_hidden.any():
        return rows
    if options.skip_hidden and is_hidden.all():
        raise ReadError("The sheet hides all its rows, so none is left.", "skip_hidden")
    used = "The others were read." if options.skip_hidden else "All were read, hidden or not."
    notes.append(
        f"The sheet hides {is_hidden.sum():,} of the {len(rows):,} rows, as a filter does. {used}"
    )
    return rows[~is_hidden] if options.skip_hidden else rows


def _heads_runs(grid: Grid, rows: Rows, column: int) -> bool:
    """Whether a label stands only in the first of its rows, as merged cells are saved in text."""
    if not grid.filled[rows[0], column] or grid.filled[rows[1:2], column].all():
        return False
    starts = np.flatnonzero(grid.filled[rows, column])
    lengths = np.diff(starts, append=len(rows))
    is_words = (grid.kinds(rows[starts[:100]], np.array([column])) == WORDS).all()
    # Remarks fall at random, and so give runs of very different lengths.
    return bool(len(starts) > 1 and is_words and lengths.min() >= max(2, np.median(lengths) / 4))


def _note_cells(
    sheet: Sheet, rows: Rows, names: dict[int, str], contents: Contents, converter: Converter
) -> None:
    def in_table(places: Rows) -> Counter[str]:
        columns = places[np.isin(places[:, 0], rows), 1].tolist()
        return Counter(names[column] for column in columns if column in names)

    for name in in_table(sheet.merged):
        converter.note("Merged cells were read for all their rows", name)
    for name, count in in_table(sheet.uncalculated).items():
        advice = "Open the workbook in a spreadsheet program and save it again."
        if count < len(rows):
            converter.note("Formulas that were never calculated were taken as missing", name)
            continue
        contents.columns[name] = pd.array([None] * count, "str")
        message = f"The formulas in column {quoted(name)} were never calculated. {advice}"
        contents.problems[name] = Problem("number", message)
