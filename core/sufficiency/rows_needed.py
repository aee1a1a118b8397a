"""A number of rows with its range, and the verdict that it gives."""

import math
from dataclasses import dataclass
from typing import Literal

from ..sample.outcome import FEWEST_EVENTS
from ..sample.sample import Sample
from ..sample.units import FEWEST_GROUPS

FEWEST_TO_JUDGE = 10

_NEVER = 1e15  # rows


@dataclass(frozen=True)
class RowsNeeded:
    """Total rows, with an 80% range.

    An `estimate` or `low` of None is "no number of rows is enough"; a `high` of None, "at least".
    """

    estimate: int | None
    low: int | None
    high: int | None

    @classmethod
    def rounded(cls, fewest: int, *figures: float) -> "RowsNeeded":
        """To two figures, as more would be false precision, and no fewer than a verdict takes."""
        return cls(
            *(None if n > _NEVER else max(round(float(f"{n:.2g}")), fewest) for n in figures)
        )

    def verdict_for(self, rows: int) -> Literal["sufficient", "borderline", "insufficient"]:
        if self.high is not None and rows >= self.high:
            return "sufficient"
        return "insufficient" if self.low is None or rows < self.low else "borderline"


def round_number_above(rows: int) -> int:
    """The next one of two figures."""
    step = 10 ** len(str(rows)[2:])
    return int((rows // step + 1) * step)


def fewest_rows(sample: Sample) -> int:
    """That a verdict takes: ten beyond the forced terms' parameters, five groups, ten events."""
    layout, units = sample.design.layout, sample.units
    groups = FEWEST_GROUPS if units.structure == "grouped" else 0
    forced = (layout if sample.procedure.tunes else layout.all_forced()).forced_columns - 1
    fewest = max(FEWEST_TO_JUDGE + forced, math.ceil(groups * sample.rows / units.count))
    if not sample.outcome:
        return fewest
    rarer = min(events := int(sample.response.sum()), sample.rows - events)
    return max(fewest, math.ceil(FEWEST_EVENTS * sample.rows / rarer))
