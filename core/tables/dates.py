"""Dates as people write them."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from .spellings import DATE, MONTH, MONTHS, matches, means_missing, without
from .table import Mask

Moments = NDArray[np.datetime64]

_TIME = (
    r"(?:[ T,:]+(?P<hour>\d\d?):(?P<minute>\d\d)(?P<second>:\d\d(?:\.\d{1,6})?)?\d{0,3}"
    r" ?(?P<half>[ap]m)? ?(?P<zone>z|utc|[-+]\d\d:?\d\d)?)?"
)
_YEAR = r"(?P<year>\d{4}|\d\d)"
_FORMS = [
    re.compile(form + _TIME, re.IGNORECASE | re.ASCII)
    for form in (
        r"(?P<year>\d{4})[-/.](?P<month>\d\d?)(?:[-/.](?P<day>\d\d?))?",
        rf"(?P<first>\d\d?)[-/](?P<next>\d\d?)[-/]{_YEAR}",
        r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",  # with points, the day is first
        r"(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>\d\d)",
        rf"(?P<day>\d\d?)[-/ .]*(?P<month>{MONTH})[-/ ]*{_YEAR}",
        rf"(?P<month>{MONTH})[-/ ]*(?:(?P<day>\d\d?),? )?(?P<year>\d{{4}})",
    )
]


@dataclass(frozen=True, eq=False)
class Dates:
    values: Moments  # NaT where a cell is missing or stray
    stray: Mask
    unclear: int | None = None  # a cell that reads two ways, with nothing to settle it


def read_dates(cells: pa.Array, day_first: bool | None) -> Dates | None:
    """A column's cells as dates; None unless most of them are. Time zones become UTC."""
    if not matches(cells.unique(), DATE).any():
        return None
    cells = without(cells, means_missing(cells))
    n_present = len(cells) - cells.null_count
    if matches(cells, DATE).sum() <= n_present / 2:
        return None
    try:
        values = cells.cast(pa.timestamp("us")).to_numpy(zero_copy_only=False)
        return Dates(values, np.zeros(len(cells), bool))
    except pa.ArrowInvalid:
        encoded = cells.dictionary_encode()
    codes = encoded.indices.fill_null(-1).to_numpy()
    fields = [_fields(word) for word in encoded.dictionary.to_pylist()]
    has_order = day_first is None and any("first" in found for found in fields)
    orders = [True, False] if has_order else [bool(day_first)]
    readings = [_moments(fields, order)[codes] for order in orders]
    counts = [(~np.isnat(reading)).sum() for reading in readings]
    values = readings[int(np.argmax(counts))]
    if max(counts) <= n_present / 2:
        return None
    differing = np.flatnonzero(readings[0].view(np.int64) != readings[-1].view(np.int64))
    unclear = int(differing[0]) if counts[0] == counts[-1] and len(differing) else None
    return Dates(values, np.isnat(values) & (codes >= 0), unclear)


def _fields(word: str) -> dict[str, str]:
    match = next(filter(None, (form.fullmatch(word) for form in _FORMS)), None)
    return {name: text for name, text in match.groupdict().items() if text} if match else {}


def _moments(fields: list[dict[str, str]], day_first: bool) -> Moments:
    """One moment for each entry, then a NaT for the code -1 of an empty cell."""
    iso = [_iso(found, day_first) if found else "" for found in [*fields, {}]]
    moments = pd.to_datetime(iso, format="ISO8601", errors="coerce", utc=True)
    return np.asarray(moments.tz_localize(None).as_unit("us"))


def _iso(found: dict[str, str], day_first: bool) -> str:
    if "first" in found:
        day, month = (found["first"], found["next"])[:: 1 if day_first else -1]
    else:
        day, month = found.get("day", "1"), found["month"]
    number = int(month) if month.isdigit() else MONTHS.index(month[:3].lower()) + 1
    year, hour = int(found["year"]), int(found.get("hour", 0))
    if len(found["year"]) == 2:
        year += 1900 if year >= 69 else 2000  # as POSIX has it
    if "half" in found:
        hour = hour % 12 + 12 * (found["half"].lower() == "pm")
    zone = found.get("zone", "")
    time = f"{hour:02}:{found.get('minute', '00')}{found.get('second', ':00')}"
    return f"{year:04}-{number:02}-{int(day):02}T{time}{zone if zone[1:2].isdigit() else ''}"
