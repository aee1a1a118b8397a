"""Algorithm 2: leave out each unit in turn, and run forward selection again without it."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ...arrays import Floats, Ints
from ...progress import Progress, silent
from ...sample.design import Layout
from ...sample.units import Units
from .kernel.choice import REFIT
from .path import Path, run_search, select, triangular

_CHUNK_ROWS = 1024  # left-out rows that stay in the processor's cache together
_CHUNK_WORK = 3e8  # operations between two reports of progress, at the most

Chunk = tuple[int, int]


def residuals_along(path: Path, columns: Floats, max_terms: int) -> Floats:
    """The residuals of these rows under each of a path's models: k by row."""
    used = path.pivots
    return columns[:, -1] - path.coefficients(max_terms)[:, used] @ columns[:, used].T


def held_out_residuals(
    columns: Floats, path: Path, units: Units, max_terms: int, progress: Progress = silent
) -> Floats:
    """Each row's residual, for each k, under the model selected and fitted without its unit.

    `path` is the selection on all of `columns`. The result equals refitting, to rounding.
    """
    residuals = np.empty((max_terms + 1, len(columns)))
    stage = "Leaving out each row" if units.structure == "independent" else "Leaving out each part"
    layout, place, factor = _in_order_of_entry(path)
    single = units.count == len(columns)

    def run(chunk: Chunk) -> list[int]:
        bounds = units.bounds[chunk[0] : chunk[1] + 1]
        rows = slice(bounds[0], bounds[-1])
        left_out = columns[rows].take(place, axis=1)
        residuals[:, rows], picks, *_ = run_search(
            factor, layout, len(columns), max_terms, left_out, bounds - bounds[0], single
        )
        return [chunk[0] + fold for fold in (picks == REFIT).nonzero()[0].tolist()]

    chunks = _chunks(units, factor.size * max_terms)
    singular = []
    for done, found in enumerate((_in_threads if len(chunks) > 1 else map)(run, chunks), 1):
        singular.extend(found)
        progress(stage, done / len(chunks))
    if singular:
        _refit(columns, path.layout, units, singular, residuals, progress)
    return residuals


def _in_order_of_entry(path: Path) -> tuple[Layout, Ints, Floats]:
    """The terms, their columns and the factor, listed as the whole sample takes them."""
    layout = path.layout
    step = np.zeros(len(layout.parents), np.int64)
    step[layout.forced :] = path.steps
    step[path.order] = np.arange(path.steps)
    terms = step.argsort(kind="stable")
    place = np.concatenate([layout.columns_of(terms), layout.starts[-1:]])
    return layout.reordered(terms), place, path.factor.take(place, axis=1)


def _chunks(units: Units, work_per_unit: int) -> list[Chunk]:
    rows = int(units.bounds[-1])
    count = max(rows / _CHUNK_ROWS, units.count * work_per_unit / _CHUNK_WORK)
    count = min(int(count) + 1, units.count)
    return [(units.count * i // count, units.count * (i + 1) // count) for i in range(count)]


def _in_threads(run: Callable[[Chunk], list[int]], chunks: list[Chunk]) -> Iterator[list[int]]:
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))
    try:
        yield from pool.map(run, chunks)
    finally:
        pool.shutdown(cancel_futures=True)


def _refit(
    columns: Floats,
    layout: Layout,
    units: Units,
    singular: list[int],
    residuals: Floats,
    progress: Progress,
) -> None:
    """Fit these units' folds from their training rows, factoring the rows they share once."""
    codes, max_terms = units.codes, len(residuals) - 1
    own = np.isin(codes, singular)
    shared, others, codes = triangular(columns[~own]), columns[own], codes[own]
    for done, unit in enumerate(singular):
        progress("Refitting without rows that stand alone", done / len(singular))
        rows = slice(units.bounds[unit], units.bounds[unit + 1])
        training = np.vstack([shared, others[codes != unit]])
        fold = select(training, layout, max_terms, rows=len(columns) - (rows.stop - rows.start))
        residuals[:, rows] = residuals_along(fold, columns[rows], max_terms)
