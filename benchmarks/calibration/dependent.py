"""Is the verdict right when rows are grouped, serial, copied or weighted?

python -m benchmarks.calibration.dependent [--part unrelated|alone|related|slow] [--tuning]
"""

import argparse
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from joblib import Parallel, delayed

from core import Settings, check
from core.check import Stages, arrange
from core.sample.sample import Sample

from .dependent_scenarios import REPORTED, SLOW, TO_LEAVE_ALONE, TUNING, UNRELATED, Related
from .truth import recommended_model, solve_rows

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


def left_alone(name: str, repeats: int) -> float:
    draw, rng = TO_LEAVE_ALONE[name], _rng(name)
    plans = [arrange(draw(rng), Settings("y")).plan for _ in range(repeats)]
    return float(np.mean([not plan.found for plan in plans]))


@dataclass(frozen=True)
class Pilot:
    size: float  # its rows over the rows needed
    sufficient: bool
    factor: float  # estimated over true rows needed; infinite where it gives none
    covered: bool  # by the 80% range


def true_rows(scenario: Related, repeats: int = 600) -> int:
    rng = _rng(scenario.name)

    def shortfall(rows: int) -> float:
        return scenario.shortfall(recommended_model(scenario.draw(rows, rng), scenario.settings))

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
        said, true = report.assessment.error, scenario.error(report.model)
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", choices=["unrelated", "alone", "related", "slow"])
    parser.add_argument("--tuning", action="store_true", help="the scenarios that were tuned on")
    parser.add_argument("--repeats", type=int, default=200, help="a tenth for each size of pilot")
    parser.add_argument("--jobs", type=int, default=2)
    options = parser.parse_args()

    def each(run: Callable[..., Any], items: Iterable[Any], repeats: int = options.repeats) -> Any:
        return Parallel(options.jobs)(delayed(run)(item, repeats) for item in items)

    if options.part in (None, "unrelated"):
        rates = each(unrelated, UNRELATED)
        named = [*zip(UNRELATED, rates, strict=True), ("**all**", np.mean(rates, axis=0))]
        _print_table(
            ["no true relation", "found (≥ 95%)", '"sufficient" (≤ 3%)', "R² above 0.1 (≤ 7%)"],
            ([name, *_shares(shares)] for name, shares in named),
        )
    if options.part in (None, "alone"):
        shares = _shares(each(left_alone, TO_LEAVE_ALONE))
        _print_table(
            ["not dependent", "left alone (≥ 95%)"], zip(TO_LEAVE_ALONE, shares, strict=True)
        )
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
