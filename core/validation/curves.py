"""The paper's curves. Each is indexed by k, the number of terms, in the response's units."""

from dataclasses import dataclass

import numpy as np

from ..arrays import Floats
from ..models.forward.path import Path
from ..notes import Note
from ..sample.terms import Term
from .evaluate import Refit
from .rules import Shape

_CLEAR_DIP = 0.2  # held-out R²


@dataclass(frozen=True, eq=False)
class Curve:
    """Mean squared error D(k). On the rows that were fitted this is Figure 6, and R Figure 8."""

    d: Floats
    baseline: float  # the error of the mean alone, on the same rows

    @property
    def r2(self) -> Floats:
        """1 − D(k)/baseline. On held-out rows it can be negative."""
        return 1 - self.d / self.baseline

    @property
    def r(self) -> Floats:
        return np.sqrt(np.maximum(self.r2, 0))


@dataclass(frozen=True, eq=False)
class HeldOutCurve(Curve):
    """D(k) on rows that neither selection nor fitting saw: Figure 5, and R Figure 7."""

    standard_error: Floats
    k1: int
    rows: int  # tested on

    @property
    def s1(self) -> float:
        return float(self.d[self.k1])

    @property
    def lowest(self) -> int:
        """The bare minimum, which is the paper's own K1."""
        return int(self.d.argmin())


@dataclass(frozen=True, eq=False)
class SubsampleCurve:
    """Algorithm 3: how far predictions move when a fifth of the rows is taken away."""

    each: Floats  # eq. 7 for each sub-sample: sub-sample by k
    in_sample: Floats
    criterion: Floats  # in-sample D(k) + 8·D2(k), from which K1 is read
    k1: int

    @property
    def d2(self) -> Floats:
        d2: Floats = self.each.mean(axis=0)
        return d2

    @property
    def s1(self) -> float:
        """Eq. 8: an in-sample figure."""
        return float(self.in_sample[self.k1])

    @property
    def paper_d2(self) -> Floats:
        """From one sub-sample, as the paper has it."""
        d2: Floats = self.each[0]
        return d2

    @property
    def paper_k1(self) -> int:
        """The lowest point of `paper_d2`, among models with at least one term."""
        return int(self.paper_d2[1:].argmin()) + 1 if len(self.paper_d2) > 1 else 0

    @property
    def paper_s1(self) -> float:
        return float(self.in_sample[self.paper_k1])


@dataclass(frozen=True, eq=False)
class Curves:
    path: Path  # selection on all rows; it may run past the curves' last k
    order: tuple[Term, ...]  # order[k − 1] enters at k
    coefficients: Floats  # k by design column; `Design.unscaled` puts them in the file's units
    in_sample: Curve
    split: HeldOutCurve | None  # Algorithm 1; None where its test rows have nothing to explain
    split_order: tuple[Term, ...]  # as its first part takes them
    cross_validation: HeldOutCurve  # Algorithm 2
    subsample: SubsampleCurve  # Algorithm 3
    residuals: Floats  # Algorithm 2's at its K1, in the design's units
    parts: int  # that Algorithm 2 left out in turn: folds, if fewer than the units
    refits: tuple[Refit[Path], ...]  # five at a time test on every row once
    f_test_terms: int
    shape: Shape | None
    cut_off: bool  # there are more terms than the curves show
    notes: tuple[Note, ...]

    @property
    def max_terms(self) -> int:
        return len(self.order)

    @property
    def k1(self) -> int:
        return self.cross_validation.k1

    @property
    def dips_clearly(self) -> bool:
        """Whether Algorithm 2's curve looks like a signal, be it one or not."""
        return bool(self.cross_validation.r2[self.k1] > _CLEAR_DIP)

    @property
    def paper_sufficient(self) -> bool | None:
        """The paper's verdict: shapes (b) and (c) mean enough rows. None without a shape."""
        return None if self.shape is None else self.shape != "a"
