"""Every sentence and table of a plan, as plain text. Whoever shows one escapes it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from ..phrases import counted, within_tolerance
from ..report.export.provenance import version
from ..report.wording.formats import number, r_squared
from .needs import Needs
from .supposed import FEW

_FITTED = {
    "all": "with every predictor in the model",
    "forward": "by forward selection, with the number of terms chosen by cross-validation",
    "ridge": "by ridge regression, with the penalty chosen by cross-validation",
}
_OUT_OF_REACH = "No number is enough"

Table = list[tuple[str, ...]]
"""Its headings, then its rows."""


@dataclass(frozen=True, eq=False)
class PlanWording:
    """For a response that is a number, whose errors are shown as R²."""

    needs: Needs

    model = "linear regression"
    strength_name = "R²"
    measure = "R² on new data"
    straight = "straight-line effects"
    about_tests = "The tests' rows are those of G*Power's fixed model."

    def measured(self, mean_square: ArrayLike) -> Floats:
        """An error as the `measure` shows it."""
        r2: Floats = 1 - np.asarray(mean_square, float)
        return r2

    def shown(self, mean_square: float) -> str:
        r2 = 1 - mean_square
        return number(r2) if 0 < r2 < 0.995 else r_squared(r2)

    @property
    def strength(self) -> str:
        r2 = self.needs.population.r2
        return f"{r2:.{3 if r2 < 0.99 else 6}g}".ljust(4, "0")

    def _expectation(self, then: float) -> str:
        return f"an R² of {self.shown(then)} on new data"

    def _events(self, rows: int) -> str:
        return "" if (events := self.needs.events(rows)) is None else f", with {events:,} events"

    def _amount(self, rows: int, noun: str = "rows") -> str:
        size = self.needs.given.cluster_size
        return f"{rows:,} {noun}" + f" in {rows // size:,} clusters" * (size > 1)

    @property
    def title(self) -> str:
        needs, rows = self.needs, self.needs.rows
        if rows is None:
            return "No number of rows is enough"
        about = "about " * (not needs.given.has_exact_formula)
        if needs.given.dropout:
            recruits = self._amount(needs.to_recruit(rows))
            return f"Recruit {about}{recruits}, to keep {rows:,}{self._events(rows)}"
        return f"Plan for {about}{self._amount(rows)}{self._events(rows)}"

    @property
    def _with_the_model(self) -> str:
        predictors = counted(self.needs.given.predictors, "predictor")
        return (
            f"With {predictors} that could at best reach an {self.strength_name} of {self.strength}"
        )

    @property
    def answer(self) -> str:
        assert self.needs.rows
        then = float(self.needs.error_at(self.needs.rows))
        return f"{self._with_the_model}, expect {self._expectation(then)}."

    @property
    def enough(self) -> str:
        return within_tolerance(self.needs.given.tolerance)

    @property
    def goal(self) -> str:
        return f"Enough means {self.enough}."

    @property
    def headline(self) -> str:
        return f"{self.title}. {self.answer}"

    @property
    def notes(self) -> list[str]:
        """The gravest first."""
        said = self._about_clusters, self._tests_ask_more, self._about_spread, self._about_fewest
        return [*filter(None, said), self._basis]

    @property
    def _about_clusters(self) -> str:
        needs = self.needs
        if not (needs.rows and (rows := needs.if_predictors_describe_clusters)):
            return ""
        return (
            "The predictors are taken to vary within a cluster as much as the response does. If "
            "they describe whole clusters (the size of a school, a treatment given by clinic), "
            f"their ICC is 1, and it takes about {self._amount(needs.to_recruit(rows))}."
        )

    @property
    def _tests_ask_more(self) -> str:
        needs, one = self.needs, self.needs.power[1]
        if not (needs.rows and one.rows):
            return ""
        if (rows := needs.in_clusters(one.rows)) <= needs.to_recruit(needs.rows):
            return ""
        return (
            "The plan is for predicting well. To test one predictor's effect takes more: "
            f"{'up to ' * (needs.given.cluster_size > 1)}{self._amount(rows)}, for {one.aim}."
        )

    @property
    def _about_spread(self) -> str:
        needed = self.needs.rows_needed
        if needed.low == needed.high:
            return ""
        return (
            "The rows depend on how the signal is spread over the predictors. The plan takes "
            f"effects of sizes 1, 1/2, 1/3 and so on. With the signal in just {FEW} of them, or "
            f"in all alike, the answer stays between {needed.low:,} and {needed.high:,} rows."
        )

    @property
    def _about_fewest(self) -> str:
        if self.needs.rows != self.needs.fewest:
            return ""
        return "Fewer rows might meet the goal, but would be too few to test the model on."

    @property
    def _basis(self) -> str:
        how = (
            "The figures follow from an exact formula for least squares."
            if self.needs.given.has_exact_formula
            else "The figures come from running the whole procedure on simulated samples."
        )
        return (
            f"{how} They are averages over samples, for normal predictors with {self.straight}. "
            "Skewed predictors, rare categories and wild rows take more, so check the first rows "
            "when they arrive."
        )

    @property
    def if_weaker(self) -> Table:
        """The first row is the plan's own."""
        planned = self.needs.rows
        table: Table = [(f"If the {self.strength_name} is", "Rows needed")]
        if planned:
            table[0] += (self._delivered(planned)[0],)
        for case in (self.needs, *self.needs.if_weaker):
            words = wording_of(case)
            row = words.strength, f"{case.rows:,}" if case.rows else _OUT_OF_REACH
            table.append((*row, words._delivered(planned)[1]) if planned else row)
        return table

    def _delivered(self, rows: int) -> tuple[str, str]:
        """A heading, and what so many rows would give."""
        return f"{self.measure}, from {rows:,} rows", self.shown(float(self.needs.error_at(rows)))

    @property
    def about_weaker(self) -> str:
        said = (
            f"A published {self.strength_name} is usually too high, as it was measured on the "
            "rows that were fitted."
        )
        if self.needs.population.r2 > 0.5 and not self.needs.given.acceptable_error:
            said += " A very strong signal saves no more rows: less noise also tightens the goal."
        return said

    @property
    def rules(self) -> Table:
        needs = self.needs
        adjusted = bool(needs.given.dropout) or needs.given.cluster_size > 1
        table: Table = [("Rule", "Rows", *["To recruit"] * adjusted, "Its aim")]
        for rule in (*needs.power, *needs.rules_of_thumb):
            rows = (rule.rows, rule.rows and needs.in_clusters(rule.rows))[: 1 + adjusted]
            table.append((rule.name, *(f"{n:,}" if n else _OUT_OF_REACH for n in rows), rule.aim))
        return table

    @property
    def about_rules(self) -> str:
        given = self.needs.given
        said = ["None of these looks at the error on new data.", self.about_tests]
        if not (given.effect or given.odds_ratio):
            said.append("The one effect is that of a predictor with an equal share of the signal.")
        said.append("Riley and colleagues ask for the largest of their criteria.")
        if given.cluster_size > 1:
            effect = number(self.needs.population.design_effect(1))
            said.append(f"The rows to recruit allow for the usual design effect, {effect}.")
        return " ".join(said)

    @property
    def paragraph(self) -> str:
        """For a proposal."""
        needs, given = self.needs, self.needs.given
        said = [
            f"We used SampleCheck {version()} to plan the sample size for a {self.model} "
            f"with {counted(given.predictors, 'candidate parameter')}, to be fitted "
            f"{_FITTED[given.procedure]}.",
            f"We assumed {self._assumed}.",
        ]
        if needs.rows is None:
            return " ".join([*said, f"No sample size would give {self.enough}."])
        how = (
            "By the exact expected error of least squares, this takes"
            if given.has_exact_formula
            else f"In simulations of the whole procedure (random seed {given.seed}), this took"
        )
        weaker = needs.if_weaker[0]
        then = f"{weaker.rows:,} would be needed" if weaker.rows else "no number would be enough"
        said += [
            f"We required, on average over samples, {self.enough}.",
            f"{how} {self._amount(needs.rows, 'observations')}{self._events(needs.rows)}.",
            f"If the {self.strength_name} were {wording_of(weaker).strength}, {then}.",
        ]
        if given.dropout:
            recruits = self._amount(needs.to_recruit(needs.rows), "observations")
            lost = f"{given.dropout * 100:g}% drop-out"
            lost += " of whole clusters" * (given.cluster_size > 1)
            said.append(f"Allowing for {lost}, we will seek {recruits}.")
        whole, one = needs.power
        if whole.rows and one.rows:
            said.append(
                f"A test of the whole model takes {whole.rows:,} independent observations, and a "
                f"two-sided test of one coefficient {one.rows:,}, for {one.aim}."
            )
            if given.cluster_size > 1:
                recruits = self._amount(needs.in_clusters(one.rows), "observations")
                said.append(f"For a predictor of whole clusters, that test takes {recruits}.")
        return " ".join(said)

    @property
    def _assumed(self) -> str:
        given, population = self.needs.given, self.needs.population
        related = (
            f"a correlation of {given.correlation:g}" if given.correlation else "no correlation"
        )
        parts = [
            f"a population {self.strength_name} of {self.strength}"
            + " (which the acceptable error implies)" * (given.r2 is None and not given.prevalence),
            f"a response with an SD of {given.sd:g}" if given.sd else "",
            f"a prevalence of {given.prevalence * 100:g}%" if given.prevalence else "",
            f"normally distributed predictors with {related} between them",
            "effects in the proportions 1, 1/2, 1/3 and so on" * self.needs.procedure.tunes,
            f"clusters of {given.cluster_size:,} with an intraclass correlation of "
            f"{population.icc:g} for the residuals and {population.predictor_icc:g} for the "
            "predictors"
            if given.cluster_size > 1
            else "independent observations",
        ]
        *first, last = filter(None, parts)
        return f"{', '.join(first)}, and {last}"


class InUnits(PlanWording):
    """Where the response's SD is known."""

    measure = "Typical error on new data"

    def measured(self, mean_square: ArrayLike) -> Floats:
        root: Floats = np.sqrt(mean_square)
        return root

    def shown(self, mean_square: float) -> str:
        return f"±{number(mean_square**0.5)}"

    def _expectation(self, then: float) -> str:
        best = self.shown(self.needs.floor)
        return f"errors near {self.shown(then)} on new data, against {best} from unlimited rows"

    @property
    def answer(self) -> str:
        needs = self.needs
        if needs.rows is None:
            return (
                f"{self._with_the_model}, even unlimited rows leave errors near "
                f"{self.shown(needs.floor)}. The error that you accept takes an R² above "
                f"{r_squared(1 - needs.goal / needs.unit)}."
            )
        implied = " That R² is what your acceptable error calls for: make sure that it is in reach."
        return super().answer + implied * (needs.given.r2 is None)

    @property
    def enough(self) -> str:
        if self.needs.given.acceptable_error:
            return f"errors on new data of {self.shown(self.needs.goal)} or less"
        return super().enough


class YesNo(PlanWording):
    """The Brier score above the best possible is the mean squared error of the predicted risks."""

    model = "logistic regression"
    strength_name = "AUC"
    measure = "Typical error in a risk, in points"
    straight = "straight-line effects on the log odds"
    about_tests = "The tests' rows are from large-sample formulas."

    def measured(self, mean_square: ArrayLike) -> Floats:
        points: Floats = 100 * np.sqrt(np.asarray(mean_square) - self.needs.floor)
        return points

    def shown(self, mean_square: float) -> str:
        return number(float(self.measured(mean_square)), 2)

    @property
    def strength(self) -> str:
        return f"{self.needs.population.strength['auc']:.3f}".removesuffix("0")

    def _expectation(self, then: float) -> str:
        return (
            f"each predicted risk to miss the true one by about {self.shown(then)} percentage "
            f"points: a Brier score of {number(then)}, against {number(self.needs.floor)} from "
            "unlimited rows"
        )

    def _delivered(self, rows: int) -> tuple[str, str]:
        share = max(float(self.needs.r2_at(rows)) / self.needs.population.r2, 0)
        return f"Of the signal, {rows:,} rows capture", f"{share:.0%}"

    @property
    def enough(self) -> str:
        return within_tolerance(self.needs.given.tolerance, "the Brier score")


def wording_of(needs: Needs) -> PlanWording:
    kind = YesNo if needs.given.prevalence else InUnits if needs.given.sd else PlanWording
    return kind(needs)
