"""What rehearsals on the sample's own rows cannot show, and how far off it may leave them.

`python -m benchmarks.calibration.fit` fits these constants, and shows what each one is worth.
A constant of 0 switches its correction off. The formulas take arrays too, for that fit.
"""

from dataclasses import dataclass
from statistics import NormalDist
from typing import Any

import numpy as np

Z80, Z90 = NormalDist().inv_cdf(0.9), NormalDist().inv_cdf(0.95)
FURTHEST = float(np.log(16))  # leaning stops at four times the typical error
NORMAL_TAIL = 2  # the variance of normal noise's squares, over their squared mean
_ROUNDING = 0.1  # in log rows: a narrower margin could vanish at two figures


@dataclass(frozen=True)
class Signs:
    """What a sample shows of how far its rehearsals can be trusted."""

    rehearsed: float  # the rows that they ask for, at the default tolerance
    to_come: float  # those over their sum with the sample's: near 1, nearly all is unseen
    all_terms: float  # the log of how many times more it would take to fit every column
    categorical: float  # share of the candidates' columns
    held: float  # the log of how many times more it may take because wild values are held
    rarity: float  # of a yes/no response's events
    influence: float  # the most influential row's share
    variance: float  # of log rows, from what can be measured


@dataclass(frozen=True)
class Corrections:
    overrun: float = 0.46  # rehearsals that ask for more than all the terms would take overrate it
    levels: float = 1.1  # more rows bring rare categories and their small effects to light
    rare: float = 0.17  # rehearsals underrate what rare events need
    below: float = 0.85  # the further off the answer lies, the more it may be overrated
    above: float = 0.53  # or underrated
    influence: float = 1.2  # one row decides much, and the next such row may dwarf it
    held: float = 1.2  # new rows go further out than the sample's, and effects may stay straight
    luck: float = 1.9  # parameters' worth that five folds still share with the choice of K1
    choice: float = 3.9  # each term chosen makes the expected error less certain
    few_rows: float = 88.0  # a small sample often lacks the population's rare large errors

    def shift(self, signs: Signs) -> Any:
        """To the log of the rows needed."""
        # The answer moves towards that for all the terms, and never past it.
        down, up = self.overrun * signs.to_come**2, self.levels * signs.categorical
        pull = np.minimum(np.where(signs.all_terms < 0, down, up), 1)
        return pull * signs.all_terms + self.rare * signs.rarity

    def margins(self, signs: Signs) -> tuple[Any, Any]:
        """The 80% range's ends below and above the estimate, in log rows."""
        both = Z80**2 * signs.variance + (self.rare * signs.rarity) ** 2
        # A sample far short of its need says little about the rows that would then be held.
        wild = np.hypot(
            self.influence * signs.influence, self.held * signs.held * (1 - signs.to_come)
        )
        down = np.sqrt(both + (self.below * signs.to_come) ** 2)
        up = np.sqrt(both + (self.above * signs.to_come) ** 2 + wild**2)
        return np.maximum(down, _ROUNDING), np.maximum(up, _ROUNDING)

    def optimism(self, terms: Any, rows: Any) -> Any:
        """The true error over that of five folds. The mean alone was not picked by luck."""
        return 1 + self.luck * (terms > 0) / rows

    def inflation(self, terms: Any, rows: Any) -> Any:
        """Of the expected error's variance."""
        return 1 + self.choice * terms / rows

    def leaning(self, margin: Any, tail: Any, rows: Any) -> Any:
        """The margin above it in log error, from that below."""
        lean = np.sqrt(np.maximum(tail / NORMAL_TAIL, 1) * (1 + self.few_rows / rows))
        return np.clip(FURTHEST, margin, lean * margin)


FITTED = Corrections()
