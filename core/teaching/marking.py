"""A simulated sample's curves, marked against the truth."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Bools, Floats
from ..check import Stages
from ..models.forward.path import Path
from ..progress import Progress, silent
from ..sample.sample import Sample
from ..sample.simulate import Simulation, Truth, simulate
from ..validation.curves import Curves


@dataclass(frozen=True, eq=False)
class Models:
    """The models along a forward path, in the terms of the truth. Arrays are indexed by k."""

    linear: Floats  # k by candidate
    squares: Floats  # k by candidate
    true_error: Floats
    real: Bools  # real[k − 1]: whether the term that enters at k has a true effect

    def garbage(self, k: int) -> int:
        """How many of the first k terms have no effect of their own."""
        return int((~self.real[:k]).sum())


@dataclass(frozen=True, eq=False)
class Marked:
    stages: Stages
    sample: Sample
    curves: Curves
    truth: Truth
    models: Models  # these may run past the curves' last k

    @property
    def true_error(self) -> Floats:
        """For each k of the curves."""
        return self.models.true_error[: self.curves.max_terms + 1]

    @property
    def real_terms(self) -> int:
        return len(self.truth.real) + bool(self.truth.square_coefficient)


def mark(simulation: Simulation, progress: Progress = silent) -> Marked:
    """Draw the sample, trace its curves as a check would, and score every model exactly."""
    simulated = simulate(simulation)
    stages = Stages(simulated.frame, simulated.settings, progress)
    sample, curves = stages.sample, stages.curves
    return Marked(
        stages, sample, curves, simulated.truth, models_on(curves.path, sample, simulated.truth)
    )


def models_on(path: Path, sample: Sample, truth: Truth) -> Models:
    fitted = sample.design.unscaled(path.coefficients(path.steps))
    intercept, slopes = fitted[:, 0], fitted[:, 1:]
    place = {name: index for index, name in enumerate(truth.names)}
    source = np.array([place[term.sources[0]] for term in sample.terms])
    is_square = np.array([term.function == "square" for term in sample.terms])
    centres = np.array([term.centres[0] for term in sample.terms if term.function == "square"])

    # A fitted square is b(x − c)², which is b·x² − 2bc·x + bc².
    linear, squares = np.zeros((2, len(fitted), len(truth.names)))
    bends = slopes[:, is_square]
    linear[:, source[~is_square]] = slopes[:, ~is_square]
    linear[:, source[is_square]] -= 2 * bends * centres
    squares[:, source[is_square]] = bends
    error = truth.error(intercept + bends @ centres**2, linear, squares)

    true_square = (source == 0) & bool(truth.square_coefficient)
    real = np.where(is_square, true_square, truth.coefficients[source] != 0)
    return Models(linear, squares, error, real[path.order - 1])
