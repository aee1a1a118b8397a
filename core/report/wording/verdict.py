"""Every sentence of the verdict, as plain text. Whoever shows one escapes it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...diagnostics.leaks import Leak, find_leaks
from ...notes import Note
from ...phrases import counted, named, within_tolerance
from ...rows.question import OtherQuestion
from ...sample.sample import Sample
from ...sample.units import FEWEST_GROUPS
from ...sufficiency.assess import Assessment
from ...sufficiency.rows_needed import FEWEST_TO_JUDGE, fewest_rows, round_number_above
from ...validation.curves import Curves
from . import cautions
from .dependence import (
    dependence,
    for_whom,
    group_nouns,
    question,
    short_series,
    still_to_collect,
    what_was_found,
)
from .formats import number, r_squared
from .leaks import leak_note

ASSUMPTION = (
    "The verdict is about prediction from these candidates, on average over samples, and takes "
    "future rows to be no wilder than those seen."
)
DROPPING_FLATTERS = (
    "Dropping candidates after seeing the results flatters the answer: the choice has used the "
    "data, and no check here can allow for that. Quote the verdict for the list you began with."
)
PAPER = "Determination of the Representative Sample Size in Linear Regression"
_LONG_TAIL = 10  # five times that of normal noise
_UNLIKELY = 1.5  # rows needed over rows, from which a borderline sample is probably too small
_VAGUE = 20  # the top of a range over its bottom, past which it is no help
SHAPES = {
    "a": "falls, then rises",
    "b": "falls, then stays level",
    "c": "falls to the last candidate",
}


@dataclass(frozen=True, eq=False)
class Wording:
    sample: Sample
    curves: Curves
    assessment: Assessment
    other_question: OtherQuestion | None

    @cached_property
    def leaks(self) -> tuple[Leak, ...]:
        return find_leaks(self.sample, self.curves, self.assessment.obstacle == "exact fit")

    @property
    def title(self) -> str:
        """The verdict in a few words."""
        found = self.assessment
        if found.obstacle:
            return "Exact fit" if found.obstacle == "exact fit" else "Too few to judge"
        if found.verdict == "no signal":
            return "Too few rows to tell" if found.too_few_to_tell else "No signal"
        if found.verdict == "insufficient":
            reachable = self._floor_may_fall or (found.rows_needed and found.rows_needed.estimate)
            return "Not enough yet" if reachable else "More rows are unlikely to be enough"
        return "Enough" if found.verdict == "sufficient" else "Borderline"

    @property
    def _floor_may_fall(self) -> bool:
        return bool((forecast := self.assessment.forecast) and forecast.floor_may_fall)

    @property
    def rows_in_hand(self) -> str:
        sample, rows = self.sample, counted(self.sample.rows, "row")
        if sample.units.structure == "grouped":
            rows += f" from {sample.units.count:,} {group_nouns(sample)[1]}"
        return rows

    def events_among(self, rows: int) -> str:
        """A clause on what so many rows would hold."""
        return ""

    @property
    def support(self) -> str:
        """What model the rows give."""
        sample, found = self.sample, self.assessment
        rows = self.rows_in_hand
        if found.verdict == "no signal" and self._unconfirmed:
            weighted = sample.units.structure == "independent"
            such = "weighted this unequally" if weighted else "that depend on each other this much"
            return (
                f"In these {rows}, the predictors seem to follow {sample.response_name}, but rows "
                f"{such} often do so by chance."
            )
        if found.verdict == "no signal" and found.signal.found:
            return (
                f"These {rows} show a trace of a relation, but no model of them predicts "
                f"{sample.response_name} better than its average."
            )
        if found.verdict == "no signal":
            return (
                f"In these {rows}, nothing predicts {sample.response_name} better than its "
                "average, by more than chance."
            )
        if found.obstacle and found.obstacle != "exact fit" and sample.outcome:
            return f"There are {rows}."
        if not sample.procedure.selects and found.k1:
            count = len(found.term_numbers)
            terms = "the one term" if count == 1 else f"all {count:,} terms"
            return f"{rows}, with {terms} in the model{sample.procedure.manner}."
        forced = f" beside the {len(sample.forced)} forced" if sample.forced else ""
        if not found.k1:
            return f"{rows} find no term worth keeping{forced}."
        if found.verdict == "insufficient":
            return f"{rows} find {counted(found.k1, 'term')} so far{forced}."
        offered = len(sample.terms) - len(sample.forced)
        terms = f"{found.k1:,} of the {offered:,} terms"
        if found.k1 == offered:
            terms = f"all {offered:,} terms" if offered > 1 else "the one term"
        elif found.k1 == sample.settings.max_terms:
            forced += ", the most that you allow"
        return f"{rows} keep {terms} on offer{forced}."

    @property
    def _unconfirmed(self) -> bool:
        """Whether dependent or heavily weighted rows show a clear dip, signal or not."""
        few = self.assessment.dependence.effective_rows < self.sample.rows / 2
        return (few or self.sample.units.structure != "independent") and self.curves.dips_clearly

    @property
    def need(self) -> str:
        """How many rows it takes, or why that cannot be said."""
        found, needed = self.assessment, self.assessment.rows_needed
        if found.obstacle == "exact fit":
            names = ", ".join(term.name for term in self.curves.order[: self.curves.k1][:6])
            return (
                f"{self.sample.response_name} is fitted exactly by {names or 'the forced terms'}, "
                "so there is no noise to judge a sample size by."
            )
        if found.obstacle == "too few groups":
            return f"A verdict takes at least {FEWEST_GROUPS} groups."
        if found.obstacle == "too few effective rows":
            return f"A verdict takes rows worth at least {FEWEST_TO_JUDGE} independent ones."
        if found.obstacle:
            return (
                f"A verdict takes at least {fewest_rows(self.sample)} rows, and room for one term."
            )
        if needed is None:
            ceiling = r_squared(found.r2_ceiling) if found.r2_ceiling > 0.01 else "0.01"
            if found.too_few_to_tell:
                return f"An R² of up to {ceiling} could still be hidden in a sample this small."
            return f"An R² above {ceiling} would have shown, so more rows are unlikely to help."
        if needed.estimate is None:
            floor = found.learning.floor if found.learning else 0.0
            if self._floor_may_fall:
                return (
                    f"What these rows show would leave {self.errors_near(floor)} at best, more "
                    "than you accept. But more rows often bring new effects to light in a table "
                    "like this, so that is no limit: check again as they arrive."
                )
            hope = ", though that figure is uncertain enough to leave some hope" * bool(needed.low)
            return (
                f"Even unlimited rows are expected to leave {self.errors_near(floor)}, more "
                f"than you accept. That calls for better predictors{hope}."
            )
        span = f"{needed.low:,} to {needed.high:,}" if needed.high else f"{needed.low:,} or more"
        about = f"bout {needed.estimate:,} rows ({span}){self.events_among(needed.estimate)}"
        if found.verdict == "no signal":
            return (
                f"If the true R² is {self.sample.settings.assumed_r2:g}, a{about} are needed: "
                "fewer if a few predictors carry it, more if it is spread over all of them."
            )
        rows = self.sample.rows
        if found.verdict == "sufficient":
            if needed.estimate == fewest_rows(self.sample):
                return f"Even {needed.estimate:,} rows, the fewest for a verdict, might have done."
            return f"A{about} would have done."
        if needed.high is None or needed.high > _VAGUE * (needed.low or 0):
            return self._open_need(needed.low or 0, needed.estimate)
        if needed.estimate <= rows:
            return f"A{about} are needed, so this may well be enough, but that is not certain."
        said = f"A{about} are needed{still_to_collect(self.sample, needed.estimate)}."
        if found.verdict == "borderline" and needed.estimate >= _UNLIKELY * rows:
            return f"{said} So this is probably too few, though that is not certain."
        return said

    def _open_need(self, low: int, estimate: int) -> str:
        """Where the range has no top, or none worth quoting: what is known, and a next step."""
        rows, learning = self.sample.rows, self.assessment.learning
        assert learning is not None
        if low > round_number_above(rows):
            said = (
                f"At least {low:,} rows{self.events_among(low)} are needed"
                f"{still_to_collect(self.sample, low)}. The best guess is {estimate:,}, but a "
                "sample this size cannot rule out many more."
            )
        else:
            likely = "may be enough" if rows > estimate / _UNLIKELY else "is probably too few"
            likely = "is too few" if low > rows else likely
            said = (
                f"This {likely}: the best guess is {estimate:,} rows, but a sample this size "
                "cannot rule out many more."
            )
        now, then = (self.size(error) for error in learning.error_at([rows, 2 * rows]))
        gain = "hardly lower the errors" if now == then else f"bring errors down to {then}"
        return f"{said} Doubling the rows would {gain}."

    @property
    def expected(self) -> str:
        return self.errors_near(self.assessment.error.estimate)

    @property
    def expectation(self) -> str:
        """The error on new data."""
        if not self.assessment.has_error:
            return ""
        where_new = for_whom(self.sample)
        planning = self.assessment.verdict == "no signal" and self.assessment.rows_needed
        expect = "From today's rows, expect" if planning else "Expect"
        return f"{expect} {self.expected} {where_new}."

    @property
    def headline(self) -> str:
        support = self.support[0].lower() + self.support[1:]
        return f"{self.title}: {support} {self.need} {self.expectation}".strip()

    def is_factor(self, mean_square: float) -> bool:
        """Whether an error of this size is worded as a factor, as a logged response's is."""
        return self.sample.settings.log_response and math.sqrt(mean_square) < 20

    def amount(self, mean_square: float) -> str:
        """The bare number in `size`."""
        root = math.sqrt(mean_square)
        if self.is_factor(mean_square):
            return number(math.exp(root), 3 + (root < 0.05))
        return number(root)

    def size(self, mean_square: float, *, sign: str = "±", article: str = "a ") -> str:
        """A mean squared error as a typical error: ±240, or a factor for a logged response."""
        lead = f"{article}factor of " if self.is_factor(mean_square) else sign
        return lead + self.amount(mean_square)

    def figure(self, mean_square: float) -> str:
        """`size`, where the sentence has already said what kind of figure it is."""
        return self.size(mean_square)

    def errors_near(self, mean_square: float) -> str:
        return f"errors near {self.size(mean_square)}"

    @property
    def what_size_covers(self) -> str:
        error = self.assessment.error
        size = self.size(error.estimate)
        what = f"{size} is the root mean squared error"
        if self.is_factor(error.estimate):
            times = self.amount(error.estimate)
            what = f"A typical prediction is {times} times too high or too low (root mean square)"
        return (
            f"{what}: "
            f"{error.covered:.0%} of the held-out predictions missed by less. The true figure is "
            f"between {self.size(error.low)} and {self.size(error.high)}{self.or_more} (90% "
            f"interval){self._why_unsure}."
        )

    @property
    def _why_unsure(self) -> str:
        long_tailed = self.assessment.error.tail > _LONG_TAIL
        return ", a wide span because a few rows miss by far more than the rest" * long_tailed

    @property
    def or_more(self) -> str:
        """Where the top of the error's interval is only as far as it is ever taken."""
        return " or more" if self.assessment.error.is_open_above else ""

    @property
    def r2_interval(self) -> str:
        error = self.assessment.error
        low = r_squared(error.r2_low) if error.r2_low > -1 else "below 0"
        return f"{low} to {r_squared(error.r2_high)}"

    @property
    def about_s1(self) -> str:
        """Why the chart's S1 is not the error that the verdict quotes."""
        s1, quoted = self.curves.cross_validation.s1, self.size(self.assessment.error.estimate)
        if self.assessment.obstacle == "exact fit":
            return ""
        said = f"S1 is a squared error, and amounts to {self.size(s1)}."
        if self.assessment.trial is not self.assessment.forward:
            return f"{said} The curve is forward selection's; the verdict is about your own model."
        if self.size(s1) == quoted:
            return said
        why = " It tends to be too low, because K1 was picked on the same curve."
        said += why * (s1 < self.assessment.error.estimate)
        raised = ", raised for the short series" if short_series(self.assessment) else ""
        quoted = self.size(self.assessment.error.estimate, article="")
        return f"{said} The verdict's {quoted} is from a separate test{raised}."

    @property
    def goal(self) -> str:
        return f"Enough means {self.enough}."

    @property
    def enough(self) -> str:
        """What "enough" means under these settings."""
        settings = self.sample.settings
        if settings.acceptable_error:
            size = self.size(settings.acceptable_error**2)
            return (
                f"{size} or less"
                if self.sample.outcome
                else f"errors on new data of {size} or less"
            )
        limited = settings.max_terms and self.curves.cut_off and self.sample.procedure.selects
        these = f"{self.curves.max_terms}-term models of these" if limited else "these"
        error = "the Brier score" if self.sample.outcome else "squared error"
        return within_tolerance(settings.tolerance, error, these)

    @property
    def shape(self) -> str:
        """The curve's shape, and where it and the verdict differ, why."""
        curves, verdict = self.curves, self.assessment.verdict
        if curves.shape is None:
            if curves.k1 == 0:
                return "The curve never falls, so it has none of the paper's shapes."
            return "The curve is cut off while still falling, so its shape is not known."
        said = f"The curve {SHAPES[curves.shape]}: the paper's Figure 5({curves.shape})."
        if verdict == "no signal":
            return f"{said} But luck alone often makes such a dip."
        if self.assessment.trial is not self.assessment.forward:
            return said
        if verdict == "sufficient" and not curves.paper_sufficient:
            return (
                f"{said} The paper reads that as too few rows, but the rise only shows that "
                "useless terms do harm, and the recommended model stops before them."
            )
        if verdict in ("insufficient", "borderline") and curves.paper_sufficient:
            return (
                f"{said} The paper reads that as enough, but the shape cannot show how much "
                "lower the whole curve would lie with more rows."
            )
        return said

    @property
    def dependence(self) -> str:
        """What the rows are worth to this regression; empty for plain independent rows."""
        return dependence(self.sample, self.assessment, self.size)

    @property
    def f_test(self) -> str:
        """What a standard forward selection would have kept, and what that costs."""
        found, kept = self.assessment, self.curves.f_test_terms
        said = f"Standard forward selection (F test, p < 0.05) would keep {counted(kept, 'term')}"
        if kept == found.k1 and self.sample.procedure.selects:
            return f"{said}, the same as recommended here."
        return (
            f"{said}, against {found.k1} here. On new data that procedure gives "
            f"{self.errors_near(found.f_test_error.estimate)}, against "
            f"{self.size(found.error.estimate)}."
        )

    def what_if(self, more_rows: int) -> str:
        """What collecting so many more rows would do; empty where there is no learning curve."""
        found, rows = self.assessment, self.sample.rows
        if found.learning is None or found.rows_needed is None:
            return ""
        now, then, floor = *found.learning.error_at([rows, rows + more_rows]), found.learning.floor
        likely = then <= found.goal
        outlook = {
            "sufficient": "That would be enough.",
            "borderline": "That might be enough." if likely else "That is probably still too few.",
            "insufficient": "That would not be enough yet.",
        }[found.rows_needed.verdict_for(rows + more_rows)]
        if found.verdict == "sufficient":
            outlook = "You have enough already."
        elif found.rows_needed.estimate is None:
            outlook = "That is unlikely to meet your goal."
        same = self.size(then) == self.size(now)
        change = ", as now" if same else f" in place of {self.figure(now)}"
        supposing = " and that R²" * (found.verdict == "no signal")
        return (
            f"With {rows + more_rows:,} rows{supposing}, expect {self.errors_near(then)}"
            f"{change}. {outlook} No number of rows gets below about {self.figure(floor)}."
        )

    @property
    def question(self) -> list[Note]:
        """With groups, the answer to the question that was not asked."""
        return list(question(self.sample, self.other_question, self.size))

    @property
    def what_was_found(self) -> str:
        sample = self.sample
        return what_was_found(sample.plan, sample.settings.needs_order, sample.units.later_only)

    def notes(self) -> Iterator[Note]:
        """Those of one weight stand in order of gravity."""
        sample, curves, found = self.sample, self.curves, self.assessment
        yield from leak_note(sample, self.leaks)
        yield from cautions.lax_goal(sample, curves)
        yield from cautions.unused_weights(sample)
        yield from cautions.gaps(sample)
        yield Note("structure", self.what_was_found)
        if not sample.procedure.selects and (
            flags := [t.name for t in sample.terms if t.function == "missing"]
        ):
            yield Note("gap terms", f"Beside your predictors, the model holds {named(flags)}.")
        yield Note("worth", self.dependence)
        yield from self.question
        yield Note("short series", short_series(found))
        yield from sample.notes
        yield from (n for n in curves.notes if sample.procedure.selects or n.kind != "cut off")
        if found.obstacle:
            yield Note("no verdict", self.need)
        if found.forecast and found.forecast.awaited:
            yield from cautions.awaited_factor(found.forecast.awaited)
        if found.verdict and found.lone_value:
            yield from cautions.lone_value(sample, found.lone_value)
        y = sample.response
        if not sample.outcome and np.isin(y, (y.min(), y.max())).all():
            yield Note(
                "two values",
                "The response has only two values. A linear model estimates the chance of the "
                "higher one, and can stray outside 0 to 100%; the verdict is about that model, "
                "not about a logistic regression.",
            )
        if found.verdict:
            yield Note("assumption", ASSUMPTION)
