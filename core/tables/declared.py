"""What a statistical file says about its columns, beyond their values."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from .origin import Labels
from .table import Floats

_MOST_NOMINAL = 24  # from this many values on, SPSS itself takes a number for a scale
_NO_ANSWER = re.compile(
    r"(?:[-\d.]+\W+)?\W*(?:(?:system |user |item |other )?(?:missing|non-?response)(?: ?[;:(,/].*)?"
    r"|no (?:answer|data|information)(?:\W.*)?|(?:don.?t|do not|does not) know.*|dk(?:.na)?|iap"
    r"|refus(?:ed|al)(?: to answer| ?[;:(,/].*)?|(?:declined|prefer not) to (?:say|answer)"
    r"|n/a|na|niu(?:\W.*)?"
    r"|not (?:applicable|asked|answered|ascertained|available|stated|reported|in universe)(?:\W.*)?"
    r"|inap(?:plicable|\W.*)?|(?:(?:valid|legitimate) )?skip(?:ped)?|does not apply|can.?t choose"
    r"|keine angabe|wei(?:ß|ss) nicht|verweigert|trifft nicht zu|nicht erhoben|ne sait pas|nsp"
    r"|sans réponse|non.réponse|refus|no sabe.*|no contesta|ns/nc|no aplica|não sabe.*|non sa"
    r"|non risponde|weet niet|geen antwoord)\W*",
    re.IGNORECASE,
)
_DAY = 86_400
_EPOCHS = {"sav": "1582-10-14"}  # Stata and SAS count from 1960
_SAS_DAYS = (
    r"(?:DATE|(?:MMDDYY|DDMMYY|YYMMDD|MMYY|YYMM|YYQR?)[BCDNPS]?|WEEKDAT[EX]|WORDDAT[EX]|MONYY|YYMON"
    r"|JULIAN|(?:IS|E|B)8601DA)[\d.]*"
)
_SAS_SECONDS = r"(?:DATETIME|DATEAMPM|MDYAMPM|DTDATE|(?:IS|E|B)8601D[TN])[\d.]*"
# For each kind of file, its date formats and the seconds in their unit.
_SECONDS = {
    "sav": {r"(?:[AEJS]?DATE|DATETIME|YMDHMS|QYR|MOYR|WKYR)[\d.]*": 1.0},
    "dta": {r"%-?t[cC].*": 0.001, r"%-?t?d.*": _DAY},
    **{name: {_SAS_DAYS: _DAY, _SAS_SECONDS: 1.0} for name in ("xpt", "sas7bdat")},
}
_STATA_MONTHS = {"m": 1, "q": 3, "h": 6}


@dataclass(frozen=True)
class Declared:
    """By the columns' own names."""

    labels: dict[str, Labels] = field(default_factory=dict)
    formats: dict[str, str] = field(default_factory=dict)
    nominal: tuple[str, ...] = ()
    weight: str | None = None
    skipped: tuple[str, ...] = ()  # columns that were not read, as they are nested


def no_answers(labels: Labels) -> list[float | str]:
    """The codes whose labels say that there is no answer."""
    return [code for code, label in labels.items() if _NO_ANSWER.fullmatch(label.strip())]


def as_category(values: Floats, labels: Labels, nominal: bool) -> Any:
    """The codes as a pandas category, if the file shows them to be one; else None.

    The type, unlike `frame.attrs`, goes with a column through merges and the like.
    """
    codes = np.unique(values[~np.isnan(values)])
    if not len(codes) or (codes % 1).any() or np.abs(codes).max() > 2**53:
        return None
    labelled = [code in labels for code in codes.tolist()]
    is_scale = labelled[0] and labelled[-1]  # "Lowest", 2, 3, "Highest"
    few = len(codes) < min(_MOST_NOMINAL, len(values) / 2)
    if not (all(labelled) or (nominal and few and not is_scale)):
        return None
    places = np.where(np.isnan(values), -1, np.searchsorted(codes, values))
    return pd.Categorical.from_codes(places, pd.Index(codes.astype(np.int64)))


def as_dates(values: Floats, file_format: str, shown_as: str | None) -> Any:
    """What a format of dates or times makes of these numbers, NaT if impossible; else None."""
    if not shown_as:
        return None
    if re.match(r"%-?t[cC][Hh][Hh]", shown_as):  # a time without a day, in milliseconds
        return values / 1000
    epoch = np.datetime64(_EPOCHS.get(file_format, "1960-01-01"), "us")
    units = _SECONDS.get(file_format, {})
    unit = next((u for form, u in units.items() if re.fullmatch(form, shown_as)), None)
    if unit:
        seconds = values * unit
    elif period := re.match(r"%-?t([wmqh])", shown_as):
        whole = np.where(np.abs(values) < 1e6, values, 0).astype(np.int64)
        # Stata's year has 52 weeks, of which the last is the longer.
        years, weeks = divmod(whole, 52) if period[1] == "w" else (0, 0)
        months = 12 * years + whole * _STATA_MONTHS.get(period[1], 0)
        starts = (epoch.astype("M8[M]") + months).astype("M8[s]")
        seconds = (starts - epoch.astype("M8[s]")).astype(float) + weeks * 7 * _DAY
        seconds[~(np.abs(values) < 1e6)] = np.nan
    else:
        return None
    first, last = (
        (np.datetime64(day) - epoch) / np.timedelta64(1, "s") for day in ("0001", "9999")
    )
    possible = (seconds >= first) & (seconds < last + 365 * _DAY)
    milliseconds = np.round(np.where(possible, seconds, 0) * 1000).astype("m8[ms]")
    return np.where(possible, epoch + milliseconds, np.datetime64("NaT"))
