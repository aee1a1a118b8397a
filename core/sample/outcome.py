"""What kind of response a column is: a number, a yes/no outcome, or one that cannot be modelled."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..errors import InputError
from ..phrases import named, quoted
from ..settings import Settings
from .columns import codes_categories, describe_column, name_words
from .variables import LabelledResponseError, Variable, read_factor, read_response

FEWEST_EVENTS = 10  # rows with each value, for a verdict

_YES = re.compile(
    r"y|yes|t|true|pos(itive)?|present|case|event|success|dead|died|sick|ja|oui|s[ií]"
)
_NO = re.compile(
    r"n|f|false|(no|not|non|none|never|without|kein|nein)\b.*|neg(ative)?|absent|control|failure"
    r"|alive|censored|healthy|normal|benign"
)
_DURATION_NAME = re.compile(
    r"(.* )?(\w*time|surv\w*|duration|durat|days|months|weeks|years|os|pfs)"
)
_CENSORING_NAME = re.compile(r"(.* )?(\w*cens\w*|f?u?stat(us)?|event|dead|death|died|delta)")


@dataclass(frozen=True)
class Outcome:
    """The two values of a yes/no response."""

    event: str
    other: str


def read_target(frame: pd.DataFrame, settings: Settings) -> tuple[Variable, Outcome | None]:
    """The response as it is modelled, and its two values if it is a yes/no one."""
    if found := _read_outcome(frame, settings):
        return found
    response = read_response(frame, settings)
    _require_a_quantity(frame, response, settings)
    return response, None


def _read_outcome(frame: pd.DataFrame, settings: Settings) -> tuple[Variable, Outcome] | None:
    """1 for the event and 0 for the other value; None where the model is a linear one."""
    name, column = settings.response, frame[settings.response]
    rescaled = settings.log_response or settings.difference
    if settings.family == "linear" or (rescaled and settings.family is None):
        return None
    if rescaled:
        raise InputError("A logistic model predicts a yes/no outcome, not its log or its changes.")
    values = read_factor(frame, name) if column.iloc[:1000].nunique() <= 2 else None
    levels = () if values is None or column.dtype.kind in "mM" else values.levels or ()
    if values is None or len(levels) != 2:
        if settings.family or settings.event is not None:
            raise InputError(
                f"A logistic model needs a response with two values, but {quoted(name)} has "
                f"{column.nunique():,}."
            )
        return None
    event = _event(values, column, settings.event)
    coded = np.where(np.isnan(values.values), np.nan, values.values == event)
    return Variable(name, coded), Outcome(levels[event], levels[1 - event])


def _event(values: Variable, column: "pd.Series[str]", asked: str | None) -> int:
    """The value that is asked for; else a word for yes, the higher number, or the rarer value."""
    words = [loosely(level) for level in values.levels or ()]
    held = [loosely(str(column.iloc[int((values.values == code).argmax())])) for code in (0, 1)]
    if asked is not None:
        for spellings in (values.levels or (), words, held):
            for spelling in (asked, loosely(asked)):
                if spelling in spellings:
                    return spellings.index(spelling)
        raise InputError(
            f"The event {quoted(asked)} is not a value of {quoted(values.name)}, which holds "
            f"{named(values.levels or ())}."
        )
    numbers = pd.to_numeric(pd.Series(held), errors="coerce").fillna(0).tolist()

    def claim(code: int) -> tuple[object, ...]:
        said = bool(_YES.fullmatch(words[code])) - bool(_NO.fullmatch(words[code]))
        if "m" in words:  # "F" is then no "false"
            said = 0
        return said, numbers[code], -int((values.values == code).sum()), words[code]

    return max((0, 1), key=claim)


def _require_a_quantity(frame: pd.DataFrame, response: Variable, settings: Settings) -> None:
    """Refuse numbers that a regression would misread, unless they were declared `numeric`."""
    name, words = response.name, name_words(response.name)
    if name in settings.numeric or settings.family == "linear":
        return
    if codes_categories(name, response.values):
        raise LabelledResponseError(
            f"The response {quoted(name)} seems to hold codes for {frame[name].nunique()} "
            "categories with no order, which SampleCheck cannot model. Make a yes/no column for "
            "the category that matters or, if the codes are a scale, declare the column numeric."
        )
    if _DURATION_NAME.fullmatch(words) and not (response.values < 0).any():
        for flag in frame.columns.drop(name):
            named_so = _CENSORING_NAME.fullmatch(name_words(flag))
            if (
                named_so
                and 2 <= frame[flag].nunique() <= 3
                and not describe_column(frame, flag).problem
            ):
                raise LabelledResponseError(
                    f"The response {quoted(name)} seems to be a time to an event, which "
                    f"{quoted(flag)} says was not reached in every row. That takes a survival "
                    "model, which SampleCheck lacks. Make a yes/no column for the event by a fixed "
                    "time or, if every time is complete, declare the column numeric."
                )


def loosely(level: str) -> str:
    """So that "Yes ", "yes" and "YES" find a level, as do "1.0" and "1"."""
    text = level.strip().casefold()
    try:
        return f"{float(text):.15g}"
    except ValueError:
        return text


def is_follow_up(name: str, response: str) -> bool:
    """Whether a column looks like the time until this yes/no response was seen."""
    ended = _CENSORING_NAME.fullmatch(name_words(response))
    return bool(ended and re.fullmatch(r"(.* )?(f?u?time|surv\w*|follow ?up\w*)", name_words(name)))
