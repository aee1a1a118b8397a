"""Numbers as people write them: decimal commas, thousands marks, signs, currencies and units."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .marks import read_trailing_signs, without_flags
from .spellings import LETTERS, MEASUREMENT, NUMBER, UNIT, as_mask, matches, means_missing, without
from .table import Floats, Mask

_PLAIN_FORMS = str.maketrans(
    "０１２３４５６７８９．，％－＋−–‐‑’\xa0\u202f\u2009٠١٢٣٤٥٦٧٨٩٫",
    "0123456789.,%-+----'   0123456789.",
)
_INFINITE = r"^[-+]?(?i:inf|infinity|∞)$"


def _digits(mark: str, group: str) -> str:
    """Digits with this decimal mark, grouped by threes, as in India, or not at all."""
    whole = (
        rf"\d+|[1-9]\d{{0,2}}(?:(?:[{group}]\d{{3}})+|(?: \d{{3}})+|(?:'\d{{3}})+)"
        rf"|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}}"
    )
    return rf"^(?:(?:{whole})(?:[{mark}]\d*)?|[{mark}]\d+)$"


_VALID = {".": _digits(".", ","), ",": _digits(",", ".")}


@dataclass(frozen=True)
class Convention:
    """What a whole file says about its decimal mark."""

    mark: str | None = None  # None: nothing in it tells
    chosen: bool = False  # by the user
    doubt_points: bool = False  # 1.234 may be a thousand, as in a file with semicolons


@dataclass(frozen=True, eq=False)
class Numbers:
    values: Floats  # NaN where a cell is missing or stray
    stray: Mask  # cells that hold something else
    is_numeric: bool = True  # whether the column as a whole is one of numbers
    unclear: int | None = None  # a cell that reads two ways, with nothing to settle it
    changes: tuple[str, ...] = ()  # what was reinterpreted, as the start of a sentence
    missing: pa.Array | None = None  # the cells taken as missing, as they were spelled
    plain: bool = False  # every cell is a number as a program writes it, or missing


def find_convention(cells: pa.Array, decimal: str | None, separator: str | None) -> Convention:
    """Vote on the decimal mark among cells that can be read in only one way."""
    if decimal is not None:
        return Convention(decimal, chosen=True)
    cells = cells.filter(matches(cells, "[.,]"))
    if not matches(cells, ",").any() and separator != ";":
        return Convention("." if _count_points(cells) else None)
    digits = _parts(cells).field("digits")
    point, comma = (matches(digits, _VALID[mark]) for mark in ".,")
    points, commas = (point & ~comma).sum(), (comma & ~point).sum()
    if commas <= points:
        return Convention("." if points else None, doubt_points=separator == ";" and not points)
    # A mistyped 1,5 must not turn a file of 1.234 and 2.345 into thousands.
    at_stake = (point & comma & matches(digits, r"\.")).sum()
    no_slip = commas > min(2, int(at_stake)) or separator == ";" or matches(digits, r"\..*,").any()
    if no_slip and commas > at_stake / 20:
        return Convention(",")
    return Convention(doubt_points=True)


def _count_points(cells: pa.Array) -> int:
    """Cells without a comma whose point cannot be a thousands mark."""
    decimals = matches(cells, rf"^[^{LETTERS}.]*\d\.\d+(?:[eE][-+]?\d+)?[^.\d]*$")
    return int((decimals & ~matches(cells, r"^\D*[1-9]\d{0,2}\.\d{3}\D*$")).sum())


def read_numbers(cells: pa.Array, convention: Convention, stored: Floats | None = None) -> Numbers:
    """A column's cells as numbers. A workbook's `stored` numbers are never reinterpreted."""
    if stored is not None:
        if np.isnan(stored).sum() == cells.null_count:
            return Numbers(stored, np.zeros(len(cells), bool), plain=True)
        cells = without(cells, ~np.isnan(stored))
        return _read_spelled(cells, means_missing(cells), convention, stored)
    values = _read_plain(cells, convention)
    if values is not None:
        spelled = np.count_nonzero(np.isnan(values)) > cells.null_count  # Arrow reads "NaN" itself
        missing = cells.filter(np.isnan(values)).drop_null() if spelled else None
        return Numbers(
            values, np.zeros(len(cells), bool), missing=missing, plain=convention.mark != ","
        )
    blank = means_missing(cells)
    values = _read_plain(without(cells, blank), convention) if blank.any() else None
    if values is not None:
        any_number = not np.isnan(values).all()
        return Numbers(values, np.zeros(len(cells), bool), any_number, missing=cells.filter(blank))
    return _read_spelled(cells, blank, convention, np.full(len(cells), np.nan))


def _read_plain(cells: pa.Array, convention: Convention) -> Floats | None:
    """A short cut for columns of bare numbers, which `_read_spelled` would read alike."""
    if convention.mark == "," or convention.doubt_points:
        cells = pa.concat_arrays([cells])  # a copy, whose buffer holds these cells alone
        nulls, offsets, characters = cells.buffers()
        text = np.frombuffer(characters, np.uint8)
        if (text == ord(".")).any():
            return None
        if convention.mark == ",":  # on the bytes, far faster than cell by cell
            characters = pa.py_buffer(text + (text == ord(",")) * np.uint8(ord(".") - ord(",")))
            cells = pa.Array.from_buffers(pa.string(), len(cells), [nulls, offsets, characters])
    try:
        if len(cells) > 1000:  # a failing cast is slow, and text mostly fails at once
            cells[:100].cast(pa.float64())
        return np.asarray(cells.cast(pa.float64()).to_numpy(zero_copy_only=False))
    except pa.ArrowInvalid:
        return None


def _read_spelled(cells: pa.Array, blank: Mask, convention: Convention, stored: Floats) -> Numbers:
    encoded = without(cells, blank).dictionary_encode()
    words, flagged = without_flags(encoded.dictionary)
    codes = encoded.indices.fill_null(len(words)).to_numpy()  # the last code: nothing to read
    counts = np.bincount(codes, minlength=len(words) + 1)[:-1]
    # Numbers in the wrong unit or notation, and "<5", still show that this is a measurement.
    numeric = matches(words, f"{MEASUREMENT}|{_INFINITE}")
    if not numeric.any() and np.isnan(stored).all():
        return Numbers(stored, codes < len(words), is_numeric=False)
    if numeric.any():
        values, unclear, changes = _read_words(words, counts, convention, stored)
    else:
        values, unclear, changes = np.full(len(words), np.nan), np.zeros(len(words), bool), ()
    infinite = matches(words, _INFINITE)
    values[infinite] = np.where(matches(words, "^-")[infinite], -np.inf, np.inf)

    is_stored = ~np.isnan(stored)
    read = ~np.isnan(values)
    n_numeric = counts[numeric].sum() + is_stored.sum()
    n_distinct = read.sum() + len(np.unique(stored[is_stored]))
    is_numeric = n_distinct > 0 and (
        n_numeric > counts[~numeric].sum() or n_distinct >= max(5, 2 * (~numeric).sum())
    )
    unclear_cells = np.flatnonzero(np.r_[unclear, False][codes])
    return Numbers(
        np.where(is_stored, stored, np.r_[values, np.nan][codes]),
        np.r_[~read, False][codes],
        bool(is_numeric),
        int(unclear_cells[0]) if len(unclear_cells) else None,
        (*changes, *["Flags after numbers were dropped"] * flagged),
        cells.filter(blank),
    )


def _parts(words: pa.Array) -> pa.StructArray:
    """The groups of the NUMBER pattern; each is empty where a cell does not match."""
    if not as_mask(pc.string_is_ascii(words)).all():
        words = pa.array([word.translate(_PLAIN_FORMS) for word in words.to_pylist()], pa.string())
    return pc.extract_regex(words, NUMBER)


def _read_words(
    words: pa.Array, counts: np.typing.NDArray[np.intp], convention: Convention, stored: Floats
) -> tuple[Floats, Mask, tuple[str, ...]]:
    """The value of each distinct cell, those that read two ways, and what was reinterpreted."""
    parts = _parts(words)
    digits, exponent = parts.field("digits"), parts.field("exponent")
    mark, unclear = _column_mark(digits, counts, convention)
    valid = matches(digits, _VALID[mark])
    signs = _joined(*(parts.field(name) for name in ("open", "sign", "inner", "close")))
    trailing = matches(parts.field("close"), "[-+]")
    negative = matches(signs, r"^(?:-|\(\))$")
    valid &= negative | matches(signs, r"^\+?$")

    bare = pc.replace_substring_regex(digits, "[,' ]" if mark == "." else "[.' ]", "")
    grouped = as_mask(pc.not_equal(bare, digits))
    units = _joined(parts.field("before"), parts.field("after"))
    unit, fits = _column_unit(units, counts * valid)
    valid &= fits | matches(bare, "^[0.,]+$")
    if unit == "%":  # as an exponent, which rounds once where dividing would round twice
        valid &= matches(exponent, "^$")
        exponent = pa.scalar("e-2")
    plain = without(_joined(pc.replace_substring(bare, ",", "."), exponent), ~valid)
    values = plain.cast(pa.float64()).to_numpy(zero_copy_only=False)
    values = values * np.where(negative & ~trailing, -1, 1)
    trailing &= valid
    values, ends = read_trailing_signs(
        values, trailing & negative, trailing & ~negative, counts, stored
    )

    changes = {
        "Percentages were divided by 100": unit == "%",
        f"The unit {unit} was dropped": unit not in ("", "%"),
        "Thousands marks were dropped": (grouped & valid).any(),
        "Numbers in brackets were read as negative": (matches(signs, r"\(") & valid).any(),
        ends or "": ends,
    }
    return values, unclear, tuple(change for change, made in changes.items() if made)


def _column_mark(
    digits: pa.Array, counts: np.typing.NDArray[np.intp], convention: Convention
) -> tuple[str, Mask]:
    """The column's decimal mark, and the cells that stay in doubt."""
    point, comma = (matches(digits, _VALID[mark]) for mark in ".,")
    points, commas = counts[point & ~comma].sum(), counts[comma & ~point].sum()
    clear = np.zeros(len(digits), bool)
    has_comma, has_point = matches(digits, ","), matches(digits, r"\.")
    if convention.mark == ",":
        # 1.5 is never fifteen, so a column of points stays one in a file of commas.
        is_of_points = points > counts[comma & has_comma].sum()
        return ("." if is_of_points else ","), clear
    if commas > counts[point & has_point].sum() and not convention.chosen:
        # Beside columns with points, 1,2 may as well be a list of two answers.
        return ",", (comma & has_comma if convention.mark == "." else clear)
    if convention.mark == "." or points:
        return ".", clear
    return ".", point & comma & (has_comma | (has_point & convention.doubt_points))


def _column_unit(units: pa.Array, counts: np.typing.NDArray[np.intp]) -> tuple[str, Mask]:
    """The commonest unit, and the cells that agree with it.

    A currency sign may be left off; 5 beside 5% or 5 g may be on another scale.
    """
    encoded = units.dictionary_encode()
    names, codes = encoded.dictionary.to_pylist(), encoded.indices.to_numpy()
    votes = dict(zip(names, np.bincount(codes, counts), strict=True))
    if not any(votes[name] and re.fullmatch(UNIT, name) for name in names):
        unit = max(sorted(names), key=lambda name: (bool(name and votes[name]), votes[name]))
        return unit, np.isin(codes, [at for at, name in enumerate(names) if name in (unit, "")])
    unit = max(sorted(names), key=lambda name: votes[name])
    return unit, codes == names.index(unit)


def _joined(*pieces: pa.Array) -> pa.Array:
    return pc.binary_join_element_wise(*pieces, "")
