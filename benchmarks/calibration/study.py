"""Run checks on pilots whose truth is known, and record what they said."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from core import InputError, Report, Settings, check
from core.check import Stages
from core.diagnostics.opinions import second_opinions
from core.sufficiency.assess import Assessment, assess_error
from core.sufficiency.corrections import FITTED
from core.sufficiency.rows_needed import RowsNeeded

from .populations import Known, Real, Synthetic
from .truth import Truth

CACHE = Path(__file__).resolve().parent.parent / ".cache"
MULTIPLES = (0.25, 0.5, 1, 2, 4)  # of the rows needed
# Rows, and how many times the usual pilots: the error of a small sample varies most.
FIXED_SIZES = {30: 6, 50: 2, 100: 1, 300: 1}
FIRST_LOOK, WHOLE = 150, 3200  # rows of a wide table: a pilot's, and the most for its sequel
_LARGE = 100_000  # values in a pilot; past that, fewer are drawn in proportion


def pilots(
    population: Known,
    truth: Truth,
    repeats: int,
    procedure: str = "forward",
    fixed_sizes: Mapping[int, int] = FIXED_SIZES,
    reseeded: int = 0,
) -> Iterator[dict[str, Any]]:
    """The first `reseeded` at once and twice the rows needed are also run again, otherwise."""
    needed = truth.rows_needed
    rng, options = np.random.default_rng([needed, 2]), population.options | {"procedure": procedure}
    sizes = [(round(needed * multiple), multiple) for multiple in MULTIPLES]
    for rows, multiple in sizes + [(rows, None) for rows in fixed_sizes]:
        count = min(math.ceil(repeats * _LARGE / (rows * population.columns)), repeats)
        count *= 1 if multiple else fixed_sizes[rows]
        for repeat in range(count):
            frame = population.table(rows, rng)
            try:
                report = check(frame, "y", **options) if multiple else _error_alone(frame, options)
            except InputError:  # a pilot too small for the procedure, or whose y never varies
                continue
            record = _measure(population, report)
            if multiple:
                record |= _readings(report, truth, multiple)
            if repeat < reseeded and multiple in (1, 2):
                record |= _stability(frame, options, report, rng if repeat == 0 else None)
            # Every population and size counts the same, however many pilots it had.
            yield record | {"multiple": multiple, "needed": needed, "weight": 1 / count}


def _error_alone(frame: pd.DataFrame, options: dict[str, Any]) -> Report:
    """A check without its rehearsals, which take most of the time."""
    stages = Stages(frame, Settings("y", **options))
    stages.assessment = assess_error(stages.sample, stages.curves)
    return stages.report


def _ends(needed: RowsNeeded | None) -> tuple[float, float, float]:
    """NaN where there is no answer, and infinite for "never" and "at least"."""
    if needed is None:
        return math.nan, math.nan, math.nan
    return needed.estimate or math.inf, needed.low or math.inf, needed.high or math.inf


def signs_of(found: Assessment) -> dict[str, Any]:
    """What the fit of the corrections needs."""
    if not (forecast := found.forecast) or not forecast.signs:
        return {}
    return asdict(forecast.signs) | {"open-ended": forecast.open_ended}


def _measure(population: Known, report: Report) -> dict[str, Any]:
    sample, curves, found = report.sample, report.curves, report.assessment
    opinions = second_opinions(sample, found)
    record = {
        "population": population.name,
        "real": isinstance(population, Real),
        "wide": population.is_wide,
        "candidates": getattr(population, "candidates", 0),
        "rows": sample.rows,
        "procedure": sample.procedure.name,
        "verdict": report.verdict,
        **dict(zip(("estimate", "low", "high"), _ends(found.rows_needed), strict=True)),
        "ten per parameter": opinions.ten_per_parameter,
        "Green": opinions.green,
        "Riley": opinions.riley.rows if opinions.riley else np.nan,
        "error": found.error.estimate,
        "error low": found.error.low,
        "error high": found.error.high,
        "five-fold error": found.error.estimate
        / (FITTED.optimism(found.trial.terms, sample.rows) if sample.procedure.tunes else 1),
        "terms": found.trial.terms,
        "tail": found.error.tail,
        "true error": population.error(report),
    }
    record |= signs_of(found)
    if sample.procedure.selects:
        errors = population.errors_along(report)
        regrets = errors / errors.min() - 1
        record["regret"] = regrets[found.forward.model.size]
        record["F-test regret"] = regrets[min(curves.f_test_terms, curves.max_terms)]
    return record


def _readings(report: Report, truth: Truth, multiple: float) -> dict[str, float]:
    """Of the learning curve: further on, and for the error that the rows needed really give."""
    if report.assessment.learning is None:
        return {}
    accepting = replace(report.sample.settings, acceptable_error=math.sqrt(truth.errors[1]))
    _, low, high = _ends(report.assessment.for_goal(accepting).rows_needed)
    return {"acceptable covered": float(low <= truth.rows_needed <= high)} | {
        f"error at {times}": report.error_at(times * report.sample.rows) / true
        for times in (2, 4)
        if (true := truth.errors.get(times * multiple))
    }


def _stability(
    frame: pd.DataFrame, options: dict[str, Any], report: Report, rng: np.random.Generator | None
) -> dict[str, float]:
    verdicts = {report.verdict, check(frame, "y", seed=1, **options).verdict}
    found = {
        "seed changed": float(len(verdicts) > 1),
        "seed flipped": float(verdicts == {"sufficient", "insufficient"}),
    }
    if rng is not None:
        shuffled = check(frame.take(rng.permutation(len(frame))), "y", **options).assessment
        found["order mattered"] = float(shuffled.rows_needed != report.assessment.rows_needed)
    return found


def first_looks(population: Real, repeats: int, procedure: str) -> Iterator[dict[str, Any]]:
    """What a small part of a table says, beside what the table then says."""
    frame, options = population.reference, population.options | {"procedure": procedure}

    def said(rows: int, seed: int) -> tuple[float, float, float]:
        part = frame.sample(min(rows, len(frame)), random_state=seed)
        try:
            return _ends(check(part, "y", **options).assessment.rows_needed)
        except InputError:
            return _ends(None)

    estimate, low, _ = said(WHOLE, 0)
    for seed in range(1, repeats + 1):
        first = dict(zip(("estimate", "low", "high"), said(FIRST_LOOK, seed), strict=True))
        yield first | {"population": population.name, "whole": estimate, "whole low": low}


def noise_verdicts(population: Synthetic, rows: int, repeats: int) -> list[str | None]:
    rng = np.random.default_rng([rows, 3])
    return [check(population.table(rows, rng), "y").verdict for _ in range(repeats)]
