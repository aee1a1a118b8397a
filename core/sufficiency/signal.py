"""Does anything predict the response better than its mean, by more than chance?"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..ess.clusters import one_way_anova
from ..models.forward.path import select
from ..progress import pulse
from ..sample.design import Design
from ..sample.sample import Sample
from ..validation.curves import Curves
from .basis import unit_length, whitening
from .whiten import Whitened, whitened

LEVEL = 0.05
_BATCH, _BATCHES = 40, 10
_SMALL = 30_000  # values in a design that can afford a selection for each shuffle
_SECOND_LOOK = 0.4  # of the level: what that test may add to the false alarms
_STEPS = 6

Scores = Callable[[int], Floats]
"""So many draws of each candidate's product with the response, were the two unrelated."""


@dataclass(frozen=True)
class Signal:
    p_value: float

    @property
    def found(self) -> bool:
        return self.p_value < LEVEL


def look_for_signal(sample: Sample, curves: Curves, rng: np.random.Generator) -> Signal:
    if sample.units.structure == "independent":
        p = permutation_p_value(sample.design, rng)
        dips = curves.k1 > 0 and curves.dips_clearly
        if p >= LEVEL and dips and sample.design.columns.size <= _SMALL:
            p = min(p, _selection_p_value(sample.design, curves, rng) / _SECOND_LOOK)
        return Signal(p)
    views, forced = whitened(sample, curves), _forced(sample.design)
    p_values = [sign_flip_p_value(view, forced, rng) for view in views]
    if sample.groups and sample.plan.same_groups and sample.groups.name in sample.variables:
        # The filters take out each group's own level, which does predict its later rows.
        levels = one_way_anova(sample.groups.codes, sample.response)
        p_values.append(float(np.fmin(levels.p_value, 1)))
    return Signal(float(min(min(p_values) * len(p_values), 1.0)))


def permutation_p_value(design: Design, rng: np.random.Generator) -> float:
    """Shuffle the response among independent rows. Exact whatever its distribution."""
    x = unit_length(design.x[:, 1:] * design.root_weights[:, None])
    y = design.y / design.root_weights

    def shuffled(count: int) -> Floats:
        scores: Floats = rng.permuted(np.broadcast_to(y, (count, len(y))), axis=1) @ x
        return scores

    return p_value(y @ x, shuffled, whitening(x), _forced(design))


def _selection_p_value(design: Design, curves: Curves, rng: np.random.Generator) -> float:
    """Shuffle the response and select again: a few rows can show in three terms what none shows."""
    columns, root = design.columns.copy(), design.root_weights
    steps, y = min(curves.max_terms, _STEPS), design.y / root
    explained = []
    for _ in range(1 + _BATCH * _BATCHES):
        path = select(columns, design.layout, steps)
        explained.append(-path.rss[np.minimum(np.arange(1, steps + 1), path.steps)] / path.total)
        columns[:, -1] = rng.permutation(y) * root
    return _rank_of_first(np.array(explained))


def sign_flip_p_value(rows: Whitened, forced: int, rng: np.random.Generator) -> float:
    """Give each part's contribution a random sign, which allows any dependence within a part."""
    x = unit_length(rows.x)
    scores = x * rows.y[:, None]
    parts = np.add.reduceat(scores, rows.starts)
    # Centring has taken one part's worth of variance out of the flips, but not out of their sum.
    spread = len(parts) / max(len(parts) - 1, 1)
    if rows.groups is not None:
        spread *= _disagreement(x, scores, parts, rows.groups)

    def flipped(count: int) -> Floats:
        signs = rng.choice([-1.0, 1.0], (count, len(parts)))
        drawn: Floats = signs @ parts * spread**0.5
        return drawn

    return p_value(parts.sum(axis=0), flipped, whitening(x), forced)


def _disagreement(x: Floats, scores: Floats, parts: Floats, groups: Ints) -> float:
    """How much more a few groups' slopes differ than independent parts would make them.

    It is taken over all candidates or for the strongest one, whichever is larger.
    """
    shares, totals = np.add.reduceat(x * x, groups), scores.sum(axis=0)
    seen = ((np.add.reduceat(scores, groups) - shares * totals) ** 2).sum(axis=0)
    expected = (parts**2).sum(axis=0) * (1 - (shares**2).sum(axis=0)) + 1e-300
    best = int(np.abs(totals).argmax())
    return float(max(1.0, seen.sum() / expected.sum(), seen[best] / expected[best]))


def _forced(design: Design) -> int:
    return design.layout.forced_columns - 1


def p_value(observed: Floats, by_chance: Scores, whiten: Floats | None, forced: int) -> float:
    """Rank the observed scores among those drawn by chance.

    Signal may lie in one candidate, be spread over all of them, or lie in the `forced` leading
    ones. Each is measured, and a draw counts by whichever of them it ranks highest on.
    """

    def strengths(scores: Floats) -> Floats:
        squares = scores**2
        joint = squares if whiten is None else (scores @ whiten) ** 2
        measures = [squares.max(axis=1), joint.sum(axis=1)]
        return np.column_stack(measures + [joint[:, :forced].sum(axis=1)] * (forced > 0))

    drawn = strengths(observed[None])
    for _ in range(_BATCHES):
        pulse()
        drawn = np.vstack([drawn, strengths(by_chance(_BATCH))])
        if (drawn[0] > 3 * drawn[1:].max(axis=0)).any():  # more draws would not change the answer
            return 1 / (1 + _BATCH * _BATCHES)
    return _rank_of_first(drawn)


def _rank_of_first(drawn: Floats) -> float:
    """The share of draws (rows) that rank as high as the first, each by its best measure."""
    as_strong = (
        (drawn[None] >= drawn[:, None] - 1e-9 * np.abs(drawn[:, None])).sum(axis=1).min(axis=1)
    )
    return float((as_strong <= as_strong[0]).mean())
