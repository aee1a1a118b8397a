"""What only a workbook's XML tells: its farthest cells, hidden rows and uncalculated formulas."""

import io
import posixpath
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree
from xml.parsers import expat

# A sheet is built as a dense block of 32 bytes a cell, so a large and nearly empty one is refused.
_SMALL_SPAN = 2_000_000
_EMPTIEST = 50  # cells spanned for each that is written

_CELL = rb'<(?:\w+:)?c [^>]*?r="([A-Z]{1,3})(\d{1,7})"'
_FILLED = re.compile(_CELL + rb"[^>]*(?<!/)><(?!/)")
_HIDDEN = re.compile(rb'<(?:\w+:)?row(?=[^>]* hidden="(?:1|true)")[^>]*? r="(\d{1,7})"')
_FORMULA = re.compile(_CELL + rb"([^>]*)><f\b(?:[^>]*/>|[^<]*</f>)(?:<v>([^<]*)</v>)?")
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, OSError),
    *(ElementTree.ParseError, expat.ExpatError, LookupError, ValueError),
)


@dataclass
class SheetFacts:
    """Rows and columns count from 0."""

    rows: int = 0
    columns: int = 0
    cells: int = 0
    is_ods: bool = False
    merged: list[tuple[tuple[int, int], tuple[int, int]]] = field(default_factory=list)  # ods only
    hidden: list[int] = field(default_factory=list)
    uncalculated: list[tuple[int, int]] = field(default_factory=list)

    @property
    def has_far_cell(self) -> bool:
        return self.rows * self.columns > max(_SMALL_SPAN, _EMPTIEST * self.cells)


def sheet_facts(data: bytes) -> dict[str, SheetFacts]:
    """For each sheet of an xlsx or ods file. Damage is left for the reader proper to report."""
    try:
        archive = zipfile.ZipFile(io.BytesIO(data))
        return _ods_facts(archive) if "content.xml" in archive.namelist() else _xlsx_facts(archive)
    except _DAMAGE:
        return {}


def _xlsx_facts(archive: zipfile.ZipFile) -> dict[str, SheetFacts]:
    book, links = (
        ElementTree.fromstring(archive.open(name).read(20_000_000))
        for name in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    )
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    # Programs that write formulas without working them out store 0, and ask Excel to calculate.
    stale = book.find("{*}calcPr[@fullCalcOnLoad]") is not None
    facts, seen = {}, dict[str, SheetFacts]()
    for sheet in book.iterfind("{*}sheets/{*}sheet"):
        link = next((value for key, value in sheet.items() if key.endswith("}id")), None)
        part = posixpath.normpath(posixpath.join("/xl", targets.get(link, ""))).lstrip("/")
        if part not in seen:
            seen[part] = _scan(archive, part, stale)
        facts[sheet.get("name", "")] = seen[part]
    return facts


def _scan(archive: zipfile.ZipFile, part: str, stale: bool) -> SheetFacts:
    facts, zeros, results = SheetFacts(), [], False
    last_row, letters = 0, {b"Z"}
    for piece in _pieces(archive, part):
        facts.cells += piece.count(b"v>") // 2 + piece.count(b"is>") // 2
        letters.update(re.findall(rb' r="([A-Z]{2,3})\d', piece))
        last_row = max(
            [last_row, *map(int, re.findall(rb' r="[A-Z]*(\d{4,7})"', piece[-100_000:]))]
        )
        if b" hidden=" in piece:
            facts.hidden += [int(row) - 1 for row in _HIDDEN.findall(piece)]
        for column, row, kind, value in _FORMULA.findall(piece) if b"<f" in piece else ():
            if value == b"0":
                zeros.append((int(row) - 1, _column(column)))
            elif value or b't="str"' in kind:
                results = True
            else:
                facts.uncalculated.append((int(row) - 1, _column(column)))
    facts.uncalculated += zeros if stale and not results else []
    facts.rows, facts.columns = max(last_row, 999), 1 + max(map(_column, letters))
    if facts.has_far_cell:  # so far, cells that are only formatted were counted too
        facts.rows = facts.columns = 0
        for piece in _pieces(archive, part):
            filled = _FILLED.findall(piece)
            facts.rows = max([facts.rows, *(int(row) for _, row in filled)])
            facts.columns = max([facts.columns, *(_column(c) + 1 for c in {c for c, _ in filled})])
    return facts


def _pieces(archive: zipfile.ZipFile, part: str) -> Iterator[bytes]:
    """The part's text, a few megabytes of whole rows at a time."""
    with archive.open(part) as file:
        rest = b""
        while piece := file.read(2**22):
            piece = rest + piece
            end = piece.rfind(b"row>") + 4 if b"row>" in piece else len(piece)
            yield piece[:end]
            rest = piece[end:]
        yield rest


def _column(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def _ods_facts(archive: zipfile.ZipFile) -> dict[str, SheetFacts]:
    facts, sheet = {}, SheetFacts()
    row = column = 0

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal sheet, row, column
        if tag in ("table:table-cell", "table:covered-table-cell"):
            column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                sheet.rows, sheet.columns = row, max(sheet.columns, column)
                sheet.cells += 1
            if (tall := int(attributes.get("table:number-rows-spanned", 1))) > 1:
                wide = int(attributes.get("table:number-columns-spanned", 1))
                sheet.merged.append(((row - 1, column - 1), (row + tall - 2, column + wide - 2)))
        elif tag == "table:table-row":
            repeats = int(attributes.get("table:number-rows-repeated", 1))
            if attributes.get("table:visibility", "visible") != "visible":
                sheet.hidden += range(row, row + min(repeats, 1000))
            row, column = row + repeats, 0
        elif tag == "table:table":
            sheet = facts[attributes.get("table:name", "")] = SheetFacts(is_ods=True)
            row = 0

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    with archive.open("content.xml") as file:
        parser.ParseFile(file)
    return facts
