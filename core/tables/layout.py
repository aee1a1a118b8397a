"""Where the table lies in a grid: its names, columns and rows, without titles and notes."""

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from ..phrases import listed, quoted, row_numbers
from .grid import MISSING, NUMBER, WORDS, Grid
from .header import Profile, find_header, header_names, is_units_row, profile
from .neighbours import before_second_table, beside_the_table
from .spellings import LETTERS, as_mask, matches
from .table import Mask, Options, ReadError, Rows

_NOTE = (
    rf"(?i)^(?:[*†‡©]+ ?[{LETTERS}]|```|(?:notes?|sources?|quelle|fuente|fonte|nb)\b ?[:.]"
    rf"|[{LETTERS}][{LETTERS} ]*: \S|\(?\d+ rows)"
)
_LONGEST_FOOTER = 200


@dataclass(frozen=True, eq=False)
class Placement:
    header: int | None
    rows: Rows
    columns: Rows
    names: list[str]  # beside `columns`; blank where the file gives none
    numeric: Rows  # some of the columns that hold numbers or dates


def find_layout(grid: Grid, options: Options, notes: list[str]) -> Placement:
    """The table's place, with a note on everything else."""
    usual = profile(grid)
    header, first = _header(grid, usual, options)
    names = _names(grid, header)

    def leave_out(rows: Rows, what: str) -> None:
        if len(rows):
            example = quoted(grid.first_cells(rows[:1])[0].as_py(), 40)
            notes.append(f"Left out {what}: {row_numbers(rows)} ({example}).")

    leave_out(usual.rows[usual.rows < (first if header is None else header)], "above the table")
    if header is None and options.header_row is None:
        notes.append(
            f"No header row was found, so the columns are numbered. If row {first + 1} names "
            "them, choose it as the header row."
        )
    below = usual.rows >= first
    leave_out(usual.rows[below & usual.comment], "as comments")
    rows = usual.rows[below & ~usual.comment]
    if header is not None:
        if options.last_row is None:
            count = before_second_table(grid, usual, header, rows)
            leave_out(rows[count:], "as a second table")
            rows = rows[:count]
        repeats = _repeats(grid, header, rows)
        leave_out(rows[repeats], "as repeats of the header")
        rows = rows[~repeats]
        count = _count_subheadings(grid, usual, rows)
        leave_out(rows[:count], "as units or descriptions")
        rows = rows[count:]
        if (count or not names[0]) and _names_the_index(grid, usual, rows):
            names[0], rows = grid.row(rows[0])[0], rows[1:]
    if options.last_row is None:
        count = len(rows) - _count_footnotes(grid, usual, rows)
    else:
        count = int(np.searchsorted(rows, options.last_row))
    leave_out(rows[count:], "below the table")
    rows = rows[:count]
    headings = _headings(grid, usual, rows)
    leave_out(rows[headings], "as headings inside the table")
    rows = rows[~headings]
    if not len(rows):
        raise ReadError("The file has no rows of data below its header.", "header_row")

    used = _used_columns(grid, rows)
    if header is not None and _has_row_names(grid, header, rows, used):
        names = names if not names[0] and _fits(grid, header, used) else ["", *names[:-1]]
        used[0] = False
        notes.append("The first column has no name and holds row names; it was left out.")
    if grid.lengths is not None:
        _check_lengths(grid, grid.lengths, usual, header, rows, names, used, options)
    columns = _table_columns(grid, rows, names, used, notes)
    if options.last_row is None and len(beside := beside_the_table(grid, rows, columns, names)):
        others = listed([quoted(names[column]) for column in beside])
        notes.append(f"Left out as a table beside this one: {others}.")
        columns = np.setdiff1d(columns, beside)
    if len(columns) < used.sum():
        rows = rows[grid.filled[np.ix_(rows, columns)].any(axis=1)]
    numeric = np.intersect1d(usual.columns[usual.numeric], columns)
    return Placement(header, rows, columns, [names[column] for column in columns], numeric)


def _header(grid: Grid, usual: Profile, options: Options) -> tuple[int | None, int]:
    row = options.header_row
    if row is None:
        return find_header(grid, usual)
    if row and row - 1 not in usual.rows:
        state = "is empty" if row <= len(grid.index) else "is past the end of the file"
        raise ReadError(f"Row {row} {state}, so it cannot be the header row.", "header_row")
    return (row - 1 if row else None), row


def _names(grid: Grid, header: int | None) -> list[str]:
    if header is None:
        return [""] * grid.index.shape[1]
    names = header_names(grid, header)
    # NumPy writes "# x y", where the space makes a field of the comment mark.
    lengths = grid.lengths
    if names[0] == "#" and lengths is not None and lengths[header] == np.median(lengths) + 1:
        return [*names[1:], ""]
    return names


def _repeats(grid: Grid, header: int, rows: Rows) -> Mask:
    """Copies of the header, as joining files leaves them."""
    same = np.flatnonzero(grid.fill[rows] == grid.fill[header])
    names = grid.row(header)
    for column in np.flatnonzero(grid.filled[header])[:50]:
        if len(same):
            same = same[as_mask(pc.equal(grid.column(rows[same], column), names[column]))]
    repeats = np.zeros(len(rows), bool)
    repeats[same] = not (grid.kinds(np.array([header]), np.arange(len(names))) == NUMBER).any()
    return repeats


def _count_subheadings(grid: Grid, usual: Profile, rows: Rows) -> int:
    """Rows of units or descriptions right under the header."""
    count = 0
    for row, kinds in zip(rows[:3], grid.kinds(rows[:3], usual.columns), strict=True):
        under_numbers = kinds[usual.numeric]
        words = (under_numbers == WORDS).sum()
        describes = words >= 2 and words > len(under_numbers) / 2
        has_units = (kinds == WORDS).any() and is_units_row(grid, row)
        if (under_numbers == NUMBER).any() or not usual.numeric.any():
            break
        if not (describes or has_units or _is_rule(grid, row)):
            break
        count += 1
    return count


def _names_the_index(grid: Grid, usual: Profile, rows: Rows) -> bool:
    """Under a header of several rows, pandas gives the first column's name a row of its own."""
    if len(rows) < 2 or usual.fill < 2 or grid.fill[rows[0]] != 1:
        return False
    name, below = grid.kinds(rows[:2], np.array([0]))[:, 0]
    return bool(name == WORDS and below == NUMBER)


def _is_rule(grid: Grid, row: int) -> bool:
    return all(len(cell) > 2 and not cell.strip("-=:") for cell in grid.row(row) if cell)


def _count_footnotes(grid: Grid, usual: Profile, rows: Rows) -> int:
    last = rows[1:][-_LONGEST_FOOTER:]
    if not len(last):
        return 0
    kinds = grid.kinds(last, usual.columns)
    fill = grid.fill[last]
    starts = grid.first_cells(last)
    # Where rows of data start with such words too, they are no sign of a note.
    says_so = matches(starts, _NOTE) & ~matches(grid.first_cells(rows[:1]), _NOTE)
    no_values = ~np.isin(kinds[:, usual.numeric], (NUMBER, MISSING)).any(axis=1)
    misplaced = (kinds[:, usual.numeric] == WORDS).any(axis=1)
    is_words = (kinds == WORDS).any(axis=1)
    sparse = fill <= usual.fill / 2
    gaps = np.flatnonzero(np.diff(rows)[-len(last) :] > 1)
    # A few rows after an empty one, and no other empty row nearby, stand apart from the table.
    apart = np.arange(len(last)) >= (gaps[0] if 0 < len(gaps) < 4 else len(last))
    apart &= apart.sum() < len(rows) / 2
    if usual.numeric.any():
        note = no_values & is_words & (sparse | (misplaced & (fill < usual.fill)) | apart)
    else:
        note = (fill == 1) & sparse & (apart | matches(starts, r"\S+ \S+ \S+ \S"))
    says_so &= (kinds == NUMBER).sum(axis=1) < 2  # a film called "Alien: Covenant" is data
    note |= says_so & ((fill < usual.fill) | no_values | misplaced | apart)
    note |= ~grid.filled[np.ix_(last, usual.columns)].any(axis=1) & (fill == 1) & apart
    return int(np.argmin(np.r_[note[::-1], False]))


def _headings(grid: Grid, usual: Profile, rows: Rows) -> Mask:
    """Lines of a text file that hold a few words and no separator."""
    headings = np.zeros(len(rows), bool)
    if grid.lengths is not None and usual.fill > 1 and usual.numeric.any():
        alone = np.flatnonzero(grid.lengths[rows] == 1)
        headings[alone] = grid.kinds(rows[alone], np.array([0]))[:, 0] == WORDS
    return headings


def _used_columns(grid: Grid, rows: Rows) -> Mask:
    chosen = np.zeros((len(grid.index), 1), bool)
    chosen[rows] = True
    return np.asarray((grid.filled & chosen).any(axis=0))


def _fits(grid: Grid, header: int, used: Mask) -> bool:
    """Whether the header has a field for every column in use."""
    return grid.lengths is None or not used[grid.lengths[header] :].any()


def _has_row_names(grid: Grid, header: int, rows: Rows, used: Mask) -> bool:
    """R writes a label before each row, under a blank name or under none."""
    fits = _fits(grid, header, used)
    if (fits and grid.filled[header, 0]) or used.sum() < 2:
        return False
    labels = grid.column(rows, 0)
    if labels.null_count or len(labels.unique()) < len(rows):
        return False
    counts = np.zeros(0, int)
    if matches(labels, r"^[0-9]{1,9}$").all():
        counts = labels.cast("int64").to_numpy()
    counted = len(counts) > 0 and counts.min() <= 1 and counts.max() - counts.min() < len(rows)
    # What is left of the numbers after rows were filtered out still rises nearly all the way.
    counted = counted or (len(counts) >= 10 and (np.diff(counts) > 0).mean() >= 0.9 and fits)
    is_words = (grid.kinds(rows[:100], np.array([0])) == WORDS).any()
    if fits or grid.lengths is None:
        return bool(counted or is_words)
    one_short = (grid.lengths[rows] == grid.lengths[header] + 1).all()
    # Under a single name, 12,5 is more likely a number than row 12 holding 5.
    return bool(one_short and (counted or is_words or (len(counts) and grid.fill[header] > 1)))


def _check_lengths(
    grid: Grid,
    lengths: Rows,
    usual: Profile,
    header: int | None,
    rows: Rows,
    names: list[str],
    used: Mask,
    options: Options,
) -> None:
    """Refuse rows with too many or too few fields, whose values may lie in the wrong columns."""
    named = max((at + 1 for at, name in enumerate(names) if name), default=0)
    if header is None:
        counts = np.bincount(lengths[rows])
        named = allowed = len(counts) - 1 if options.pad_rows else int(counts.argmax())
    else:
        allowed = max(named, int(lengths[header]))
    if used[allowed:].any():
        row = rows[grid.filled[rows, allowed:].any(axis=1)][0]
        split_numbers = allowed == 1 and options.separator == ","
        if split_numbers:
            advice = "If the file is one column of numbers such as 12,5, choose the decimal comma."
        else:
            advice = (
                "Put quotation marks around any value that holds the separator, or choose "
                "another header row or separator."
            )
        raise ReadError(
            f"Row {row + 1} has {lengths[row]} values, but the table has {allowed} "
            f"column{'s' * (allowed > 1)}. {advice}",
            "decimal" if split_numbers else "header_row",
        )
    # A last column of remarks, which people leave off when they have none, is not missed.
    needed = named
    if options.separator != " " and named - 1 in usual.columns[~usual.numeric]:
        needed -= int(named - 2 in usual.columns[usual.numeric])
    elif options.separator != " ":
        needed = min(named, int(np.flatnonzero(used).max(initial=0)) + 1)
    short = rows[lengths[rows] < needed]
    if len(short) and not options.pad_rows:
        raise ReadError(
            f"Row {short[0] + 1} has {lengths[short[0]]} of the table's {named} values, so it is "
            "not clear which are missing. Fill the gaps with NA, or choose to read short rows as "
            "missing their last values.",
            "pad_rows",
        )


def _table_columns(grid: Grid, rows: Rows, names: list[str], used: Mask, notes: list[str]) -> Rows:
    """Those with a name or with data, but not jottings in a sheet's margin."""
    named = np.array([bool(name) for name in names])
    jottings = np.flatnonzero(used & ~named) if named.any() else np.zeros(0, np.intp)
    jottings = jottings[grid.filled[np.ix_(rows, jottings)].mean(axis=0) < 0.2]
    if len(jottings):
        numbers = listed([str(column + 1) for column in jottings])
        notes.append(f"Left out as unnamed and nearly empty: column {numbers}.")
    return np.setdiff1d(np.flatnonzero(used | named), jottings)
