"""Which rows belong together, so that they are held out together."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from ..arrays import Floats, Ints
from ..errors import InputError

Structure = Literal["independent", "grouped", "serial"]

FEWEST_GROUPS = 5  # that a verdict about new ones takes

_BLOCKS = 10


@dataclass(frozen=True, eq=False)
class Units:
    """Single rows, groups, or blocks of time. Unit u is rows bounds[u] to bounds[u + 1]."""

    structure: Structure
    bounds: Ints
    gap: int = 0  # rows on either side of a held-out block that are kept out of training too
    later_only: bool = False  # a block is predicted from those before it; the first is not scored

    @classmethod
    def rows(cls, count: int) -> Self:
        return cls("independent", np.arange(count + 1))

    @classmethod
    def groups(cls, codes: Ints) -> Self:
        """From group codes in which each group's rows are adjacent."""
        changes = np.flatnonzero(codes[1:] != codes[:-1]) + 1
        return cls("grouped", np.concatenate([[0], changes, [len(codes)]]))

    @classmethod
    def blocks(cls, count: int) -> Self:
        """Ten blocks of time, each with a gap of half a block on either side."""
        bounds = np.linspace(0, count, min(_BLOCKS, count) + 1).round().astype(np.int64)
        return cls("serial", bounds, gap=count // (2 * _BLOCKS))

    @classmethod
    def later(cls, times: Floats) -> Self:
        """The earlier half of these sorted times, then up to ten blocks. No time is split."""
        starts = np.flatnonzero(np.diff(times, prepend=-np.inf))
        if len(starts) < 3:
            raise InputError("Testing on later rows takes at least three different times.")
        half = min(max(int(starts.searchsorted(len(times) // 2, "right")) - 1, 1), len(starts) - 2)
        firsts = np.linspace(half, len(starts), _BLOCKS, endpoint=False).astype(np.int64)
        return cls("serial", np.r_[0, starts[np.unique(firsts)], len(times)], later_only=True)

    @property
    def unscored(self) -> int:
        """The rows at the start that no held-out error counts."""
        return int(self.bounds[1]) if self.later_only else 0

    @property
    def count(self) -> int:
        return len(self.bounds) - 1

    @property
    def sizes(self) -> Ints:
        return self.bounds[1:] - self.bounds[:-1]

    @property
    def largest(self) -> int:
        return 1 if self.structure == "independent" else int(self.sizes.max())

    @property
    def codes(self) -> Ints:
        """Each row's unit."""
        return np.arange(self.count).repeat(self.sizes)
