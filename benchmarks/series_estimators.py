"""Which estimator of a series' effective size to quote, and how often its range holds.

    python -m benchmarks.series_estimators [--repeats 100]

Each process is a sum of ARMA parts, so its true effective size is known exactly.
"""

import argparse

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from core import effective_size
from core.rows.autoregression import autocorrelations

# Each part is (moving-average coefficients, autoregressive polynomial).
PROCESSES = {
    "independent": [([1], [1])],
    "AR(1) -0.3": [([1], [1, 0.3])],
    "AR(1) 0.3": [([1], [1, -0.3])],
    "AR(1) 0.6": [([1], [1, -0.6])],
    "AR(1) 0.9": [([1], [1, -0.9])],
    "moving average of 5": [([1] * 5, [1])],
    "damped cycle": [([1], [1, -1.2, 0.6])],
    "ARMA(1, 1)": [([1, -0.4], [1, -0.8])],
    "slow drift under noise": [([0.3], [1, -0.95]), ([1], [1])],
}
LENGTHS = (30, 100, 300, 1000, 5000)
BURN_IN = 500
QUOTED = "lower of the first two (quoted)"


def true_ess(parts, n):
    covariances = np.zeros(n)
    for top, bottom in parts:
        response = lfilter(top, bottom, np.eye(1, n + BURN_IN)[0])
        covariances += np.correlate(response, response, "full")[len(response) - 1 :][:n]
    return n * n * covariances[0] / (2 * (n - np.arange(n)) @ covariances - n * covariances[0])


def draw(parts, n, rng):
    return sum(lfilter(*part, rng.normal(size=n + BURN_IN))[BURN_IN:] for part in parts)


def measure(values):
    return effective_size(pd.DataFrame({"y": values}), "y")


def stationary_trials(repeats, rng):
    for process, parts in PROCESSES.items():
        for n in LENGTHS:
            truth = true_ess(parts, n)
            for _ in range(repeats):
                values = draw(parts, n, rng)
                result, lag1 = measure(values), autocorrelations(values, 1)[1]
                low, high = result.likely_range or (np.nan, np.nan)
                yield {
                    "process": process,
                    "n": n,
                    "truth": truth,
                    "mean in sd": abs(values.mean()) / values.std(ddof=1),
                    "in range": float(low <= truth <= high) if result.likely_range else np.nan,
                    "called a trend": result.caution == "trend",
                    "called too short": result.caution == "too short",
                    "autoregressive": result.estimates["autoregressive"],
                    "Geyer": result.estimates["geyer"],
                    "Geyer, split halves": result.estimates["mean"],
                    "lag 1 alone": n * (1 - lag1) / (1 + lag1),
                    QUOTED: result.ess,
                }


def score(trials, estimator):
    error = np.log(trials[estimator] / trials["truth"])
    return {
        "factor off (rms)": np.exp(np.sqrt((error**2).mean())),
        "bias (factor)": np.exp(error.mean()),
        "over 1.5 times too high": (error > np.log(1.5)).mean(),
        "95% interval covers": (trials["mean in sd"] < 1.96 / np.sqrt(trials[estimator])).mean(),
    }


def drifting_trials(repeats, rng):
    """Series that have no effective size worth quoting, and should be flagged."""
    for n in LENGTHS[1:4]:
        for _ in range(repeats):
            noise = rng.normal(size=n)
            series = {
                "random walk": noise.cumsum(),
                "random walk with drift": (noise + 0.3).cumsum(),
                "line rising 2 sd, plus noise": noise + np.linspace(0, 2, n),
            }
            for process, values in series.items():
                caution = measure(values).caution
                yield {"process": process, "trend": caution == "trend", "flagged": bool(caution)}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--repeats", type=int, default=100)
    repeats, rng = parser.parse_args().repeats, np.random.default_rng(2027)
    trials = pd.DataFrame(stationary_trials(repeats, rng))
    estimators = ["autoregressive", "Geyer", "Geyer, split halves", "lag 1 alone", QUOTED]
    flags = ["in range", "called a trend", "called too short"]
    print(f"{len(trials):,} stationary series")
    for table in (
        pd.DataFrame({estimator: score(trials, estimator) for estimator in estimators}).T,
        trials[flags].mean(),
        trials.groupby("process", sort=False)[flags].mean(),
        trials.groupby("n")[flags].mean(),
        pd.DataFrame(drifting_trials(repeats, rng)).groupby("process").mean(),
    ):
        print(f"\n{table.round(3).to_string()}")


if __name__ == "__main__":
    main()
