"""Signs that the population holds rows of more leverage than the sample has met."""

import math
from dataclasses import dataclass

import numpy as np

from ..sample.sample import Sample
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


def long_tailed(sample: Sample) -> float:
    """From 0, for candidates with tails no longer than normal ones, to 1 at a kurtosis of 4."""
    x = sample.design.x[:: sample.rows // 5000 + 1, 1:]
    squares = unit_length(x) ** 2
    kurtosis = len(x) * float((squares * squares).sum(axis=0).mean())
    return min(math.log(max(kurtosis / 3, 1)) / 0.3, 1)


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
