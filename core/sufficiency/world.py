"""A population like the sample in which the truth is known, to rehearse the procedure on."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..arrays import Floats, Ints
from ..sample.design import Design
from ..sample.sample import Sample
from ..sample.units import Units
from ..validation.curves import Curves
from ..validation.leave_one_out import cross_validate
from ..validation.rules import level_point
from .basis import unit_length, whitening
from .stand_in import StandIn

SCREENED_ABOVE = 300  # columns
SCREENED_TO = 120  # useless terms kept
_UNFELT = 0.1  # a squared t value at which a term enters by luck alone
_PATIENCE = 5  # in units of N·log D, in which one useless term costs about 1


@dataclass(frozen=True, eq=False)
class World:
    """The sample's own rows, each with its own held-out residual.

    Real rows keep the skew, leverage, curvature and unequal noise that normal ones would lack.
    `coefficients` is the best model because the residuals are made orthogonal to the candidates
    or, where those are too many for that, get random signs. Errors are in the design's units.
    """

    design: Design
    factor: Floats  # gives any prediction the same length as the rows do
    coefficients: Floats
    fitted: Floats
    residuals: Floats
    basis: Floats  # of the candidates: orthonormal if `orthogonal`, else each at unit length
    orthogonal: bool

    @property
    def noise(self) -> float:
        return float(self.residuals @ self.residuals) / self.design.rows

    @property
    def signal(self) -> float:
        return float(self.fitted @ self.fitted) / self.design.rows

    @property
    def stake(self) -> float:
        """What a shortfall is a share of: min(F, V − F)."""
        return min(self.noise, self.signal)

    @cached_property
    def _strengths(self) -> Floats:
        """Each term's share of the signal, were it alone, in units of the noise."""
        squares = np.einsum("ij,ij->j", self.factor, self.factor) * self.coefficients**2
        by_term: Floats = np.add.reduceat(squares, self.design.layout.starts[:-1])
        return by_term / (self.noise * self.design.rows)

    def stand_in(self, rows: float, drawn: int) -> StandIn:
        return StandIn.of(self.residuals, self.basis, self.orthogonal, rows, drawn)

    def terms_worth_keeping(self, rows: float) -> int:
        """About how many the procedure will choose from so many rows."""
        worth = self._strengths[self.design.layout.forced :] * rows > 2
        return int(min(float(worth.sum()), rows / 2, SCREENED_ABOVE))

    def rehearse(self, plan: StandIn, first_try: int, rng: np.random.Generator) -> float:
        """Run the procedure on a new sample: its error above the best."""
        design, layout, rows, drawn = self.design, self.design.layout, plan.rows, plan.drawn
        columns, noise = plan.draw(design.columns, self.fitted, rng)
        kept = np.arange(len(self.coefficients))
        if len(kept) > SCREENED_ABOVE:
            terms = self._contenders(columns[:, :-1], noise, rows)
            kept, layout = layout.columns_of(terms), layout.reordered(terms)
            columns = columns.take(np.append(kept, -1), axis=1)
        draw = replace(design, columns=columns, layout=layout)
        validated = cross_validate(draw, Units.rows(drawn), None, first_try=first_try)
        losses = validated.residuals**2
        k = level_point(losses.mean(axis=1), losses, self.stake)
        wrong = -self.coefficients
        wrong[kept] += validated.path.coefficients(k)[k]
        miss = self.factor @ wrong
        # Estimating r parameters costs r/(n − r), not r/n: take out what the short cut added.
        rank = validated.path.ranks[k]
        crowding = (1 - rank / drawn) / (1 - rank / max(rows, drawn))
        return float(miss @ miss / design.rows * crowding)

    def _contenders(self, x: Floats, noise: Floats, rows: float) -> Ints:
        """The terms that can matter: the real ones, and those most like this draw's noise."""
        layout = self.design.layout
        starts = layout.starts[:-1]
        luck = np.maximum.reduceat(np.abs(noise @ unit_length(x)), starts)
        felt = int((self._strengths * rows > _UNFELT).sum())
        real = self._strengths.argsort()[::-1][: min(felt, SCREENED_ABOVE)]
        terms = np.concatenate([np.arange(layout.forced), real, luck.argsort()[-SCREENED_TO:]])
        for _ in range(2):  # a cube's parent has a parent
            terms = np.union1d(terms, layout.parents[terms].clip(0))
        return terms


def observed_world(sample: Sample, curves: Curves, k: int, r2: float) -> World:
    """The refits' average model, over k terms and every larger size that predicts about as well.

    Terms that chance chose count for little in it, and small effects that K1 leaves out for some.
    """
    d = curves.cross_validation.d[k:]
    weights = (d.min() / d) ** (sample.rows / _PATIENCE)
    weights[0] = 1.0
    average = np.sum([weights @ fit.coefficients[k:] for fit in curves.refits], axis=0)
    return _world(sample, curves, average, r2)


def supposed_world(sample: Sample, curves: Curves, r2: float, rng: np.random.Generator) -> World:
    """Effects of sizes 1, 1/2, 1/3, … on the candidates, as the sample says nothing about them."""
    x = sample.design.x
    lengths = np.sqrt(np.einsum("ij,ij->j", x, x))
    effects = rng.choice([-1.0, 1.0], len(lengths)) / np.append(
        1, 1 + rng.permutation(len(lengths) - 1)
    )
    return _world(sample, curves, effects / np.where(lengths > 0, lengths, np.inf), r2)


def _world(sample: Sample, curves: Curves, coefficients: Floats, r2: float) -> World:
    design, residuals = sample.design, curves.residuals
    coefficients[0] = 0.0
    fitted = design.x @ coefficients
    variance = float(design.y @ design.y)
    strength = math.sqrt(r2 * variance / max(float(fitted @ fitted), 1e-300))
    x = unit_length(design.x)
    if (whiten := whitening(x)) is not None:
        x = x @ whiten
        residuals = residuals - x @ (residuals @ x)
    residuals = residuals * math.sqrt((1 - r2) * variance / (residuals @ residuals))
    factor = curves.path.factor[:, :-1]
    coefficients, fitted = coefficients * strength, fitted * strength
    return World(design, factor, coefficients, fitted, residuals, x, whiten is not None)
