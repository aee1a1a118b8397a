"""The recommended model, in the file's units."""

import math
from dataclasses import dataclass

import numpy as np

from ..sample.sample import Sample
from ..sample.terms import Term
from ..validation.curves import Curves


@dataclass(frozen=True)
class Model:
    """prediction = intercept + Σ coefficient × what its name says."""

    terms: tuple[Term, ...]  # forced ones first, then in order of entry
    intercept: float
    coefficients: dict[str, float]
    figures: int = 5  # to print, so that rounding moves no prediction noticeably


def model_of(sample: Sample, curves: Curves, k: int) -> Model:
    design, labels = sample.design, sample.labels
    values = design.unscaled(curves.coefficients[k])
    columns = curves.path.pivots[1 : curves.path.ranks[k]]
    coefficients = {labels[column - 1]: float(values[column]) for column in columns}
    largest = abs(values[0]) + np.abs(values[1:]) @ (np.abs(design.centre) + design.scale)[1:-1]
    noticeable = math.sqrt(max(curves.in_sample.d[k], 1e-8 * curves.in_sample.baseline)) / 100
    figures = min(math.ceil(math.log10(max(largest / noticeable, 1e3))) + 1, 15)
    return Model((*sample.forced, *curves.order[:k]), float(values[0]), coefficients, figures)
