"""The cells of a text file or a sheet, before it is known where the table lies in them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from .spellings import VALUE, as_mask, matches, means_missing
from .table import Floats, Mask, RawRows, Rows

EMPTY, MISSING, NUMBER, WORDS = range(4)  # the kinds of cell; NUMBER takes in dates and TRUE
MARGIN = 1.1  # a grid may pass the limits by this much: its titles and empty rows are no data


@dataclass(frozen=True, eq=False)
class Grid:
    """Row r of the grid is row r + 1 of the file."""

    pool: pa.Array  # the text of every cell, in any order; entry 0 is null
    index: NDArray[np.int32]  # (rows, columns) into the pool; 0 for an empty cell
    lengths: Rows | None = None  # the fields on each row of a text file
    stored: Floats | None = None  # beside the pool: a workbook's own numbers, else NaN

    @classmethod
    def of(
        cls,
        chunks: list[pa.Array],
        index: NDArray[np.int32],
        lengths: Rows | None = None,
        stored: Floats | None = None,
        padded: bool = True,
    ) -> "Grid":
        """From cells numbered from 1 through the chunks, trimming them if they may be padded."""
        pool = pa.concat_arrays(
            [pa.nulls(1, pa.string()), *(map(_trimmed, chunks) if padded else chunks)]
        )
        offsets = np.frombuffer(pool.buffers()[1], np.int32, len(pool) + 1)
        has_text = offsets[1:] > offsets[:-1]
        if not has_text[1:].all():
            index *= has_text[index]
        return cls(pool, index, lengths, None if stored is None else np.r_[np.nan, stored])

    @cached_property
    def filled(self) -> Mask:
        return np.asarray(self.index != 0)

    @cached_property
    def fill(self) -> Rows:
        """The number of cells that hold something, in each row."""
        return np.asarray(self.filled.view(np.uint8).sum(axis=1, dtype=np.uint16), np.intp)

    def column(self, rows: Rows, column: int) -> pa.Array:
        """The column's cells in these rows, which are in rising order."""
        unbroken = len(rows) and rows[-1] - rows[0] == len(rows) - 1
        places = (
            self.index[rows[0] : rows[-1] + 1, column] if unbroken else self.index[rows, column]
        )
        if len(places) and (places[1:] - places[:-1] == 1).all():  # side by side: spare the copy
            return self.pool.slice(places[0], len(places))
        return self.pool.take(places)

    def stored_numbers(self, rows: Rows, column: int) -> Floats | None:
        return None if self.stored is None else self.stored[self.index[:, column][rows]]

    def block(self, rows: Rows, columns: Rows) -> pa.Array:
        """These cells, row after row."""
        return self.pool.take(self.index[np.ix_(rows, columns)].ravel())

    def row(self, row: int) -> list[str]:
        return [cell or "" for cell in self.pool.take(self.index[row]).to_pylist()]

    def first_cells(self, rows: Rows) -> pa.Array:
        """The first cell that holds something, in each of these rows."""
        return self.pool.take(self.index[rows, self.first_filled[rows]])

    @cached_property
    def first_filled(self) -> Rows:
        first = np.zeros(len(self.index), np.intp)
        indented = np.flatnonzero(~self.filled[:, 0])
        first[indented] = self.filled[indented].argmax(axis=1)
        return first

    def kinds(self, rows: Rows, columns: Rows) -> Rows:
        cells = self.block(rows, columns)
        tests = [as_mask(cells.is_null()), matches(cells, r"^-?[0-9]+(?:\.[0-9]+)?$")]
        if not (tests[0] | tests[1]).all():  # the full pattern takes a millisecond to compile
            tests += [means_missing(cells), matches(cells, VALUE)]
        kinds = np.select(tests, [EMPTY, NUMBER, MISSING, NUMBER][: len(tests)], WORDS)
        return kinds.reshape(len(rows), len(columns))

    def top(self, rows: int = 30, columns: int = 12) -> RawRows:
        corner = self.index[:rows, :columns]
        cells = [(cell or "")[:80] for cell in self.pool.take(corner.ravel()).to_pylist()]
        width = corner.shape[1]
        return tuple(tuple(cells[at : at + width]) for at in range(0, len(cells), width))


def _trimmed(cells: pa.Array) -> pa.Array:
    # As signed bytes, both white space and everything outside ASCII lie at or under 32.
    if not len(cells) or np.frombuffer(cells.buffers()[2], np.int8).min(initial=127) > 32:
        return cells
    return pc.utf8_trim(cells, " \t\n\r\xa0\u2009\u200b\u202f\u3000\ufeff")


def spread(items: Rows, most: int) -> Rows:
    """At most this many of the items, evenly spaced, with the first and the last."""
    if len(items) <= most:
        return items
    return np.asarray(items[np.linspace(0, len(items) - 1, most).astype(np.intp)])
