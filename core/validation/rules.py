"""Which of the paper's shapes a held-out curve has."""

from typing import Literal

from ..arrays import Floats
from ..models.size_rule import ROUNDING

Shape = Literal["a", "b", "c"]

_CLEAR_RISE = 0.1  # above the minimum


def shape_of(d: Floats, k1: int, cut_off: bool) -> Shape | None:
    """The paper's Figure 5: (a) falls then rises, (b) falls then stays level, (c) keeps falling."""
    if k1 == 0:
        return None
    if k1 == len(d) - 1:
        return None if cut_off else "c"
    return "a" if d[-1] > (1 + _CLEAR_RISE) * d.min() + ROUNDING * d[0] else "b"
