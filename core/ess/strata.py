"""A stratified survey: units are drawn apart in each stratum, so only the spread within counts."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from ..arrays import Bools, Ints
from ..phrases import counted, named
from ..sample.survey import within_strata
from .clusters import FEW_GROUPS, FEWEST_FOR_LINEARISATION
from .evidence import ClusterEvidence, WeightEvidence
from .observations import Observations
from .result import EffectiveSize
from .weights import kish_ess


@dataclass(frozen=True, eq=False)
class Stratification:
    """The units that were drawn, which are groups or else single rows, and their strata."""

    name: str
    group: str | None
    units: Ints  # of each row; -1 where its stratum or group is missing
    strata: Ints  # of each unit
    stratum_labels: tuple[str, ...]
    unit_labels: tuple[str, ...]  # of groups only

    @classmethod
    def of(cls, frame: pd.DataFrame, name: str, group: str | None) -> Self:
        rows = pd.RangeIndex(len(frame))
        of_row, labels = pd.factorize(frame[name])
        inner, inner_labels = pd.factorize(frame[group] if group else rows)
        known = (of_row >= 0) & (inner >= 0)
        units = np.full(len(frame), -1)
        pairs, units[known] = np.unique((of_row * len(frame) + inner)[known], return_inverse=True)
        strata, within = np.divmod(pairs, len(frame))
        names = zip(labels[strata], inner_labels[within], strict=True) if group else ()
        unit_labels = tuple(f"{stratum}, {unit}" for stratum, unit in names)
        return cls(name, group, units, strata, tuple(map(str, labels)), unit_labels)


def stratified_size(observed: Observations, design: Stratification, used: Bools) -> EffectiveSize:
    """For values that vary, from the rows in `used`.

    A unit with no such row was still drawn, and counts with a total of 0, as in R's `survey`.
    """
    units, drawn = design.units[used], len(design.strata)
    pulls = np.bincount(units, observed.shares * observed.scores, drawn).astype(float)
    variance = float(within_strata(pulls[:, None], design.strata).sum())
    present, codes = np.unique(units, return_inverse=True)
    strata = np.unique(design.strata[present])
    unit = "group" if design.group else "row"
    layout = f"{len(strata):,} {'stratum' if len(strata) == 1 else 'strata'}"
    result = EffectiveSize(
        n=observed.n,
        ess=None,
        structure="clusters" if design.group else "strata",
        method=f"Linearised variance between {counted(len(present), unit)} within {layout}",
        column=observed.name,
        mean=observed.mean,
        naive_se=observed.standard_error(observed.n),
        evidence=_evidence(observed, design, present, codes),
    )
    freedom = len(present) - len(strata)
    if not freedom or variance < 1e-24:
        reason = f'No stratum of "{design.name}" holds {unit}s that differ'
        return result.noting([f"{reason}, so there is no spread to measure."])

    ess, notes = 1 / variance, []
    if design.group:
        notes.append(f'"{design.group}" gives {counted(len(present), unit)} in {layout}.')
    if len(lonely := strata[np.bincount(design.strata)[strata] == 1]):
        notes.append(
            f"Only one {unit} was drawn in {named([design.stratum_labels[s] for s in lonely])}. "
            "It is compared with the overall mean, which errs towards a larger standard error."
        )
    even = kish_ess(np.bincount(codes, observed.shares))
    if even < min(FEWEST_FOR_LINEARISATION, 0.8 * len(present)) and ess > even:
        ess = even  # a unit that holds most of the weight hides its own pull
        notes.append(f"A few {unit}s hold nearly all the weight, so only those are counted.")
    elif ess > observed.n:
        notes.append(
            f'The strata differ in "{observed.name}", and the design fixes how much of each is '
            "drawn, so the rows are worth more than a simple random sample."
        )
    if freedom < FEW_GROUPS - 0.5:
        notes.append(f"With only {counted(freedom, unit)} more than strata, this figure is rough.")
    return replace(
        result,
        ess=ess,
        estimates={"design": 1 / variance, "kish": kish_ess(observed.weights)},
        notes=tuple(notes),
        standard_error=observed.standard_error(ess),
    )


def _evidence(
    observed: Observations, design: Stratification, present: Ints, codes: Ints
) -> ClusterEvidence | WeightEvidence | None:
    if design.group:
        labels = tuple(design.unit_labels[unit] for unit in present)
        name = f"{design.name}, {design.group}"
        return ClusterEvidence(name, labels, codes, observed.values, observed.means(codes))
    return WeightEvidence(observed.weights) if np.ptp(observed.weights) else None
