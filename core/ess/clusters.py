"""Rows that come in groups: how alike they are, and what that costs a mean."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Codes = NDArray[np.integer]


@dataclass(frozen=True, eq=False)
class Anova:
    """One-way analysis of variance. Mean squares are 0-d for a vector, else one per column.

    What cannot be estimated (one group, no repeated group, a constant column) is NaN.
    """

    sizes: NDArray[np.intp]  # rows in each group that has any
    ms_between: Floats
    ms_within: Floats

    @property
    def n(self) -> int:
        return int(self.sizes.sum())

    @property
    def groups(self) -> int:
        return len(self.sizes)

    @property
    def size_weighted_mean_size(self) -> float:
        """Σm²/n: the size of the group that the average row is in."""
        return float(self.sizes @ self.sizes / self.n)

    @property
    def n0(self) -> float:
        """The group size that multiplies the between-group variance in E[MSB]."""
        if self.groups < 2:
            return np.nan
        return (self.n - self.size_weighted_mean_size) / (self.groups - 1)

    @property
    def icc(self) -> Floats:
        """(MSB - MSW) / (MSB + (n0 - 1) MSW). It can be negative; copied rows give 1."""
        total = self.ms_between + (self.n0 - 1) * self.ms_within
        with np.errstate(invalid="ignore", divide="ignore"):
            return np.asarray((self.ms_between - self.ms_within) / total)

    @property
    def f(self) -> Floats:
        with np.errstate(invalid="ignore", divide="ignore"):
            return np.asarray(self.ms_between / self.ms_within)

    @property
    def p_value(self) -> Floats:
        """Of the F test that all groups share one mean."""
        from scipy.special import fdtrc

        return np.asarray(fdtrc(self.groups - 1, self.n - self.groups, self.f), dtype=float)


def one_way_anova(codes: Codes, values: Floats) -> Anova:
    """Split the spread of a vector, or of each column of a matrix, between and within groups.

    `codes` are integers from 0, one per row; they need not all occur. No value may be missing.
    """
    counts = np.bincount(codes)
    occurs = counts > 0
    sizes = counts[occurs]
    n, groups = len(codes), len(sizes)
    columns = np.asarray(values, dtype=float).reshape(n, -1).T
    between, within = np.empty((2, len(columns)))
    for j, column in enumerate(columns):
        centred = column - column[0]  # makes a constant column exactly 0
        centred -= centred.mean()
        means = np.bincount(codes, centred) / np.maximum(counts, 1)
        inside = centred - means[codes]
        between[j] = counts @ means**2
        within[j] = inside @ inside
    shape = np.shape(values)[1:]
    return Anova(
        sizes,
        (between / (groups - 1 or np.nan)).reshape(shape),
        (within / (n - groups or np.nan)).reshape(shape),
    )
