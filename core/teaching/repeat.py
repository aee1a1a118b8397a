"""Running an experiment on many samples, with the same result on any number of workers."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from ..errors import InputError
from ..progress import Progress, silent
from ..sample.simulate import LIMITS, Simulation

T = TypeVar("T")

MAX_REPEATS = 100_000


def replicas(simulation: Simulation, repeats: int) -> list[Simulation]:
    """The recipe with seeds drawn from its own. A longer list begins with the shorter one."""
    if not 1 <= repeats <= MAX_REPEATS:
        raise InputError(f"A study takes from 1 to {MAX_REPEATS:,} repeats, not {repeats:,}.")
    seeds = np.random.default_rng(simulation.seed).integers(int(LIMITS["seed"][1]), size=repeats)
    return [replace(simulation, seed=seed) for seed in seeds.tolist()]


def run_each(
    experiment: Callable[[Simulation], T],
    simulations: Sequence[Simulation],
    jobs: int | None = None,
    progress: Progress = silent,
) -> list[T]:
    """The results, in order. `jobs` is joblib's `n_jobs`; None obeys `joblib.parallel_config`."""
    from joblib import Parallel, delayed

    results = []
    tasks = (delayed(experiment)(simulation) for simulation in simulations)
    for result in Parallel(n_jobs=jobs, return_as="generator")(tasks):
        results.append(result)
        done, count = len(results), len(simulations)
        progress(f"Sample {done:,} of {count:,}", done / count)
    return results
