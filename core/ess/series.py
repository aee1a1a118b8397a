"""Values in time order: their autocorrelations, and what those cost a mean."""

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_DIRECT_LAGS = 16  # beyond this many lags one FFT is cheaper than a product for each


def autocorrelations(values: Floats, max_lag: int) -> Floats:
    """Sample autocorrelations at lags 0..max_lag, of a vector or of each column of a matrix.

    Rows are in time order; the result has one row per lag (at most n - 1). Sums are divided by
    n, as in R's `acf`. A constant column gives 0 at every lag.
    """
    n = len(values)
    max_lag = min(max_lag, n - 1)
    centred = np.asarray(values, dtype=float) - values[0]  # makes a constant column exactly 0
    centred -= centred.mean(axis=0)
    if max_lag <= _DIRECT_LAGS:
        sums = np.array(
            [np.einsum("i...,i...", centred[: n - k], centred[k:]) for k in range(max_lag + 1)]
        )
    else:
        length = 1 << (n + max_lag).bit_length()
        power = np.abs(np.fft.rfft(centred, length, axis=0)) ** 2
        sums = np.fft.irfft(power, length, axis=0)[: max_lag + 1]
    return np.asarray(sums / np.where(sums[0] > 0, sums[0], 1.0))
