"""The sentences about one effect of interest, as plain text."""

from dataclasses import dataclass

from ...diagnostics.focus import Focus
from ...phrases import counted
from ...sample.sample import Sample
from .dependence import groups_for
from .formats import figures, number, odds_ratio, odds_span, percent, span, stated_p


@dataclass(frozen=True, eq=False)
class FocusWording:
    sample: Sample
    focus: Focus

    @property
    def effect(self) -> str:
        focus, estimate = self.focus, self.focus.estimate
        if focus.obstacle == "redundant":
            return (
                f'The effect of "{focus.name}" cannot be told apart from the other candidates, '
                "which fix its value between them. Leave out those that repeat it."
            )
        if focus.obstacle == "separation":
            return (
                f'"{focus.name}" foretells some outcomes perfectly, so its odds ratio has no '
                "finite estimate. There are too few events to measure it."
            )
        if estimate is None:
            whole = " without gaps" * (focus.rows < self.sample.rows)
            return f'There are too few rows{whole} to estimate the effect of "{focus.name}".'
        reference = focus.term.reference
        step = f'against "{reference}"' if reference is not None else "per unit"
        said = (
            f'The effect of "{focus.name}" on {self.sample.response_name} is '
            f"{number(estimate.value, figures(estimate))} {step}"
        )
        if outcome := self.sample.outcome:
            ratio = odds_ratio(estimate.value, estimate.standard_error)
            event = f"{self.sample.settings.response} = {outcome.event}"
            said = f'The odds ratio of "{focus.name}" for {event} is {ratio} {step}'
        if estimate.interval is None or estimate.p_value is None:
            exact = focus.obstacle == "exact fit"
            why = "the fit is exact" if exact else "too few independent rows or groups bear on it"
            return f"{said}. It has no interval: {why}."
        ends = odds_span(estimate) if outcome else span(estimate)
        whole = f", from the {focus.rows:,} rows without gaps" * (focus.rows < self.sample.rows)
        return f"{said} (95% interval {ends}, {stated_p(estimate.p_value)}){whole}."

    @property
    def power(self) -> str:
        focus, sample, needed = self.focus, self.sample, self.focus.rows_needed
        effect = sample.settings.smallest_effect
        if focus.detectable is None:
            return ""
        what = "an odds ratio" if sample.outcome else "an effect"
        if effect is None or focus.power is None:
            least = (odds_ratio if sample.outcome else number)(focus.detectable)
            return (
                f"These {sample.rows:,} rows have an 80% chance to detect {what} of "
                f"{least}, in either direction."
            )
        said = (
            f"The chance that these {sample.rows:,} rows detect {what} of {effect:,.10g} is "
            f"{percent(focus.power)}."
        )
        if needed is None:
            return f"{said} No practical number of rows would give 80% power."
        return (
            f"{said} For an 80% chance (80% power), about {needed.estimate:,} rows ({needed.low:,} "
            f"to {needed.high:,}) are needed{groups_for(sample, needed.estimate)}."
        )

    @property
    def method(self) -> str:
        focus = self.focus
        others = counted(len(focus.adjusted_for), "other candidate")
        if focus.selected:
            said = (
                f"There are too many candidates to adjust for all, so this is adjusted for the "
                f"{others} that best predict it or the response. If many others each "
                "confound it a little, the interval is too sure."
            )
        elif focus.adjusted_for:
            said = (
                f"This is adjusted for the {others}, recommended or not, so selection cannot bias "
                "it; it may differ from the recommended model's coefficient."
            )
        else:
            said = "There is no other candidate to adjust for."
        allowed = {
            "independent": "unequal noise",
            "grouped": "related rows in a group",
            "serial": "serial correlation",
        }[self.sample.units.structure]
        if focus.rows < self.sample.rows:
            said += (
                f" A filled-in value would bias it, so it rests on the {focus.rows:,} of "
                f"{self.sample.rows:,} rows that have no gap in those columns. That holds unless "
                "gaps depend on the response itself. Rows needed count rows with gaps too."
            )
        return (
            f"{said} It allows for {allowed}, so quote it where it differs from the table of "
            "coefficients. It shows association, not cause."
        )
