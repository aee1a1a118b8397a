"""What the usual sample size rules ask for. None of them looks at held-out error."""

import math
from dataclasses import dataclass

from ..arrays import Floats
from ..sample.sample import Sample
from ..sufficiency.assess import Assessment
from .discrimination import cox_snell
from .search import fewest

ALPHA, POWER = 0.05, 0.8


@dataclass(frozen=True)
class Riley:
    """Rows for each criterion of Riley et al. (2019)."""

    shrinkage: int  # coefficients need shrinking by at most 10%
    optimism: int  # R² is overstated by at most 0.05
    residual_sd: int | None  # the noise is known to within 10%; None for a yes/no outcome
    mean: int | None  # so is the mean response, or the overall risk to within 0.05

    @property
    def rows(self) -> int:
        return max(self.shrinkage, self.optimism, self.residual_sd or 0, self.mean or 0)


@dataclass(frozen=True)
class Opinions:
    """Rows are independent ones, to be compared with `effective_rows`."""

    parameters: int  # of all the candidates, the intercept aside
    effective_rows: float
    r2: float | None  # planned for; without one, the last three are None
    ten_per_parameter: int  # rows or, for a yes/no outcome, the rows that hold so many events
    green: int | None  # for testing the whole regression
    green_one_predictor: int | None
    riley: Riley | None = None
    f_test_rows: int | None = None  # for 80% power
    f_test_power: float | None = None  # with the rows in hand


def riley(
    r2: float, parameters: int, mean: float | None, sd: float, shrinkage: float = 0.9
) -> Riley:
    """For an adjusted R². With R² 0.2, 25 parameters, mean 1.9 and SD 0.6 it takes 918 rows."""
    from scipy.special import stdtrit

    p = parameters

    def shrinks_little(n: int) -> bool:
        unexplained = (1 - r2) * (n - p - 1) / (n - 1)
        return 1 + (p - 2) / (n * math.log(unexplained)) >= shrinkage

    def knows_mean(n: int) -> bool:
        margin = stdtrit(n - p - 1, 0.975) * sd * math.sqrt((1 - r2) / n)
        return bool(margin <= 0.1 * abs(mean or 0))

    first = fewest(shrinks_little, p + 2)
    assert first is not None, "R² must be clear of 0"
    second, third = math.ceil(round(1 + p * (1 - r2) / 0.05, 8)), 234 + p
    return Riley(first, second, third, fewest(knows_mean, p + 2) if mean else None)


def riley_yes_no(cox_snell: float, parameters: int, prevalence: float) -> Riley:
    """With R² 0.288, 24 parameters and a prevalence of 0.174 it takes 623, 662 and 221 rows."""
    most = 1 - (prevalence**prevalence * (1 - prevalence) ** (1 - prevalence)) ** 2
    r2 = min(cox_snell, most)

    def rows_for(shrinkage: float) -> int:
        return math.ceil(parameters / ((shrinkage - 1) * math.log(1 - r2 / shrinkage)))

    risk = math.ceil((1.96 / 0.05) ** 2 * prevalence * (1 - prevalence))
    return Riley(rows_for(0.9), rows_for(r2 / (r2 + 0.05 * most)), None, risk)


def rules_for_yes_no(
    parameters: int, prevalence: float, cox_snell: float | None, rows: float
) -> Opinions:
    """The test of the whole model is the likelihood ratio's."""
    p, by_events = parameters, math.ceil(10 * parameters / min(prevalence, 1 - prevalence))
    if cox_snell is None or cox_snell < 1e-6:
        return Opinions(p, rows, None, by_events, None, None)

    def chance_at(n: float) -> float:
        return power(-n * math.log(1 - cox_snell), p, 1e9)

    enough = fewest(lambda n: chance_at(n) >= POWER, p + 2)
    criteria = riley_yes_no(cox_snell, p, prevalence)
    return Opinions(p, rows, cox_snell, by_events, None, None, criteria, enough, chance_at(rows))


def f_test_power(r2: float, parameters: int, rows: float) -> float:
    """Of the overall F test at 5%. R² 0.1, 5 parameters and 110 rows give 0.752."""
    return power(rows * r2 / (1 - r2), parameters, rows - parameters - 1)


def detectable_r2(parameters: int, rows: float) -> float | None:
    """The R² for which the overall F test has 80% power."""
    if rows < parameters + 2:
        return None
    df = rows - parameters - 1
    hundredths = fewest(lambda n: n > 1e8 or power(n / 100, parameters, df) >= POWER, 700)
    return hundredths and hundredths / (hundredths + 100 * rows)


def power(noncentrality: float, width: int, df: float, alpha: float = ALPHA) -> float:
    """Of an F test of `width` parameters."""
    from scipy.special import fdtri, ncfdtr

    critical = float(fdtri(width, df, 1 - alpha))
    missed = float(ncfdtr(width, df, min(noncentrality, 1e6), critical))
    return 1.0 if math.isnan(missed) else 1 - missed  # NaN far out in the tail


def by_count(parameters: int) -> tuple[int, int, int]:
    """Ten per parameter, and Green's (1991) rules for the whole model and for one predictor."""
    return 10 * parameters, 50 + 8 * parameters, 104 + parameters


@dataclass(frozen=True)
class OverallTest:
    """The 5% test of all a fixed model's terms at once."""

    detectable: float  # the R² for which it has 80% power
    r2: float  # the population's, as the sample estimates it
    power: float
    rows: int | None  # like these, for 80%; None without signal


def overall_test(
    sample: Sample, assessment: Assessment, coefficients: Floats
) -> OverallTest | None:
    effective = assessment.dependence.effective_rows
    p = round(assessment.trial.model.parameters) - 1
    if (detectable := detectable_r2(p, effective)) is None:
        return None
    r2 = _adjusted_r2(sample, assessment, coefficients)
    if assessment.verdict == "no signal" or r2 < 1e-6:
        return OverallTest(detectable, 0.0, ALPHA, None)
    rules = second_opinions(sample, assessment, coefficients)
    like_these = rules.f_test_rows and math.ceil(rules.f_test_rows * sample.rows / effective)
    return OverallTest(detectable, r2, rules.f_test_power or ALPHA, like_these)


def _adjusted_r2(sample: Sample, assessment: Assessment, coefficients: Floats) -> float:
    """The population's, for a model whose terms were not chosen on these rows."""
    design, rows = sample.design, assessment.dependence.effective_rows
    left = design.family.residuals(coefficients, design.columns)
    fitted = cox_snell(sample, left) if sample.outcome else 1 - left @ left / (design.y @ design.y)
    spare = max(rows - assessment.trial.model.parameters, 1)
    return min(1 - float(1 - fitted) * (rows - 1) / spare, 1 - 1e-9)


def second_opinions(
    sample: Sample, assessment: Assessment, coefficients: Floats | None = None
) -> Opinions:
    """For the R² expected on new data, a fixed model's adjusted one, or else the one assumed."""
    p, rows = sample.design.x.shape[1] - 1, assessment.dependence.effective_rows
    shown = assessment.verdict not in (None, "no signal")
    r2 = assessment.error.r2 if shown else sample.settings.assumed_r2
    if shown and not sample.procedure.tunes:
        fitted = assessment.trial.model.coefficients if coefficients is None else coefficients
        r2 = _adjusted_r2(sample, assessment, fitted)
    elif shown and sample.outcome:
        r2 = cox_snell(sample, assessment.trial.held_out)
    if sample.outcome:
        return rules_for_yes_no(p, float(sample.design.centre[-1]), r2 if shown else None, rows)
    if r2 is None or r2 < 1e-6:
        return Opinions(p, rows, None, *by_count(p))
    planned = min(r2, 1 - 1e-9)
    return Opinions(
        p,
        rows,
        planned,
        *by_count(p),
        riley(planned, p, *_mean_and_sd(sample)),
        fewest(lambda n: f_test_power(planned, p, n) >= POWER, p + 2),
        f_test_power(planned, p, rows) if rows >= p + 2 else None,
    )


def _mean_and_sd(sample: Sample) -> tuple[float | None, float]:
    """No mean where "within 10% of it" says nothing: for logs, changes and a centred response."""
    design, settings = sample.design, sample.settings
    mean, sd = float(design.centre[-1]), math.sqrt(design.y @ design.y / (design.rows - 1))
    sd *= float(design.scale[-1])
    centred = abs(mean) < 2 * sd / math.sqrt(design.rows)
    return None if centred or settings.log_response or settings.difference else mean, sd
