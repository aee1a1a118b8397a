"""How people write missing values, numbers, dates and units.

Patterns keep to what Python's re and Arrow's RE2 read alike: see `matches`.
"""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .table import Mask

# Few, and in exact case, so that levels such as None, Na, "-" and Unknown survive.
MISSING_TEXT = pa.array(
    ["NA", "N/A", "n/a", "#N/A", "#NV", "#NULL!", "NaN", "nan", "NULL", "null", "<NA>", r"\N", "."]
)
_FLAGS = "bcdefnpruz"  # Eurostat's: break, confidential, estimated, provisional and so on
FLAG = rf"(?: \(?[{_FLAGS}][{_FLAGS}s]{{0,2}}\)?| ?[*†‡]{{1,3}})"
# Among numbers or dates, in any case. "n.d." is absent: "not detected" is a low value.
_MISSING_VALUE = pa.array(
    [
        *["na", "n/a", "n.a.", "n.a", "n/a.", "<na>", "nan", "-nan", "nat", "null", r"\n"],
        *["none", "missing", "unknown", "no data", "not available", "k.a.", "k. a.", "s/d"],
        *["#n/a", "#na", "#nv", "#n/d", "#n/b", "#н/д", "#null!"],
        *[".", "..", "...", "…", "-", "--", "---", "–", "—", "−", "?", "??", "*", ":"],
        *(f": {first}{second}".strip() for first in _FLAGS for second in f"{_FLAGS} "),
    ]
)

LETTERS, _DIGITS, _SPACES = "A-Za-zÀ-ӿ", "0-9０-９٠-٩", " \xa0\u2009\u202f"
CURRENCY = (
    r"(?:US|CA|AU|NZ|HK|[RACS])?[$€£¥￥¢₹₩₽₺₪₫₴₦₱฿]|USD|EUR|GBP|CHF|JPY|CNY|INR|SEK|NOK|DKK|PLN"
    r"|kr\.?|zł|Kč"
)
UNIT = (
    r"%|‰|°[CF]?|[kmµμn]?g|[kcmµμn]?m[²³]?|[mµμd]?[lL]|m?s|sec|min|h|hrs?|days?|years?|yrs?|lbs?"
    r"|oz|ft|ha|ppm|ppb|mmHg|k?Pa|k?Hz|kWh|kcal|mph|km/h|m/s|mg/d?[lL]|mmol/[lL]"
)
NUMBER = (
    rf"^(?P<open>\(?)(?P<sign>[-+]?) ?(?P<before>{CURRENCY}|%|) ?(?P<inner>[-+(]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*[\d.,])?)(?P<exponent>(?:[eE][-+]?\d{1,4})?)"
    rf" ?(?P<after>{CURRENCY}|{UNIT}|)(?P<close>[-+)]?)$"
)

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = rf"(?:{'|'.join(MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
DATE = (
    r"(?i:^(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|[12]\d{3}-[01]\d"
    rf"|(?:\d{{1,2}}[-/ .]*)?{MONTH}[-/ ]*(?:\d{{1,2}},? )?\d{{2,4}})(?:[ T,:]+\d{{1,2}}:\d.*)?$)"
)
# Looser than NUMBER: it takes in "<5" and numbers that are badly formed.
MEASUREMENT = (
    rf"^[-+−–‐‑－＋(<>≤≥=~{_SPACES}]*(?:{CURRENCY}|%)?[-+−({_SPACES}]*[.,]?"
    rf"[{_DIGITS}][{_DIGITS}.,．，٫'’{_SPACES}]*(?:[eE][-+−]?\d+)?"
    rf"[{_SPACES}]?(?:{CURRENCY}|{UNIT}|％)?[-)]?$"
)
DURATION = (
    r"^-?(?:(?P<days>\d+) days?,? )?(?:(?P<hours>\d+):)?(?P<minutes>\d+)"
    r":(?P<seconds>[0-5]\d(?:[.,]\d+)?)$"
)
# Whatever is data rather than a name.
VALUE = rf"{MEASUREMENT}|{DATE}|{DURATION}|^-?[\d.,]+{FLAG}$|^(?i:[-+]?inf(?:inity)?|true|false)$"


def as_mask(flags: pa.Array) -> Mask:
    """Arrow's booleans as NumPy's, a null counting as false."""
    filled = flags.fill_null(False) if flags.null_count else flags
    return np.asarray(filled.to_numpy(zero_copy_only=False))


def matches(cells: pa.Array, pattern: str) -> Mask:
    """Arrow compiles a pattern anew at each call, which only pays on many cells."""
    if len(cells) > 300 or cells.nbytes > 5000:
        return as_mask(pc.match_substring_regex(cells, pattern))
    search = re.compile(pattern, re.ASCII).search
    return np.array([cell is not None and bool(search(cell)) for cell in cells.to_pylist()], bool)


def means_missing(cells: pa.Array) -> Mask:
    """Which cells would mean "missing" in a column of numbers or dates."""
    return as_mask(pc.is_in(pc.utf8_lower(cells), _MISSING_VALUE))


def without(cells: pa.Array, dropped: Mask) -> pa.Array:
    """The cells with these made null."""
    return pc.if_else(pa.array(dropped), None, cells) if dropped.any() else cells
