"""Which rows belong together, so that they are held out together."""

from dataclasses import dataclass
from typing import Literal, Self

import numpy as np

from ..arrays import Ints

Structure = Literal["independent", "grouped", "serial"]

_BLOCKS = 10


@dataclass(frozen=True, eq=False)
class Units:
    """Single rows, groups, or blocks of time. Unit u is rows bounds[u] to bounds[u + 1]."""

    structure: Structure
    bounds: Ints
    gap: int = 0  # rows on either side of a held-out block that are kept out of training too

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
