"""Run checks on pilots whose truth is known, and measure how often they were right."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from core import InputError, Report, check
from core.diagnostics.opinions import second_opinions

from .populations import Known, Real, Synthetic

MULTIPLES = (0.25, 0.5, 1, 2, 4)  # of the rows needed
FIXED_SIZES = (30, 50, 100, 300)
_LARGE = 200_000  # values in a pilot, above which a third as many are drawn


def pilots(
    population: Known,
    needed: int,
    repeats: int,
    fixed_sizes: Sequence[int] = FIXED_SIZES,
    procedure: str = "forward",
) -> Iterator[dict[str, Any]]:
    rng = np.random.default_rng([needed, 2])
    sizes = [(round(needed * multiple), multiple) for multiple in MULTIPLES]
    for rows, multiple in sizes + [(rows, None) for rows in fixed_sizes]:
        large = rows * getattr(population, "candidates", 0) > _LARGE
        count = max(repeats // 3, 1) if large else repeats
        for repeat in range(count):
            frame = population.table(rows, rng)
            try:
                report = check(frame, "y", procedure=procedure, **population.options)
            except InputError:  # a pilot too small for the procedure, or whose y never varies
                continue
            record = _measure(population, report)
            if repeat < 2 and multiple in (1, 2):
                record |= _stability(frame, population, report, rng)
            # Every population and size counts the same, however many pilots it had.
            yield record | {"multiple": multiple, "needed": needed, "weight": 1 / count}


def _measure(population: Known, report: Report) -> dict[str, Any]:
    sample, curves, found = report.sample, report.curves, report.assessment
    errors, needed = population.errors_along(sample, curves), found.rows_needed
    true, k1 = population.error(sample, found.trial.model.coefficients), found.forward.model.size
    opinions = second_opinions(sample, found)
    return {
        "population": population.name,
        "real": isinstance(population, Real),
        "candidates": getattr(population, "candidates", 0),
        "rows": sample.rows,
        "verdict": report.verdict,
        "estimate": needed.estimate if needed else np.nan,
        "low": needed.low if needed else np.nan,
        "high": needed.high if needed else np.nan,
        "ten per parameter": opinions.ten_per_parameter,
        "Green": opinions.green,
        "Riley": opinions.riley.rows if opinions.riley else np.nan,
        "error": found.error.estimate,
        "true error": true,
        "error covered": found.error.low <= true <= found.error.high,
        "regret": errors[k1] / errors.min() - 1,
        "F-test regret": errors[min(curves.f_test_terms, curves.max_terms)] / errors.min() - 1,
    }


def _stability(
    frame: pd.DataFrame, population: Known, report: Report, rng: np.random.Generator
) -> dict[str, Any]:
    options = population.options | {"procedure": report.sample.procedure.name}
    shuffled = check(frame.take(rng.permutation(len(frame))), "y", **options)
    seeded = [check(frame, "y", seed=seed, **options).verdict for seed in (1, 2)]
    return {
        "order mattered": (shuffled.verdict, shuffled.assessment.rows_needed)
        != (report.verdict, report.assessment.rows_needed),
        "seed flipped": {"sufficient", "insufficient"} <= {report.verdict, *seeded},
    }


def noise_verdicts(population: Synthetic, rows: int, repeats: int) -> list[str | None]:
    rng = np.random.default_rng([rows, 3])
    return [check(population.table(rows, rng), "y").verdict for _ in range(repeats)]


def _mean(records: pd.DataFrame, values: pd.Series) -> float:
    return float(np.average(values, weights=records["weight"]))


def median_factor(records: pd.DataFrame, column: str = "estimate") -> float:
    """A pilot that gives no figure counts as infinitely far off."""
    off = np.abs(np.log(records[column] / records["needed"])).fillna(np.inf)
    return float(np.exp(np.quantile(off, 0.5, weights=records["weight"], method="inverted_cdf")))


def figures(records: pd.DataFrame) -> dict[str, float]:
    """The study's measures, pooled over these pilots."""
    sized = records[records["multiple"].notna()]
    answered = sized[sized["estimate"].notna()]

    def sufficient(*multiples: float) -> float:
        some = sized[sized["multiple"].isin(multiples)]
        return _mean(some, some["verdict"] == "sufficient")

    return {
        "sufficient at half": sufficient(0.25, 0.5),
        "sufficient at twice": sufficient(2),
        "sufficient at four times": sufficient(4),
        "factor": median_factor(sized),
        "range covers": _mean(
            answered, answered["needed"].between(answered["low"], answered["high"])
        ),
        "interval covers": _mean(records, records["error covered"]),
        "regret": _mean(records, records["regret"]),
        "F-test regret": _mean(records, records["F-test regret"]),
        "order mattered": float(records["order mattered"].sum()),
        "seed flipped": float(records["seed flipped"].sum()),
        "tried for stability": float(records["seed flipped"].count()),
    }


def bias_by_size(records: pd.DataFrame) -> dict[int, float]:
    """Mean estimate over mean true error, less 1, averaged over the populations."""
    means = records[records["multiple"].isna()].groupby(["rows", "population"])
    ratio = means["error"].mean() / means["true error"].mean()
    return (ratio.groupby("rows").mean() - 1).to_dict()
