"""Signs that a few extreme rows, seen or not yet seen, decide how many rows are needed."""

import math
from dataclasses import dataclass

import numpy as np

from ..sample.sample import Sample
from ..validation.curves import Curves
from .basis import unit_length

_DOMINANT, _TOTAL = 0.7, 0.9  # of a column's sum of squares, in one row
_FEWEST_ROWS = 50  # among fewer, one row often dominates by chance


@dataclass(frozen=True)
class LoneValue:
    """One row that holds most of a predictor's variation. The next such row may dwarf it."""

    column: str
    row: int  # as the file counts it
    share: float

    @property
    def severity(self) -> float:
        """From 0 to 1."""
        return min((self.share - _DOMINANT) / (_TOTAL - _DOMINANT), 1)


def tail_length(sample: Sample) -> float:
    """The log of the candidates' mean kurtosis over the normal's 3, and 0 for shorter tails."""
    squares = unit_length(sample.design.x[:, 1:]) ** 2
    kurtosis = sample.rows * np.einsum("ij,ij->j", squares, squares)
    return math.log(max(float(kurtosis.mean()) / 3, 1))


def top_influence(sample: Sample, curves: Curves, k: int) -> float:
    """The largest share that one row has in the error of the k-term model's coefficients."""
    basis, _ = curves.path.orthonormal(sample.design.columns, k)
    influence = np.einsum("ij,ij->i", basis, basis) * curves.residuals**2
    return float(influence.max() / max(influence.sum(), 1e-300))


def lone_value(sample: Sample) -> LoneValue | None:
    """The worst case among the measured predictors. A yes/no column has no further to go."""
    worst, least = None, _DOMINANT
    for name, variable in sample.variables.items() if sample.rows >= _FEWEST_ROWS else ():
        if variable.levels is None:
            distance = np.abs(variable.values - variable.values.mean())
            at = int(distance.argmax())
            relative = distance / distance[at]
            share = 1 / float(relative @ relative)
            if share > least and len(np.unique(variable.values)) > 2:
                row = sample.file_row(int(sample.positions[at]))
                worst, least = LoneValue(name, row, share), share
    return worst
