"""The error that held-out blocks miss when a series is short for how slowly it moves.

Such a series has not seen its own range, so even its held-out stretches resemble the fitted ones.
The constants were chosen on AR(1) series of 30 to 300 rows, with straight trends as a control.
"""

import math

from ..rows.autoregression import autocorrelations
from ..sample.sample import Sample
from ..validation.curves import Curves

_MOST = math.log(4)  # about what a random walk costs when it runs on for as long again


def unseen_error(sample: Sample, curves: Curves, k: int) -> float:
    """The log of the factor by which the error at other times exceeds the held-out one."""
    if sample.units.structure != "serial" or sample.units.later_only:
        return 0.0
    held_out = curves.residuals if k == curves.k1 else sample.design.y
    # Errors that are fresh in every row have shown their size, however slowly the rest moves.
    drifting = 3 * (float(autocorrelations(held_out, 1)[1]) - sample.rows**-0.5)
    lag_1 = autocorrelations(sample.design.columns[:, 1:], 1)[1]
    memory = _memory(float(lag_1[:-1].mean()), sample.rows) + _memory(float(lag_1[-1]), sample.rows)
    return min(memory * min(max(drifting, 0), 1), _MOST)


def _memory(correlation: float, rows: int) -> float:
    """For what share of the series a value is remembered, at this lag-1 correlation."""
    correlation = max(correlation, 0)
    unbiased = min(correlation + (1 + 3 * correlation) / rows, 0.999)  # Kendall, 1954
    return min(2 * unbiased / (1 - unbiased) / rows, 1)
