"""Everything that a plan takes as given, as one hashable value."""

from dataclasses import dataclass, fields
from difflib import get_close_matches
from numbers import Real
from typing import Annotated, Any, Self

from ..errors import InputError
from ..limits import MAX_TERMS
from ..models.procedures import PROCEDURES
from ..options import Choice, Number, Option, Whole
from ..settings import OPTIONS as CHECK_OPTIONS
from ..settings import Settings

MOST_REHEARSED = 200  # predictors
LARGEST_CLUSTER = 1000

SECTIONS = {
    "predictors": "the model",
    "tolerance": "the goal",
    "cluster_size": "the rows",
    "effect": "power",
    "seed": "randomness",
}
"""The assumptions that begin a section of the command's help."""


class Share(Number):
    """A number that may equal either of its bounds."""

    def validate(self, value: Any) -> None:
        if not (isinstance(value, Real) and self.above <= float(value) <= self.below):
            raise InputError(
                f"{self.what} must be a number from {self.above:g} to {self.below:g}, not {value}."
            )


@dataclass(frozen=True)
class Assumptions:
    """The keyword arguments of `plan`."""

    predictors: Annotated[
        int,
        Whole("how many; a category of k levels counts k − 1", "The predictors", 1, MAX_TERMS),
    ]
    r2: Annotated[
        float | None, Share("what they would explain, given unlimited rows", "R²", 0.001, 0.9999)
    ] = None
    prevalence: Annotated[
        float | None,
        Share("for a yes/no response: the share with the event", "The prevalence", 0.001, 0.999),
    ] = None
    auc: Annotated[
        float | None,
        Share("and, in place of R², the AUC that they would reach", "The AUC", 0.51, 0.99),
    ] = None
    procedure: Annotated[str, CHECK_OPTIONS["procedure"]] = "all"
    correlation: Annotated[
        float, Share("between any two predictors", "The correlation", 0, 0.95)
    ] = 0.0

    tolerance: Annotated[float, CHECK_OPTIONS["tolerance"]] = Settings.tolerance
    sd: Annotated[float | None, Number("the response's standard deviation", "The SD", 1e-100)] = (
        None
    )
    acceptable_error: Annotated[float | None, CHECK_OPTIONS["acceptable_error"]] = None

    cluster_size: Annotated[
        int, Whole("rows in each school, clinic or site", "The cluster size", 1, LARGEST_CLUSTER)
    ] = 1
    icc: Annotated[
        float | None, Share("the response's correlation within a cluster", "The ICC", 0, 0.99)
    ] = None
    predictor_icc: Annotated[
        float | None,
        Share(
            "the predictors'; 1 if they describe whole clusters; default: the ICC",
            "The predictors' ICC",
            0,
            1,
        ),
    ] = None
    dropout: Annotated[
        float, Share("the share of recruits who will give no usable row", "The drop-out", 0, 0.95)
    ] = 0.0

    effect: Annotated[
        float | None,
        Number("one predictor's f²; default: an equal share of the R²", "The effect", 1e-8, 1e4),
    ] = None
    odds_ratio: Annotated[
        float | None,
        Share("or, for yes/no, its odds ratio for one SD", "The odds ratio", 0.01, 100),
    ] = None
    alpha: Annotated[float, Share("the tests' significance level", "Alpha", 1e-10, 0.25)] = 0.05
    power: Annotated[float, Share("the power wanted", "The power", 0.5, 0.999)] = 0.8

    seed: Annotated[int, Whole("for the rehearsals", "The seed", 0)] = 0

    @classmethod
    def of(cls, **options: Any) -> Self:
        """From options as people write them, where None means the default."""
        for key in options.keys() - OPTIONS.keys():
            close = get_close_matches(key, OPTIONS, 1)
            hint = f' Did you mean "{close[0]}"?' if close else ""
            raise InputError(f'A plan has no setting "{key}".{hint}')
        if options.get("predictors") is None:
            raise InputError("Say how many predictors the model will have.")
        return cls(**{key: value for key, value in options.items() if value is not None})

    def __post_init__(self) -> None:
        for name, option in OPTIONS.items():
            if (value := getattr(self, name)) is not None:
                option.validate(value)
                plain = {Whole: int, Choice: str}.get(type(option), float)
                object.__setattr__(self, name, plain(value))  # NumPy's numbers make no JSON
        if self.prevalence is None and self.auc is None:
            self._validate_number()
        else:
            self._validate_yes_no()
        if self.cluster_size > 1 and self.icc is None:
            raise InputError(
                "Clusters need an ICC: how alike the response is within one, from 0 to 1."
            )
        if self.cluster_size == 1 and (self.icc or self.predictor_icc):
            raise InputError("An ICC needs a cluster size: how many rows each cluster will have.")
        if self.predictors > MOST_REHEARSED and not self.has_exact_formula:
            raise InputError(
                f"This plan takes simulation, which is limited to {MOST_REHEARSED} predictors. "
                "A linear model with all terms and independent rows can have more."
            )

    def _validate_yes_no(self) -> None:
        if self.prevalence is None or self.auc is None:
            raise InputError("A plan for a yes/no response needs both its prevalence and an AUC.")
        for name in ("r2", "sd", "acceptable_error", "effect"):
            if getattr(self, name) is not None:
                raise InputError(
                    f'"{name}" is for a response that is a number. A plan for a yes/no response '
                    "takes an AUC, a tolerance and an odds ratio."
                )
        if self.odds_ratio == 1:
            raise InputError("An odds ratio of 1 is no effect, which no study can detect.")

    def _validate_number(self) -> None:
        if self.odds_ratio:
            raise InputError("An odds ratio is for a yes/no response: give its prevalence and AUC.")
        if self.acceptable_error is None:
            if self.r2 is None:
                raise InputError(
                    "Give the R² that you expect, or the response's SD and an acceptable error. "
                    "For a yes/no response, give its prevalence and the AUC that you expect."
                )
        elif self.sd is None:
            raise InputError("An acceptable error needs the response's SD, in the same units.")
        elif self.acceptable_error > 0.999 * self.sd:
            raise InputError(
                f"Simply predicting the average misses by ±{self.sd:g}, so it takes no model to "
                f"reach ±{self.acceptable_error:g}. The SD is that of the response itself, before "
                "any prediction; the acceptable error must be smaller."
            )
        elif self.acceptable_error < 1e-4 * self.sd:
            raise InputError(
                "The acceptable error is under a ten-thousandth of the SD. Check their units."
            )

    @property
    def command_line(self) -> str:
        """The command that gives this plan."""
        chosen = (
            f"--{field.name.replace('_', '-')} {value}"
            for field in fields(self)
            if (value := getattr(self, field.name)) != field.default
        )
        return " ".join(["samplecheck plan", *chosen])

    @property
    def has_exact_formula(self) -> bool:
        return not (PROCEDURES[self.procedure].tunes or self.auc or self.icc or self.predictor_icc)

    @property
    def best_r2(self) -> float:
        """As given, or else the R² at which the acceptable error is just within the tolerance."""
        if self.r2 is not None:
            return self.r2
        assert self.acceptable_error and self.sd
        left, tolerance = (self.acceptable_error / self.sd) ** 2, self.tolerance
        return min(1 - left / (1 + tolerance), (1 - left) / (1 - tolerance))


OPTIONS: dict[str, Option] = {
    field.name: vars(field.type)["__metadata__"][0] for field in fields(Assumptions)
}
