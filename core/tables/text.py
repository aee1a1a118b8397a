"""From the bytes of a CSV, TSV or aligned text file to a grid of cells."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from .decoding import decode
from .grid import MARGIN, Grid
from .table import Options, ReadError, Rows, check_size

SEPARATORS = (",", ";", "\t", "|", " ")
_LONGEST_LINE = 4_000_000
_WORTH_THREADS = 4_000_000  # bytes
_NO_SEPARATOR = "\x1f"  # for a single column
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_MARKUP = re.compile(r"\s*(<(\?xml|!doctype|html|table)|[\[{]\s*[\[{]|\{\s*\"|\{\\rtf)", re.I)
_SPACE_BEFORE_QUOTE = rb' "(?<![^\n,;\t|: ] ")'
_LONG_WORD = re.compile(r'[^\s,;|"]{30,}')
_DIGITS_AS_ONES = str.maketrans("023456789", "1" * 9, "\xa0\u202f")


@dataclass(frozen=True, eq=False)
class Text:
    grid: Grid
    separator: str  # empty for a single column
    notes: list[str]
    encoding: str | None  # where it was only assumed


def split_text(data: bytes, options: Options) -> Text:
    notes: list[str] = []
    data, assumed = _as_utf8(data, options.encoding)
    if assumed:
        notes.append(f"The text was read as {assumed}. If letters look wrong, choose the encoding.")
    data = _without_empty_tail(data)
    n_lines = _count_lines(data)
    check_size(n_lines, 1, MARGIN)
    sample = _sample(data)
    separator = _find_separator(sample) if options.separator is None else options.separator
    width = _usual_width(sample, separator)
    if options.separator is None and (width == 1 or _is_one_column(sample, options)):
        separator, width = "", 1
    check_size(n_lines, width, MARGIN)
    grid = _split_lines(data, separator or _NO_SEPARATOR, width, n_lines)
    if grid is None:
        grid = _split_records(data, separator or _NO_SEPARATOR)
        if len(grid.index) < n_lines:
            notes.append(
                "Some cells in quotation marks run over several lines; rows are counted as a "
                "spreadsheet would show them."
            )
    return Text(grid, separator, notes, assumed)


def _as_utf8(data: bytes, encoding: str | None) -> tuple[bytes, str | None]:
    """The file's text as UTF-8 with Unix line ends, and its encoding if that was only assumed."""
    is_plain = not encoding and data.isascii()  # which spares two copies of a large file
    text, used = (data[:4000].decode(), "utf-8") if is_plain else decode(data, encoding)
    start = text[:4000]
    if len(_CONTROL.findall(start)) > max(2, len(start) / 12):
        raise ReadError(
            "This is not a table in a format that can be read. Save it as CSV or xlsx; if it is "
            "text already, choose its encoding.",
            "encoding",
        )
    if _MARKUP.match(start):
        raise ReadError("The file holds HTML, XML or JSON, not a table. Save it as CSV or xlsx.")
    data = data if is_plain else text.encode(errors="replace")
    if b"\0" in data:  # the padding of fixed-width exports
        data = data.replace(b"\0", b"")
    if b"\r" in data:
        doubled = b"\r\r\n" in data[:100_000]  # as Python's csv module leaves it on Windows
        data = data.replace(b"\r\r\n" if doubled else b"\r\n", b"\n").replace(b"\r", b"\n")
    return data.removesuffix(b"\x1a"), None if encoding or used.startswith("utf") else used


def _without_empty_tail(data: bytes) -> bytes:
    """Excel can save a million rows of bare separators, which should not count to the limits."""
    bare = b",;\t\n "
    if data[-20_000:].strip(bare):
        return data
    end = data.find(b"\n", len(data.rstrip(bare)))
    return data if end < 0 else data[: end + 1]


def _count_lines(data: bytes) -> int:
    codes = np.frombuffer(data, np.uint8)  # in pieces, three times as fast as bytes.count
    pieces = (codes[at : at + 2**18] for at in range(0, len(codes), 2**18))
    return sum(int(np.count_nonzero(piece == 10)) for piece in pieces) + (data[-1:] != b"\n")


def _lines(data: bytes) -> Iterator[str]:
    for line in io.BytesIO(data):
        if len(line) > _LONGEST_LINE:
            raise ReadError(f"A line has more than {_LONGEST_LINE:,} characters, the limit.")
        yield line.decode()


def _records(data: bytes) -> Iterator[str]:
    """The lines, with those of a quoted cell joined, so that its prose is not taken for rows."""
    lines = _lines(data)
    for line in lines:
        if line.count('"') % 2 and re.search(r'(?:^|[,;\t|])"(?:[^"]|"")*$', line[-30_000:]):
            for more in islice(lines, 200):
                line = f"{line[:-1]} {more}"
                if not line.count('"') % 2:
                    break
        yield line


def _sample(data: bytes) -> list[str]:
    """Some whole lines from inside the table, clear of comments, titles and footnotes."""
    lines = (line for line in _records(data) if line.strip() and not line.startswith("# "))
    top = list(islice(lines, 8))
    longest = max(map(len, top), default=1)
    top += islice(lines, min(120, 60_000 // longest))
    inside = top[len(top) // 3 : len(top) - len(top) // 5] if len(top) > 5 else top
    return inside[-max(2, min(50, 10_000 // longest)) :]


def _find_separator(sample: list[str]) -> str:
    import clevercsv

    # With all digits alike, the detector's cache of cell types spares it most of its work.
    text = "".join(line[:30_000].rstrip("\n") + "\n" for line in sample).translate(_DIGITS_AS_ONES)
    text = _LONG_WORD.sub("word", text)  # its patterns for addresses take minutes on these
    try:
        dialect = clevercsv.Detector().detect(text, delimiters=SEPARATORS, method="consistency")
    except clevercsv.Error:
        dialect = None
    if dialect is None:
        raise ReadError("It is not clear what separates the columns. Choose it.", "separator")
    return str(dialect.delimiter)


def _usual_width(sample: list[str], separator: str) -> int:
    """The number of fields on the lines that hold most of the fields."""
    widths = Counter(len(_fields(line, separator or _NO_SEPARATOR)) for line in sample)
    if widths[1] > 0.75 * len(sample) and widths.total() - widths[1] < 3:
        return 1
    return max(widths, key=lambda width: width * widths[width], default=1)


def _is_one_column(sample: list[str], options: Options) -> bool:
    """With a decimal comma, lines such as 12,5 are one number each."""
    numbers = sum(bool(re.fullmatch(r"-?[\d.]+(,\d+)?\s*", line)) for line in sample)
    return options.decimal == "," and numbers >= max(1, 0.9 * len(sample) - 1)


def _fields(line: str, separator: str) -> list[str]:
    try:
        return next(_reader([line], separator), [])
    except csv.Error:
        return [line]


def _reader(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[list[str]]:
    if separator == " ":
        lines = (line.replace("\t", " ").strip() + "\n" for line in lines)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _split_lines(data: bytes, separator: str, width: int, n_lines: int) -> Grid | None:
    """Split with Arrow, several times faster than `_split_records` and with the same result.

    None for what Arrow cannot do: aligned columns, a space before a quote, cells of many lines.
    """
    quoted = b'"' in data
    if separator == " " or (quoted and re.search(_SPACE_BEFORE_QUOTE, data)):
        return None
    other_widths: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        other_widths[row.number - 1] = row.text
        return "skip" if len(other_widths) <= 1000 and len(row.text) < 100_000 else "error"

    # Threads cannot tell which row is irregular, so they get only a first try.
    table = (
        _arrow_table(data, separator, width, quoted, None) if len(data) > _WORTH_THREADS else None
    )
    if table is None:
        table = _arrow_table(data, separator, width, quoted, set_aside)
    if table is None:
        return None
    n_regular = table.num_rows
    if n_regular + len(other_widths) != n_lines:
        return None
    others = [_fields(line, separator) for line in other_widths.values()]
    other_rows = np.fromiter(other_widths, np.intp)
    lengths = np.full(n_lines, width)
    lengths[other_rows] = [len(fields) for fields in others]
    index = _empty_index(lengths, width)
    regular = np.delete(np.arange(n_lines), other_rows)
    numbers = np.arange(1, 1 + width * n_regular, dtype=np.int32).reshape(width, n_regular).T
    if others or not n_regular:
        index[regular, :width] = numbers
    else:
        index = numbers
    _number_cells(index, other_rows, lengths[other_rows], 1 + width * n_regular)
    chunks = [chunk for column in table.columns for chunk in column.chunks]
    chunks.append(pa.array(chain.from_iterable(others), pa.string()))
    padded = (
        quoted or not data.isascii() or any(m.encode() in data for m in " \t" if m != separator)
    )
    return Grid.of(chunks, index, lengths, padded=padded)


def _arrow_table(
    data: bytes, separator: str, width: int, quoted: bool, set_aside: Callable[[Any], str] | None
) -> pa.Table | None:
    names = [str(column) for column in range(width)]
    block_size = 2**20 * (1 + width // 200)
    try:
        return pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(
                column_names=names, use_threads=set_aside is None, block_size=block_size
            ),
            pyarrow.csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=quoted,
                ignore_empty_lines=False,
                invalid_row_handler=set_aside,
            ),
            pyarrow.csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), check_utf8=False
            ),
        )
    except pa.ArrowInvalid:
        return None


def _split_records(data: bytes, separator: str) -> Grid:
    spanned: list[str] = []  # the lines of the record being read

    def lines() -> Iterator[str]:
        for line in _lines(data):
            spanned.append(line)
            yield line

    chunks, cells, counts, widest = [], [], [], 1
    try:
        for record in _reader(lines(), separator):
            if len(spanned) > 1:  # an unclosed quote would swallow rows in silence
                list(_reader(spanned, separator, strict=True))
            spanned.clear()
            counts.append(len(record))
            cells += record
            widest = max(widest, len(record))
            if len(cells) > 200_000:
                check_size(len(counts), widest, MARGIN)
                chunks.append(pa.array(cells, pa.string()))
                cells = []
    except csv.Error as error:
        raise ReadError(
            f"Row {len(counts) + 1} has a quotation mark that is not closed, or a cell of more "
            f"than {csv.field_size_limit():,} characters. Mend that row."
        ) from error
    lengths = np.array(counts, np.intp)
    index = _empty_index(lengths, 1)
    _number_cells(index, np.arange(len(lengths)), lengths, 1)
    return Grid.of([*chunks, pa.array(cells, pa.string())], index, lengths)


def _empty_index(lengths: Rows, width: int) -> np.typing.NDArray[np.int32]:
    shape = len(lengths), int(lengths.max(initial=width))
    check_size(*shape, MARGIN)
    return np.zeros(shape, np.int32, order="F")


def _number_cells(
    index: np.typing.NDArray[np.int32], rows: Rows, lengths: Rows, first: int
) -> None:
    """Number the fields of these rows in reading order."""
    present = np.arange(index.shape[1]) < lengths[:, None]
    block = np.zeros(present.shape, np.int32)
    block[present] = np.arange(first, first + lengths.sum(), dtype=np.int32)
    index[rows] = block
