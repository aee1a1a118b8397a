"""The effective size of rows that were entered more than once."""

import math

import numpy as np

from ..arrays import Ints
from ..rows.autoregression import autocorrelations
from .observations import Observations
from .result import EffectiveSize
from .series_size import series_size
from .weights import kish_ess


def copies_size(observed: Observations, codes: Ints) -> EffectiveSize:
    """Each distinct row counts once, weighted by its copies."""
    totals = np.bincount(codes).astype(float)
    note = (
        f"Only {len(totals):,} of the {observed.n:,} rows are distinct; a copy adds no "
        "information. If they are separate observations, turn off the search for copies."
    )
    # The distinct rows may still be a series, as a Metropolis sampler's are.
    if autocorrelations(observed.means(codes), 1)[1] > 2.5 / math.sqrt(len(totals)):
        serial = series_size(observed, codes.astype(float) + 1)
        if serial.ess is not None:
            return serial.noting([note])
    kish = kish_ess(totals)
    return EffectiveSize(
        n=observed.n,
        ess=kish,
        structure="copies",
        method="Kish's formula on the distinct rows, weighted by their copies",
        estimates={"kish": kish},
        notes=(note,),
        column=observed.name,
        mean=observed.mean,
        naive_se=observed.standard_error(observed.n),
        standard_error=observed.standard_error(kish),
    )
