"""Rows that were entered more than once."""

import math

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..arrays import Ints
from ..rows.autoregression import autocorrelations
from .observations import Observations
from .result import EffectiveSize
from .series_size import series_size
from .weights import kish_ess

_SMALLEST_SHARE = 0.05  # of the rows, that repeat an earlier one
_FEWEST_PATTERNS = 5
_FEWEST_LONE_VALUES = 10


def copy_codes(frame: pd.DataFrame) -> Ints | None:
    """A code per distinct row, in order of first appearance, if rows were copied; else None.

    Rows that tie by chance, as on rating scales, have many near twins that differ in one
    column. Copies have few.
    """
    hashes = _cell_hashes(frame)
    codes, patterns = pd.factorize(hashes.sum(axis=0))
    counts = np.bincount(codes)
    repeated = int((counts > 1).sum())
    if repeated < _FEWEST_PATTERNS or len(patterns) >= (1 - _SMALLEST_SHARE) * len(frame):
        return None
    if len(hashes) == 1:
        # All rows of a lone column are near twins, but chance does not repeat them all alike.
        evenly = len(counts) >= _FEWEST_LONE_VALUES and np.gcd.reduce(counts) > 1
        return codes if evenly else None
    if len(counts) < _FEWEST_LONE_VALUES and np.gcd.reduce(counts) == 1:
        return None  # a short rating scale beside its labels
    has_twin = np.zeros(len(patterns), dtype=bool)
    for column in hashes[:, np.unique(codes, return_index=True)[1]]:
        has_twin |= pd.Index(patterns - column).duplicated(keep=False)
    return codes if repeated > 2 * has_twin.sum() else None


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


def _cell_hashes(frame: pd.DataFrame) -> NDArray[np.uint64]:
    """(column, row), salted by column so that a row's hash can be the sum of its cells'.

    A column that is constant, or only another in new units, tells no rows apart and is skipped.
    """
    distinct: dict[bytes, Ints] = {}
    for _, column in frame.items():
        ranks = pd.factorize(column, sort=column.dtype.kind in "fiu")[0].astype(np.int64)
        if ranks.min() < ranks.max() and (ranks.max() - ranks).tobytes() not in distinct:
            distinct[ranks.tobytes()] = ranks
    hashes = [pd.util.hash_array(ranks + (j << 32)) for j, ranks in enumerate(distinct.values())]
    return np.array(hashes, dtype=np.uint64).reshape(-1, len(frame))
