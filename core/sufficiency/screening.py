"""Which of very many terms a rehearsal must offer to selection."""

import numpy as np

from ..arrays import Floats, Ints
from ..sample.design import Layout
from .basis import unit_length

SCREENED_ABOVE = 300  # columns
SCREENED_TO = 120  # useless columns kept
_UNFELT = 0.1  # a squared t value, for each column, at which a term enters by luck alone


def contenders(layout: Layout, strengths: Floats, x: Floats, noise: Floats) -> Ints:
    """The terms that can matter: the real ones, and those most like this draw's noise.

    `strengths` are the terms' squared t values.
    """
    starts = layout.starts[:-1]
    luck = np.maximum.reduceat(np.abs(noise @ unit_length(x)), starts)
    felt = np.flatnonzero(strengths > _UNFELT * layout.widths)
    real = _leading(layout, felt[np.argsort(-strengths[felt], kind="stable")], SCREENED_ABOVE)
    lucky = _leading(layout, np.argsort(-luck, kind="stable"), SCREENED_TO)
    terms = np.concatenate([np.arange(layout.forced), real, lucky])
    for _ in range(2):  # a cube's parent has a parent
        terms = np.union1d(terms, layout.parents[terms].clip(0))
    return terms


def _leading(layout: Layout, terms: Ints, columns: int) -> Ints:
    """As many of the terms as it takes to reach so many columns."""
    return terms[: layout.widths[terms].cumsum().searchsorted(columns) + 1]
