"""Which of very many terms a rehearsal must offer to selection."""

import numpy as np

from ..arrays import Floats, Ints
from ..sample.design import Layout
from .basis import unit_length

SCREENED_ABOVE = 300  # columns
SCREENED_TO = 120  # useless terms kept
_UNFELT = 0.1  # a squared t value at which a term enters by luck alone


def contenders(layout: Layout, strengths: Floats, x: Floats, noise: Floats) -> Ints:
    """The terms that can matter: the real ones, and those most like this draw's noise.

    `strengths` are the terms' squared t values.
    """
    starts = layout.starts[:-1]
    luck = np.maximum.reduceat(np.abs(noise @ unit_length(x)), starts)
    felt = int((strengths > _UNFELT).sum())
    real = strengths.argsort()[::-1][: min(felt, SCREENED_ABOVE)]
    terms = np.concatenate([np.arange(layout.forced), real, luck.argsort()[-SCREENED_TO:]])
    for _ in range(2):  # a cube's parent has a parent
        terms = np.union1d(terms, layout.parents[terms].clip(0))
    return terms
