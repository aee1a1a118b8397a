"""What tests of significance and the usual rules ask for. None of them looks at prediction."""

import math
from dataclasses import dataclass

from ..diagnostics.opinions import by_count, power, riley, riley_yes_no
from ..diagnostics.search import fewest
from .assumptions import Assumptions
from .supposed import Supposed
from .yes_no import SupposedYesNo

_LARGE_SAMPLE = 1e9  # residual degrees of freedom, at which an F test is a χ² test


@dataclass(frozen=True)
class Rule:
    key: str  # in `to_dict`
    name: str
    aim: str
    rows: int | None  # independent ones


def power_rules(given: Assumptions, population: Supposed) -> list[Rule]:
    """For the whole model, then for one predictor.

    A test's noncentrality is f²·n, as in G*Power's fixed model. The default effect is rounded, so
    that it can be typed into another program.
    """
    p, inflation = given.predictors, population.variance_inflation
    if yes_no := isinstance(population, SupposedYesNo):
        risks = population.risks
        ratio = given.odds_ratio or 1 + _rounded(math.expm1(risks.slope / math.sqrt(p)), 2)
        whole, one = -math.log1p(-risks.cox_snell), math.log(ratio) ** 2 * risks.floor / inflation
        test, sizes = "Likelihood-ratio test", ("this AUC", f"an odds ratio of {ratio:g} per SD")
    else:
        whole = population.r2 / population.floor
        one = given.effect or _rounded(whole / p / inflation)
        test, sizes = "F test", (f"f² = {whole:.3g}", f"f² = {one:g}")

    def rule(key: str, name: str, f2: float, tested: int, size: str) -> Rule:
        def enough(rows: int) -> bool:
            df = _LARGE_SAMPLE if yes_no else rows - p - 1
            return power(f2 * rows, tested, df, given.alpha) >= given.power

        aim = f"{given.power * 100:g}% power at α = {given.alpha:g}, with {size}"
        return Rule(key, name, aim, fewest(enough, p + 2))

    return [
        rule("whole_model", f"{test} of the whole model", whole, p, sizes[0]),
        rule("one_effect", "Test of one effect", one, 1, sizes[1]),
    ]


def _rounded(value: float, figures: int = 3) -> float:
    return float(f"{value:.{figures}g}")


def rules_of_thumb(given: Assumptions, population: Supposed) -> list[Rule]:
    p = given.predictors
    if isinstance(population, SupposedYesNo):
        asked = riley_yes_no(population.risks.cox_snell, p, population.prevalence)
        third = "The overall risk known to within 5 points", asked.mean
        ten = math.ceil(round(10 * p / population.rarer, 8))
        counts = [Rule("ten_per_parameter", "Ten events per parameter", "A rule of thumb", ten)]
    else:
        asked = riley(min(population.r2, 1 - 1e-9), p, None, 1.0)
        third = "Noise known to within 10%", asked.residual_sd
        ten, green, green_one = by_count(p)
        counts = [
            Rule("ten_per_parameter", "Ten per parameter", "A rule of thumb", ten),
            Rule("green", "Green: 50 + 8p", "Testing the whole model", green),
            Rule("green_one_predictor", "Green: 104 + p", "Testing one predictor", green_one),
        ]
    return [
        *counts,
        Rule("riley_1", "Riley 1", "Coefficients overfitted by at most 10%", asked.shrinkage),
        Rule("riley_2", "Riley 2", "R² overstated by at most 0.05", asked.optimism),
        Rule("riley_3", "Riley 3", *third),
    ]
