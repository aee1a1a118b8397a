"""Numbers that stand for "no value", such as -999, and single values too wild to be real.

A value is taken as missing only when both its spelling and its place say so. Where one of them
leaves a doubt, the user is asked.
"""

import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any, Literal

import numpy as np
import pandas as pd

from ..arrays import Bools, Floats, Ints
from ..errors import InputError
from ..limits import MAX_LEVELS
from ..notes import Note, Remedy, Weight
from ..phrases import counted, listed, quoted
from ..tables.origin import file_row, value_labels

Pairs = tuple[tuple[str, float], ...]
Standing = Literal["typed", "found", "in doubt", "wild"]

# Nines, as in 99, -999.9 and 9998, and the smallest integers that programs write for a gap.
_NINES = re.compile(r"-?9+[6-9](\.9+)?|-9\.99+|-32768|-2147483648|2147483647")
_RUN = re.compile(r"-?([1-9])\1+(\.\1+)?")
_DIGIT = re.compile(r"-[1-9]|[7-9]")
_IN_TEXT = re.compile(r"(-([1-9])\2+|9{3,})(\.0+)?")
_AMONG_OTHERS = (-99, -999, -9999, -99999)  # suspect even inside a column's range
_MOST_CODES = 6  # at each end of a column
_FEWEST_OTHERS = 8
_WILD = 30  # times the range of all other values
_ABSURD = 10_000  # likewise: past this, rounding errors would swamp the other rows


@dataclass(frozen=True)
class Code:
    column: str
    value: float
    standing: Standing
    cells: int
    row: int  # the first, as the file counts

    @property
    def is_missing(self) -> bool:
        return self.standing in ("typed", "found")

    @property
    def pair(self) -> tuple[str, float]:
        return self.column, self.value

    def __str__(self) -> str:
        where = f"row {self.row}" if self.cells == 1 else counted(self.cells, "cell")
        return f"{spelled(self.value)} in {quoted(self.column)} ({where})"


class CodeInDoubtError(InputError):
    """Values that may be codes for missing stand in the way of an answer."""

    def __init__(self, codes: tuple[Code, ...] = ()) -> None:
        self.codes = codes
        self.question = (
            f"Unlike the other values: {listed([str(code) for code in codes] or [''])}. Is that "
            'a code for "missing", or real? The answer would depend on it.'
        )
        super().__init__(
            f"{self.question} Name it in missing_codes or in real_values (--missing-codes or "
            "--real-values on the command line)."
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.codes,)


def find_codes(frame: pd.DataFrame, typed: Pairs = (), real: Pairs = ()) -> tuple[Code, ...]:
    """Those that the user typed and those that the table shows, but for any called real."""
    given: dict[str, list[float]] = {}
    for name, value in typed:
        given.setdefault(name, []).append(value)
    names = [str(name) for name in frame.columns]
    places = np.flatnonzero(_worth_a_look(frame) | np.array([n in given for n in names], bool))
    columns = {names[at]: frame.iloc[:, at] for at in places.tolist()}
    found: dict[tuple[str, float], Standing] = {}
    for name, column in columns.items():
        for value in given.get(name, ()):
            found[name, value] = "typed"
            column = column.mask(holds(column, value))
        for value, standing in _suspects(column):
            if (name, value) not in real and value not in value_labels(frame, name):
                found[name, value] = standing
    # A code that is plain in one column settles its doubt in the others.
    plain = {value for (_, value), standing in found.items() if standing == "found"}
    codes = []
    for (name, value), standing in found.items():
        cells = np.flatnonzero(holds(columns[name], value))
        settled = standing == "in doubt" and value in plain and is_telling(value)
        row = file_row(frame, cells[0]) if len(cells) else 0
        codes.append(Code(name, value, "found" if settled else standing, len(cells), row))
    return tuple(codes)


def is_telling(code: object) -> bool:
    """Whether a code in one column makes the same value suspect in another."""
    return isinstance(code, Real) and not -9 < float(code) <= 96


def without_codes(frame: pd.DataFrame, codes: Iterable[tuple[str, float]]) -> pd.DataFrame:
    frame = frame.copy(deep=False)
    for name, value in codes:
        if name in frame.columns:
            frame[name] = frame[name].mask(holds(frame[name], value))
    return frame


def spelled(code: object) -> str:
    """A code that is typed can be a word."""
    return f"{code:.10g}" if isinstance(code, Real) else quoted(code)


def missing_pairs(codes: Iterable[Code]) -> Pairs:
    return tuple(code.pair for code in codes if code.is_missing)


def in_use(
    codes: Iterable[Code], numbers: Collection[str | None], others: Collection[str | None]
) -> list[Code]:
    """Those that bear on these columns. Only the `numbers` raise doubts.

    A stray level does a category no harm, and weights may span many orders of magnitude.
    """
    return [c for c in codes if c.column in numbers or (c.is_missing and c.column in others)]


def ask_about(codes: Iterable[Code]) -> None:
    if doubts := tuple(code for code in codes if code.standing == "in doubt"):
        raise CodeInDoubtError(doubts)


def answers(codes: Iterable[Code], typed: Pairs, real: Pairs) -> tuple[Remedy, Remedy]:
    """That these are codes for missing, and that they are real."""
    pairs = [code.pair for code in codes]
    it, verb = ("it", "It is") if len(pairs) == 1 else ("them", "They are")
    return (
        Remedy(f"Make {it} missing", {"missing_codes": (*typed, *pairs)}),
        Remedy(f"{verb} real", {"real_values": (*real, *pairs)}),
    )


def code_notes(codes: Collection[Code], typed: Pairs, real: Pairs) -> Iterator[Note]:
    if found := [code for code in codes if code.standing == "found"]:
        undo = answers(found, typed, real)[1]
        values = listed(list(dict.fromkeys(f"{code.value:.10g}" for code in found)), 3)
        yield Note(
            "missing codes",
            f'Taken as codes for "missing": {listed([str(code) for code in found])}.',
            Weight.ADVICE,
            tuple(code.column for code in found),
            (replace(undo, label=f"Undo: keep {values} as real"),),
        )
    if wild := [code for code in codes if code.standing == "wild"]:
        yield Note(
            "wild value",
            f"Far from all other values: {listed([str(code) for code in wild])}. Such a value can "
            "sway every figure, so check that it is no slip.",
            Weight.WARNING,
            tuple(code.column for code in wild),
            answers(wild, typed, real),
        )


def holds(column: "pd.Series[Any]", value: float) -> Bools:
    """Which cells hold the value, also where it is text or was stored in single precision."""
    if not isinstance(value, Real):
        return np.asarray(column.isin([value]))
    if column.dtype.kind not in "iuf":
        spellings = [value, f"{value:.15g}", str(float(value))]
        return np.asarray(column.isin(spellings))
    with np.errstate(over="ignore"):
        forms = [value, float(np.float32(value))] if abs(value) < 1e38 else [value]
    return np.isin(column.to_numpy(float, na_value=np.nan), forms)


def _suspects(column: "pd.Series[Any]") -> Iterator[tuple[float, Standing]]:
    if column.dtype.kind in "iuf":
        values = column.to_numpy(float, na_value=np.nan)
        with np.errstate(over="ignore", invalid="ignore"):
            yield from _among_numbers(values[np.abs(values) <= 1e100])
    elif isinstance(column.dtype, pd.StringDtype | pd.CategoricalDtype) or (
        column.dtype == object and pd.api.types.infer_dtype(column) in ("string", "mixed-integer")
    ):
        levels = column.astype("str").dropna().unique()
        words = set(levels.tolist() if len(levels) <= MAX_LEVELS else ())
        codes = set(filter(_IN_TEXT.fullmatch, words))
        # Among other long numbers, it is one more label.
        if words - codes and not any(re.match(r"-\d|\d{3}", word) for word in words - codes):
            yield from ((float(code), "found") for code in sorted(codes))


def _worth_a_look(frame: pd.DataFrame) -> Bools:
    """A quick way past most columns of numbers."""
    look = np.ones(frame.shape[1], bool)
    numbers = np.flatnonzero([dtype.kind in "iuf" for dtype in frame.dtypes])
    step = max(1, 200_000 // max(1, len(frame)))
    for start in range(0, len(numbers) if len(frame) else 0, step):
        places = numbers[start : start + step]
        block = frame.iloc[:, places].to_numpy(float, na_value=np.nan).T
        low, high = np.fmin.reduce(block, axis=1), np.fmax.reduce(block, axis=1)
        with np.errstate(over="ignore", invalid="ignore"):
            narrow = (high - low) / _WILD
            wild = ~(_inner_range(block[:, :64], low, high) >= narrow)  # a few rows clear most
            wild[wild] = _inner_range(block[wild], low[wild], high[wild]) < narrow[wild]
        inside = low < -99
        inside[inside] = np.isin(block[inside], _AMONG_OTHERS).any(axis=1)
        ends = zip(low.tolist(), high.tolist(), strict=True)
        look[places] = wild | inside | [bool(_spelling(a) or _spelling(b)) for a, b in ends]
    return look


def _inner_range(block: Floats, low: Floats, high: Floats) -> Floats:
    """Of each row's values strictly between its two ends; NaN if there are none."""
    inner = np.where((block > low[:, None]) & (block < high[:, None]), block, np.nan)
    return np.asarray(np.fmax.reduce(inner, axis=1) - np.fmin.reduce(inner, axis=1))


def _spelling(value: float) -> Literal["nines", "run", "digit", None]:
    text = f"{_as_typed(value):.12g}"
    if _NINES.fullmatch(text) or (_RUN.fullmatch(text) and abs(value) > 1000):
        return "nines"
    return "run" if _RUN.fullmatch(text) else "digit" if _DIGIT.fullmatch(text) else None


def _as_typed(value: float) -> float:
    """-99.9 for the -99.90000153 that single precision makes of it."""
    if value.is_integer() or not abs(value) < 1e38 or float(np.float32(value)) != value:
        return float(value)
    return float(str(np.float32(value)))


def _among_numbers(values: Floats) -> Iterator[tuple[float, Standing]]:
    levels, counts = np.unique(values, return_counts=True)
    if len(levels) < 2:
        return
    # Codes at one end widen the range that those at the other are judged by, so look twice.
    for sign in (1, -1, 1):
        outward, uses = (levels * sign)[::sign], counts[::sign]
        size, standing = _codes_at_end(outward, uses, sign)
        yield from ((_as_typed(level * sign), standing) for level in outward[len(outward) - size :])
        kept = slice(size, None) if sign < 0 else slice(len(levels) - size)
        levels, counts = levels[kept], counts[kept]
    for at in np.flatnonzero(np.isin(levels, _AMONG_OTHERS) & (counts > 2)):
        if _stands_out(counts[at], counts):
            yield _as_typed(levels[at]), "in doubt"
    if counts.sum() > _FEWEST_OTHERS and len(levels) > 4:
        for end in (0, -1):
            distance = abs(levels[end] - levels[1:-1][end]) / np.ptp(levels[1:-1])
            if distance > _WILD:
                yield float(levels[end]), "in doubt" if distance > _ABSURD else "wild"


def _codes_at_end(levels: Floats, counts: Ints, sign: int) -> tuple[int, Standing]:
    """How many of the last levels are codes, and how sure that is.

    The levels are multiplied by `sign` and rise, so that either end of a column comes last.
    """
    run = 0
    while run < min(_MOST_CODES, len(levels) - 1) and _spelling(levels[-1 - run] * sign):
        run += 1
    for size in range(run, 0, -1):
        if counts[:-size].sum() >= _FEWEST_OTHERS:
            end = _End(levels[-size:], counts[-size:], levels[:-size], counts[:-size], sign)
            if standing := end.standing():
                return size, standing
    return 0, "found"


@dataclass(frozen=True, eq=False)
class _End:
    """Levels at one end of a column that are spelled like codes, and the rest of it."""

    codes: Floats
    uses: Ints
    rest: Floats
    counts: Ints
    sign: int

    def standing(self) -> Standing | None:
        nearest, edge, rest = self.codes[0], self.rest[-1], self.rest
        if nearest <= 0 or nearest < 1.5 * edge:
            return None
        unit = float((rest == np.floor(rest)).all())
        span = max(edge - rest[0], unit)
        apart = (nearest - edge) / span if span else np.inf
        # A long tail reaches far by itself.
        bulk = rest[np.searchsorted(self.counts.cumsum(), 0.95 * self.counts.sum())] - rest[0]
        short_tail = span <= 3 * max(bulk, unit)
        repeated = self.uses.max() > 1
        spike = len(rest) >= 10 and self.uses.max() >= 3 * self.counts[-3:].max()
        wrong_sign = self.sign < 0 and edge <= 0

        match _spelling(nearest * self.sign):
            case "nines":
                sure = (
                    (wrong_sign and (repeated or apart > 0.25))
                    or (apart > 3 and (repeated or short_tail or nearest > 900))
                    or (
                        apart > (0.25 if self.sign < 0 else 1)
                        and repeated
                        and (spike or short_tail)
                    )
                )
                likely = (apart > 1 and short_tail) or (apart > 0.25 and spike)
            case "run":
                likely = (apart > 3 and short_tail and len(rest) > 1) or (wrong_sign and repeated)
                sure = likely and repeated and apart > 1
            case _ if wrong_sign and len(rest) > 2:  # -1 to -9 among counts or amounts
                sure = nearest > 6 and repeated and bool(unit)
                detached = edge < 0 and unit and (span <= 10 or (repeated and nearest - edge > 2))
                lone = len(self.codes) == 1 and spike and span > 20
                likely = (nearest > 6 and repeated) or bool(detached) or lone
            case _:  # 9 beyond a scale whose last point is in common use
                is_scale = unit and rest[0] >= 0 and self.counts[-1] > 0.05 * self.counts.sum()
                is_beyond = self.codes[-1] == 9 and apart >= 0.75 and nearest - edge > 2
                sure, likely = False, bool(self.sign > 0 and is_scale and is_beyond)
        return "found" if sure else "in doubt" if likely else None


def _stands_out(count: int, counts: Ints) -> bool:
    """Whether a value comes far more often than is usual in its column."""
    return bool(len(counts) >= 10 and count >= 3 * np.quantile(counts, 0.9))
