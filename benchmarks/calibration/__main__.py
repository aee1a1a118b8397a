"""Print the calibration table: python -m benchmarks.calibration [--tuning] [--repeats N]."""

import argparse

import pandas as pd
from joblib import Parallel, delayed

from core.models.procedures import PROCEDURES

from .populations import CACHE, Known
from .scenarios import NOISE, REPORTED, TUNING
from .study import bias_by_size, figures, median_factor, noise_verdicts, pilots
from .truth import true_rows_needed


def _run(population: Known, repeats: int, procedure: str) -> pd.DataFrame:
    needed = true_rows_needed(population, procedure=procedure)
    return pd.DataFrame(pilots(population, needed, repeats, procedure=procedure))


def _column(records: pd.DataFrame) -> dict[str, str]:
    found, sized = figures(records), records[records["multiple"].notna()]
    wide = sized[sized["candidates"] == 200]
    rules = ("ten per parameter", "Green", "Riley")
    worst = records.groupby("population")["error covered"].mean().min()
    bias = bias_by_size(records)
    tried = f"of {found['tried for stability']:.0f}"
    return {
        "populations, pilots": f"{records['population'].nunique()}, {len(records):,}",
        '"sufficient" with at most half the rows needed': f"{found['sufficient at half']:.1%}",
        '"sufficient" with twice the rows needed': f"{found['sufficient at twice']:.1%}",
        '"sufficient" with four times': f"{found['sufficient at four times']:.1%}",
        "rows needed: median factor off": f"{found['factor']:.2f}",
        "… with 200 candidates": f"{median_factor(wide):.2f}" if len(wide) else "",
        "… by " + ", ".join(rules): ", ".join(f"{median_factor(sized, r):.2f}" for r in rules),
        "its 80% range covers": f"{found['range covers']:.1%}",
        f"expected error: bias at {', '.join(map(str, bias))} rows": ", ".join(
            f"{value:+.1%}" for value in bias.values()
        ),
        "its 90% interval covers": f"{found['interval covers']:.1%}",
        "… in the worst population": f"{worst:.1%}",
        "regret of K1, of the F test": f"{found['regret']:.1%}, {found['F-test regret']:.1%}",
        "another row order changed the answer": f"{found['order mattered']:.0f} {tried}",
        "another seed flipped the verdict": f"{found['seed flipped']:.0f} {tried}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning", action="store_true", help="use the tuning populations")
    parser.add_argument("--repeats", type=int, default=20, help="pilots per population and size")
    parser.add_argument("--procedure", choices=PROCEDURES, default="forward")
    options = parser.parse_args()
    parallel = Parallel(n_jobs=-1)
    populations = TUNING if options.tuning else REPORTED
    records = pd.concat(
        parallel(delayed(_run)(each, options.repeats, options.procedure) for each in populations)
    )
    CACHE.mkdir(exist_ok=True)
    records.to_csv(CACHE / "pilots.csv", index=False)  # for a closer look

    simulated, real = _column(records[~records["real"]]), _column(records[records["real"]])
    print("| measure | simulated | real |\n|---|---|---|")
    for measure in simulated:
        print(f"| {measure} | {simulated[measure]} | {real[measure]} |")

    print('\n| pure noise | rows | "no signal" | "sufficient" |\n|---|---|---|---|')
    repeats = 15 * options.repeats
    verdicts = parallel(delayed(noise_verdicts)(each, rows, repeats) for each, rows in NOISE)
    for (each, rows), found in zip(NOISE, verdicts, strict=True):
        kind = f"{each.candidates} {each.predictors} candidates, {each.noise} noise"
        shares = f"{found.count('no signal') / repeats:.1%} | {found.count('sufficient')}"
        print(f"| {kind} | {rows:,} | {shares} of {repeats} |")


if __name__ == "__main__":
    main()
