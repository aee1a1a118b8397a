"""The sources of the methods that a check used, and how to cite the program."""

from collections.abc import Iterator

from ..result import Result
from ..wording.verdict import PAPER
from .provenance import version

_SOURCES = {
    "The curves, K1 and S1": f"{PAPER}, Algorithms 1 to 3.",
    "Cross-validation": "Stone, M. (1974). Cross-validatory choice and assessment of statistical "
    "predictions. Journal of the Royal Statistical Society B, 36(2), 111–147.",
    "Ridge regression": "Hoerl, A. E. and Kennard, R. W. (1970). Ridge regression: biased "
    "estimation for nonorthogonal problems. Technometrics, 12(1), 55–67.",
    "The Brier score": "Brier, G. W. (1950). Verification of forecasts expressed in terms of "
    "probability. Monthly Weather Review, 78(1), 1–3.",
    "Effective size of weighted rows": "Kish, L. (1965). Survey Sampling. Wiley.",
    "Effective size of a series": "Geyer, C. J. (1992). Practical Markov chain Monte Carlo. "
    "Statistical Science, 7(4), 473–483.",
    "Standard errors": "Bell, R. M. and McCaffrey, D. F. (2002). Bias reduction in standard errors "
    "for linear regression with multi-stage samples. Survey Methodology, 28(2), 169–181.",
    "Double selection": "Belloni, A., Chernozhukov, V. and Hansen, C. (2014). Inference on "
    "treatment effects after selection among high-dimensional controls. Review of Economic "
    "Studies, 81(2), 608–650.",
    "The RESET test": "Ramsey, J. B. (1969). Tests for specification errors in classical linear "
    "least-squares regression analysis. Journal of the Royal Statistical Society B, 31(2), "
    "350–371.",
    "Green's rule": "Green, S. B. (1991). How many subjects does it take to do a regression "
    "analysis? Multivariate Behavioral Research, 26(3), 499–510.",
    "Riley's criteria": "Riley, R. D. et al. (2019). Minimum sample size for developing a "
    "multivariable prediction model: Part I, continuous outcomes. Statistics in Medicine, 38(7), "
    "1262–1275.",
    "Riley's yes/no criteria": "Riley, R. D. et al. (2019). Minimum sample size for developing a "
    "multivariable prediction model: Part II, binary and time-to-event outcomes. Statistics in "
    "Medicine, 38(7), 1276–1296.",
}


def references(report: Result, release: str | None = None) -> list[tuple[str, str]]:
    """What each is cited for, and the reference. The program comes first."""
    program = f"SampleCheck, version {release or version()} [computer software]."
    return [("This program", program), *((use, _SOURCES[use]) for use in _used(report))]


def _used(report: Result) -> Iterator[str]:
    sample, found = report.sample, report.diagnostics
    yes_no, ridge = sample.design.family.name == "logistic", sample.procedure.name == "ridge"
    yield from ("The curves, K1 and S1", "Cross-validation")
    yield "Ridge regression" if ridge else "Standard errors"
    if yes_no:
        yield "The Brier score"
    if sample.weights is not None:
        yield "Effective size of weighted rows"
    if sample.units.structure == "serial":
        yield "Effective size of a series"
    if found.focus and found.focus.selected:
        yield "Double selection"
    if found.has_residuals and found.reset:
        yield "The RESET test"
    yield from ["Riley's yes/no criteria"] if yes_no else ["Green's rule", "Riley's criteria"]
