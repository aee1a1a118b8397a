"""Rows that come in groups: how alike they are, and what that costs a mean."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from ..phrases import counted
from .evidence import ClusterEvidence
from .observations import Observations
from .result import EffectiveSize, finite, size_text
from .weights import kish_ess

Codes = NDArray[np.integer]

FEWEST_FOR_LINEARISATION = 5  # groups' worth of weight; with fewer the largest hides its own pull
FEW_GROUPS = 20


@dataclass(frozen=True, eq=False)
class Anova:
    """One-way analysis of variance. Mean squares are 0-d for a vector, else one per column.

    What cannot be estimated (one group, no repeated group, a constant column) is NaN.
    """

    sizes: Ints  # rows in each group that has any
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


def exchangeable_ess(rows: float, groups: float, icc: float) -> float:
    """Exact when any two rows of a group have the same correlation.

        1/n_eff = (1 - ICC)/rows + ICC/groups

    `rows` and `groups` are Kish's sizes of the row weights and of the groups' total weights.
    With equal weights and groups of m rows this is n/(1 + (m - 1)·ICC).
    """
    return 1 / ((1 - icc) / rows + icc / groups)


def cluster_size(
    observed: Observations, codes: Ints, labels: tuple[str, ...], group_name: str
) -> EffectiveSize:
    """For values that vary, in groups numbered from 0 without a gap."""
    result = EffectiveSize(
        n=observed.n,
        ess=None,
        structure="clusters",
        method="Linearised variance between groups",
        column=observed.name,
        mean=observed.mean,
        naive_se=observed.standard_error(observed.n),
        evidence=ClusterEvidence(group_name, labels, codes, observed.values, observed.means(codes)),
    )
    if len(labels) == 1:
        return result.noting([f'All rows share one "{group_name}": it takes two groups or more.'])

    kish = kish_ess(observed.weights)
    groups = kish_ess(np.bincount(codes, observed.shares))
    design = observed.linearised_ess(codes)
    icc = finite(float(one_way_anova(codes, observed.scores).icc))
    exchangeable = exchangeable_ess(kish, groups, max(icc or 0.0, 0.0))
    ess, method, notes = design, result.method, []
    if groups < FEWEST_FOR_LINEARISATION:
        ess, method = exchangeable, "ICC from one-way ANOVA, with the groups' sizes"
    if icc is None:
        notes.append(f'No value of "{group_name}" repeats, so every row is its own group.')
    elif ess > kish * (1 + 1e-9):
        notes.append(
            "The groups differ no more than chance would make them, so the rows count as "
            "independent."
        )
    elif icc > 0 and groups / icc < 2 * ess:
        notes.append(
            f"More rows from the same {len(labels):,} groups would add little: the ICC limits "
            f"them to about {size_text(max(len(labels) / icc, ess))}. More groups would help."
        )
    if groups < FEW_GROUPS - 0.5:
        uneven = f", so uneven that they count as {size_text(groups)}" * (
            groups < 0.8 * len(labels)
        )
        notes.append(f"With only {counted(len(labels), 'group')}{uneven}, this figure is rough.")
    ess = min(ess, kish)
    return replace(
        result,
        ess=ess,
        method=method,
        estimates={
            "design": finite(design),
            "exchangeable": exchangeable,
            "icc": icc,
            "kish": kish,
        },
        notes=tuple(notes),
        standard_error=observed.standard_error(ess),
    )
