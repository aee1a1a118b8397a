"""Reading groups and strata."""

import numpy as np
import pandas as pd

from ..arrays import Ints
from .roles import RowPlan
from .units import Units
from .variables import (
    Variable,
    read_factor,
)


def read_groups(frame: pd.DataFrame, plan: RowPlan) -> Variable | None:
    """A group column that the user did not ask for costs no rows: each gap is its own group."""
    if plan.sets is not None:
        return read_factor(pd.DataFrame({"case": plan.sets}), "case")
    if (name := plan.group) is None:
        return None
    groups = read_factor(frame, name)
    gaps = np.isnan(groups.values)
    if not ((plan.found or plan.ungrouped_rows) and gaps.any()):
        return groups
    levels = groups.levels or ()
    codes = np.where(gaps, len(levels) + gaps.cumsum() - 1, groups.values)
    return Variable(name, codes, levels + ("(missing)",) * int(gaps.sum()))


def nested(groups: Variable, strata: Variable) -> Variable:
    """Groups that share a label but not a stratum are different groups."""
    known = ~np.isnan(groups.values + strata.values)
    pairs = np.column_stack([strata.values, groups.values])[known].astype(np.int64)
    pairs, codes = np.unique(pairs, axis=0, return_inverse=True)
    if len(pairs) == len(np.unique(pairs[:, 1])):
        return groups
    outer, inner, values = strata.levels or (), groups.levels or (), groups.values.copy()
    values[known] = codes
    return Variable(groups.name, values, tuple(f"{outer[s]}, {inner[g]}" for s, g in pairs))


def strata_of(units: Units, strata: Variable | None) -> Ints | None:
    if strata is None:
        return None
    return np.unique(strata.codes[units.bounds[:-1]], return_inverse=True)[1]
