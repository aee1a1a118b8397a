"""What gaps cost on real populations: python -m benchmarks.gaps excess | calibration"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from core import InputError, Settings, check
from core.sample.encoder import RowNotes
from core.sample.prepare import prepare
from core.validation.evaluate import recommend

from .calibration.tables import LIST, load
from .calibration.truth import solve_rows

ROWS = 4000  # that stand for a population
ROWS_PER_COLUMN = 15
# From the calibration study's list, the narrowest first.
TABLES = """MunExp CPSSW04 s3bbx economics_long CRSPday close_college cps1 jtrain98
    black_politicians DoctorContacts beauty wa_churn alcohol"""
_CALIBRATED = 8  # of them, as the true rows needed take long to find
SHARES = (0.02, 0.05, 0.10)
CAUSES = ("chance", "predictor")


@dataclass(frozen=True, eq=False)
class Population:
    name: str
    frame: pd.DataFrame  # its response is "y"

    def with_gaps(self, share: float, cause: str) -> "Population":
        """By "predictor", a gap's chance runs from 0 to thrice its mean with another's rank."""
        rng, x = np.random.default_rng(1), self.frame.drop(columns="y")
        chance = np.full(x.shape, share)
        if cause == "predictor":
            others = x.iloc[:, np.roll(np.arange(x.shape[1]), 1)]
            chance = others.rank(pct=True).to_numpy() ** 2
            chance *= share / chance.mean(axis=0)
        return Population(self.name, x.mask(rng.random(x.shape) < chance).assign(y=self.frame["y"]))

    @cached_property
    def design(self):
        return prepare(self.frame, Settings("y")).design

    @cached_property
    def floor(self) -> float:
        """The error of all terms, fitted to all rows."""
        x, y = self.design.x, self.design.y
        return np.mean((y - x @ np.linalg.lstsq(x, y, rcond=1e-9)[0]) ** 2) * self.design.error_unit

    @property
    def stake(self) -> float:
        return min(self.floor, self.frame["y"].var(ddof=0) - self.floor)

    def pilot(self, rows: int, seed) -> pd.DataFrame:
        drawn = np.random.default_rng(seed).integers(len(self.frame), size=rows)
        return self.frame.take(drawn).reset_index(drop=True)


def populations(count: int | None = None) -> Iterator[Population]:
    """In their rows that have no gap."""
    tables = pd.read_csv(LIST).set_index("item", drop=False)
    for table in tables.loc[TABLES.split()[:count]].itertuples():
        frame = load(table.package, table.item)
        whole = prepare(frame, Settings(table.response, gaps="drop", independent=True))
        rows = np.random.default_rng(0).permutation(np.sort(whole.positions))
        frame = frame.iloc[np.resize(rows, ROWS)].reset_index(drop=True)
        x = frame[list(whole.variables)].rename(columns={"y": "y_"})
        yield Population(table.item, x.assign(y=frame[table.response].astype(float)))


def excesses(pilot: pd.DataFrame, gaps: str, *tested: Population) -> list[float]:
    """Of the recommended model, without the rest of a check. No model at all predicts the mean."""
    try:
        sample = prepare(pilot, Settings("y", gaps=gaps))
    except InputError:
        return [((each.frame["y"] - pilot["y"].mean()) ** 2).mean() - each.floor for each in tested]
    model = recommend(sample.procedure, sample.design, sample.units)
    intercept, *slopes = sample.design.unscaled(model.coefficients)
    slopes = dict(zip(sample.labels, slopes, strict=True))
    terms = [term for term in sample.terms if any(slopes[label] for label in term.labels)]
    used, encoder = [slopes[label] for t in terms for label in t.labels], sample.encoder(terms)
    predicted = [intercept + encoder.encode(p.frame, RowNotes(ROWS), None) @ used for p in tested]
    return [
        ((p.frame["y"] - f) ** 2).mean() - p.floor for p, f in zip(tested, predicted, strict=True)
    ]


def excess_study(repeats: int) -> None:
    """The same rows are drawn with and without gaps, so each ratio is a paired one."""
    records = []
    for whole in populations():
        rows = ROWS_PER_COLUMN * max(whole.design.x.shape[1] - 1, 4)

        def mean(source: Population, gaps: str, *tested: Population, rows: int = rows):
            pilots = (source.pilot(rows, seed) for seed in range(repeats))
            return np.mean([excesses(pilot, gaps, *tested) for pilot in pilots], axis=0)

        (plain,) = mean(whole, "fill", whole)
        for cause in CAUSES:
            for share in SHARES:
                holed = whole.with_gaps(share, cause)
                on_whole, on_holed = mean(holed, "fill", whole, holed) / plain
                (dropped,) = mean(holed, "drop", whole) / plain
                records.append(
                    {"table": whole.name, "cause": cause, "share": share, "drop": dropped}
                    | {"fill": on_whole, "fill, new rows have gaps": on_holed}
                    | {"the same, as a shortfall": on_holed * whole.stake / holed.stake}
                )
    table = pd.DataFrame(records)
    print(table[table["share"] == SHARES[-1]].round(2).to_string(index=False))
    ratios = table.drop(columns="table").groupby(["cause", "share"])
    print(ratios.agg(["median", "max"]).round(2).to_string())


def calibration_study(repeats: int) -> None:
    records = []
    for whole in populations(_CALIBRATED):
        cases = {"none": whole} | {cause: whole.with_gaps(SHARES[-1], cause) for cause in CAUSES}
        for cause, population in cases.items():
            records += [{"gaps": cause} | each for each in _pilots(population, repeats)]
    print(_figures(pd.DataFrame(records)))


def _figures(table: pd.DataFrame) -> str:
    figures = {}
    for cause, some in table.groupby("gaps", sort=False):
        errors = some.groupby("table")[["error", "true error"]].mean()
        ratio = np.log(some["estimate"].astype(float) / some["needed"])
        enough = (some["verdict"] == "sufficient").groupby(some["multiple"]).mean()
        figures[cause] = {
            "pilots": len(some),
            "expected error over the true one": (errors["error"] / errors["true error"]).median(),
            "its 90% interval covers": some["error covered"].mean(),
            "rows needed over the true number": np.exp(ratio.median()),
            "rows needed is off by a factor of": np.exp(ratio.abs().fillna(np.inf).median()),
            "its 80% range covers": some["range covers"].dropna().mean(),
            "sufficient at half the rows": enough[0.5],
            "sufficient at twice the rows": enough[2],
            "90% predictions cover, whole rows": some["whole covered"].mean(),
            "90% predictions cover, rows with gaps": some["holed covered"].mean(),
        }
    return pd.DataFrame(figures).astype(float).round(3).to_string()


def _pilots(population: Population, repeats: int) -> Iterator[dict[str, object]]:
    rng, y = np.random.default_rng(2), population.frame["y"]
    holed = population.frame.isna().any(axis=1)

    def shortfall(rows: int) -> float:
        return excesses(population.pilot(rows, rng), "fill", population)[0] / population.stake

    needed = solve_rows(shortfall, repeats=120)
    for multiple in (0.5, 1, 2):
        for _ in range(repeats):
            pilot = population.pilot(max(round(needed * multiple), 12), rng)
            report = check(pilot, "y", independent=True)
            found, error = report.assessment.rows_needed, report.assessment.error
            predicted = report.predict(population.frame)
            true = ((y - predicted["prediction"]) ** 2).mean()
            inside = y.between(predicted["low"], predicted["high"])
            yield {
                "table": population.name,
                "multiple": multiple,
                "needed": needed,
                "verdict": report.verdict,
                "estimate": found and found.estimate,
                "range covers": found and found.low <= needed <= (found.high or np.inf),
                "error": error.estimate,
                "true error": true,
                "error covered": error.low <= true <= error.high,
                "whole covered": inside[~holed].mean(),
                "holed covered": inside[holed].mean(),
            }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=["excess", "calibration"])
    parser.add_argument("--repeats", type=int, help="pilots of each kind; default: 40, or 4")
    options = parser.parse_args()
    if options.study == "excess":
        excess_study(options.repeats or 40)
    else:
        calibration_study(options.repeats or 4)
