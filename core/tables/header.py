"""Which row of a grid names the columns."""

import re
from dataclasses import dataclass

import numpy as np

from .grid import EMPTY, NUMBER, WORDS, Grid, spread
from .spellings import CURRENCY, DATE, UNIT, matches
from .table import Mask, ReadError, Rows

_SEARCHED = 300  # rows from the top
_UNIT_CELL = rf"^(?:[(\[].*[)\]]|[-–—=:_ ]+|(?:(?:{UNIT}|{CURRENCY}|units?|count)[/ ]?)+)$"
_PROSE = r"\S+ \S+ \S|: |:$|="


@dataclass(frozen=True, eq=False)
class Profile:
    """What a usual row of data looks like, judged on a few of the columns."""

    rows: Rows  # all that hold something
    comment: Mask  # beside `rows`
    fill: int  # cells that a usual row fills
    columns: Rows
    numeric: Mask  # beside `columns`


def profile(grid: Grid) -> Profile:
    rows = np.flatnonzero(grid.fill)
    if not len(rows):
        raise ReadError("The file is empty." if grid.stored is None else "The sheet is empty.")
    comment = _comments(grid, rows)
    plain = rows[~comment]
    # The median over cells, not rows, so that many short titles do not outvote a short table.
    cells_by_fill = np.bincount(grid.fill[plain], grid.fill[plain]).cumsum()
    fill = int(np.searchsorted(cells_by_fill, cells_by_fill[-1] / 2))
    full = plain[grid.fill[plain] > fill / 2]
    usual = spread(full[len(full) // 4 :], 60)
    columns = np.flatnonzero(grid.filled[usual].any(axis=0))
    columns = np.union1d(columns[:20], spread(columns, 40))
    kinds = grid.kinds(usual, columns)
    numbers = (kinds == NUMBER).sum(axis=0)
    numeric = (numbers > 0) & (numbers >= (kinds == WORDS).sum(axis=0))
    return Profile(rows, comment, fill, columns, numeric)


def _comments(grid: Grid, rows: Rows) -> Mask:
    """Lines that start with #, but not with #N/A, #DIV/0! or a label such as #12."""
    cells = grid.column(rows, 0)
    comment = matches(cells, "^#")
    marked = np.flatnonzero(comment)
    if len(marked):
        cells = cells.take(marked)
        is_value = matches(cells, r"^#(?:\S+[!?]|N/?[AVDB](?:/.)?|Н/Д|#{3,})$")
        alone = grid.fill[rows[marked]] == 1
        comment[marked] = ~is_value & (matches(cells, r"^#(?:\s|$)") | alone)
        # "# 1", "# 2" and so on label rows when nearly every row has one.
        if len(rows) - comment.sum() <= 1:
            comment[:] = False
    return comment


def find_header(grid: Grid, usual: Profile) -> tuple[int | None, int]:
    """The header's row, or None when there is none, and the first row that may hold data."""
    rows = usual.rows[:_SEARCHED]
    kinds = grid.kinds(rows, usual.columns)
    fill = grid.fill[rows]
    comment = usual.comment[:_SEARCHED]
    full = (fill > usual.fill / 2) | ((fill == 1) & (usual.fill == 2) & ~grid.filled[rows, 0])
    if grid.lengths is not None and usual.fill == 2 and not (kinds[:, 0] == NUMBER).all():
        full[0] |= _names_one_of_two(grid, rows, kinds)
    if not usual.numeric.any():
        wide = (fill >= usual.fill - 1) & full & ~comment
        header = int(rows[np.argmax(wide)])
        return header, header + 1

    words = (kinds[:, usual.numeric] == WORDS).sum(axis=1)
    numbers = (kinds[:, usual.numeric] == NUMBER).sum(axis=1)
    is_data = full & ~comment & (words == 0) & (numbers > 0) & (fill >= 0.75 * usual.fill)
    start = _after_preamble(grid, usual, words == usual.numeric.sum())
    end = start + int(np.argmax(np.r_[is_data[start:], True]))
    candidates = [at for at in range(start, end) if full[at] and words[at]]
    # A comment is the header only when nothing else is, and it stands right above the data.
    candidates = [at for at in candidates if not comment[at]] or [
        at for at in candidates[-1:] if at == end - 1 and fill[at] >= usual.fill
    ]
    first = start + int(np.argmax((full | (numbers > 0))[start:] & ~comment[start:]))
    if candidates:
        header = _best(grid, rows[candidates[:20]], usual)
    elif _names_are_numbers(grid, rows[first : first + 2], usual) or (
        # A blank corner above R's row numbers, the only numbers in the table.
        list(usual.columns[usual.numeric]) == [0] and kinds[first, 0] == EMPTY
    ):
        header = int(rows[first])
    else:
        return None, int(rows[first])
    return header, header + 1


def _names_one_of_two(grid: Grid, rows: Rows, kinds: Rows) -> bool:
    """A lone name right above two columns of data: R's row names, or a split decimal comma."""
    return bool(len(rows) > 1 and rows[1] == rows[0] + 1 and kinds[1, -1] == NUMBER)


def _after_preamble(grid: Grid, usual: Profile, all_words: Mask) -> int:
    """Where the table starts when export details, which can look like data, stand above it."""
    rows = usual.rows[: len(all_words)]
    fill = grid.fill[rows]
    for at in np.flatnonzero(np.diff(rows) > 1)[::-1] + 1:
        is_header = all_words[at] and fill[at] >= max(usual.fill, fill[:at].max())
        if is_header and at < len(usual.rows) - at and not is_units_row(grid, rows[at]):
            names = grid.row(rows[at])
            if all(grid.row(row) != names for row in rows[:at]):
                return int(at)
    return 0


def _best(grid: Grid, rows: Rows, usual: Profile) -> int:
    """Of rows of words above the data, the one with the most names; of equals, the first."""

    def merit(row: int) -> tuple[bool, int, bool]:
        cells = header_names(grid, row)
        names = [cells[column] for column in usual.columns if cells[column]]
        # With few columns, a title that holds a comma is as wide as the header.
        prose = _PROSE if usual.numeric.sum() < 2 else r"[ =]|:$"
        is_title = usual.fill <= 3 and bool(re.search(prose, names[0] if names else ""))
        is_words = (grid.kinds(np.array([row]), usual.columns) != NUMBER).all()
        may_name = row == rows[0] or (is_words and not is_units_row(grid, row))
        return bool(may_name), len(names) + len(set(names)), not is_title

    return int(max(rows, key=merit))


def header_names(grid: Grid, row: int) -> list[str]:
    """A blank name is taken from the row above, as in a header of two rows with merged cells."""
    names = grid.row(row)
    if row == 0 or grid.fill[row - 1] < 2 or grid.row(row - 1)[0].startswith("#"):
        return names
    width = len(names) if grid.lengths is None else grid.lengths[row]
    merged = [name or above for name, above in zip(names, grid.row(row - 1), strict=True)]
    return merged[:width] + names[width:]


def is_units_row(grid: Grid, row: int) -> bool:
    cells = grid.block(np.array([row]), np.flatnonzero(grid.filled[row]))
    return bool(matches(cells, _UNIT_CELL).mean() > 0.5)


def _names_are_numbers(grid: Grid, rows: Rows, usual: Profile) -> bool:
    """Whether years, dates, doses or even steps name the columns, unlike in the next row."""
    columns = usual.columns[usual.numeric][:20]

    def is_series(row: int) -> bool:
        cells = grid.block(np.array([row]), columns).drop_null()
        if len(cells) < 2:
            return False
        if matches(cells, rf"{DATE}|\d ?(?:{UNIT})$").all():
            return True
        if not matches(cells, r"^[0-9]{1,4}$").all():
            return False
        values = np.array(cells.to_pylist(), int)
        steps = np.diff(values)
        years = values.min() >= 1800 and values.max() <= 2100 and (steps > 0).all()
        even = steps[0] > 0 and (steps == steps[0]).all()
        return bool(years or (even and len(values) > (2 if values[0] <= 1 else 3)))

    if len(rows) < 2 or not is_series(rows[0]) or is_series(rows[1]):
        return False
    first, second = grid.kinds(rows, usual.columns)
    if matches(grid.block(rows[:1], columns[-1:]), r"^\d\d?$").all():
        # 1, 2, 3 could be a row of ratings, unless the rest are no small whole numbers.
        below = grid.block(spread(usual.rows[usual.rows > rows[0]], 30), columns[1:])
        return bool(matches(below.drop_null(), r"^\d\d?$").mean() < 0.5)
    return bool((first != EMPTY).sum() >= (second != EMPTY).sum() - 1)
