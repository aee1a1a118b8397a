"""Rows that are in the table more than once."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..ess.copies import copy_codes
from ..sample.rows import fingerprints
from ..sample.sample import Sample
from ..sample.variables import Variable
from .scanned import is_pinned

_SMALLEST_SHARE = 0.05  # of the rows, that repeat an earlier one
_FEWEST_EVEN = 12  # patterns: chance repeats so many an even number of times once in 4,000


@dataclass(frozen=True)
class Copies:
    distinct: int
    counters: tuple[str, ...]  # candidates that only number the rows, and so tell copies apart


def find_copies(sample: Sample) -> Copies | None:
    """Rows that agree in every column that is used, more often than ties by chance explain."""
    most_distinct = (1 - _SMALLEST_SHARE) * sample.rows
    if len(np.unique(sample.response)) >= most_distinct:
        return None
    counters = tuple(name for name, each in sample.variables.items() if _counts_rows(each, sample))
    used = [each for name, each in sample.variables.items() if name not in counters]
    if not used:
        return None
    used += [] if sample.weights is None else [Variable("", sample.weights)]
    used.append(Variable("", sample.response))
    counts = np.bincount(pd.factorize(fingerprints(used, sample.response))[0])
    if len(counts) >= most_distinct:
        return None
    # A table that was copied whole shows it even where its rows also tie by chance.
    if len(counts) >= _FEWEST_EVEN and np.gcd.reduce(counts) > 1:
        return Copies(len(counts), counters)
    codes = copy_codes(pd.DataFrame(np.column_stack([each.values for each in used])))
    return None if codes is None else Copies(int(codes.max()) + 1, counters)


def _counts_rows(variable: Variable, sample: Sample) -> bool:
    """Whole numbers that never repeat, and lie too close together for that to be chance."""
    values, first = variable.values, variable.values[:100].tolist()
    if first[0] % 1 or len(set(first)) < len(first) or is_pinned(variable.name, sample):
        return False
    dense = np.ptp(values) < 3 * sample.rows_read
    return bool(dense and not (values % 1).any() and len(np.unique(values)) == len(values))
