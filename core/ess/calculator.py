"""Effective sizes of a planned design, and the design that reaches a target. No data is needed."""

import math
import re
from bisect import bisect_left
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..errors import InputError
from ..phrases import counted
from ..terminal import printable
from .clusters import exchangeable_ess
from .result import EffectiveSize, SizeKind, size_text
from .size import effective_size

_LARGEST = 10**12  # rows, clusters or target
_SLACK = 1 - 1e-12  # so that rounding error never asks for one more row


@dataclass(frozen=True, repr=False)
class SizeNeeded:
    """The smallest design that reaches a target. `rows` is None where none does."""

    target: float
    rows: int | None
    sentence: str
    clusters: int | None = None
    cluster_size: float | None = None

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)

    def __repr__(self) -> str:
        return printable(self.sentence)


def ar1_ess(n: int, rho: float) -> float:
    """Exact for n rows whose correlation at lag k is ρᵏ; about n(1 - ρ)/(1 + ρ) when n is large.

    ρ = 0 gives n; ρ near 1 gives 1.
    """
    if n * (1 - rho) < 1e-4:  # the closed form cancels; its first-order expansion does not
        return 1 / (1 - (1 - rho) * (n * n - 1) / (3 * n))
    faded = -math.expm1(n * math.log(rho)) if rho > 0 else 1 - rho**n
    return n / ((1 + rho) / (1 - rho) - 2 * rho * faded / (n * (1 - rho) ** 2))


def series_design(rows: int, rho: float) -> EffectiveSize:
    """A series in which neighbouring rows have correlation `rho`, fading as AR(1)."""
    _check_count("number of rows", rows)
    _check_rho(rho)
    notes = ["A negative correlation makes errors cancel, so the figure is above n."] * (rho < 0)
    return _planned(rows, ar1_ess(rows, rho), "series", "Exact, for an AR(1) series", notes)


def cluster_design(clusters: int, cluster_size: float, icc: float) -> EffectiveSize:
    """Equal clusters whose rows have correlation `icc`: n/(1 + (m - 1)·ICC)."""
    _check_count("number of clusters", clusters)
    _check_count("cluster size", cluster_size)
    _check_icc(icc)
    notes = []
    if icc > 0:
        notes.append(
            f"However many rows each has, {counted(clusters, 'cluster')} cannot be worth more "
            f"than {size_text(clusters / icc)} independent rows."
        )
    rows = round(clusters * cluster_size)
    ess = exchangeable_ess(rows, clusters, icc)
    return _planned(rows, ess, "clusters", "Exact, for equal clusters", notes)


def weights_design(weights: ArrayLike | str) -> EffectiveSize:
    """Kish's effective size of a list of weights, or of pasted text that holds them."""
    cells = _pasted_cells(weights) if isinstance(weights, str) else np.ravel(weights)
    if not len(cells):
        raise InputError("Give at least one weight.")
    return effective_size(pd.DataFrame({"weights": cells}), weights="weights")


def series_rows_needed(target: float, rho: float) -> SizeNeeded:
    _check_count("target", target)
    _check_rho(rho)
    # With a negative ρ odd and even lengths each rise, but not in step: search them apart.
    most = math.ceil(target * max((1 + rho) / (1 - rho), 1)) + 2
    rows = min(
        lengths[bisect_left(lengths, target * _SLACK, key=lambda n: ar1_ess(n, rho))]
        for lengths in (range(1, most + 2, 2), range(2, most + 2, 2))
    )
    return SizeNeeded(target, rows, f"It takes {counted(rows, 'row')} {_to_match(target)}")


def clusters_needed(target: float, cluster_size: float, icc: float) -> SizeNeeded:
    """How many clusters of a given size."""
    _check_count("target", target)
    _check_count("cluster size", cluster_size)
    _check_icc(icc)
    clusters = math.ceil(_SLACK * target / exchangeable_ess(cluster_size, 1, icc))
    return _clusters_plan(target, clusters, cluster_size)


def cluster_size_needed(target: float, clusters: int, icc: float) -> SizeNeeded:
    """How many rows in each of a given number of clusters, which cannot pass clusters/ICC."""
    _check_count("target", target)
    _check_count("number of clusters", clusters)
    _check_icc(icc)
    if target <= clusters:
        return _clusters_plan(target, clusters, 1)
    if target * icc < clusters * _SLACK:
        size = math.ceil(_SLACK * target * (1 - icc) / (clusters - target * icc))
        return _clusters_plan(target, clusters, size)
    fewest = math.ceil(target) if icc == 1 else math.floor(target * icc / _SLACK) + 1
    sentence = (
        f"With {counted(clusters, 'cluster')} the effective size cannot pass "
        f"{size_text(clusters / icc)} rows. To reach {size_text(target)}, more clusters are "
        f"needed (at least {fewest:,}), not more rows."
    )
    return SizeNeeded(target, None, sentence, clusters)


def rows_needed_like(result: EffectiveSize, target: float) -> SizeNeeded:
    """How many rows with the same design effect: like weights, or more groups of like size."""
    _check_count("target", target)
    if result.design_effect is None:
        raise InputError("The effective size is undefined, so no number of rows follows from it.")
    rows = math.ceil(_SLACK * target * result.design_effect)
    sentence = f"It takes {counted(rows, 'row')} like these {_to_match(target)}"
    return SizeNeeded(target, rows, sentence)


def _planned(
    rows: int, ess: float, structure: SizeKind, method: str, notes: list[str]
) -> EffectiveSize:
    return EffectiveSize(
        n=int(rows),
        ess=ess,
        structure=structure,
        method=method,
        notes=tuple(notes),
        naive_se=1 / math.sqrt(rows),
        standard_error=1 / math.sqrt(ess),
        in_standard_deviations=True,
    )


def _clusters_plan(target: float, clusters: int, size: float) -> SizeNeeded:
    rows = math.ceil(_SLACK * clusters * size)
    sentence = (
        f"It takes {counted(clusters, 'cluster')} of {size:,.10g} ({counted(rows, 'row')}) "
        f"{_to_match(target)}"
    )
    return SizeNeeded(target, rows, sentence, clusters, size)


def _to_match(target: float) -> str:
    return f"to be worth {size_text(target)} independent ones for estimating the mean."


def _pasted_cells(text: str) -> list[str]:
    """Split at white space, semicolons and a comma before a space; or at commas if only those."""
    cells = [cell for cell in re.split(r",?[\s;]+|,$", text.strip()) if cell]
    if len(cells) == 1:
        return cells[0].split(",")
    if unclear := next((cell for cell in cells if "," in cell), None):
        raise InputError(
            f'"{unclear}" could be one weight or several. Write decimals with a point, and put a '
            "space or a new line between weights."
        )
    return cells


def _check_count(what: str, value: float) -> None:
    if not 1 <= value <= _LARGEST:
        raise InputError(f"The {what} must be from 1 to {_LARGEST:,}, not {value:g}.")


def _check_rho(rho: float) -> None:
    if not -1 < rho < 1:
        raise InputError(f"The correlation must be above -1 and below 1, not {rho:g}.")


def _check_icc(icc: float) -> None:
    if not 0 <= icc <= 1:
        raise InputError(f"The ICC must be from 0 to 1, not {icc:g}.")
