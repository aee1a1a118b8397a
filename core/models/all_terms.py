"""A fixed model: every term, with no selection."""

from collections.abc import Iterator

import numpy as np

from ..arrays import Floats
from ..errors import InputError
from ..progress import Progress
from ..sample.design import Design, Layout
from ..sample.units import Units
from .forward.path import Path, select, select_on
from .forward.refitted import refitted, residuals_without_units
from .procedure import Procedure


class AllTerms(Procedure[Path]):
    """Forward selection with every term forced, so its one model has size 0."""

    name = "all"
    title = "All terms"
    question = "Keep all: a fixed model"
    tunes = False

    def fit(self, design: Design, steps: int | None = None) -> Path:
        return refitted(select_on(design, design.layout.all_forced(), 0), design, 0)

    def attempts(
        self, design: Design, units: Units, limit: int | None, hint: int | None
    ) -> Iterator[tuple[Path, int]]:
        parameters, room = design.x.shape[1], design.rows - units.largest - 2 * units.gap - 2
        # Where the columns far outnumber the rows, the first of them usually show it.
        first = design.columns[:, : design.rows + 1]
        crowded = parameters > 2 * design.rows and _rank(first) > room
        if crowded or (path := self.fit(design)).ranks[0] > room:
            raise InputError(
                f"A model with all the terms has {parameters:,} coefficients, too many to fit and "
                f"test on {design.rows:,} rows: they are not enough. Use fewer predictors, or "
                "choose forward selection or ridge, which cope with few rows."
            )
        yield path, 0

    def held_out(
        self,
        design: Design,
        units: Units,
        fits: Path,
        steps: int,
        progress: Progress,
        most_work: float,
    ) -> Floats | None:
        return residuals_without_units(fits, design, units, 0, progress, most_work)

    def method(self, fits: Path, size: int, candidates: str, validation: str) -> str:
        return f"The model was fitted to {candidates}, with no selection."

    def work(self, rows: int, width: int, parameters: int) -> float:
        return 6e4 + rows * width * (width / 20 + 2) + width**3 / 2


def _rank(columns: Floats) -> int:
    """Of all but the last, which stands for the response."""
    layout = Layout.of(np.ones(columns.shape[1] - 2, np.int64)).all_forced()
    return int(select(columns, layout, 0).ranks[0])
