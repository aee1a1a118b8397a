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
        pool = pa.concat_arrays([pa.nulls(1, pa.string()), *chunks])
        if padded:
            pool = pc.utf8_trim(pool, " \t\n\r\xa0\u2009\u200b\u202f\u3000\ufeff")
        index *= as_mask(pc.not_equal(pc.binary_length(pool), 0))[index]
        return cls(pool, index, lengths, None if stored is None else np.r_[np.nan, stored])

    @cached_property
    def filled(self) -> Mask:
        return np.asarray(self.index != 0)

    @cached_property
    def fill(self) -> Rows:
        """The number of cells that hold something, in each row."""
        return np.asarray(self.filled.sum(axis=1))

    def column(self, rows: Rows, column: int) -> pa.Array:
        return self.pool.take(self.index[:, column][rows])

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
        tests = [as_mask(cells.is_null()), means_missing(cells), matches(cells, VALUE)]
        return np.select(tests, [EMPTY, MISSING, NUMBER], WORDS).reshape(len(rows), len(columns))

    def top(self, rows: int = 30, columns: int = 12) -> RawRows:
        corner = self.index[:rows, :columns]
        return tuple(
            tuple((cell or "")[:80] for cell in self.pool.take(row).to_pylist()) for row in corner
        )


def spread(items: Rows, most: int) -> Rows:
    """At most this many of the items, evenly spaced, with the first and the last."""
    if len(items) <= most:
        return items
    return np.asarray(items[np.linspace(0, len(items) - 1, most).astype(np.intp)])
