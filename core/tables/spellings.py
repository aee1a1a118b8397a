"""How people write missing values, numbers, dates and units. Patterns are for Arrow's RE2."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .table import Mask

# Few, and in exact case, so that levels such as None, Na, "-" and Unknown survive.
MISSING_TEXT = pa.array(
    ["NA", "N/A", "n/a", "#N/A", "#NV", "#NULL!", "NaN", "nan", "NULL", "null", "<NA>", r"\N", "."]
)
# Among numbers or dates, in any case. "n.d." is absent: "not detected" is a low value.
_MISSING_VALUE = pa.array(
    [
        *["na", "n/a", "n.a.", "n.a", "n/a.", "<na>", "nan", "-nan", "nat", "null", r"\n"],
        *["none", "missing", "unknown", "no data", "not available", "k.a.", "k. a.", "s/d"],
        *["#n/a", "#na", "#nv", "#n/d", "#n/b", "#н/д", "#null!"],
        *[".", "..", "...", "…", "-", "--", "---", "–", "—", "−", "?", "??", "*"],
    ]
)

CURRENCY = r"(?:US|CA|AU|NZ|HK|[RACS])?\p{Sc}|USD|EUR|GBP|CHF|JPY|CNY|INR|SEK|NOK|DKK|PLN|kr\.?|zł"
UNIT = (
    r"%|‰|°[CF]?|[kmµμn]?g|[kcmµμn]?m[²³]?|[mµμd]?[lL]|m?s|sec|min|h|hrs?|days?|years?|yrs?|lbs?"
    r"|oz|ft|ha|ppm|ppb|mmHg|k?Pa|k?Hz|kWh|kcal|mph|km/h|m/s|mg/d?[lL]|mmol/[lL]"
)
NUMBER = (
    rf"^(?P<open>\(?)(?P<sign>[-+]?) ?(?P<before>{CURRENCY}|%|) ?(?P<inner>[-+(]?)"
    r"(?P<digits>[.,]?\d(?:[\d.,' ]*[\d.,])?)(?P<exponent>(?:[eE][-+]?\d{1,4})?)"
    rf" ?(?P<after>{CURRENCY}|{UNIT}|)(?P<close>[-)]?)$"
)

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
MONTH = rf"(?:{'|'.join(MONTHS)})(?:uary|ruary|ch|il|e|y|ust|t|tember|ober|ember)?\.?"
DATE = (
    r"(?i)^(?:\d{1,4}[-/.]\d{1,2}[-/.]\d{1,4}|[12]\d{3}-[01]\d"
    rf"|(?:\d{{1,2}}[-/ .]*)?{MONTH}[-/ ]*(?:\d{{1,2}},? )?\d{{2,4}})(?:[ T,:]+\d{{1,2}}:\d.*)?$"
)
# Anything that is a measurement, however it is written, and so is no column name.
VALUE = (
    rf"^[-+−–(<>≤≥ ]*(?:{CURRENCY})?[-−( ]*[.,]?\p{{Nd}}[\p{{Nd}}.,'’:\pZ]*(?:[eE][-+]?\d+)?"
    rf"\pZ?(?:{CURRENCY}|{UNIT})?[-)]?$|^(?i:[-+]?inf(?:inity)?|true|false)$|(?:{DATE})"
)


def as_mask(flags: pa.Array) -> Mask:
    """Arrow's booleans as NumPy's, a null counting as false."""
    filled = flags.fill_null(False) if flags.null_count else flags
    return np.asarray(filled.to_numpy(zero_copy_only=False))


def matches(cells: pa.Array, pattern: str) -> Mask:
    return as_mask(pc.match_substring_regex(cells, pattern))


def means_missing(cells: pa.Array) -> Mask:
    """Which cells would mean "missing" in a column of numbers or dates."""
    return as_mask(pc.is_in(pc.utf8_lower(cells), _MISSING_VALUE))


def without(cells: pa.Array, dropped: Mask) -> pa.Array:
    """The cells with these made null."""
    return pc.if_else(pa.array(dropped), None, cells) if dropped.any() else cells
