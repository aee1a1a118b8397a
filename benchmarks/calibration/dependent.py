"""Is the verdict right when rows are grouped, serial, copied or weighted?

python -m benchmarks.calibration.dependent [--part NAME] [--tuning]
"""

import argparse
import zlib
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from core import Settings, check, effective_size
from core.check import Stages
from core.rows.of_regression import arrange
from core.sample.sample import Sample
from core.sufficiency.assess import Assessment, assess_error
from core.validation.evaluate import recommend

from .dependent_populations import REPORTED, SLOW, TUNING, Related
from .dependent_scenarios import (
    DECLARABLE,
    HARD_TO_SEE,
    OWN_LAGS,
    TO_LEAVE_ALONE,
    UNRELATED,
)
from .truth import solve_rows

SIZES = (0.25, 0.5, 1, 2, 4)  # of a pilot, over the rows needed
LENGTHS = (40, 100, 400)  # of a slow series


def _rng(name: str) -> np.random.Generator:
    return np.random.default_rng(zlib.crc32(name.encode()))


def _kind(sample: Sample) -> str:
    return "copies" if sample.plan.drop_copies else sample.units.structure


def unrelated(name: str, repeats: int) -> tuple[float, float, float]:
    """How often the structure is found, the verdict is "sufficient", and R² is put above 0.1."""
    (kind, draw), rng, outcomes = UNRELATED[name], _rng(name), []
    for _ in range(repeats):
        report = check(draw(rng), "y")
        claimed = report.assessment.error.r2 > 0.1
        outcomes.append((_kind(report.sample) == kind, report.verdict == "sufficient", claimed))
    found, sufficient, claimed = np.mean(outcomes, axis=0)
    return found, sufficient, claimed


def _without_rows_needed(frame: pd.DataFrame, **options: Any) -> Assessment:
    stages = Stages(frame, Settings("y", **options))
    return assess_error(stages.sample, stages.curves)


def hard_to_see(name: str, repeats: int) -> float:
    """How often R² is put above 0.1."""
    (draw, options), rng = HARD_TO_SEE[name], _rng(name)
    found = [_without_rows_needed(draw(rng), **options) for _ in range(repeats)]
    return float(np.mean([each.error.r2 > 0.1 for each in found]))


def own_past(name: str, repeats: int) -> tuple[float, float]:
    """How often the signal is found: in lags made by hand, and in those that `lags` offers."""
    draw, rng, found = OWN_LAGS[name], _rng(name), []
    for _ in range(repeats):
        frame = draw(rng)
        made = [name for name in frame.columns if name.startswith("past")]
        # Lags of every predictor are offered too, so fewer make about ten candidates.
        plain = frame[["y", "t", *frame.columns[1 : 1 + 9 // (len(made) + 1)]]]
        both = _without_rows_needed(frame, time="t"), _without_rows_needed(plain, lags=len(made))
        found.append([each.signal.found for each in both])
    by_hand, offered = np.mean(found, axis=0)
    return by_hand, offered


def as_declared(name: str, repeats: int) -> float:
    """How often the default effective size of the mean is that of the declared table."""
    (draw, declared), rng = DECLARABLE[name], _rng(name)
    frames = (draw(rng) for _ in range(repeats))
    sizes = [[effective_size(each, "y", **how).ess for how in ({}, declared)] for each in frames]
    return float(np.isclose(*np.array(sizes, float).T).mean())


def left_alone(name: str, repeats: int) -> tuple[float, float]:
    """By the check, and by the effective size of the response's mean."""
    draw, rng = TO_LEAVE_ALONE[name], _rng(name)
    alone = [
        (not arrange(each, Settings("y")).plan.found, effective_size(each, "y").ess == len(each))
        for each in (draw(rng) for _ in range(repeats))
    ]
    by_check, by_mean = np.mean(alone, axis=0)
    return by_check, by_mean


@dataclass(frozen=True)
class Pilot:
    size: float  # its rows over the rows needed
    sufficient: bool
    factor: float  # estimated over true rows needed; infinite where it gives none
    covered: bool  # by the 80% range


def true_rows(scenario: Related, repeats: int = 600) -> int:
    rng = _rng(scenario.name)

    def shortfall(rows: int) -> float:
        sample = arrange(scenario.draw(rows, rng), scenario.settings)
        chosen = recommend(sample.procedure, sample.design, sample.units)
        intercept, *slopes = sample.design.unscaled(chosen.coefficients).tolist()
        return scenario.shortfall(intercept, dict(zip(sample.labels, slopes, strict=True)))

    return solve_rows(shortfall, start=400, repeats=repeats, fewest=8 * scenario.size + 20)


def pilots(
    scenario: Related, needed: int, repeats: int, sizes: Sequence[float] = SIZES
) -> list[Pilot]:
    rng, found = _rng(f"pilots of {scenario.name}"), []
    for size in np.repeat(sizes, repeats):
        report = Stages(scenario.draw(int(size * needed), rng), scenario.settings).report
        said = report.assessment.rows_needed
        factor = said.estimate / needed if said and said.estimate else np.inf
        covered = bool(said and said.low and said.low <= needed <= (said.high or np.inf))
        found.append(Pilot(size, report.verdict == "sufficient", factor, covered))
    return found


def related(scenario: Related, repeats: int) -> tuple[int, list[Pilot]]:
    needed = true_rows(scenario)
    return needed, pilots(scenario, needed, repeats)


def error_of(scenario: Related, rows: int, repeats: int) -> tuple[float, float]:
    """The mean expected error over the mean true one, and how often its interval covers."""
    rng, found = _rng(f"{rows} rows of {scenario.name}"), []
    for _ in range(repeats):
        report = Stages(scenario.draw(rows, rng), scenario.settings).report
        said, model = report.assessment.error, report.model
        true = scenario.error(model.intercept, model.coefficients)
        found.append((said.estimate, true, said.low <= true <= said.high))
    estimate, true, covered = np.mean(found, axis=0)
    return estimate / true, covered


def _slow_row(scenario: Related, repeats: int) -> list[str]:
    found = (error_of(scenario, rows, repeats) for rows in LENGTHS)
    return [scenario.name, *(f"{ratio:.2f}, {covered:.0%}" for ratio, covered in found)]


def summary(found: Sequence[Pilot]) -> tuple[float, float, float, float]:
    """Passed with at most half the rows and with four times them; median factor off; coverage.

    A pilot that gives no estimate counts as infinitely far off, and is left out of the coverage.
    """
    return (
        float(np.mean([pilot.sufficient for pilot in found if pilot.size <= 0.5])),
        float(np.mean([pilot.sufficient for pilot in found if pilot.size == 4])),
        float(np.median([max(pilot.factor, 1 / pilot.factor) for pilot in found])),
        float(np.mean([pilot.covered for pilot in found if np.isfinite(pilot.factor)])),
    )


def _print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(map(str, row)), "|")
    print(flush=True)


def _shares(values: Iterable[float]) -> list[str]:
    return [f"{value:.1%}" for value in values]


def _related_row(name: str, needed: object, found: Sequence[Pilot]) -> list[object]:
    half, four_times, factor, covered = summary(found)
    return [name, needed, *_shares([half, four_times]), f"{factor:.2f}", f"{covered:.0%}"]


_CLAIMED = "R² above 0.1 (≤ 7%)"
_RATES: dict[str, tuple[Callable[[str, int], Any], Collection[str], list[str]]] = {
    "unrelated": (
        unrelated,
        UNRELATED,
        ["no true relation", "found (≥ 95%)", '"sufficient" (≤ 3%)', _CLAIMED],
    ),
    "hard": (hard_to_see, HARD_TO_SEE, ["near-copies and few groups", _CLAIMED]),
    "past": (own_past, OWN_LAGS, ["signal found (≥ 90%)", "lags made by hand", "`lags`"]),
    "mean": (as_declared, DECLARABLE, ["effective size of a mean", "as if declared (≥ 95%)"]),
    "alone": (left_alone, TO_LEAVE_ALONE, ["left alone (≥ 95%)", "by the check", "for a mean"]),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=[*_RATES, "related", "slow"])
    parser.add_argument("--tuning", action="store_true", help="the scenarios that were tuned on")
    parser.add_argument("--repeats", type=int, default=200, help="a tenth for each size of pilot")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()

    def each(run: Callable[..., Any], items: Iterable[Any], repeats: int = options.repeats) -> Any:
        return Parallel(options.jobs)(delayed(run)(item, repeats) for item in items)

    for part, (measure, tables, header) in _RATES.items():
        if options.part in (None, part):
            rates = np.reshape(each(measure, tables), (len(tables), -1))
            named = [*zip(tables, rates, strict=True), ("**all**", rates.mean(axis=0))]
            _print_table(header, ([name, *_shares(shares)] for name, shares in named))
    if options.part in (None, "related"):
        scenarios = TUNING if options.tuning else REPORTED
        results = each(related, scenarios, max(options.repeats // 10, 1))
        rows = [_related_row(s.name, *result) for s, result in zip(scenarios, results, strict=True)]
        rows.append(_related_row("**all**", "", [pilot for _, found in results for pilot in found]))
        passed = ['"sufficient" at ½ or less (≤ 5%)', "at 4 times (≥ 90%)"]
        _print_table(
            ["true relation", "rows needed", *passed, "factor off (≤ 1.4)", "80% range covers"],
            rows,
        )
    if options.part in (None, "slow"):
        header = ["expected over true error, 90% interval covers", *(f"{n} rows" for n in LENGTHS)]
        _print_table(header, each(_slow_row, SLOW))


if __name__ == "__main__":
    main()
