"""Every sentence about the recommended model, as plain text. Whoever shows one escapes it."""

from collections.abc import Iterator
from dataclasses import dataclass

from ...diagnostics.diagnostics import Diagnostics
from ...diagnostics.influence import InfluentialRow
from ...diagnostics.omitted import Omission
from ...diagnostics.opinions import Opinions, overall_test
from ...notes import Note, Remedy, Weight
from ...phrases import counted, listed, named
from .cautions import seasons
from .formats import number, percent, r_squared, stated_p
from .gaps import filled_terms

_IGNORES_SELECTION = (
    "These p values and intervals ignore selection. The terms were picked because they looked "
    "good in these same rows, so they look surer here than they are."
)
_ERRORS = {
    "classical": "Standard errors are the usual least-squares ones.",
    "weighted": "Standard errors are robust (HC2), as sampling weights require.",
    "gaps": "Standard errors are robust (HC2), as rows with gaps are noisier than the rest.",
    "grouped": "Standard errors are cluster-robust: they allow for related rows in a group.",
    "serial": "Standard errors allow for serial correlation, by pooling over stretches of time.",
    "stratified": "Standard errors follow the survey's design, by linearisation within strata.",
    "shrunk": "They are shrunk towards 0 on purpose, so they have no standard errors or p values.",
}
_PLURALS = {
    "square": "squares",
    "cube": "cubes",
    "log": "logs",
    "sqrt": "roots",
    "inverse": "inverses",
    "product": "products",
}
_WORTH_A_NOTE = 0.02  # of the squared error


def _small(r2: float) -> str:
    return r_squared(r2) if r2 >= 0.01 else number(r2, 1)


def yes_no_rules(rules: Opinions) -> list[tuple[str, str, int | None]]:
    """Each rule for a yes/no outcome, what it aims at, and the rows that it asks for."""
    by_events = ("Ten events per parameter", "A rule of thumb", rules.ten_per_parameter)
    if (riley := rules.riley) is None:
        return [by_events]
    return [
        by_events,
        ("Power of the likelihood ratio test", "An 80% chance to detect signal", rules.f_test_rows),
        ("Riley 1, yes/no", "Coefficients overfitted by at most 10%", riley.shrinkage),
        ("Riley 2, yes/no", "Nagelkerke's R² overstated by at most 0.05", riley.optimism),
        ("Riley 3, yes/no", "Overall risk known to within 5 points", riley.mean),
    ]


@dataclass(frozen=True, eq=False)
class DiagnosticsWording:
    found: Diagnostics

    def notes(self) -> Iterator[Note]:
        """What is worth knowing before the verdict is quoted.

        A model of the wrong form comes first, as it makes sound rows look wild.
        """
        found = self.found
        if found.has_residuals:
            yield from seasons(found.sample, found.residuals)
        for one in [one for one in found.omissions.found if not one.offered][:2]:
            if one.share >= _WORTH_A_NOTE:
                add = f"Add it, or all {_PLURALS[one.term.function]}, to the candidates."
                yield Note(
                    "omission", f"{self.omission(one)} {add}", Weight.ADVICE, one.term.sources
                )
        yield Note("log advice", self.log_advice, Weight.ADVICE)
        if found.assessment.verdict and (rows := found.influential_rows):
            which = listed([str(row) for row in sorted(one.row for one in rows)])
            subject = f"s {which} each move" if len(rows) > 1 else f" {which} alone moves"
            text = f"Row{subject} the model or its error noticeably."
            yield Note(
                "influential rows", f"{text} Check for a mistake in the data.", Weight.ADVICE
            )
        if found.final.separated:
            yield Note(
                "separation",
                "Some rows' outcomes are foretold perfectly, as by a level with no events, so the "
                "usual fit has no finite answer. A weak prior keeps the coefficients finite. The "
                "predictions hold, but do not quote the most extreme odds ratios.",
                Weight.ADVICE,
            )
        if share := found.negative_counts:
            yield Note(
                "negative counts",
                f'"{found.sample.settings.response}" is a count, but {percent(share)} of the '
                "predictions are below 0. Consider predicting log(1 + count).",
                Weight.ADVICE,
                remedies=(
                    Remedy("Predict log(1 + count)", {"log_response": True, "plus_one": True}),
                ),
            )

    @property
    def errors(self) -> str:
        kind = self.found.coefficients.errors
        if self.found.sample.outcome and kind == "classical":
            return "Intervals and p values are Wald's."
        sample = self.found.sample
        filled = filled_terms(sample, sample.terms_at(self.found.assessment.term_numbers))
        return f"{_ERRORS[kind]} {filled}".strip()

    @property
    def ignores_selection(self) -> str:
        return _IGNORES_SELECTION if self.found.sample.procedure.selects else ""

    @property
    def by_least_squares(self) -> str:
        """Where the checks are not of the very model that is recommended."""
        said = "These checks refit the terms without shrinking them."
        return said if self.found.is_shrunk else ""

    @property
    def f_test_power(self) -> str:
        """For a fixed model, which is often there to test a hypothesis."""
        sample, found = self.found.sample, self.found.assessment
        if sample.procedure.tunes or found.obstacle:
            return ""
        name, kind = ("likelihood ratio", "a Cox–Snell") if sample.outcome else ("F", "an")
        test = overall_test(sample, found, self.found.final.coefficients)
        if test is None:
            return (
                f"The power of the {name} test cannot be told, as the model has about as many "
                "coefficients as these rows are worth, or more."
            )
        said = (
            f"The {name} test of the whole model has 80% power for {kind} R² of "
            f"{_small(test.detectable)}."
        )
        if test.rows is None:
            return said
        return (
            f"{said} At this sample's adjusted R² of {_small(test.r2)} its power is "
            f"{percent(test.power)}, and {test.rows:,} rows would give 80%."
        )

    @property
    def sign_conflicts(self) -> list[str]:
        return [
            f'"{one.name}" has a {"positive" if one.coefficient > 0 else "negative"} coefficient, '
            f"although on its own it goes with a {'lower' if one.coefficient > 0 else 'higher'} "
            f"response (correlation {r_squared(one.correlation)})."
            for one in self.found.sign_conflicts
        ]

    @property
    def twins(self) -> list[str]:
        shares = self.found.stability.shares
        return [
            f'"{pair.kept}" and "{pair.other}" say nearly the same (correlation '
            f"{r_squared(pair.correlation)}), and were chosen {shares[pair.kept]:.0%} and "
            f"{shares[pair.other]:.0%} of the time."
            for pair in self.found.stability.twins
            if self.found.sample.procedure.selects
        ]

    @property
    def f_test_terms(self) -> str:
        """How the F test's terms differ from the recommended ones."""
        if not self.found.sample.procedure.selects:
            return ""
        kept, ours = self.found.f_test_terms, self.found.stability.recommended
        if len(kept) > len(ours):
            also = "also " * bool(ours)
            return f"It would {also}keep {named(kept[len(ours) :], 10)}."
        return f"It would leave out {named(ours[len(kept) :], 10)}." if kept != ours else ""

    def omission(self, one: Omission) -> str:
        term = one.term
        gain = f"would remove {percent(one.share)} of the remaining squared error"
        if one.offered:
            return (
                f'The unused candidate "{term.name}" still tracks the residuals: it {gain} in '
                "these rows, but held-out error did not fall enough to keep it."
            )
        what = "an interaction of" if term.function == "product" else "curvature in"
        return f"The model misses {what} {named(term.sources)}: the term {term.name} {gain}."

    @property
    def omissions(self) -> str:
        found = self.found.omissions
        if not found.strongest:
            return "There is no unused column or function to try."
        best = found.strongest[0]
        tried = counted(found.tried, "unused term")
        outcome = "The strongest" if best.found else "None stands out. The strongest"
        return (
            f"Tried: {tried}. {outcome} is {best.term.name} ({stated_p(best.p_value)}, "
            "corrected for the number tried)."
        )

    @property
    def reset(self) -> str:
        test = self.found.reset
        if test is None:
            return "It does not apply: the model's predictions take too few values."
        if test.found:
            return (
                f"The residuals bend with the prediction ({stated_p(test.p_value)}). A curve, an "
                "interaction or a logged response may fit better."
            )
        return f"No bend in the residuals beyond chance ({stated_p(test.p_value)})."

    @property
    def paper_check(self) -> str:
        check = self.found.paper_check
        if check is None:
            return ""
        reading = "a sign" if check.p_value < 0.05 else "no sign"
        return (
            f"The correlation of the response with the residuals is {check.correlation:.3f} "
            f"({stated_p(check.p_value)}), which the paper reads as {reading} of missing terms. "
            f"But for least squares it always equals √(1 − R²), here √(1 − {check.r2:.3f}) = "
            f"{check.identity:.3f}. Correct models fail it too, so it plays no part in the verdict."
        )

    @property
    def log_advice(self) -> str:
        advice = self.found.log_advice
        if advice is None:
            return ""
        return (
            f'"{self.found.sample.settings.response}" is positive and strongly skewed (skewness '
            f"{advice.skewness:.1f}), and its log is fitted better. Consider predicting the log; "
            "errors are then ratios, not differences."
        )

    def influence(self, row: InfluentialRow) -> str:
        what = f'the coefficient of "{row.moves}"' if row.moves else "the intercept"
        error = f", and errors would be {row.error_drop:.0%} smaller" * (row.error_drop >= 0.01)
        return (
            f"Without row {row.row}, {what} would be {number(row.after)} in place of "
            f"{number(row.before)}{error}."
        )

    @property
    def opinions(self) -> list[tuple[str, str, int | None]]:
        """Each rule, what it aims at, and the rows that it asks for."""
        rules = self.found.opinions
        if self.found.sample.outcome:
            return yes_no_rules(rules)
        power = "" if rules.f_test_power is None else f" (now {percent(rules.f_test_power)})"
        riley = rules.riley
        listed = [
            ("Ten per parameter", "A rule of thumb", rules.ten_per_parameter),
            ("Green: 50 + 8p", "Testing the whole model", rules.green),
            ("Green: 104 + p", "Testing one predictor", rules.green_one_predictor),
        ]
        if riley is None:
            return list(listed)
        return [
            *listed,
            ("Power of the F test", f"An 80% chance to detect signal{power}", rules.f_test_rows),
            ("Riley 1", "Coefficients overfitted by at most 10%", riley.shrinkage),
            ("Riley 2", "R² overstated by at most 0.05", riley.optimism),
            ("Riley 3", "Noise known to within 10%", riley.residual_sd),
            ("Riley 4", "Mean response known to within 10%", riley.mean),
        ]

    @property
    def opinions_basis(self) -> str:
        rules, rows = self.found.opinions, self.found.sample.rows
        kind = "a Cox–Snell" if self.found.sample.outcome else "an"
        have = round(rules.effective_rows)
        worth = f", worth about {have:,} independent ones" * (have != rows)
        said = (
            f"There are {rows:,} rows{worth}. The rules are worked out for "
            f"p = {counted(rules.parameters, 'candidate parameter')}"
        )
        if rules.r2 is None or rules.riley is None:
            return f"{said}. Riley's criteria and the power of a test need an R² to plan for."
        return (
            f"{said} and {kind} R² of {r_squared(rules.r2)}. Riley and colleagues ask for the "
            f"largest of their criteria: {rules.riley.rows:,} rows."
        )
