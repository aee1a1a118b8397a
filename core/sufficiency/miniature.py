"""A few hundred rows that behave in a regression as many thousands would."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats, Ints

AMPLE, PER_PARAMETER = 400, 10  # rows of a draw, in all and behind each column that matters


def crowding(parameters: float, drawn: int, rows: float) -> float:
    """Estimating r parameters costs r/(n − r), not r/n: this takes out what a small draw adds."""
    return (1 - parameters / drawn) / (1 - parameters / rows) if drawn < rows else 1.0


@dataclass(frozen=True, eq=False)
class Miniature:
    """A plan for drawing `drawn` of a population's rows in place of `rows`.

    Fewer rows with less noise give the same precision. But a plain draw would often lack a rare
    category or an extreme row that the full sample has. So such rows are drawn more often, up to as
    often as there, and their predictors are scaled down to match: the cross-products keep their
    mean, and the coefficients their variance.
    """

    drawn: int
    cumulative: Floats  # the chances of the population's rows
    scale: Floats
    noise: Floats
    random_signs: bool

    @classmethod
    def of(
        cls, residuals: Floats, basis: Floats, orthogonal: bool, carried: Floats, rows: float
    ) -> Self:
        """`basis` spans the candidates. If it is `orthogonal`, the noise is made so to them.

        `carried` is how many of the columns that matter rest on each row.
        """
        rate = np.minimum(
            np.maximum(PER_PARAMETER * carried, AMPLE / len(basis)), rows / len(basis)
        )
        drawn = round(float(rate.sum()))
        rate /= rate.mean()
        scale = 1 / np.sqrt(rate)
        if orthogonal:  # again, as the rows now count differently
            residuals = residuals - scale * (basis @ (residuals / scale @ basis))
        cumulative = rate.cumsum()
        noise = residuals * math.sqrt(drawn / rows)
        return cls(drawn, cumulative / cumulative[-1], scale, noise, not orthogonal)

    def draw(
        self, columns: Floats, fitted: Floats, rng: np.random.Generator
    ) -> tuple[Floats, Floats, Ints]:
        """New design columns with `fitted` plus noise as the response, that noise, and the rows."""
        pick = self.cumulative.searchsorted(rng.random(self.drawn), "right")
        noise = self.noise[pick]
        if self.random_signs:
            noise *= rng.choice([-1.0, 1.0], self.drawn)
        columns = columns[pick]
        columns[:, -1] = fitted[pick]
        columns *= self.scale[pick, None]
        columns[:, -1] += noise
        return columns, noise, pick

    def luck(self, basis: Floats, leverage: Floats, noise: Floats, pick: Ints) -> float:
        """How far this draw's noise moves a fit to `basis`, less the average over all draws."""
        moved = (noise * self.scale[pick]) @ basis[pick]
        usual = self.drawn * float(self.noise**2 @ leverage) / len(basis)
        return (float(moved @ moved) - usual) * len(basis) / self.drawn**2
