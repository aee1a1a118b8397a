"""The verdict for yes/no responses: python -m benchmarks.calibration.yes_no [--tuning].

Each population is a table of rows, drawn from with replacement. Its floor is the Brier score of
the logistic model fitted to all of them.
"""

import argparse
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from scipy.optimize import brentq
from scipy.stats import rankdata

from core import InputError, Settings, check
from core.logistic import chance
from core.models.final import FinalFit
from core.models.procedures import FORWARD
from core.sample.prepare import prepare
from core.sample.units import Units
from core.sufficiency.population import Population

from ..speed.timing import heading, row
from .populations import Rows
from .study import CACHE, signs_of
from .tables import load
from .truth import solve_rows

MULTIPLES = (0.25, 0.5, 1, 2, 4)
_MOST_ROWS = 12_000


class YesNo(Population):
    name: str
    frame: pd.DataFrame  # its response is "y"

    @cached_property
    def sample(self):
        return prepare(self.frame, Settings("y", independent=True))

    @cached_property
    def floor(self) -> float:
        design = self.sample.design
        best = FinalFit.of(design, np.arange(design.x.shape[1])).coefficients
        return float(np.mean(design.family.residuals(best, design.columns) ** 2))

    @property
    def variance(self) -> float:
        return float(self.sample.response.var())

    def draw(self, rows, rng):
        design = self.sample.design
        columns = design.columns[rng.integers(design.rows, size=round(rows))]
        return Rows(replace(design, columns=columns), Units.rows(len(columns)))

    def excess_loss(self, draw, model) -> float:
        design = self.sample.design
        left = design.family.residuals(model.coefficients, design.columns)
        return float(np.mean(left**2)) - self.floor


@dataclass(frozen=True)
class Simulated(YesNo):
    pattern: str
    candidates: int
    slope: float  # the SD of the true log odds
    prevalence: float
    correlation: float = 0.0

    @property
    def name(self) -> str:
        return f"{self.pattern} {self.candidates}, slope {self.slope}"

    @cached_property
    def frame(self) -> pd.DataFrame:
        rng, rank, rows = np.random.default_rng(self.candidates), np.arange(self.candidates), 40_000
        x = rng.normal(size=(rows, len(rank))) * (1 - self.correlation) ** 0.5
        x += rng.normal(size=(rows, 1)) * self.correlation**0.5
        sizes = {"sparse": rank < 3, "tapering": 1 / (rank + 1), "dense": 1.0}[self.pattern]
        signal = x @ (sizes * np.where(rank % 3 == 2, -1.0, 1.0))
        signal *= self.slope / signal.std()
        shift = brentq(lambda a: chance(a + signal).mean() - self.prevalence, -30, 30)
        return pd.DataFrame(x).add_prefix("x").assign(y=rng.random(rows) < chance(shift + signal))


@dataclass(frozen=True)
class Real(YesNo):
    package: str
    item: str
    response: str
    leave_out: str = ""
    top: float | None = None  # the event is to be in this share of the highest values

    @property
    def name(self) -> str:
        return f"{self.item}, {self.response}"

    @cached_property
    def frame(self) -> pd.DataFrame:
        frame = load(self.package, self.item).drop(columns=self.leave_out.split()).dropna()
        frame = frame.sample(min(len(frame), _MOST_ROWS), random_state=0).reset_index(drop=True)
        y = frame.pop(self.response)
        frame = frame.astype(dict.fromkeys(frame.select_dtypes(exclude="number"), "category"))
        return frame.assign(
            y=y > y.quantile(1 - self.top) if self.top else y == y.value_counts().idxmin()
        )


TUNING = [
    Simulated("sparse", 12, 1.2, 0.3),
    Simulated("tapering", 8, 2.0, 0.05, 0.3),
    Simulated("dense", 6, 0.8, 0.5),
    Real("AER", "SwissLabor", "participation"),
    Real("carData", "TitanicSurvival", "survived"),
    Real("AER", "CollegeDistance", "income"),
    Real("AER", "NMES1988", "medicaid"),
    Real("AER", "DoctorVisits", "freepoor"),
    Real("wooldridge", "k401ksubs", "pira"),
    Real("carData", "Mroz", "lfp"),
]
REPORTED = [
    Simulated("sparse", 10, 1.5, 0.5),
    Simulated("sparse", 30, 2.5, 0.1, 0.3),
    Simulated("tapering", 15, 1.0, 0.2),
    Simulated("tapering", 5, 2.0, 0.02),
    Simulated("dense", 10, 1.5, 0.3, 0.3),
    Simulated("dense", 20, 3.0, 0.4),
    Real("AER", "CPS1988", "wage", top=0.02),
    Real("ISLR", "Default", "default"),
    Real("AER", "HMDA", "deny"),
    Real("carData", "Arrests", "released"),
    Real("AER", "HealthInsurance", "insurance"),
    Real("AER", "SmokeBan", "smoker"),
    Real("modeldata", "wa_churn", "churn"),
    Real("modeldata", "credit_data", "Status"),
    Real("carData", "Wells", "switch"),
    Real("Ecdat", "Computers", "cd"),
]


def auc(chances: np.ndarray, events: np.ndarray) -> float:
    count = events.sum()
    return float((rankdata(chances)[events].mean() - (count + 1) / 2) / (len(events) - count))


def true_rows_needed(population: YesNo, repeats: int = 600) -> int:
    rng = np.random.default_rng(1)

    def shortfall(rows: int) -> float:
        return population.rehearse(FORWARD, rows, rng) / population.stake

    return solve_rows(shortfall, start=600, repeats=repeats, fewest=40)


def pilots(population: YesNo, needed: int, repeats: int) -> Iterator[dict[str, Any]]:
    frame, rng = population.frame, np.random.default_rng(zlib.crc32(population.name.encode()))
    for multiple in np.repeat(MULTIPLES, repeats):
        pilot = frame.take(rng.integers(len(frame), size=round(needed * multiple)))
        try:
            report = check(pilot, "y", independent=True)
        except InputError:  # no event at all
            continue
        rows, held_out = report.assessment.rows_needed, report.diagnostics.discrimination
        rules, error = report.diagnostics.opinions, report.assessment.error
        chances, events = report.predict(frame).prediction.to_numpy(), frame["y"].to_numpy()
        true_auc, brier = auc(chances, events), np.mean((chances - events) ** 2)
        yield {
            "population": population.name,
            "real": isinstance(population, Real),
            "prevalence": events.mean(),
            "needed": needed,
            "multiple": multiple,
            "rows": len(pilot),
            "weight": 1 / repeats,
            "verdict": report.verdict,
            **signs_of(report.assessment),
            **{end: getattr(rows, end, np.nan) for end in ("estimate", "low", "high")},
            "Riley": rules.riley.rows if rules.riley else np.nan,
            "ten events": rules.ten_per_parameter,
            "AUC bias": held_out.auc.estimate - true_auc if held_out else np.nan,
            "AUC covered": held_out and held_out.auc.low <= true_auc <= held_out.auc.high,
            "Brier covered": error.low <= brier <= error.high,
        }


def figures(records: pd.DataFrame) -> dict[str, float]:
    """A pilot that gives no figure counts as infinitely far off, and not towards the coverage."""

    def factor(column: str) -> float:
        off = np.abs(np.log(records[column].astype(float) / records["needed"])).fillna(np.inf)
        return float(np.exp(np.quantile(off, 0.5, method="inverted_cdf")))

    sufficient, answered = records["verdict"] == "sufficient", records.dropna(subset="estimate")
    high = answered["high"].astype(float).fillna(np.inf)
    return {
        '"sufficient" at half or less': sufficient[records["multiple"] <= 0.5].mean(),
        '"sufficient" at twice': sufficient[records["multiple"] == 2].mean(),
        "factor off": factor("estimate"),
        "Riley's": factor("Riley"),
        "ten events'": factor("ten events"),
        "80% range covers": answered["needed"].between(answered["low"], high).mean(),
        "AUC bias": records["AUC bias"].mean(),
        "its 90% interval covers": records["AUC covered"].dropna().mean(),
        "the Brier score's covers": records["Brier covered"].mean(),
    }


def no_signal_share(rows: int, candidates: int, prevalence: float, repeats: int) -> float:
    rng, verdicts = np.random.default_rng(rows), []
    for _ in range(repeats):
        frame = pd.DataFrame(rng.normal(size=(rows, candidates))).add_prefix("x")
        verdicts.append(check(frame.assign(y=rng.random(rows) < prevalence), "y").verdict)
    return verdicts.count("no signal") / repeats


def _run(population: YesNo, repeats: int) -> pd.DataFrame:
    return pd.DataFrame(pilots(population, true_rows_needed(population), repeats))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true", help="use the tuning populations")
    parser.add_argument("--repeats", type=int, default=10, help="pilots per population and size")
    parser.add_argument("--jobs", type=int, default=-1)
    options = parser.parse_args()
    populations = TUNING if options.tuning else REPORTED
    run = Parallel(options.jobs)
    records = pd.concat(run(delayed(_run)(each, options.repeats) for each in populations))
    CACHE.mkdir(exist_ok=True)
    records.to_csv(CACHE / f"{'tuning' if options.tuning else 'reported'}-yes-no.csv", index=False)
    parts = {"simulated": records[~records["real"]], "real": records[records["real"]]}
    for name, part in records.groupby("population", sort=False):
        parts[f"{name} ({part['prevalence'].iloc[0]:.0%}, {part['needed'].iloc[0]:,})"] = part
    heading("population (events, rows needed)", *figures(records))
    for name, part in parts.items():
        row(name, *(f"{value:.3f}" for value in figures(part).values()))
    if not options.tuning:
        heading("pure noise: rows, candidates, events", '"no signal"')
        for case in ((60, 20, 0.5), (300, 10, 0.1), (1500, 8, 0.02)):
            row(", ".join(map(str, case)), f"{no_signal_share(*case, 10 * options.repeats):.0%}")


if __name__ == "__main__":
    from . import yes_no  # workers can rebuild the populations only under that name

    yes_no.main()
