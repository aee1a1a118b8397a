"""How often each term is chosen when selection is run again on part of the rows."""

from dataclasses import dataclass

import numpy as np

from ..sample.sample import Sample
from ..validation.curves import Curves

_ALIKE = 0.9
_FEW_CANDIDATES = 12  # so few that those never chosen are listed too


@dataclass(frozen=True)
class Twins:
    """A term of the model, and one outside it that says nearly the same."""

    kept: str
    other: str
    correlation: float


@dataclass(frozen=True)
class Stability:
    resamples: int
    steps: int  # terms taken in each: as many as are recommended, but at least one
    shares: dict[str, float]  # the recommended terms first, then the most often chosen
    recommended: tuple[str, ...]
    twins: tuple[Twins, ...]


def stability(sample: Sample, curves: Curves, k: int) -> Stability:
    layout, steps = sample.design.layout, max(k, 1)
    picks = np.concatenate([refit.fits.order[:steps] for refit in curves.refits])
    shares = np.bincount(picks, minlength=len(layout.parents)) / len(curves.refits)
    chosen, pairs = curves.path.order[:k].tolist(), _twins(sample, curves, k)
    listed = shares > 0 if layout.candidates > _FEW_CANDIDATES else shares >= 0
    listed[[other for _, other, _ in pairs]] = True
    listed[[*range(layout.forced), *chosen]] = False
    others = sorted(np.flatnonzero(listed).tolist(), key=lambda t: -shares[t])
    names = ["", *(term.name for term in sample.terms)]
    return Stability(
        resamples=len(curves.refits),
        steps=steps,
        shares={names[t]: float(shares[t]) for t in [*chosen, *others]},
        recommended=tuple(names[t] for t in chosen),
        twins=tuple(Twins(names[kept], names[other], r) for kept, other, r in pairs),
    )


def _twins(sample: Sample, curves: Curves, k: int) -> list[tuple[int, int, float]]:
    layout, path = sample.design.layout, curves.path
    single = layout.widths == 1
    inside = [t for t in path.order[:k].tolist() if single[t]]
    single[[*range(layout.forced), *inside]] = False
    outside = np.flatnonzero(single)
    if not inside or not len(outside):
        return []
    # The factor's columns have the same products as the centred columns themselves.
    unit = path.factor / np.maximum(np.linalg.norm(path.factor, axis=0), 1e-300)
    correlations = unit[:, layout.starts[inside]].T @ unit[:, layout.starts[outside]]
    nearest = np.abs(correlations).argmax(axis=1)
    return [
        (kept, int(outside[j]), float(np.clip(row[j], -1, 1)))
        for kept, row, j in zip(inside, correlations, nearest, strict=True)
        if abs(row[j]) > _ALIKE
    ]
