"""Lesson 3: the three algorithms, one refit at a time, on a straight line through twelve points."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..arrays import Bools, Floats
from ..models.procedures import FORWARD
from ..sample.simulate import Simulation
from ..sample.splits import each_unit
from ..validation.evaluate import refit, residuals_on_test_rows
from .marking import Marked, mark

Algorithm = Literal["split", "leave_one_out", "subsample"]

STEPS = 12


@dataclass(frozen=True, eq=False)
class Step:
    left_out: Bools
    line: Floats  # the intercept and slope fitted to the others
    score: float  # squared error on the points left out, or for a sub-sample D2


@dataclass(frozen=True, eq=False)
class DozenPoints:
    marked: Marked
    steps: dict[Algorithm, list[Step]]

    @property
    def x(self) -> Floats:
        return self.marked.sample.variables["x1"].values

    @property
    def y(self) -> Floats:
        return self.marked.sample.response

    @property
    def line(self) -> Floats:
        """Fitted to all twelve."""
        return self.marked.sample.design.unscaled(self.marked.curves.coefficients[1])

    @property
    def true_error(self) -> float:
        return float(self.marked.true_error[1])

    def scores(self, algorithm: Algorithm) -> Floats:
        return np.array([step.score for step in self.steps[algorithm]])


def dozen_points(seed: int = 0) -> DozenPoints:
    marked = mark(Simulation(rows=STEPS, candidates=1, true_terms=1, seed=seed))
    sample, curves, design = marked.sample, marked.curves, marked.sample.design
    left_to_right = sample.variables["x1"].values.argsort()
    folds = list(each_unit(sample.units))
    fifths = curves.refits[:STEPS]
    fits = {
        "split": fifths,
        "leave_one_out": [refit(FORWARD, design, folds[i], 1) for i in left_to_right],
    }

    steps: dict[Algorithm, list[Step]] = {"split": [], "leave_one_out": []}
    for algorithm, found in steps.items():
        for fit in fits[algorithm]:
            misses = residuals_on_test_rows(design, fit)[1]
            score = float(np.mean(misses**2) * design.error_unit)
            found.append(Step(fit.split.test, design.unscaled(fit.coefficients[1]), score))
    steps["subsample"] = [
        Step(step.left_out, step.line, float(d2[1]))
        for step, d2 in zip(steps["split"], curves.subsample.each, strict=False)
    ]
    return DozenPoints(marked, steps)
