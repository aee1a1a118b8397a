"""How many rows it takes for the expected error to meet the goal."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from ..progress import Progress
from ..sample.sample import Sample
from ..selection.curves import Curves
from .dependence import Dependence
from .expected_error import ExpectedError
from .learning import LearningCurve, Rehearsals, in_users_units
from .world import world_like

_Z80 = 1.2816


@dataclass(frozen=True)
class RowsNeeded:
    """Total rows, with an 80% range. None stands for "no number of rows is enough"."""

    estimate: int | None
    low: int | None
    high: int | None

    def verdict_for(self, rows: int) -> Literal["sufficient", "borderline", "insufficient"]:
        if self.high is not None and rows >= self.high:
            return "sufficient"
        return "insufficient" if self.low is None or rows < self.low else "borderline"


def rounded(rows: float) -> int | None:
    """To two figures: more would claim a precision that is not there."""
    return None if math.isinf(rows) else round(float(f"{rows:.2g}"))


def estimate_rows_needed(
    sample: Sample,
    curves: Curves,
    k: int,
    r2: float,
    error: ExpectedError,
    dependence: Dependence,
    rng: np.random.Generator,
    progress: Progress,
) -> tuple[RowsNeeded, LearningCurve]:
    settings, unit, effect = sample.settings, sample.design.error_unit, dependence.design_effect
    world = world_like(sample, curves, max(k, min(1, curves.max_terms)), r2)
    rehearsals = Rehearsals(world, rng, progress)
    here = sample.rows / effect
    rehearsals.run(here, until_spent=0.2, at_least=2)
    floor = max(
        error.estimate - unit * float(rehearsals.curve().error_at(here)), error.estimate / 4
    )
    allowed = settings.tolerance * world.stake
    if settings.acceptable_error:
        allowed = (settings.acceptable_error**2 - floor) / unit
    needed = rehearsals.solve(allowed) * effect if allowed > 0 else math.inf
    curve = in_users_units(rehearsals.curve(), effect, unit, floor, floor + allowed * unit)
    spread = math.sqrt(0.02 + 4 / here / max(r2, 0.01) * (r2 < 0.6) + dependence.log_variance)
    spread = min(spread, 1.5)
    low, high = needed * math.exp(-_Z80 * spread), needed * math.exp(_Z80 * spread)
    return RowsNeeded(rounded(needed), rounded(low), rounded(high)), curve
