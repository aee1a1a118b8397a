"""The ways to choose the number of terms, compared over many samples.

Each method picks a k on the whole sample's forward path, and claims an error for it. The model
with that k is then scored against the truth.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import InputError
from ..family import Logistic
from ..progress import Progress, silent
from ..sample.simulate import Simulation, population, simulate
from ..teaching.marking import Marked, mark
from ..teaching.repeat import replicas, run_each
from ..validation.trace import press

METHODS = {
    "split": "Algorithm 1: split",
    "cross_validation": "Algorithm 2: leave one out",
    "subsample": "Algorithm 3: sub-sample",
    "paper_subsample": "Algorithm 3: D2 alone",
    "press": "Fixed-order PRESS",
    "f_test": "F test",
    "best": "Best in hindsight",
}


@dataclass(frozen=True, eq=False)
class Outcomes:
    """One method's results, with an entry for each sample."""

    k1: Floats
    claimed: Floats  # the error that the method reports: S1, or the residual mean square
    true: Floats
    garbage: Floats

    @property
    def bias(self) -> float:
        """Mean claimed error over mean true error, less 1. Below 0 the method flatters itself."""
        return float(self.claimed.mean() / self.true.mean() - 1)


@dataclass(frozen=True, eq=False)
class Comparison:
    simulation: Simulation
    outcomes: dict[str, Outcomes]  # by the keys of METHODS

    @property
    def repeats(self) -> int:
        return len(self.outcomes["best"].k1)

    @property
    def floor(self) -> float:
        return population(self.simulation).floor

    def regret(self, method: str) -> float:
        """How far the method's mean true error exceeds that of the best k on each path."""
        return float(self.outcomes[method].true.mean() / self.outcomes["best"].true.mean() - 1)

    def table(self) -> pd.DataFrame:
        """A row for each method."""
        rows = {
            METHODS[method]: {
                "k1_mean": found.k1.mean(),
                "k1_low": np.quantile(found.k1, 0.1, method="nearest"),
                "k1_high": np.quantile(found.k1, 0.9, method="nearest"),
                "garbage": found.garbage.mean(),
                "claimed": found.claimed.mean(),
                "true": found.true.mean(),
                "bias": found.bias,
                "regret": self.regret(method),
            }
            for method, found in self.outcomes.items()
        }
        return pd.DataFrame.from_dict(rows, orient="index")


def compare_methods(
    simulation: Simulation,
    repeats: int = 200,
    *,
    jobs: int | None = None,
    progress: Progress = silent,
) -> Comparison:
    """Run every method on the same `repeats` samples, less any that have only one outcome."""
    drawn = run_each(_one_sample, replicas(simulation, repeats), jobs, progress)
    if not len(results := np.array([one for one in drawn if one])):
        raise InputError("No sample held both outcomes. Raise the rows or the prevalence.")
    outcomes = {method: Outcomes(*results[:, row].T) for row, method in enumerate(METHODS)}
    return Comparison(simulation, outcomes)


def choices(marked: Marked) -> dict[str, tuple[int, float]]:
    """Each method's k, and the error that it claims."""
    sample, curves, path = marked.sample, marked.curves, marked.curves.path
    split, loo, third = curves.split, curves.cross_validation, curves.subsample
    fixed_order = _fixed_order(marked)
    f_test = min(curves.f_test_terms, path.steps)
    left = sample.design.family.residuals(path.coefficients(f_test)[-1], sample.design.columns)
    spare_rows = max(sample.rows - path.ranks[f_test], 1)
    return {
        "split": (split.k1, split.s1) if split else (0, curves.in_sample.baseline),
        "cross_validation": (loo.k1, loo.s1),
        "subsample": (third.k1, third.s1),
        "paper_subsample": (third.paper_k1, third.paper_s1),
        "press": (int(fixed_order.argmin()), float(fixed_order.min())),
        "f_test": (f_test, float(left @ left * sample.design.error_unit / spare_rows)),
        "best": (int(marked.models.true_error.argmin()), float(marked.models.true_error.min())),
    }


def _fixed_order(marked: Marked) -> Floats:
    """PRESS. A logistic model leaves each row out by one Newton step."""
    design, path = marked.sample.design, marked.curves.path
    if not isinstance(family := design.family, Logistic):
        return press(marked.sample, marked.curves)
    ranks = path.ranks[: marked.curves.max_terms + 1]
    solver, log_odds = family.solver(design.columns, path.pivots[: ranks[-1]]), []
    for rank in ranks:
        solver.fit(solver.prior[:rank])
        log_odds.append(solver.left_out())
    error: Floats = (family.residuals_at(np.array(log_odds), design.columns) ** 2).mean(axis=1)
    return error


def _one_sample(simulation: Simulation) -> list[tuple[float, ...]]:
    if simulation.prevalence and simulate(simulation).frame["y"].nunique() < 2:
        return []
    marked = mark(simulation)
    models, chosen = marked.models, choices(marked)
    return [
        (k, claimed, models.true_error[k], models.garbage(k))
        for k, claimed in map(chosen.__getitem__, METHODS)
    ]
