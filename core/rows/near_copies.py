"""Rows that are nearly the same, whatever made them: imputations, replicates, a panel with no ID.

They form small, tight sets among the predictors, and share what the predictors leave unexplained.
"""

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from .groups import likeness
from .scan import P_VALUE, Scan, beyond, clipped, orthonormal, side_by_side
from .scanned import FEWEST_LEVELS

_ALIKE = 0.3  # the correlation of the copies' residuals
_TIGHT = 0.35  # scattered points stay under a mean silhouette of this × (1 + 1/dimensions)
_GLANCE = 80  # rows whose nearest neighbours decide whether to look further
_BATCH = 1000  # rows that are compared with each other: neighbours in the response
_CUTS = 24  # of the tree, that are tried


def find_near_copies(scan: Scan) -> Ints | None:
    """A number for each row, which it shares with its near-copies."""
    # A counter tells copies apart, and the cells of a designed experiment are no copies.
    columns = [column for column in scan.probes() if not column.is_planned]
    if len(columns) < 2:
        return None
    values, residuals = side_by_side(columns), clipped(scan.fit_without(None).residuals)
    if not _neighbours_agree(values, residuals):
        return None
    sets = np.empty(scan.rows, np.int64)
    for rows in np.array_split(np.arange(scan.rows), -(-scan.rows // _BATCH)):
        ranks = pd.DataFrame(values[rows]).rank().to_numpy()
        found, tightness = _tightest_sets(ranks)
        if not rows[0] and tightness < _TIGHT * (1 + 1 / _dimensions(ranks)):
            return None
        sets[rows] = rows[0] + found
    sets, responses = (np.unique(each, return_inverse=True)[1] for each in (sets, scan.response))
    if responses.max() > sets.max() / 3 and likeness(responses, values) > 0.5:
        sets = responses  # imputations share their response, however far apart they fall
    # Rows that share their predictors also share any term that the quick model lacks.
    slopes = values[:, : sets.max() // 3]
    left = beyond(orthonormal(np.column_stack([np.ones(scan.rows), slopes])), residuals[:, None])
    return sets if likeness(sets, left, P_VALUE) > _ALIKE else None


def _neighbours_agree(values: Floats, residuals: Floats) -> bool:
    rows = np.unique(np.linspace(0, len(values) - 1, _GLANCE).astype(int))
    # Ties are broken at random, as the rows are in order of the response.
    halves = np.einsum("ij,ij->i", values, values) / 2
    halves += 1e-9 * np.random.default_rng(0).random(len(values))
    nearest = []
    for some in np.array_split(rows, _GLANCE // 20):
        closeness = values[some] @ values.T
        closeness -= halves
        closeness[np.arange(len(some)), some] = -np.inf
        nearest.append(closeness.argmax(axis=1))
    own, others = residuals[rows], residuals[np.concatenate(nearest)]
    return bool(2 * own @ others > _ALIKE * (own @ own + others @ others))


def _dimensions(values: Floats) -> float:
    """How many independent columns these amount to."""
    centred = values - values.mean(axis=0)
    products = centred.T @ centred
    return float(products.trace() ** 2 / (products**2).sum()) if products.any() else 1.0


def _tightest_sets(values: Floats) -> tuple[Ints, float]:
    """Where to cut the tree of average linkage, by the mean silhouette; and that mean."""
    from scipy.cluster.hierarchy import fcluster, linkage
    from scipy.spatial.distance import pdist, squareform

    condensed, rows = pdist(values, "cityblock"), len(values)
    tree, distances = linkage(condensed, "average"), squareform(condensed)
    # The gap between copies and strangers shows as a jump in the height of the joins.
    jumps = np.diff(tree[: rows - FEWEST_LEVELS + 1, 2])
    heights = tree[np.argsort(jumps * (rows - np.arange(len(jumps))))[-_CUTS:], 2]
    cuts = (fcluster(tree, height, "distance").astype(np.int64) - 1 for height in heights)
    judged = [(sets, _silhouette(sets, distances, values)) for sets in cuts]
    return max(judged, key=lambda each: each[1])


def _silhouette(sets: Ints, distances: Floats, values: Floats) -> float:
    """Rousseeuw's, but 0 for a row in a set too large for copies, or one that ties by chance."""
    sizes, each, order = np.bincount(sets), np.arange(len(sets)), sets.argsort()
    starts = sizes.cumsum() - sizes
    means = np.add.reduceat(distances[order], starts) / sizes[:, None]
    own = means[sets, each] * sizes[sets] / np.maximum(sizes[sets] - 1, 1)
    means[sets, each] = np.inf
    nearest = means.argmin(axis=0)
    # Rows that tie by chance have a twin that differs in a single column.
    counts = (values != values[order[starts[nearest]]]).sum(axis=1) > 1
    counts &= (sizes[sets] > 1) & (sizes[sets] <= len(sets) / FEWEST_LEVELS)
    return float((1 - own[counts] / means[nearest, each][counts]).sum() / len(sets))
