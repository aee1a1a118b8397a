"""A way to fit a model, as a value: rows in, models by size out."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from ..arrays import Floats, Ints
from ..progress import Progress
from ..sample.design import Design
from ..sample.units import Units

_LARGE = 256  # parameters


def is_large(parameters: float) -> bool:
    """Whether a model is of the size at which short cuts are taken that may show in a result."""
    return parameters > _LARGE


class Fits(Protocol):
    """Models fitted to one set of rows, indexed by size from the simplest, 0."""

    @property
    def rows(self) -> int: ...

    @property
    def steps(self) -> int:
        """The largest size."""

    @property
    def ranks(self) -> NDArray[np.int64 | np.float64]:
        """The parameters that each model spends, the intercept included."""

    def coefficients(self, steps: int, /) -> Floats:
        """A row for each size up to `steps`; fits that end sooner keep their last model."""

    def columns(self, size: int, /) -> Ints:
        """The design's columns that have a coefficient, the intercept first."""


F = TypeVar("F", bound=Fits)


class Procedure(ABC, Generic[F]):
    """`fit` and the words are all that a new procedure must give. The rest are short cuts."""

    name: str  # as the setting spells it
    title: str  # for a table
    question: str  # as the sidebar offers it
    manner = ""  # ends "…with all 9 terms in the model"
    selects = False  # it drops terms, which leaves their p values too sure
    tunes = True  # it has several sizes, and held-out error picks one

    @abstractmethod
    def fit(self, design: Design, steps: int | None = None) -> F:
        """The models up to this size, or all of them."""

    @abstractmethod
    def method(self, fits: F, size: int, candidates: str, validation: str) -> str:
        """For a methods paragraph, given the words for the terms and the cross-validation."""

    @abstractmethod
    def work(self, rows: int, width: int, parameters: int) -> float:
        """About how many nanoseconds it takes to choose and fit a model of so many parameters."""

    def attempts(
        self, design: Design, units: Units, limit: int | None, hint: int | None
    ) -> Iterator[tuple[F, int]]:
        """Fits to all the rows, and the largest size to test; then longer ones, if wanted.

        `limit` is the user's largest number of terms, and `hint` a guess at a good one.
        """
        fits = self.fit(design)
        yield fits, fits.steps

    def held_out(
        self,
        design: Design,
        units: Units,
        fits: F,
        steps: int,
        progress: Progress,
        most_work: float,
    ) -> Floats | None:
        """Each row's residual without its unit, size by row.

        None if that takes refitting, or more multiplications than `most_work`.
        """
        return None

    def choose(self, losses: Floats, stake: float | None) -> int:
        """The size to recommend, from held-out losses: size by unit."""
        return int(losses.sum(axis=1).argmin())

    def size_in_fold(self, fits: F, size: int) -> int:
        """Which model fitted to four fifths of the rows stands for this size."""
        return size

    def tuning(self, size: int) -> dict[str, float]:
        """What it takes, beside the terms, to fit this model in another program."""
        return {}
