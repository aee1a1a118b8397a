"""Everything a user can choose about a check, as one hashable value."""

from dataclasses import dataclass

FUNCTIONS = ("square", "cube", "log", "sqrt", "inverse", "product")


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
