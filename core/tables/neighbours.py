"""Other tables on the same sheet, below or beside the one that is read."""

import numpy as np

from .grid import NUMBER, WORDS, Grid
from .header import Profile
from .table import Rows

_MOST_BREAKS = 500


def before_second_table(grid: Grid, usual: Profile, header: int, rows: Rows) -> int:
    """How many of the rows come before a new header that follows an empty row or a title.

    The same header under no title, or under the first one, only starts another page.
    """
    is_title = (grid.fill[rows] == 1) & (usual.fill > 1)
    if not usual.numeric.any() or len(rows) < 4:
        return len(rows)
    after_break = ((np.diff(rows) > 1) | is_title[:-1]) & ~is_title[1:]
    starts = np.flatnonzero(after_break[:-1])[:_MOST_BREAKS] + 1
    starts = starts[starts > 2]
    kinds = grid.kinds(rows[starts], usual.columns)
    is_words = ~(kinds == NUMBER).any(axis=1) & (kinds[:, usual.numeric] == WORDS).any(axis=1)
    first_titles = [grid.row(row) for row in usual.rows[usual.rows < header][:50]]
    for at in starts[is_words]:
        start = int(at)
        while start > 1 and is_title[start - 1] and at - start < 4:
            start -= 1
        names = grid.row(rows[at])
        if names == grid.row(header):
            is_new = any(grid.row(row) not in first_titles for row in rows[start:at])
        else:
            has_numbers = (grid.kinds(rows[at + 1 : at + 2], usual.columns) == NUMBER).any()
            is_new = has_numbers and len(set(filter(None, names))) == grid.fill[rows[at]]
        if is_new:
            return start
    return len(rows)


def beside_the_table(grid: Grid, rows: Rows, columns: Rows, names: list[str]) -> Rows:
    """The columns past an empty one that make a full table of another length."""
    blocks = np.split(columns, np.flatnonzero(np.diff(columns) > 1) + 1)
    if len(blocks) == 1:
        return columns[:0]
    filled = [grid.filled[np.ix_(rows, block)] for block in blocks]
    main = int(np.argmax([cells.sum() for cells in filled]))
    length = filled[main].any(axis=1).sum()
    beside = [columns[:0]]
    for block, cells in zip(blocks, filled, strict=True):
        used = np.asarray(cells.any(axis=1))
        is_full = len(block) > 1 and used[: used.sum()].all() and all(names[c] for c in block[1:])
        # Later measures of the same rows may lack the last few.
        if is_full and not 0.8 * length <= used.sum() <= length:
            beside.append(block)
    return np.concatenate(beside)
