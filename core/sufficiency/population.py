"""Somewhere that samples come from, in which a model's true error is known."""

from abc import ABC, abstractmethod
from typing import Any, Generic, Protocol, TypeVar

import numpy as np

from ..arrays import Floats
from ..models.procedure import Procedure
from ..sample.design import Design
from ..sample.units import Units
from ..validation.evaluate import Chosen, recommend


class Draw(Protocol):
    @property
    def design(self) -> Design: ...

    @property
    def units(self) -> Units: ...


D = TypeVar("D", bound=Draw)


class Population(ABC, Generic[D]):
    @property
    @abstractmethod
    def floor(self) -> float:
        """The error of the best model."""

    @property
    @abstractmethod
    def variance(self) -> float:
        """The error of the mean."""

    @abstractmethod
    def draw(self, rows: float, rng: np.random.Generator) -> D: ...

    @abstractmethod
    def excess_loss(self, draw: D, model: Chosen[Any]) -> float:
        """How far above the floor a model lies that was fitted to this draw."""

    @property
    def stake(self) -> float:
        """What a shortfall is a share of: min(F, V − F)."""
        return min(self.floor, self.variance - self.floor)

    def rehearse(self, procedure: Procedure[Any], rows: float, rng: np.random.Generator) -> float:
        """Run the whole procedure on a new sample: its error above the best."""
        draw = self.draw(rows, rng)
        return self.excess_loss(draw, self.fitted(procedure, draw))

    def fitted(self, procedure: Procedure[Any], draw: D) -> Chosen[Any]:
        return recommend(procedure, draw.design, draw.units)


class Rehearsable(Population[D]):
    """One that can say what a draw costs, so that rehearsals keep within a budget."""

    coefficients: Floats  # of the best model

    @property
    @abstractmethod
    def fewest(self) -> int:
        """Rows that a draw can have."""

    @abstractmethod
    def work(self, procedure: Procedure[Any], rows: float) -> float:
        """About how many nanoseconds one rehearsal takes."""
