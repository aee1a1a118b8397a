"""The forms that a setting can take. Each knows how it is written, and what is out of bounds."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

from .errors import InputError


@dataclass(frozen=True)
class Option:
    help: str

    def tidied(self, value: Any) -> Any:
        """From the value as people write it to the one that is stored."""
        return value

    def validate(self, value: Any) -> None:
        """Refuse what is wrong whatever the table holds."""


class Flag(Option):
    """On or off."""


class Name(Option):
    def tidied(self, value: Any) -> str:
        return str(value)


class Role(Name):
    """A column that plays a part other than that of a predictor."""


class Names(Option):
    def tidied(self, value: Any) -> tuple[str, ...]:
        return tuple(dict.fromkeys(str(name) for name in _listed(value)))


class Recipes(Option):
    """Each a function and its columns."""

    def tidied(self, value: Any) -> tuple[tuple[Any, ...], ...]:
        return tuple(tuple(_listed(item)) for item in _listed(value))


class Codes(Recipes):
    """Each a column and a value; also written as a dict."""

    def tidied(self, value: Any) -> tuple[tuple[Any, ...], ...]:
        if isinstance(value, Mapping):
            value = [(name, code) for name in value for code in _listed(value[name])]
        pairs = super().tidied(value)
        for pair in pairs:
            if len(pair) != 2:
                raise InputError(f'A code needs its column, as in {{"age": -999}}, not {value}.')
        return pairs


@dataclass(frozen=True)
class Choice(Option):
    what: str
    choices: tuple[str, ...]

    def validate(self, value: Any) -> None:
        if value not in self.choices:
            raise InputError(
                f'There is no {self.what} "{value}". Choose from {", ".join(self.choices)}.'
            )


@dataclass(frozen=True)
class Number(Option):
    what: str
    above: float = 0
    below: float = 1e100

    def validate(self, value: Any) -> None:
        if not (isinstance(value, Real) and self.above < float(value) < self.below):
            raise InputError(
                f"{self.what} must be a number above {self.above:g} and below {self.below:g}, "
                f"not {value}."
            )


class Amount(Number):
    """In the units of the response as modelled, so it lapses when those change."""


@dataclass(frozen=True)
class Whole(Option):
    what: str
    low: int
    high: float = math.inf

    def validate(self, value: Any) -> None:
        require_whole(self.what, value, self.low, self.high)


def require_whole(what: str, value: object, low: int, high: float) -> None:
    if value is not None and not (isinstance(value, Integral) and low <= int(value) <= high):
        limit = "up" if high == math.inf else f"to {high}"
        raise InputError(f"{what} must be a whole number from {low} {limit}, not {value}.")


def _listed(value: Any) -> Iterable[Any]:
    return value if isinstance(value, Iterable) and not isinstance(value, str) else [value]
