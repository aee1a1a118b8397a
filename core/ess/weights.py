"""What unequal weights cost."""

import math
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats
from .evidence import WeightEvidence
from .observations import Observations
from .result import EffectiveSize, finite, size_text

_NOTABLE_GAP = 1.05  # between Kish's figure and the column's own


def kish_ess(weights: ArrayLike) -> float:
    """Effective sample size of a weighted mean (Kish, 1965).

        n_eff = (Σw)² / Σw²

    Assumes independent rows of equal variance, and weights that are not negative.
    Equal weights give n; one nonzero weight gives 1.
    """
    w = np.asarray(weights, dtype=float)
    w = w / w.max()  # avoids overflow
    return float(w.sum() ** 2 / (w @ w))


def weights_size(weights: Floats) -> EffectiveSize:
    """From positive weights alone; standard errors are in standard deviations."""
    kish = kish_ess(weights)
    return EffectiveSize(
        n=len(weights),
        ess=kish,
        structure="weights",
        method="Kish's formula, (Σw)²/Σw²",
        estimates={"kish": kish},
        naive_se=1 / math.sqrt(len(weights)),
        standard_error=1 / math.sqrt(kish),
        in_standard_deviations=True,
        evidence=WeightEvidence(weights),
    )


def weighted_mean_size(observed: Observations) -> EffectiveSize:
    """Kish's figure, beside the one that allows for weights that go with the values.

    The standard error takes the smaller of the two: Kish's misses heavy weights on extreme
    values, and the linearised one collapses when a few rows hold nearly all the weight.
    """
    result = replace(weights_size(observed.weights), column=observed.name, mean=observed.mean)
    if not observed.varies:
        return replace(result, naive_se=None, standard_error=None)
    kish = kish_ess(observed.weights)
    design = observed.linearised_ess(np.arange(observed.n))
    notes = []
    if design * _NOTABLE_GAP < kish:
        notes.append(
            f'The heavy weights lean to unusual values of "{observed.name}". Allowing for that, '
            f"the rows are worth about {size_text(design)}, which the standard error uses."
        )
    standard_error = None
    if kish >= 2:
        # A weighted spread has kish - 1 degrees of freedom, not n - 1.
        unbiased_kish = (kish - 1) / (1 - 1 / observed.n)
        standard_error = observed.standard_error(min(unbiased_kish, design))
    else:
        notes.append("One row holds most of the weight, so no standard error can be estimated.")
    return replace(
        result,
        estimates={"kish": kish, "design": finite(design)},
        notes=tuple(notes),
        naive_se=observed.standard_error(observed.n),
        standard_error=standard_error,
        in_standard_deviations=False,
    )
