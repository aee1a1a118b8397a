"""What unequal weights cost."""

import numpy as np
from numpy.typing import ArrayLike


def kish_ess(weights: ArrayLike) -> float:
    """Effective sample size of a weighted mean (Kish, 1965).

        n_eff = (Σw)² / Σw²

    Assumes independent rows of equal variance, and weights that are not negative.
    Equal weights give n; one nonzero weight gives 1.
    """
    w = np.asarray(weights, dtype=float)
    w = w / w.max()  # avoids overflow
    return float(w.sum() ** 2 / (w @ w))
