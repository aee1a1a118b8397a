"""What dependent or weighted rows are worth to this regression."""

from dataclasses import dataclass

import numpy as np

from ..ess.weights import kish_ess
from ..sample.sample import Sample
from ..selection.curves import Curves
from .basis import unit_length, whitening


@dataclass(frozen=True)
class Dependence:
    effective_rows: float  # allowing for weights too; never more than the rows
    design_effect: float = 1.0  # rows that it takes to match one independent row, weights aside
    log_variance: float = 0.0  # of the design effect's estimate
    doubling_gain: float | None = None  # share of effective rows gained by doubling each group


def measure_dependence(sample: Sample, curves: Curves) -> Dependence:
    rows = sample.rows if sample.weights is None else min(kish_ess(sample.weights), sample.rows)
    if sample.units.structure == "independent":
        return Dependence(rows)
    x = unit_length(sample.design.x)
    whiten = whitening(x)
    scores = (x if whiten is None else x @ whiten) * curves.residuals[:, None]
    together = np.add.reduceat(scores, sample.units.bounds[:-1])
    effect = max(1.0, float((together**2).sum() / max((scores**2).sum(), 1e-300)))
    return Dependence(rows / effect, effect, 2 * (1 - 1 / effect) ** 2 / sample.units.count)
