"""Forward selection by least squares: the paper's procedure."""

import math
from collections.abc import Iterator

from ...arrays import Floats
from ...errors import InputError
from ...progress import Progress
from ...sample.design import Design
from ...sample.splits import PARTS, smallest_training
from ...sample.units import Units
from ..procedure import Procedure
from ..size_rule import WELL_PAST, level_point
from .held_out import residuals_along
from .path import Path, most_steps, select_on
from .refitted import refitted, residuals_without_units

_ALL_TERMS_UP_TO = 60  # with more candidates the curve is extended only as far as it needs
_ROOMY = 0.5  # parameters per row up to which a refit is never made smaller


class ForwardSelection(Procedure[Path]):
    """A model's size is k, its number of terms."""

    name = "forward"
    title = "Forward selection"
    question = "Keep terms that help"
    selects = True

    def fit(self, design: Design, steps: int | None = None) -> Path:
        steps = design.layout.candidates if steps is None else steps
        return refitted(select_on(design, design.layout, steps, lean=True), design, steps)

    def attempts(
        self, design: Design, units: Units, limit: int | None, hint: int | None
    ) -> Iterator[tuple[Path, int]]:
        layout, given = design.layout, limit is not None
        most_parameters = design.rows
        if limit is None:
            most_parameters = max(smallest_training(units) - 2, layout.forced_columns + 1)
            if hint is None and layout.candidates > _ALL_TERMS_UP_TO:
                hint = max(min(max(design.rows // 10, 20), 40), _past_the_minimum(design, units))
            limit = hint or layout.candidates
        most_parameters = min(most_parameters, design.rows - units.largest - 1)
        while True:
            limit = min(limit, layout.candidates)
            # The path runs on a little, as folds choose fastest among terms that it has ranked.
            path = select_on(design, layout, min(2 * limit, layout.candidates))
            if path.ranks[0] > most_parameters:
                raise InputError(
                    f"The forced terms take {path.ranks[0]} parameters, too many to test on "
                    f"{design.rows} rows. Force fewer."
                )
            k = min(limit, int(path.ranks.searchsorted(most_parameters, "right")) - 1)
            if not given:
                roomy = path.ranks.searchsorted(
                    design.family.most_parameters(design.columns), "right"
                )
                k = min(k, max(int(roomy) - 1, 1))
            yield refitted(path, design, k), k
            if given or k < limit or limit == layout.candidates:
                return
            limit *= 2

    def held_out(
        self,
        design: Design,
        units: Units,
        fits: Path,
        steps: int,
        progress: Progress,
        most_work: float,
    ) -> Floats | None:
        return residuals_without_units(fits, design, units, steps, progress, most_work)

    def choose(self, losses: Floats, stake: float | None) -> int:
        return level_point(losses.sum(axis=1) / losses.shape[1], losses, stake)

    def size_in_fold(self, fits: Path, size: int) -> int:
        """A smaller one, where this many terms would nearly fill the fold's rows.

        A model that just fits in all the rows explodes on four fifths of them, which says nothing
        about its error. Four fifths of its parameters are as crowded there as it is itself.
        """
        ranks = fits.ranks[: size + 1]
        return int((ranks <= max(_ROOMY * fits.rows, 0.8 * ranks[-1], ranks[0])).sum()) - 1

    def method(self, fits: Path, size: int, candidates: str, validation: str) -> str:
        return (
            f"Forward selection was applied to {candidates}. The number of terms was chosen"
            f"{validation}, with selection repeated in every training set, as the smallest whose "
            "error was not materially above the minimum."
        )

    def work(self, rows: int, width: int, parameters: int) -> float:
        """Factoring, then each fold's steps."""
        steps = min(3 * parameters // 2 + 6, width, rows)
        return 2.5e5 + rows * (
            width * min(width, rows) / 20 + steps * (30 + width + width**2 / 100)
        )


def _past_the_minimum(design: Design, units: Units) -> int:
    """A k well past where one split's whole curve is lowest.

    Among many equal effects Algorithm 2's curve stays level for dozens of terms before it falls,
    so its own first stretch cannot say where to stop.
    """
    test = units.codes % PARTS == 0
    steps = most_steps(design.columns, design.layout)
    path = select_on(design.take(~test), design.layout, steps, lean=True)
    errors = residuals_along(path, design.columns[test], path.steps) ** 2
    return math.ceil(level_point(errors.mean(axis=1)) / WELL_PAST)
