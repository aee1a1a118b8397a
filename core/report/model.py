"""The recommended model, in the file's units."""

from dataclasses import dataclass

from ..sample.sample import Sample
from ..sample.terms import Term
from ..selection.curves import Curves


@dataclass(frozen=True)
class Model:
    """prediction = intercept + Σ coefficient × what its name says."""

    terms: tuple[Term, ...]  # forced ones first, then in order of entry
    intercept: float
    coefficients: dict[str, float]


def model_of(sample: Sample, curves: Curves, k: int) -> Model:
    values, labels = sample.design.unscaled(curves.coefficients[k]), sample.labels
    columns = curves.path.pivots[1 : curves.path.ranks[k]]
    coefficients = {labels[column - 1]: float(values[column]) for column in columns}
    return Model((*sample.forced, *curves.order[:k]), float(values[0]), coefficients)
