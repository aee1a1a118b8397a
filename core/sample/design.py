"""The numbers that selection works on: centred, scaled and weighted columns, grouped in terms."""

from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Self

import numpy as np

from ..arrays import Bools, Floats, Ints, cached_blocks, unweighted
from ..family import LINEAR, Family
from ..triangle import products_without, triangular

_SLOW_PRODUCTS = 2e6  # rows × columns²


@dataclass(frozen=True, eq=False)
class Layout:
    """Term t is columns starts[t] to starts[t + 1]. Term 0 is the intercept."""

    starts: Ints
    parents: Ints  # (terms, 2): terms that must be in before this one may enter, or −1
    priority: Ints  # the lowest wins a tie
    forced: int  # leading terms that are in every model, the intercept included

    @classmethod
    def of(cls, widths: Ints, forced: int = 0, parents: Ints | None = None) -> Self:
        """From the widths of the terms beside the intercept, the `forced` ones first."""
        starts = np.zeros(len(widths) + 2, np.int64)
        starts[1] = 1
        starts[2:] = 1 + widths.cumsum()
        table = np.full((len(widths) + 1, 2), -1)
        if parents is not None:
            table[1:] = parents
        return cls(starts, table, np.arange(len(widths) + 1), forced + 1)

    @cached_property
    def widths(self) -> Ints:
        return self.starts[1:] - self.starts[:-1]

    @property
    def forced_columns(self) -> int:
        """Leading columns that are in every model, the intercept included."""
        return int(self.starts[self.forced])

    @property
    def candidates(self) -> int:
        return len(self.parents) - self.forced

    @cached_property
    def term_of_column(self) -> Ints:
        return np.arange(len(self.parents)).repeat(self.widths)

    @cached_property
    def _is_plain(self) -> bool:
        """A column to each term, and no parents."""
        return bool(self.starts[-1] == len(self.parents) and self.parents.max() < 0)

    def all_forced(self) -> Self:
        return replace(self, forced=len(self.parents))

    def columns_of(self, terms: Ints) -> Ints:
        if self._is_plain:
            return terms
        widths = self.widths[terms]
        shifts: Ints = self.starts[terms] - widths.cumsum() + widths
        return shifts.repeat(widths) + np.arange(int(widths.sum()))

    def reordered(self, terms: Ints) -> Self:
        """These terms only, in this order."""
        if self._is_plain:
            count = len(terms)
            return type(self)(
                self.starts[: count + 1], self.parents[:count], self.priority[terms], self.forced
            )
        starts = np.zeros(len(terms) + 1, np.int64)
        starts[1:] = self.widths[terms].cumsum()
        place = np.zeros(len(self.starts), np.int64) - 1
        place[terms] = np.arange(len(terms))
        return type(self)(starts, place[self.parents[terms]], self.priority[terms], self.forced)


@dataclass(frozen=True, eq=False)
class Design:
    """Rows of √w · (1, candidates, response), the weights w having mean 1.

    Each column is (value − centre) / scale, so units and origin cannot affect the arithmetic.
    """

    columns: Floats
    layout: Layout
    centre: Floats
    scale: Floats
    family: Family = LINEAR
    # What these rows were taken from. `replace` forgets it, as the columns may then differ.
    _source: "tuple[Design, Bools] | None" = field(default=None, init=False, repr=False)
    _unweighted: dict[bytes, Floats] = field(default_factory=dict, init=False, repr=False)

    @classmethod
    def of(cls, x: Floats, y: Floats, layout: Layout, weights: Floats | None = None) -> Self:
        columns = np.empty((len(y), x.shape[1] + 2))
        blocks, highs, lows = [], [], []
        for rows in cached_blocks(columns):
            block = columns[rows]
            block[:, 0], block[:, 1:-1], block[:, -1] = 0.0, x[rows], y[rows]
            blocks.append(block)
            highs.append(block.max(axis=0))
            lows.append(block.min(axis=0))
        if weights is None:
            centre = np.einsum("ij->j", columns) / len(y)
        else:
            weights = weights / weights.max()
            weights /= weights.mean()
            centre = weights @ columns / len(y)
        scale = reduce(np.maximum, highs) - reduce(np.minimum, lows)
        constant = scale == 0
        centre = np.where(constant, columns[0], centre)
        scale += constant
        centre[0] = -1.0
        for block in blocks:
            block -= centre
            block *= 1 / scale
        if weights is not None:
            columns *= np.sqrt(weights)[:, None]
        return cls(columns, layout, centre, scale)

    def take(self, rows: Bools) -> Self:
        """These rows, in the same units."""
        part = replace(self, columns=self.columns.compress(rows, axis=0))
        object.__setattr__(part, "_source", (self, rows))
        return part

    @cached_property
    def products(self) -> Floats:
        """Of each column with each. Most of another design's rows get theirs by subtraction."""
        columns = self.columns
        if self._source and columns.size * columns.shape[1] > _SLOW_PRODUCTS:
            whole, rows = self._source
            if 2 * self.rows > whole.rows:
                left_out = whole.columns.compress(~rows, axis=0)
                return products_without(whole.products, left_out, columns)
        return columns.T @ columns

    @cached_property
    def condensed(self) -> Floats:
        """All that least squares needs of the rows: a triangle, if they outnumber the columns."""
        return triangular(self.columns, self.products) if self.is_tall else self.columns

    def unweighted(self, used: Ints) -> Floats:
        """These columns by row, without their weights. They are kept for whoever asks next."""
        if (key := used.tobytes()) not in self._unweighted:
            self._unweighted[key] = unweighted(self.columns, used)
        return self._unweighted[key]

    @property
    def is_tall(self) -> bool:
        return bool(self.rows > self.columns.shape[1])

    @property
    def rows(self) -> int:
        return len(self.columns)

    @property
    def root_weights(self) -> Floats:
        return self.columns[:, 0]

    @property
    def x(self) -> Floats:
        """The intercept and the candidates."""
        return self.columns[:, :-1]

    @property
    def y(self) -> Floats:
        return self.columns[:, -1]

    @property
    def error_unit(self) -> float:
        """What a squared error here is worth in the response's squared units."""
        return float(self.scale[-1] ** 2)

    def unscaled(self, coefficients: Floats) -> Floats:
        """Coefficients (last axis: intercept, candidates) for the columns as they were given."""
        result: Floats = coefficients * (self.scale[-1] / self.scale[:-1])
        result[..., 0] += self.centre[-1] - result[..., 1:] @ self.centre[1:-1]
        return result
