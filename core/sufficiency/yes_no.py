"""A pilot population for a yes/no response: the sample's own rows, each with a true chance."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from ..arrays import Floats, Ints
from ..family import Logistic
from ..logistic import chance
from ..models.procedure import Procedure
from ..sample.design import Design, Layout
from ..sample.units import Units
from ..triangle import triangular
from ..validation.evaluate import Chosen, recommend
from .basis import unit_length
from .population import Rehearsable
from .screening import SCREENED_ABOVE, contenders

_AMPLE_EVENTS, _AMPLE_PER_PARAMETER = 300, 10  # past these, a drawn row stands for several
_MOST_ROWS = 5000  # of the population, and of a draw
_WIDEST = 40  # columns of a draw, where a procedure keeps them all
_NEWTON, _NEWTON_ROW = 2.5e5, 120  # nanoseconds to fit and test one model, and for each row
_PENALTIES = 30  # models that a procedure which keeps every column tries
_BUDGET = 2  # times a linear model's, as each rehearsal is slower


@dataclass(frozen=True, eq=False)
class YesNoDraw:
    design: Design
    units: Units
    rows: float  # that it stands for
    kept: Ints  # its columns, among the population's
    chances: Floats  # the true ones, of the population's rows
    luck: float  # the part of its excess that its noise alone foretells: 0 on average


@dataclass(frozen=True, eq=False)
class YesNoPilot(Rehearsable[YesNoDraw]):
    """Outcomes are drawn afresh. Errors are Brier scores."""

    design: Design
    family: Logistic
    coefficients: Floats
    selects: bool

    @classmethod
    def of(cls, design: Design, direction: Floats, r2: float, selects: bool) -> Self:
        """Along these coefficients, as steep as explains r2, with the sample's share of events."""
        family = design.family
        assert isinstance(family, Logistic)
        design = replace(design, columns=design.columns[:: math.ceil(design.rows / _MOST_ROWS)])
        weights, share = design.root_weights**2, family.centre
        weights /= weights.sum()
        scores = design.x[:, 1:] @ direction[1:] / design.root_weights
        spread = math.sqrt(weights @ scores**2) or 1.0

        def intercept(slope: float) -> float:
            reach = 40 + slope * np.abs(scores).max()
            return _root(
                lambda a: float(weights @ chance(a + slope * scores)) - share, -reach, reach
            )

        def surplus(log_slope: float) -> float:
            slope = math.exp(log_slope) / spread
            moved = chance(intercept(slope) + slope * scores) - share
            return float(weights @ moved**2 / (share * (1 - share)) - r2)

        slope = math.exp(_root(surplus, -7, 3.5)) / spread
        return cls(
            design, family, np.append(intercept(slope) - share, slope * direction[1:]), selects
        )

    @cached_property
    def _weights(self) -> Floats:
        weights = self.design.root_weights**2
        return weights / float(weights.sum())

    @cached_property
    def _chances(self) -> Floats:
        return chance(self.family.log_odds(self.coefficients, self.design.columns))

    @cached_property
    def floor(self) -> float:
        return float(self._weights @ (self._chances * (1 - self._chances)))

    @cached_property
    def variance(self) -> float:
        return self.family.variance

    @property
    def _rarer(self) -> float:
        return min(self.family.centre, 1 - self.family.centre)

    @property
    def _share(self) -> float:
        """Of the columns that a draw has, and so of the rows too."""
        return 1.0 if self.selects else min(_WIDEST / len(self.coefficients), 1.0)

    @property
    def fewest(self) -> int:
        return math.ceil((4 / self._rarer + self.design.layout.forced_columns) / self._share)

    @cached_property
    def _strengths(self) -> Floats:
        """Each term's squared t value from one row, were it alone."""
        squares = np.vecdot(self.design.x.T, self.design.x.T) * self.coefficients**2
        by_term: Floats = np.add.reduceat(squares, self.design.layout.starts[:-1])
        return by_term * (self.floor / self.design.rows)

    def _terms(self, rows: float) -> int:
        """About how many a draw's model has."""
        if not self.selects:
            return min(len(self.coefficients), _WIDEST)
        return int((self._strengths[self.design.layout.forced :] * rows > 2).sum())

    def _each(self, rows: float) -> int:
        """How many rows with the same predictors each drawn row stands for."""
        events = max(_AMPLE_EVENTS, _AMPLE_PER_PARAMETER * self._terms(rows))
        return math.ceil(rows * self._share / min(events / self._rarer, _MOST_ROWS))

    def work(self, procedure: Procedure[Any], rows: float) -> float:
        drawn = round(rows * self._share / self._each(rows))
        width = min(len(self.coefficients), SCREENED_ABOVE if self.selects else _WIDEST)
        models = min(3 * self._terms(rows) // 2 + 6, width) if self.selects else _PENALTIES
        each = _NEWTON + drawn * (_NEWTON_ROW + min(width, models * 2) ** 2 / 20)
        return (
            procedure.work(drawn, width, self._terms(rows))
            + each * (models if procedure.tunes else 2)
        ) / _BUDGET

    def draw(self, rows: float, rng: np.random.Generator) -> YesNoDraw:
        design, each, layout = self.design, self._each(rows), self.design.layout
        kept, chances = np.arange(len(self.coefficients)), self._chances
        if self._share < 1:
            kept, chances, layout = self._narrowed(rng)
        pick = rng.integers(design.rows, size=round(rows * self._share / each))
        root, outcomes = design.root_weights[pick], rng.binomial(each, chances[pick]) / each
        noise, columns = root * (outcomes - chances[pick]), design.columns[pick]
        columns[:, -1] = root * (outcomes - self.family.centre)
        if self.selects and len(kept) > SCREENED_ABOVE:
            terms = contenders(layout, self._strengths * rows, columns[:, :-1], noise)
            kept, layout = layout.columns_of(terms), layout.reordered(terms)
        family = replace(self.family, prior=1 / each)
        drawn = replace(
            design, columns=columns.take(np.append(kept, -1), axis=1), layout=layout, family=family
        )
        luck = 0.0
        if self._share == 1:
            pulls, mean_square = self._pulls
            moved = noise @ pulls[pick] / len(pick)
            luck = float(moved @ moved - mean_square / len(pick) / each)
        return YesNoDraw(drawn, Units.rows(len(pick)), rows, kept, chances, luck)

    def fitted(self, procedure: Procedure[Any], draw: YesNoDraw) -> Chosen[Any]:
        return recommend(
            procedure, draw.design, draw.units, 3 * self._terms(draw.rows) // 2 + 6, self.stake
        )

    def excess_loss(self, draw: YesNoDraw, model: Chosen[Any]) -> float:
        coefficients = np.zeros(len(self.coefficients))
        coefficients[draw.kept] = model.coefficients
        missed = chance(self.family.log_odds(coefficients, self.design.columns)) - draw.chances
        return float(self._weights @ (missed * missed))

    @cached_property
    def _pulls(self) -> tuple[Floats, float]:
        """How far each row's noise moves the predictions, to first order, and its mean square."""
        layout, information = self.design.layout, self._chances * (1 - self._chances)
        strongest = np.union1d(0, self._strengths.argsort()[-_WIDEST:])
        x = unit_length(self.design.x[:, layout.columns_of(strongest)]) * self.design.rows**0.5
        curvature, moves = (x.T * information) @ x, x * information[:, None]
        pulls = x @ np.linalg.pinv(curvature, 1e-8, hermitian=True) @ triangular(moves).T
        pulls *= self.design.rows**0.5
        noise = information * self.design.root_weights**2
        return pulls, float(np.mean(noise * np.vecdot(pulls, pulls)))

    def _narrowed(self, rng: np.random.Generator) -> tuple[Ints, Floats, Layout]:
        """Some of the columns, with what they can follow of the signal raised to its strength."""
        design = self.design
        kept = np.append(
            0, 1 + np.sort(rng.choice(design.x.shape[1] - 1, _WIDEST - 1, replace=False))
        )
        x, signal = design.x[:, kept[1:]], design.x[:, 1:] @ self.coefficients[1:]
        followed = x @ np.linalg.lstsq(x.T @ x, signal @ x)[0]
        followed *= math.sqrt(signal @ signal / (followed @ followed or 1.0))
        log_odds = self.family.centre + self.coefficients[0] + followed / design.root_weights
        forced = int((kept[1:] < design.layout.forced_columns).sum())
        return kept, chance(log_odds), Layout.of(np.ones(_WIDEST - 1, np.int64), forced)


def _root(rising: Callable[[float], float], low: float, high: float) -> float:
    """Or the nearer end, where there is none between them."""
    from scipy.optimize import brentq

    if rising(high) <= 0 or rising(low) >= 0:
        return high if rising(high) <= 0 else low
    return float(brentq(rising, low, high, xtol=1e-4))
