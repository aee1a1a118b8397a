"""Signs that more rows would bring something that these rows cannot show."""

import math
from dataclasses import dataclass

import numpy as np

from ..arrays import TINY
from ..ess.clusters import one_way_anova
from ..family import Family, Logistic
from ..limits import MAX_LEVELS
from ..sample.sample import Sample
from ..settings import Settings
from ..validation.curves import Curves
from .holding import Holding

_SURE = 0.01  # p value
_SPARED = 4


@dataclass(frozen=True)
class AwaitedFactor:
    """It has too many categories for these rows, but bears on what the model leaves."""

    column: str
    levels: int  # about how many there are, seen or not


def awaited_factor(sample: Sample, curves: Curves) -> AwaitedFactor | None:
    for factor in sample.wanting_rows:
        anova = one_way_anova(np.nan_to_num(factor.values + 1).astype(np.int64), curves.residuals)
        if anova.p_value < _SURE:
            # Two rows share a category about once in as many times as there are categories.
            levels = max((anova.n - 1) / (anova.size_weighted_mean_size - 1), anova.groups)
            if levels <= MAX_LEVELS:
                return AwaitedFactor(factor.name, round(levels))
    return None


def rows_for_holding(holding: Holding, curves: Curves, stake: float) -> float:
    """What holding wild values would take alone, were the effects straight out to the last row.

    Rehearsals cannot show it, as a large draw holds the sample's wildest row. It is measured at a
    quarter of the rows, whose range lacks about four at each end.
    """
    cost = holding.cost(curves.coefficients[curves.k1], _SPARED)
    return holding.design.rows * cost / (Settings.tolerance * stake)


def rarity(family: Family) -> float:
    """Of a yes/no response's rarer value: 0 where the two are as common, and for a number."""
    if not isinstance(family, Logistic):
        return 0.0
    return -math.log(4 * family.variance)


def top_influence(sample: Sample, curves: Curves) -> float:
    """The largest share that one row has in the error of the K1-term model's coefficients."""
    basis, _ = curves.path.orthonormal(sample.design.columns, curves.k1)
    influence = np.vecdot(basis, basis) * curves.residuals**2
    return float(influence.max() / max(influence.sum(), TINY))
