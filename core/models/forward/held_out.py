"""Algorithm 2: leave out each unit in turn, and run forward selection again without it."""

import math
import os
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from ...arrays import Floats, Ints
from ...progress import Progress, silent
from ...sample.design import Layout
from ...sample.units import Units
from ...triangle import triangular
from .kernel.choice import REFIT
from .kernel.search import shares_gone
from .path import Path, run_search, select

_CHUNK_WORK = 6e8  # multiplications between two reports of progress
_CHUNK_ROWS = 1024  # left-out rows that stay in the processor's cache together

Chunk = tuple[int, int]


def residuals_along(path: Path, columns: Floats, max_terms: int) -> Floats:
    """The residuals of these rows under each of a path's models: k by row."""
    used = path.pivots
    return columns[:, -1] - path.coefficients(max_terms)[:, used] @ columns[:, used].T


def held_out_residuals(
    columns: Floats,
    path: Path,
    units: Units,
    max_terms: int,
    progress: Progress = silent,
    most_work: float = math.inf,
) -> Floats | None:
    """Each row's residual, for each k, under the model selected and fitted without its unit.

    `path` is the selection on all of `columns`. The result equals refitting, to rounding.
    None where the first units show that it would take more multiplications than `most_work`.
    """
    count, (height, width) = units.count, path.factor.shape
    largest = math.ceil(_CHUNK_ROWS * count / len(columns))
    # At worst each fold goes its own way, and rotates the whole factor at every step.
    parameters = int(path.ranks[min(max_terms, path.steps)])
    chunk_work = min(_CHUNK_WORK, most_work / 4)
    size = min(max(int(chunk_work / (height * width * (parameters + 4))), 1), largest)
    if size == 1 and count * height * width * 4 > most_work:
        return None
    residuals = np.empty((max_terms + 1, len(columns)))
    stage = "Leaving out each row" if units.structure == "independent" else "Leaving out each part"
    layout, place, factor = _in_order_of_entry(path)
    kind = count == len(columns), shares_gone(np.ascontiguousarray(columns), place)
    singular: list[int] = []

    def run(chunk: Chunk) -> float:
        bounds = units.bounds[chunk[0] : chunk[1] + 1]
        rows = slice(bounds[0], bounds[-1])
        left_out = columns[rows].take(place, axis=1)
        residuals[:, rows], picks, _, _, _, work = run_search(
            factor, layout, len(columns), max_terms, left_out, bounds - bounds[0], *kind
        )
        refits = (picks == REFIT).nonzero()[0].tolist()
        singular.extend(chunk[0] + fold for fold in refits)
        return work + len(refits) * path.factor.size * (len(factor) / 2 + parameters)

    spent = 0.0
    for start, end, work, settled in _in_chunks(run, count, size, largest, chunk_work):
        spent += work
        if settled and end < count and spent + work * (count - end) / (end - start) > most_work:
            return None
        progress(stage, end / count)
    if singular:
        _refit(columns, path.layout, units, sorted(singular), residuals, progress)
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


def _in_chunks(
    run: Callable[[Chunk], float], count: int, size: int, largest: int, chunk_work: float
) -> Iterator[tuple[int, int, float, bool]]:
    """Each chunk's units and work, and whether the chunks have settled at that size.

    Folds share their work, so chunks grow for as long as they stay quick. The rest run in threads.
    """
    done = 0
    while done < count and (size < largest or size >= count - done):
        work = run((done, end := min(done + size, count)))
        growth = min(chunk_work / work, 4)
        yield done, end, work, growth < 2
        done = end
        if growth < 2:
            break
        size = min(int(size * growth), largest)
    if chunks := [(start, min(start + size, count)) for start in range(done, count, size)]:
        pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))
        try:
            for chunk, work in zip(chunks, pool.map(run, chunks), strict=True):
                yield *chunk, work, True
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
        kept = len(columns) - (rows.stop - rows.start)
        fold = select(training, layout, max_terms, kept, lean=True)
        residuals[:, rows] = residuals_along(fold, columns[rows], max_terms)
