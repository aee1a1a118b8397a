"""Where a held-out curve stops falling."""

import numpy as np

from ..arrays import Floats

_NEGLIGIBLE = 0.01
ROUNDING = 1e-22  # of D(0): an exact fit's curve ends in noise of about this size
WELL_PAST = 0.7  # a curve is long enough once its minimum lies within this share of it


def level_point(d: Floats, losses: Floats | None = None, stake: float | None = None) -> int:
    """K1: the fewest terms that do as well as the best, for all that can be told or matters.

    That is the smallest k whose D exceeds the minimum by no more than both two paired standard
    errors and 1% of the stake, min(D_min, D(0) − D_min). `losses` is k by unit, with mean D.
    """
    lowest = int(d.argmin())
    excess = d[:lowest] - d[lowest] - ROUNDING * d[0]
    if stake is None:
        stake = min(d[lowest], d[0] - d[lowest])
    for k in (excess <= _NEGLIGIBLE * stake).nonzero()[0]:
        if losses is None or excess[k] <= 2 * standard_error(
            losses[k] - losses[lowest], d[k] - d[lowest]
        ):
            return int(k)
    return lowest


def standard_error(losses: Floats, mean: Floats) -> Floats:
    """Of the mean along the last axis."""
    count = losses.shape[-1]
    variance = np.vecdot(losses, losses) / count - mean * mean  # needs no copy
    error: Floats = np.sqrt(np.maximum(variance, 0) / max(count - 1, 1))
    return error
