"""The predictors that are expected to leave their fitted range, as time passes."""

import numpy as np

from ..sample.ordering import YEARS
from ..sample.sample import Sample
from ..sample.variables import Variable
from .scanned import names_a_time

_EVEN = 2.5  # SDs from the mean; evenly spread values reach 1.7
_STEADY = 0.8  # correlation with time


def trends(sample: Sample) -> frozenset[str]:
    """Dates, years, lags, and whatever rises or falls steadily along a series."""
    times = sample.times
    if times is None and sample.plan.in_file_order:
        times = np.arange(sample.rows, dtype=float)
    lags = sample.lags.names if sample.lags else set()

    def is_trend(variable: Variable) -> bool:
        values = variable.values
        if variable.levels is not None or variable.is_change:
            return False
        years = YEARS[0] <= values.min() and values.max() <= YEARS[1] and not (values % 1).any()
        if variable.is_date or years or variable.name in lags:
            return True
        if times is not None and np.ptp(times) and abs(np.corrcoef(values, times)[0, 1]) > _STEADY:
            return True
        # A count of visits or of days off is named like a time too, but has a long tail.
        even = np.abs(values - values.mean()).max() < _EVEN * values.std()
        return bool(even and names_a_time(variable.name))

    return frozenset(name for name, each in sample.variables.items() if is_trend(each))
