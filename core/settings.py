"""Everything a user can choose about a check, as one hashable value.

A setting is declared here and nowhere else: its form gives it its checks, its command-line option
and its spelling in exports.
"""

from dataclasses import dataclass, fields
from difflib import get_close_matches
from typing import Annotated, Any, Self

from .errors import InputError
from .models.procedures import PROCEDURES
from .options import Amount, Choice, Codes, Flag, Name, Names, Number, Option, Recipes, Role, Whole
from .sample.survey import require_no_series

FUNCTIONS = ("square", "cube", "log", "sqrt", "inverse", "product")
MAX_SUBSAMPLES = 1000
MAX_LAGS = 400

SECTIONS = {
    "response": "the model",
    "weights": "the rows",
    "test_rows": "the algorithms",
    "tolerance": "the goal",
    "seed": "randomness",
}
"""The settings that begin a section of the command's help."""


@dataclass(frozen=True)
class Settings:
    """The keyword arguments of `check`. Column names are the table's own."""

    response: Annotated[str, Name("the column to predict")]
    predictors: Annotated[
        tuple[str, ...] | None, Names("the candidates; default: every usable column")
    ] = None
    factors: Annotated[tuple[str, ...], Names("numeric columns whose values are categories")] = ()
    numeric: Annotated[tuple[str, ...], Names("labelled codes to be used as numbers")] = ()
    missing_codes: Annotated[
        tuple[tuple[str, float], ...], Codes("a value that means missing, such as: income -999")
    ] = ()
    gaps: Annotated[
        str,
        Choice("keep or drop rows with a gap in a predictor", "rule for gaps", ("fill", "drop")),
    ] = "fill"
    procedure: Annotated[
        str, Choice("how the model will be fitted", "procedure", tuple(PROCEDURES))
    ] = "forward"
    real_values: Annotated[
        tuple[tuple[str, float], ...], Codes("a value that only looks like such a code")
    ] = ()
    family: Annotated[
        str | None,
        Choice(
            "default: logistic for a response with two values", "family", ("linear", "logistic")
        ),
    ] = None
    event: Annotated[str | None, Name("which of those two values is the event")] = None
    forced: Annotated[tuple[str, ...], Names("terms that are in every model")] = ()
    functions: Annotated[
        tuple[str, ...], Names(f"also try these of each predictor: {', '.join(FUNCTIONS)}")
    ] = ()
    extra_terms: Annotated[
        tuple[tuple[str, ...], ...], Recipes("one more candidate, such as: square age")
    ] = ()
    hierarchy: Annotated[bool, Flag("a power or product enters only after its columns")] = False
    log_response: Annotated[bool, Flag("predict the natural log of the response")] = False
    plus_one: Annotated[bool, Flag("add 1 before that log, as counts with zeros need")] = False

    weights: Annotated[str | None, Role("sampling or importance weights")] = None
    unweighted: Annotated[bool, Flag("ignore the weight that an SPSS file declares")] = False
    group: Annotated[str | None, Role("what related rows share: a school, a patient, a site")] = (
        None
    )
    strata: Annotated[str | None, Role("a survey's strata; groups may be numbered within them")] = (
        None
    )
    time: Annotated[str | None, Role("a date or a number that puts the rows in order")] = None
    predict_for: Annotated[
        str | None,
        Choice("with groups: whom the model is for", "question", ("new_groups", "same_groups")),
    ] = None
    difference: Annotated[bool, Flag("predict changes from one time to the next")] = False
    independent: Annotated[bool, Flag("look for no copies, groups or serial order")] = False
    lags: Annotated[
        int,
        Whole("offer so many earlier values of each number", "The number of lags", 0, MAX_LAGS),
    ] = 0

    test_rows: Annotated[str | None, Role("a column that is true for Algorithm 1's test rows")] = (
        None
    )
    max_terms: Annotated[
        int | None, Whole("the largest model to try", "The largest number of terms", 1)
    ] = None

    tolerance: Annotated[float, Number("the shortfall allowed", "The tolerance", 1e-4, 1)] = 0.10
    acceptable_error: Annotated[
        float | None,
        Amount("or a root mean squared error that is good enough", "The acceptable error"),
    ] = None
    assumed_r2: Annotated[
        float | None,
        Number("plan for this R² if the sample shows no signal", "The assumed R²", 1e-6, 1),
    ] = None
    focus_term: Annotated[str | None, Name("a term whose coefficient matters")] = None
    smallest_effect: Annotated[
        float | None, Amount("its smallest coefficient worth detecting", "The smallest effect")
    ] = None

    seed: Annotated[int, Whole("for every random split and simulation", "The seed", 0)] = 0
    subsamples: Annotated[
        int | None,
        Whole(
            "Algorithm 3's draws; 1 is the paper's", "The number of sub-samples", 1, MAX_SUBSAMPLES
        ),
    ] = None

    @classmethod
    def of(cls, **options: Any) -> Self:
        """From options as people write them: lists or one bare name, a dict of missing codes."""
        for key in options.keys() - OPTIONS.keys():
            close = get_close_matches(key, OPTIONS, 1)
            hint = f' Did you mean "{close[0]}"?' if close else ""
            raise InputError(f'There is no setting "{key}".{hint}')
        given = {k: OPTIONS[k].tidied(value) for k, value in options.items() if value is not None}
        if "response" not in given:
            raise InputError("Name the response: the column to predict.")
        return cls(**given)

    @property
    def predicted(self) -> str:
        """The response's name as it is modelled."""
        name = (
            f"log({'1 + ' * self.plus_one}{self.response})" if self.log_response else self.response
        )
        return f"change in {name}" if self.difference else name

    @property
    def needs_order(self) -> bool:
        """Whether each row must have a row before it."""
        return self.difference or self.lags > 0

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
        for name, option in OPTIONS.items():
            if (value := getattr(self, name)) is not None:
                option.validate(value)
        require_no_series(self.group, self.strata, self.time)
        if self.independent and self.predict_for:
            raise InputError("Independent rows have no groups to predict for. Remove one setting.")
        if self.independent and (self.group or self.time):
            raise InputError(
                "The rows cannot be both independent and tied by a group or time column. "
                "Remove one of the two settings."
            )


OPTIONS: dict[str, Option] = {
    field.name: vars(field.type)["__metadata__"][0] for field in fields(Settings)
}


def settings_of_form(*forms: type[Option]) -> tuple[str, ...]:
    return tuple(name for name, option in OPTIONS.items() if isinstance(option, forms))
