"""The figures of a plan, each worked out when first wanted, so a page can show the early ones."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

from numpy.typing import ArrayLike

from ..arrays import Floats
from ..errors import InputError
from ..models.procedure import Procedure
from ..models.procedures import PROCEDURES
from ..progress import Progress, silent
from ..sample.units import FEWEST_GROUPS
from ..sufficiency.learning import LearningCurve
from ..sufficiency.rows_needed import FEWEST_TO_JUDGE, RowsNeeded
from .assumptions import Assumptions
from .curve import Formula, rehearsed
from .rules import Rule, power_rules, rules_of_thumb
from .supposed import SPREADS, Supposed
from .yes_no import SupposedYesNo

_MOST_DRAWN = 5_000_000
_WEAKER = (0.75, 0.5)  # shares of the signal hoped for


@dataclass(frozen=True, eq=False, repr=False)
class Needs:
    """Errors are mean squared errors: in the units of `sd`, or else shares of the variance.

    For a yes/no response they are Brier scores.
    """

    given: Assumptions
    population: Supposed
    progress: Progress = silent
    guess: float | None = None  # in place of rehearsing, take so many times the formula's rows

    @classmethod
    def of(
        cls, given: Assumptions, progress: Progress = silent, guess: float | None = None
    ) -> Self:
        icc = given.icc or 0.0
        among = icc if given.predictor_icc is None else given.predictor_icc
        rows = given.correlation, given.cluster_size if icc or among else 1, icc, among
        if given.auc and given.prevalence:
            yes_no = SupposedYesNo(given.predictors, 0.0, *rows, prevalence=given.prevalence)
            population: Supposed = yes_no.with_auc(given.auc)
        else:
            population = Supposed(given.predictors, given.best_r2, *rows)
        values = population.drawn_for(math.inf) * given.predictors
        if values > _MOST_DRAWN and not given.has_exact_formula:
            raise InputError(
                f"Samples of such a study would hold {values:,} values, and at most "
                f"{_MOST_DRAWN:,} can be simulated. Plan for fewer predictors or, if they describe "
                "whole clusters, take each cluster's mean as one row."
            )
        return cls(given, population, progress, guess)

    @property
    def procedure(self) -> Procedure[Any]:
        return PROCEDURES[self.given.procedure]

    @property
    def unit(self) -> float:
        return (self.given.sd or 1.0) ** 2

    @property
    def floor(self) -> float:
        return self.population.floor * self.unit

    @property
    def goal(self) -> float:
        if self.given.acceptable_error:
            return self.given.acceptable_error**2
        return self.floor + self.given.tolerance * self.population.stake * self.unit

    @property
    def fewest(self) -> int:
        """Rows on which a check could test the model."""
        parameters = self.given.predictors * (not self.procedure.tunes)
        clusters = FEWEST_GROUPS * self.given.cluster_size
        rows = max(FEWEST_TO_JUDGE + parameters, clusters, self.population.fewest)
        return self._whole_clusters(rows)

    @cached_property
    def curve(self) -> Formula | LearningCurve:
        if self.given.has_exact_formula:
            return Formula(self.population)
        if self.guess:
            return Formula(self.population, self.guess)
        return rehearsed(self.population, self.procedure, self.given.seed, self.progress)

    def error_at(self, rows: ArrayLike) -> Floats:
        """The learning curve: the error to expect on new data from so many rows."""
        return self.unit * self.curve.error_at(rows)

    def r2_at(self, rows: ArrayLike) -> Floats:
        """The same as R² on new data."""
        return 1 - self.error_at(rows) / (self.population.variance * self.unit)

    @cached_property
    def rows(self) -> int | None:
        """To analyse. None where no number of rows reaches the acceptable error."""
        if math.isinf(needed := self.curve.rows_for(self.goal / self.unit)):
            return None
        rows = math.ceil(round(needed, 6))
        if not self.given.has_exact_formula and self.given.cluster_size == 1:
            step = 5 * 10 ** (len(str(rows)) - 3) if rows > 100 else 1  # no false precision
            rows = step * math.ceil(rows / step)
        return max(self._whole_clusters(rows), self.fewest)

    @property
    def against_formula(self) -> float:
        """A `guess` for a plan like this one."""
        by_formula = replace(self, guess=1.0).rows
        return self.rows / by_formula if self.rows and by_formula else 1.0

    @cached_property
    def rows_needed(self) -> RowsNeeded:
        """The range covers the ways to spread the signal, which a fixed model hardly feels."""
        if not (self.rows and self.procedure.tunes):
            return RowsNeeded(self.rows, self.rows, self.rows)
        others = (self._supposing(replace(self.population, spread=each)) for each in SPREADS)
        ends = [other.rows or self.rows for other in others]
        return RowsNeeded(self.rows, min(ends), max(ends))

    def to_recruit(self, rows: float) -> int:
        """So that this many are left after drop-out."""
        return self._whole_clusters(rows / (1 - self.given.dropout))

    def events(self, rows: int) -> int | None:
        """To expect among so many rows; None for a response that is a number."""
        return round(rows * self.given.prevalence) if self.given.prevalence else None

    def in_clusters(self, rows: int) -> int:
        """A rule's rows times the usual design effect, which is safe for any predictor."""
        return self.to_recruit(rows * self.population.design_effect(1))

    @cached_property
    def if_weaker(self) -> list[Self]:
        """The same plan where the predictors explain less than was hoped."""
        return [self._supposing(self.population.weaker(share)) for share in _WEAKER]

    @cached_property
    def if_predictors_describe_clusters(self) -> int | None:
        """Rows, by the formula; None unless the predictors' ICC was left to its default."""
        if not self.given.icc or self.given.predictor_icc is not None:
            return None
        other = self._supposing(replace(self.population, predictor_icc=1.0))
        return replace(other, guess=self.against_formula if self.procedure.tunes else 1).rows

    @cached_property
    def power(self) -> list[Rule]:
        return power_rules(self.given, self.population)

    @cached_property
    def rules_of_thumb(self) -> list[Rule]:
        return rules_of_thumb(self.given, self.population)

    def _supposing(self, population: Supposed) -> Self:
        return replace(self, population=population)

    def _whole_clusters(self, rows: float) -> int:
        size = self.given.cluster_size
        return size * math.ceil(round(rows / size, 8))
