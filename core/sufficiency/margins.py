"""What rehearsals on the sample's own rows cannot show, and how far off it may leave them.

All is in log rows. The constants were chosen on the tuning populations of benchmarks/calibration.
"""

import math
from dataclasses import dataclass
from typing import Self

from ..sample.sample import Sample
from ..validation.curves import Curves
from .expected_error import ExpectedError
from .tails import LoneValue, tail_length, top_influence

Z80 = 1.2816


@dataclass(frozen=True)
class Uncertainty:
    r2: float  # of the best model
    r2_error: float  # the standard error of its log odds
    unchosen: float  # share of the candidates' columns
    tails: float  # of the candidates: 0 if no longer than normal
    noise_tails: float  # the same, of the residuals
    noise_error: float  # what those add to the standard error of a mean squared error's log
    influence: float  # the most influential row's share
    lone: float  # from 0 to 1, as one row comes to hold all of a predictor's variation

    @classmethod
    def of(
        cls,
        sample: Sample,
        curves: Curves,
        k: int,
        r2: float,
        error: ExpectedError,
        effective_rows: float,
        lone: LoneValue | None,
    ) -> Self:
        unchosen = 1 - float(curves.path.ranks[k] - 1) / (sample.design.x.shape[1] - 1)
        return cls(
            r2=r2,
            r2_error=min(error.r2_error / r2, 1),
            unchosen=unchosen * sample.procedure.tunes,
            tails=tail_length(sample),
            noise_tails=min(math.log(max(error.tail / 2, 1)), 3),
            noise_error=math.sqrt(max(error.tail - 2, 0) / effective_rows),
            influence=top_influence(sample, curves, k),
            lone=lone.severity if lone else 0.0,
        )

    @property
    def correction(self) -> float:
        """Most samples lack a population's wildest rows; one that has such a row overrates it."""
        return 0.1 * self.tails * min(2 * self.r2, 1) - 0.2 * self.influence * self.noise_tails

    def margins(self, variance: float, reach: float) -> tuple[float, float]:
        """The 80% range's ends, below and above the estimate. Sources add in squares.

        `variance` is that of the rehearsals and the design effect. `reach` is the estimate over
        the sample's rows: the further past them it lies, the more it rests on what is unseen.
        """
        # Below R² 0.5, rows needed go as (1 − R²)/R², and that ratio is itself an estimate.
        odds = math.log((1 - self.r2) / self.r2)
        stronger = max(odds, 0) - max(odds - self.r2_error, 0)
        weaker = max(odds + self.r2_error, 0) - max(odds, 0)
        measured = Z80 * math.sqrt(variance)
        down = math.hypot(
            0.15,
            measured,
            1.4 * stronger,
            0.36 * math.sqrt(self.unchosen * min(reach, 3)),
            0.5 * self.influence * min(self.tails + self.noise_tails, 3),
        )
        beyond = min(math.log(max(1.22 * reach, 1)), 0.8)
        up = math.hypot(
            0.1,
            measured,
            0.45 * weaker,
            0.34 * math.sqrt(self.unchosen),
            0.5 * self.noise_error,
            beyond * (0.3 + 0.55 * min(self.tails / 0.3, 1)),
            self.lone,
        )
        return down, up
