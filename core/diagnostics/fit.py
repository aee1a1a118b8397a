"""Least squares on given columns, kept in the form that every check here needs."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Floats, Ints
from ..family import LINEAR
from ..models.forward.path import Path, select
from ..sample.design import Layout
from ..sample.sample import Sample


@dataclass(frozen=True, eq=False)
class Fit:
    """In the design's units: rows are multiplied by the roots of their weights."""

    used: Ints  # the columns that have a coefficient
    basis: Floats  # orthonormal, and equal to those columns @ `inverse`
    inverse: Floats
    scores: Floats  # the response along each basis vector
    residuals: Floats

    @classmethod
    def along(cls, path: Path, columns: Floats, k: int) -> Self:
        """The path's model with k terms. The last column is the response."""
        used, y = path.pivots[: path.ranks[k]], columns[:, -1]
        basis, inverse = path.orthonormal(columns, k)
        scores = y @ basis
        scores += (y - basis @ scores) @ basis  # regains the digits that near-collinearity costs
        return cls(used, basis, inverse, scores, y - basis @ scores)

    @classmethod
    def of(cls, columns: Floats) -> Self:
        """The last column on all the others, less any that those before it make redundant."""
        count = columns.shape[1] - 2
        layout = Layout.of(np.ones(count, np.int64), forced=count)
        return cls.along(select(np.ascontiguousarray(columns), layout, 0), columns, 0)

    @classmethod
    def at(cls, columns: Floats, used: Ints, coefficients: Floats) -> Self:
        """These columns with the coefficients that another method gave them."""
        fit = cls.of(columns.take(np.append(used, -1), axis=1))
        scores = (columns[:, :-1] @ coefficients) @ fit.basis
        return cls(
            used[fit.used], fit.basis, fit.inverse, scores, columns[:, -1] - fit.basis @ scores
        )

    @property
    def rows(self) -> int:
        return len(self.residuals)

    @property
    def rank(self) -> int:
        return len(self.used)

    @property
    def df(self) -> int:
        return self.rows - self.rank

    @property
    def rss(self) -> float:
        return float(self.residuals @ self.residuals)

    @property
    def coefficients(self) -> Floats:
        return self.inverse @ self.scores

    @property
    def fitted(self) -> Floats:
        return self.basis @ self.scores

    @cached_property
    def leverage(self) -> Floats:
        leverage: Floats = np.einsum("ij,ij->i", self.basis, self.basis)
        return leverage

    def unexplained(self, columns: Floats) -> Floats:
        """What is left of other columns once the model's are projected out."""
        return columns - self.basis @ (self.basis.T @ columns)


def working_sample(sample: Sample, coefficients: Floats) -> Sample:
    """The sample on which least squares stands for the family's own fit near these coefficients."""
    design = sample.design
    columns = design.family.working(coefficients, design.columns)
    return replace(sample, design=replace(design, columns=columns, family=LINEAR))
