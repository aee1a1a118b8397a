"""The effective size of a series: which estimate is quoted, and when it is not to be trusted."""

import math
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..phrases import counted
from ..rows.autoregression import autocorrelations
from .evidence import SeriesEvidence
from .observations import Observations
from .result import Caution, EffectiveSize, size_text
from .series import (
    autoregressive_ess,
    ceiling,
    geyer_ess,
    likely_range,
    linear_trend,
    looks_independent,
)

_FEWEST_VALUES = 10  # for any estimate
_SHORT_LENGTH = 30
_SHORT_ESS = 10  # a series only this many memories long cannot show how long its memory is


def series_size(
    observed: Observations, times: Floats, time_name: str | None = None, dated: bool = False
) -> EffectiveSize:
    """For values that vary, in any order. `dated` times are seconds since 1970.

    The error of a weighted mean is the sum of each time's pull on it, so the estimators run on
    those pulls. With one row per time and equal weights they are the series itself.
    """
    steps, codes = np.unique(times, return_inverse=True)
    length = len(steps)
    pulls = observed.pulls(codes)
    result = EffectiveSize(
        n=observed.n,
        ess=None,
        structure="series",
        method="The lower of the autoregressive and Geyer estimates",
        column=observed.name,
        mean=observed.mean,
        naive_se=observed.standard_error(observed.n),
    )
    if length < _FEWEST_VALUES:
        reason = (
            f"A series of {counted(length, 'time point')} is too short to judge: it takes at "
            f"least {_FEWEST_VALUES}."
        )
        return replace(result, caution="too short", notes=(reason,))
    worth = observed.linearised_ess(codes) / length  # of one time point, were they independent
    if math.isinf(worth):
        return result.noting(["The mean is the same at every time, so it has no error to measure."])

    autoregressive, geyer = autoregressive_ess(pulls), geyer_ess(pulls)
    lower, higher = sorted((autoregressive, geyer))
    rho = autocorrelations(pulls, min(length // 3, max(30, int(3 * length / lower)), 200))
    alternates = rho[1:].min() < -3 / math.sqrt(length) or rho[1] < -2 / math.sqrt(length)
    quoted = lower if alternates else min(lower, length)
    low, high = likely_range(length, quoted, higher)
    means = observed.means(codes)
    trend = linear_trend(steps, (means - observed.mean) / observed.sd)
    caution, notes = _judge(length, quoted, trend is not None)
    if caution is None and looks_independent(pulls):
        notes.append("The autocorrelations are within chance, so the rows may well be independent.")
    return replace(
        result,
        ess=worth * quoted,
        estimates={
            "autoregressive": worth * autoregressive,
            "geyer": worth * geyer,
            "mean": worth * geyer_ess(pulls, split=True),
        },
        notes=(*notes, *(_spacing_notes(steps, observed.n) if time_name else ())),
        caution=caution,
        likely_range=None if caution in ("trend", "capped") else (worth * low, worth * high),
        standard_error=observed.standard_error(worth * quoted),
        evidence=SeriesEvidence(
            times=(steps * 1000).astype("datetime64[ms]") if dated else steps,
            time_name=time_name,
            values=means,
            autocorrelations=rho,
            trend=None if trend is None else observed.mean + observed.sd * trend,
        ),
    )


def _judge(length: int, ess: float, has_trend: bool) -> tuple[Caution | None, list[str]]:
    caution: Caution | None = None
    notes = []
    if has_trend:
        caution = "trend"
        notes.append(
            "With a trend the mean depends on when you look, and its standard error does not hold "
            "for other times. Study the changes from one time to the next, or model the trend."
        )
    elif length < _SHORT_LENGTH or ess < _SHORT_ESS:
        caution = "too short"
        notes.append(
            f"Judging a series takes at least {_SHORT_LENGTH} time points that are worth "
            f"{_SHORT_ESS} independent ones. The true figure may be much lower than this one."
        )
    if ess > length:
        notes.append(
            "High values tend to be followed by low ones, so errors cancel and the mean is more "
            "precise than from independent rows."
        )
        if math.isclose(ess, ceiling(length)):
            caution = caution or "capped"
            notes.append(
                f"The estimate is capped at n·log10(n), {size_text(ess)}: larger ones are unstable."
            )
    return caution, notes


def _spacing_notes(steps: Floats, n: int) -> list[str]:
    notes = []
    if len(steps) < n:
        notes.append(f"The {n:,} rows fall on {len(steps):,} times; rows of one time are pooled.")
    gaps = np.diff(steps)
    if long_gaps := int((gaps > 1.5 * np.median(gaps)).sum()):
        notes.append(
            f"The times are not evenly spaced ({counted(long_gaps, 'long gap')}); every step "
            "counts as one."
        )
    return notes
