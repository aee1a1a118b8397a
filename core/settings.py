"""Everything a user can choose about a check, as one hashable value."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any, Self

from .errors import InputError

FUNCTIONS = ("square", "cube", "log", "sqrt", "inverse", "product")
MAX_SUBSAMPLES = 1000

_NAME_LISTS = ("predictors", "factors", "numeric", "forced", "functions")
_NAMES = ("response", "weights", "group", "time", "test_rows", "focus_term")


@dataclass(frozen=True)
class Settings:
    """The keyword arguments of `check`. Column names are the table's own."""

    response: str
    predictors: tuple[str, ...] | None = None  # None: every usable column
    factors: tuple[str, ...] = ()  # numeric columns whose values are categories
    numeric: tuple[str, ...] = ()  # labelled codes to be used as numbers
    missing_codes: tuple[tuple[str, float], ...] = ()  # (column, value that means missing)
    forced: tuple[str, ...] = ()
    functions: tuple[str, ...] = ()  # offered for every numeric predictor
    extra_terms: tuple[tuple[str, ...], ...] = ()  # ("square", "age"), ("product", "a", "b")
    hierarchy: bool = False
    log_response: bool = False
    weights: str | None = None
    group: str | None = None
    time: str | None = None
    difference: bool = False  # model changes from one time to the next
    independent: bool = False  # look for no structure in the rows
    test_rows: str | None = None
    max_terms: int | None = None
    tolerance: float = 0.10
    acceptable_error: float | None = None  # root mean squared error, in the response's units
    assumed_r2: float | None = None  # plan for this R² where the sample shows no signal
    focus_term: str | None = None
    smallest_effect: float | None = None  # per unit of the focus term
    seed: int = 0
    subsamples: int | None = None

    @classmethod
    def of(cls, **options: Any) -> Self:
        """From options as people write them: lists or one bare name, a dict of missing codes."""
        for key, value in options.items():
            if value is None:
                continue
            if key in _NAMES:
                options[key] = str(value)
            elif key in _NAME_LISTS:
                options[key] = tuple(dict.fromkeys(str(name) for name in _listed(value)))
            elif key == "missing_codes" and isinstance(value, Mapping):
                options[key] = tuple((name, c) for name in value for c in _listed(value[name]))
            elif key in ("missing_codes", "extra_terms"):
                options[key] = tuple(tuple(item) for item in value)
        given = {key: value for key, value in options.items() if value is not None}
        if "response" not in given:
            raise InputError("Name the response: the column to predict.")
        return cls(**given)

    @property
    def predicted(self) -> str:
        """The response's name as it is modelled."""
        name = f"log({self.response})" if self.log_response else self.response
        return f"change in {name}" if self.difference else name

    def validate(self) -> None:
        """Refuse values that are wrong whatever the table holds."""
        for function in (*self.functions, *(term[0] for term in self.extra_terms if term)):
            if function not in FUNCTIONS:
                raise InputError(
                    f'There is no function "{function}". Choose from {", ".join(FUNCTIONS)}.'
                )
        for term in self.extra_terms:
            if not term or len(term) != (3 if term[0] == "product" else 2):
                raise InputError(
                    f"The extra term {term} must be a function and its column, such as "
                    '("square", "age"), or "product" and two columns.'
                )
        _require_between("The tolerance", self.tolerance, 1e-4, 1)
        _require_between("The acceptable error", self.acceptable_error, 0, 1e100)
        _require_between("The assumed R²", self.assumed_r2, 1e-6, 1)
        _require_between("The smallest effect", self.smallest_effect, 0, 1e100)
        require_whole("The largest number of terms", self.max_terms, 1, math.inf)
        require_whole("The number of sub-samples", self.subsamples, 1, MAX_SUBSAMPLES)
        require_whole("The seed", self.seed, 0, math.inf)
        if self.independent and (self.group or self.time):
            raise InputError(
                "The rows cannot be both independent and tied by a group or time column. "
                "Remove one of the two settings."
            )


def _listed(value: Any) -> Iterable[Any]:
    return value if isinstance(value, Iterable) and not isinstance(value, str) else [value]


def _require_between(what: str, value: object, low: float, high: float) -> None:
    if value is not None and not (isinstance(value, Real) and low < float(value) < high):
        raise InputError(f"{what} must be a number above {low:g} and below {high:g}, not {value}.")


def require_whole(what: str, value: object, low: int, high: float) -> None:
    if value is not None and not (isinstance(value, Integral) and low <= int(value) <= high):
        limit = "up" if high == math.inf else f"to {high}"
        raise InputError(f"{what} must be a whole number from {low} {limit}, not {value}.")
