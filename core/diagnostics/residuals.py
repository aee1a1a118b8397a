"""The paper's residual check, and whether the response would be better logged."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..sample.sample import Sample
from .fit import Fit

_SKEWED = 1.0
_CLEAR_GAIN = 1.25  # times smaller that the squared error must be on the log scale
_CLEAR_EVIDENCE = 10.0  # twice the log likelihood ratio


@dataclass(frozen=True)
class PaperCheck:
    """corr(response, residual), which the paper tests against 0 after its eq. 9.

    For least squares it is √(1 − R²) whatever is left out, so the test rejects correct models.
    """

    correlation: float
    p_value: float
    r2: float  # in-sample

    @property
    def identity(self) -> float:
        return math.sqrt(1 - self.r2)


@dataclass(frozen=True)
class LogAdvice:
    skewness: float
    log_skewness: float


def paper_check(sample: Sample, fit: Fit) -> PaperCheck:
    from scipy.special import betainc

    y = sample.design.y
    total = float(y @ y)
    correlation = min(float(y @ fit.residuals) / math.sqrt(total * fit.rss), 1.0)
    p_value = float(betainc((fit.rows - 2) / 2, 0.5, 1 - correlation**2))  # of the usual t test
    return PaperCheck(correlation, p_value, max(1 - fit.rss / total, 0.0))


def log_advice(sample: Sample, fit: Fit) -> LogAdvice | None:
    """For a positive, strongly skewed response that the same terms fit clearly better when logged.

    The two fits are compared as Box and Cox (1964) do. A response that is skewed only because a
    predictor is loses that comparison, and is left alone.
    """
    settings, y, root = sample.settings, sample.response, sample.design.root_weights
    if settings.log_response or settings.difference or y.min() <= 0:
        return None
    if not ((y > y.min()) & (y < y.max())).any():
        return None
    weights, logs = root * root / sample.rows, np.log(y)
    centre = float(weights @ logs)

    def skewness(values: Floats) -> float:
        z = (values - weights @ values) / np.ptp(values)
        return float(weights @ (z * z * z) / (weights @ (z * z)) ** 1.5)

    if (skew := skewness(y)) < _SKEWED:
        return None
    left = fit.unexplained((logs - centre) * root)
    on_log_scale = math.log(max(float(left @ left), 1e-300)) + 2 * centre
    gain = math.log(fit.rss * sample.design.error_unit) - on_log_scale
    if gain < math.log(_CLEAR_GAIN) or gain * fit.df < _CLEAR_EVIDENCE:
        return None
    return LogAdvice(skew, skewness(logs))
