"""A population like the sample in which the truth is known, to rehearse a procedure on."""

import math
from abc import abstractmethod
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import TINY, Floats, Ints
from ..models.procedure import Procedure
from ..models.size_rule import WELL_PAST
from ..sample.design import Design, Layout
from ..sample.sample import Sample
from ..sample.units import Units
from ..validation.curves import Curves
from ..validation.evaluate import Chosen, recommend
from .basis import RIDGE, unit_length, whitening
from .holding import Holding
from .miniature import AMPLE, PER_PARAMETER, Miniature, crowding
from .population import Rehearsable
from .rows_needed import FEWEST_TO_JUDGE
from .screening import SCREENED_ABOVE, SCREENED_TO, contenders
from .yes_no import YesNoPilot

_PATIENCE = 5  # in units of N·log D, in which one useless term costs about 1


@dataclass(frozen=True, eq=False)
class Resample:
    design: Design
    units: Units
    rows: float  # that it stands for
    kept: Ints  # its columns, among the population's
    best: Floats  # the coefficients of the best model, for all the population's columns
    whole: Floats  # with all those columns
    luck: float  # the part of its excess that its noise alone foretells: 0 on average
    unfitted: float = 0.0  # the excess from real terms that the draw had no room for


@dataclass(frozen=True, eq=False)
class Pilot(Rehearsable[Resample]):
    """The sample's own rows, each with its own held-out residual.

    Real rows keep the skew, leverage, curvature and unequal noise that normal ones would lack.
    `coefficients` is the best model because the residuals are made orthogonal to the candidates
    or, where those are too many for that, get random signs. Errors are in the design's units.

    A draw is kept small: see `Miniature` for its rows, and the two subclasses for its columns.
    """

    design: Design
    holding: Holding
    factor: Floats  # gives any prediction the same length as the rows do
    coefficients: Floats
    predictions: Floats
    residuals: Floats
    basis: Floats  # of the candidates: orthonormal if `orthogonal`, else each at unit length
    orthogonal: bool
    felt: Floats  # a basis of the columns that are likely to be in the model
    _miniatures: dict[float, Miniature] = field(default_factory=dict)

    @cached_property
    def floor(self) -> float:
        return float(self.residuals @ self.residuals) / self.design.rows

    @cached_property
    def variance(self) -> float:
        return self.floor + float(self.predictions @ self.predictions) / self.design.rows

    @property
    def fewest(self) -> int:
        return FEWEST_TO_JUDGE + self.design.layout.forced_columns

    @abstractmethod
    def _mattering(self, rows: float) -> Floats:
        """For each column, how far it counts in a model fitted to so many rows: 0 to 1."""

    @cached_property
    def _squares(self) -> Floats:
        """Each column's sum of squares."""
        squares: Floats = np.einsum("ij,ij->j", self.factor, self.factor)
        return np.maximum(squares, TINY)

    def _miniature(self, rows: float) -> Miniature:
        if rows not in self._miniatures:
            self._miniatures.clear()
            x, shares = self.design.x, self._mattering(rows) / self._squares
            carried = np.einsum("ij,ij,j->i", x, x, shares)
            found = self.residuals, self.basis, self.orthogonal
            self._miniatures[rows] = Miniature.of(*found, carried, rows)
        return self._miniatures[rows]

    @cached_property
    def _leverage(self) -> Floats:
        leverage: Floats = np.vecdot(self.felt, self.felt)
        return leverage

    def _resampled(self, rows: float, rng: np.random.Generator) -> tuple[Floats, Floats, float]:
        """The columns, the noise in the last of them, and its luck."""
        plan = self._miniature(rows)
        columns, noise, pick = plan.draw(self.design.columns, self.predictions, rng)
        return columns, noise, plan.luck(self.felt, self._leverage, noise, pick)

    def excess_loss(self, draw: Resample, model: Chosen[Any]) -> float:
        coefficients = np.zeros(len(draw.best))
        coefficients[draw.kept] = model.coefficients
        miss = self.factor @ (coefficients - draw.best)
        rows, held = self.holding.beyond(draw.whole, coefficients)
        x = self.design.x[rows]
        # Noise with a random sign adds as much to the error of any prediction.
        y = x @ draw.best + self.residuals[rows] * self.orthogonal
        saved = ((y - x @ coefficients) ** 2 - (y - held[:, :-1] @ coefficients) ** 2).sum()
        excess = float(miss @ miss - saved) / self.design.rows
        return excess * crowding(model.parameters, draw.design.rows, draw.rows) + draw.unfitted


class ScreenedPilot(Pilot):
    """For a procedure that selects. A wide draw keeps only the terms that could be chosen."""

    @cached_property
    def _strengths(self) -> Floats:
        """Each term's share of the signal, were it alone, in units of the noise."""
        squares = self._squares * self.coefficients**2
        by_term: Floats = np.add.reduceat(squares, self.design.layout.starts[:-1])
        return by_term / (self.floor * self.design.rows)

    def _chosen(self, rows: float) -> Ints:
        """About which terms a draw's model has, beside the forced ones."""
        forced = self.design.layout.forced
        strengths = self._strengths[forced:]
        count = int(min(float((strengths * rows > 2).sum()), rows / 2, SCREENED_ABOVE))
        return forced + (-strengths).argsort()[:count]

    def _mattering(self, rows: float) -> Floats:
        terms = self.design.layout.term_of_column
        chosen = np.isin(terms, self._chosen(rows)) | (terms < self.design.layout.forced)
        return chosen.astype(np.float64)

    def work(self, procedure: Procedure[Any], rows: float) -> float:
        drawn, parameters = self._miniature(rows).drawn, round(self._mattering(rows).sum()) - 1
        width = self.design.columns.shape[1]
        kept = SCREENED_TO + 2 * parameters if width > SCREENED_ABOVE else width
        return float(drawn * width + procedure.work(drawn, kept, parameters))

    def draw(self, rows: float, rng: np.random.Generator) -> Resample:
        layout, kept = self.design.layout, np.arange(len(self.coefficients))
        whole, noise, luck = self._resampled(rows, rng)
        columns, best, unfitted = whole, self.coefficients, 0.0
        if len(kept) > SCREENED_ABOVE:
            terms = contenders(layout, self._strengths * rows, columns[:, :-1], noise)
            spare = np.flatnonzero(self._strengths * rows > layout.widths)
            spare = layout.columns_of(np.setdiff1d(spare, terms))
            kept, layout = layout.columns_of(terms), layout.reordered(terms)
            columns = columns.take(np.append(kept, -1), axis=1)
            if len(spare):  # taken as known, at the price of fitting or of missing them
                best, signal = best.copy(), self.factor[:, spare] @ best[spare]
                columns[:, -1] -= whole[:, spare] @ best[spare]
                best[spare] = 0.0
                fitting = self.floor * len(spare) / max(rows - len(spare) - len(kept), 1)
                unfitted = min(fitting, float(signal @ signal) / self.design.rows)
        design, units = replace(self.design, columns=columns, layout=layout), Units.rows(len(whole))
        return Resample(design, units, rows, kept, best, whole, luck, unfitted)

    def fitted(self, procedure: Procedure[Any], draw: Resample) -> Chosen[Any]:
        hint = round(len(self._chosen(draw.rows)) / WELL_PAST) + FEWEST_TO_JUDGE
        return recommend(procedure, draw.design, draw.units, hint, self.stake)


class NarrowedPilot(Pilot):
    """For a procedure that keeps every column, whose error depends on the rows per column.

    Where the sample's rows are too few for its columns, a draw has a random share of the columns,
    the same share of the rows, and as much signal.
    """

    @cached_property
    def _width(self) -> int:
        """Of a draw, the intercept included."""
        width = len(self.coefficients)
        if self.orthogonal:
            return width
        return min(width, self.design.rows // 2, AMPLE // PER_PARAMETER)

    @property
    def _share(self) -> float:
        return self._width / len(self.coefficients)

    @property
    def fewest(self) -> int:
        return max(super().fewest, math.ceil(FEWEST_TO_JUDGE / self._share))

    def _mattering(self, rows: float) -> Floats:
        return np.full(len(self.coefficients), self._share)

    def work(self, procedure: Procedure[Any], rows: float) -> float:
        drawn, width = self._miniature(rows * self._share).drawn, len(self.coefficients)
        narrowing = (self._share < 1) * len(self.factor) * (width + self._width**2)
        return drawn * width + narrowing + procedure.work(drawn, self._width, self._width)

    def draw(self, rows: float, rng: np.random.Generator) -> Resample:
        layout, best, width = self.design.layout, self.coefficients, len(self.coefficients)
        whole, noise, luck = self._resampled(rows * self._share, rng)
        columns, kept = whole, np.arange(width)
        if self._share < 1:
            kept = np.append(0, 1 + np.sort(rng.choice(width - 1, self._width - 1, replace=False)))
            best, columns = self._best_among(kept), columns.take(np.append(kept, -1), axis=1)
            # A category that these few rows lack is in the many that they stand for.
            best[kept[1:]] *= np.ptp(columns[:, 1:-1] / columns[:, :1], axis=0) > RIDGE
            columns[:, -1] = columns[:, :-1] @ best[kept] + noise
            forced = int((kept[1:-1] < layout.forced_columns).sum())
            layout = Layout.of(np.ones(len(kept) - 1, np.int64), forced)
        design, units = replace(self.design, columns=columns, layout=layout), Units.rows(len(whole))
        return Resample(design, units, rows * self._share, kept, best, whole, luck * self._share)

    def _best_among(self, kept: Ints) -> Floats:
        """What these columns can follow of the signal, raised to its full strength."""
        part, signal = self.factor[:, kept], self.factor @ self.coefficients
        products = part.T @ part
        slopes = np.linalg.solve(products + RIDGE * np.diag(1 + products.diagonal()), signal @ part)
        best = np.zeros(len(self.coefficients))
        best[kept] = slopes * math.sqrt(signal @ signal / max(slopes @ products @ slopes, TINY))
        return best


def observed_pilot(
    sample: Sample, curves: Curves, holding: Holding, k: int, r2: float
) -> Rehearsable[Any]:
    """The refits' average model, over k terms and every larger size that predicts about as well.

    Terms that chance chose count for little in it, and small effects that K1 leaves out for some.
    """
    d = curves.cross_validation.d[k:]
    weights = (d.min() / d) ** (sample.rows / _PATIENCE)
    weights[0] = 1.0
    average = np.sum([weights @ fit.coefficients[k:] for fit in curves.refits], axis=0)
    return _pilot(sample, curves, holding, average, r2)


def supposed_pilot(
    sample: Sample, curves: Curves, holding: Holding, r2: float, rng: np.random.Generator
) -> Rehearsable[Any]:
    """Effects of sizes 1, 1/2, 1/3, … on the candidates, as the sample says nothing about them."""
    x = sample.design.x
    lengths = np.sqrt(np.einsum("ij,ij->j", x, x))
    effects = rng.choice([-1.0, 1.0], len(lengths)) / np.append(
        1, 1 + rng.permutation(len(lengths) - 1)
    )
    return _pilot(sample, curves, holding, effects / np.where(lengths > 0, lengths, np.inf), r2)


def _pilot(
    sample: Sample, curves: Curves, holding: Holding, coefficients: Floats, r2: float
) -> Rehearsable[Any]:
    design, residuals = sample.design, curves.residuals
    if sample.outcome:
        return YesNoPilot.of(design, coefficients, r2, sample.procedure.selects)
    coefficients[0] = 0.0
    fitted = design.x @ coefficients
    variance = float(design.y @ design.y)
    strength = math.sqrt(r2 * variance / max(float(fitted @ fitted), TINY))
    x = unit_length(design.x)
    if (whiten := whitening(x)) is not None:
        x = x @ whiten
        residuals = residuals - x @ (residuals @ x)
    residuals = residuals * math.sqrt((1 - r2) * variance / (residuals @ residuals))
    factor = curves.path.factor[:, :-1]
    coefficients, fitted = coefficients * strength, fitted * strength
    found = design, holding, factor, coefficients, fitted, residuals, x, whiten is not None
    if sample.procedure.selects:
        return ScreenedPilot(*found, curves.path.orthonormal(design.columns, curves.k1)[0])
    return NarrowedPilot(*found, x)
