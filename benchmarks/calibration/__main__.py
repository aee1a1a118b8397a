"""Print the calibration tables: python -m benchmarks.calibration [--procedure NAME] [--tuning]."""

import argparse
from dataclasses import replace

import pandas as pd
from joblib import Parallel, delayed

from core.models.procedures import PROCEDURES

from . import measures
from .measures import mean_of, median_factor, sufficient
from .populations import Known, Real
from .scenarios import NOISE, REPORTED, TUNING
from .study import CACHE, first_looks, noise_verdicts, pilots
from .truth import truth_of


def _run(population: Known, repeats: int, procedure: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    population = replace(population)  # a copy, so that its tables are let go afterwards
    truth = truth_of(population, procedure, 120 * min(repeats, 10))
    real, wide = isinstance(population, Real), population.is_wide
    # Wide tables cost far more, and simulated populations are many and alike.
    count = repeats if real and not wide else -(-repeats // 2)
    found = pd.DataFrame(pilots(population, truth, count, procedure, reseeded=count // 2))
    looks = first_looks(population, repeats, procedure) if real and wide else ()
    print(f"{population.name}: {truth.rows_needed:,} rows", flush=True)
    return found, pd.DataFrame(looks)


def _column(records: pd.DataFrame) -> dict[str, str]:
    rules, each = ("ten per parameter", "Green", "Riley"), records.groupby("population")
    bias = measures.bias_by_size(records)

    def count(column: str) -> str:
        tried = records.get(column, pd.Series()).dropna()
        return f"{tried.sum():.0f} of {len(tried)}"

    def shares(*values: float, sign: str = "") -> str:
        return ", ".join(f"{value:{sign}.1%}" for value in values)

    return {
        "populations, pilots": f"{len(each)}, {len(records):,}",
        '"sufficient" with at most half the rows needed': shares(sufficient(records, 0.25, 0.5)),
        "… in the worst population": shares(each.apply(sufficient, 0.25, 0.5).max()),
        '"sufficient" with twice, four times': shares(*(sufficient(records, m) for m in (2, 4))),
        "rows needed: median factor off": f"{median_factor(records):.2f}",
        "… with 200 candidates": f"{median_factor(records[records['candidates'] == 200]):.2f}",
        "… by " + ", ".join(rules): ", ".join(f"{median_factor(records, r):.2f}" for r in rules),
        "its 80% range covers": shares(measures.range_covers(records)),
        "the range for `acceptable_error` covers": shares(mean_of(records, "acceptable covered")),
        "`error_at` twice, four times the rows: bias": shares(
            *(mean_of(records, f"error at {times}") - 1 for times in (2, 4)), sign="+"
        ),
        "expected error: bias at 30, 50, 100, 300 rows": shares(*bias.values(), sign="+"),
        "its 90% interval covers": shares(measures.interval_covers(records)),
        "… in the population where it covers least": shares(
            each.apply(measures.interval_covers).min()
        ),
        "regret of K1, of the F test": shares(
            mean_of(records, "regret"), mean_of(records, "F-test regret")
        ),
        "another row order changed the answer": count("order mattered"),
        "another seed changed the verdict": count("seed changed"),
        '… between "sufficient" and "insufficient"': count("seed flipped"),
    }


def print_tables(records: pd.DataFrame, looks: pd.DataFrame) -> None:
    real, wide = records["real"], records["wide"]
    parts = {"simulated": ~real, "real": real, "narrow": real & ~wide, "wide": real & wide}
    columns = [_column(records[part]) for part in parts.values()]
    print(f"\n| measure | {' | '.join(parts)} |\n{'|---' * (len(parts) + 1)}|")
    for measure in columns[0]:
        print(f"| {measure} | {' | '.join(column[measure] for column in columns)} |")

    print('\n| table | rows needed | factor off | range covers | "sufficient" at half, twice |')
    print("|---|---|---|---|---|")
    for name, own in records[real].groupby("population", sort=False):
        passed = f"{sufficient(own, 0.25, 0.5):.0%}, {sufficient(own, 2):.0%}"
        right = f"{median_factor(own):.2f} | {measures.range_covers(own):.0%}"
        print(f"| {name} | {own['needed'].iloc[0]:,} | {right} | {passed} |")

    looks = looks.dropna()
    under, open_ended = looks["high"] < looks["whole low"], looks["high"] > 1e15
    holds = looks["whole"].between(looks["low"], looks["high"])
    print(
        f"\nOf {len(looks)} first looks at a wide table that give a range, {under.mean():.1%} have "
        f"their top under the whole table's bottom, {holds.mean():.1%} hold its estimate, and "
        f'{open_ended.mean():.1%} say "at least".'
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true", help="use the tuning populations")
    parser.add_argument("--repeats", type=int, default=10, help="pilots per narrow table and size")
    parser.add_argument("--procedure", choices=PROCEDURES, default="forward")
    parser.add_argument("--jobs", type=int, default=-1, help="processes; default: one to a core")
    options = parser.parse_args()
    parallel, procedure = Parallel(options.jobs), options.procedure
    populations = TUNING if options.tuning else REPORTED
    found = parallel(delayed(_run)(each, options.repeats, procedure) for each in populations)
    records, looks = (pd.concat(parts, ignore_index=True) for parts in zip(*found, strict=True))
    CACHE.mkdir(exist_ok=True)
    kind = "tuning" if options.tuning else "reported"
    records.to_csv(CACHE / f"{kind}-{procedure}.csv", index=False)  # for the fit, or a closer look
    looks.to_csv(CACHE / f"first-looks-{kind}-{procedure}.csv", index=False)
    print_tables(records, looks)
    if procedure != "forward":  # the test for signal is the same for all
        return

    print('\n| pure noise | rows | "no signal" | "sufficient" |\n|---|---|---|---|')
    repeats = 10 * options.repeats
    verdicts = parallel(delayed(noise_verdicts)(each, rows, repeats) for each, rows in NOISE)
    for (each, rows), said in zip(NOISE, verdicts, strict=True):
        kind = f"{each.candidates} {each.predictors} candidates, {each.noise} noise"
        shares = f"{said.count('no signal') / repeats:.1%} | {said.count('sufficient')}"
        print(f"| {kind} | {rows:,} | {shares} of {repeats} |")


if __name__ == "__main__":
    main()
