"""Selecting a few terms from thousands, by way of a shortlist.

Selection runs on the shortlist alone. One product of matrices then gives what every other column
would have gained at each step. If none could have won, the path is that of the whole design.
"""

import numpy as np

from ...arrays import TINY, Bools, Floats, Ints
from ...sample.design import Layout

_FEWEST_COLUMNS = 600  # with fewer, one pass of the kernel over them all is quicker
_PER_STEP = 3  # columns that join the list in a round, for each step of the path
_BLURRED = 1e-6  # share of a sum of squares, or of a gain, that subtraction leaves in doubt


def pays(layout: Layout, max_terms: int) -> bool:
    if layout.candidates < max(_FEWEST_COLUMNS, 3 * _PER_STEP * max_terms):
        return False
    return bool(2 * np.count_nonzero(layout.widths[layout.forced :] == 1) > layout.starts[-1])


class Shortlist:
    """Forced terms and factors are always on it."""

    def __init__(self, columns: Floats, layout: Layout, max_terms: int) -> None:
        self._layout, self._max_terms = layout, max_terms
        self._squares = np.einsum("ij,ij->j", columns, columns)
        self._listed: Bools = layout.widths > 1
        self._add(np.arange(layout.forced))

    @property
    def terms(self) -> Ints:
        return np.flatnonzero(self._listed)

    def grows(self, projected: Floats, ranks: Ints, residual_products: Floats) -> bool:
        """Add the columns that come nearest to beating a path. False, adding none, if none does.

        `projected` is every column on the path's orthonormal basis, and `residual_products` its
        product with what the whole path leaves of the response.
        """
        layout, before = self._layout, ranks[: self._max_terms]
        first = layout.starts[:-1]
        x, y = projected[:, first], projected[:, -1:]
        left = self._squares[first] - (x * x).cumsum(axis=0)[before - 1]
        to_come = np.vstack([residual_products[first], (x * y)[::-1]]).cumsum(axis=0)[::-1]
        blurred = left < _BLURRED * self._squares[first]
        gains = to_come[before] ** 2 / np.where(blurred, np.inf, left + TINY)  # step by term

        # The winner of each step gained at least as much as any single column then on offer.
        offered = self._listed & (layout.widths == 1) & (layout.parents[:, 0] < 0)
        bar = gains[:, offered].max(axis=1, initial=0.0) + 1e-200
        single = np.flatnonzero(np.diff(ranks) == 1)
        bar[single] = np.maximum(bar[single], y[ranks[single], 0] ** 2)
        with np.errstate(all="ignore"):
            threat = np.where(blurred, np.inf, gains / bar[:, None]).max(axis=0, initial=0.0)
        outside = np.flatnonzero(~self._listed)
        if (threat[outside] < 1 - _BLURRED).all():
            return False
        count = max(_PER_STEP * self._max_terms, int(self._listed.sum()) // 2)
        self._add(outside[threat[outside].argsort()[-count:]])
        return True

    def _add(self, terms: Ints) -> None:
        self._listed[terms] = True
        for _ in range(2):  # a cube's parent has a parent
            self._listed[self._layout.parents[self._listed].clip(0)] = True
