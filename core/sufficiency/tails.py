"""A row so far out in one predictor that the user should look at it."""

from dataclasses import dataclass

import numpy as np

from ..sample.sample import Sample

_DOMINANT = 0.7  # of a column's sum of squares, in one row
_FEWEST_ROWS = 50  # among fewer, one row often dominates by chance


@dataclass(frozen=True)
class LoneValue:
    """One row that holds most of a predictor's variation. The next such row may dwarf it."""

    column: str
    row: int  # as the file counts it
    share: float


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
