"""The walk over the tree of choices that the folds make.

Folds stay together in one node for as long as they choose alike. Where they part, the node is
copied for the smaller party, so the stack of nodes is never deeper than log2(folds).
"""

import numpy as np

from ....arrays import Floats, Ints
from .choice import NO_TERM, REFIT, Menu, Workspace, choose, survey
from .compiled import compiled, inlined
from .folds import Folds, advance, record
from .node import MEASURED, OFFERED, WITHIN, add_within, index, measure, pivot, project_out

_UNDECIDED = -3

# A column adds no rank once this share of its sum of squares is all that is left. NIST's Filip
# keeps 2e-18. A factor's columns are compared through their cross-products, which resolve less.
COLUMN_FLOOR = 1e-22
_FACTOR_FLOOR = 1e-9


@inlined
def _offer(starts: Ints, parents: Ints, entered: Ints, sums: Floats) -> None:
    for term in range(len(parents)):
        ready = starts[term + 1] - starts[term] == 1
        for parent in (parents[term, 0], parents[term, 1]):
            ready &= parent < 0 or entered[parent] > 0
        sums[OFFERED, starts[term]] = ready


@inlined
def _copy(source: Floats, target: Floats, top: int, first: int) -> None:
    for i in range(index(top), index(len(source))):
        for j in range(index(first), index(source.shape[1])):
            target[i, j] = source[i, j]


@inlined
def _gather(members: Ints, low: int, high: int, picks: Ints) -> int:
    """Move the folds that pick as the first does to the front; return where they end."""
    term, end = picks[members[low]], low
    for i in range(index(low), index(high)):
        fold = members[i]
        if picks[index(fold)] == term:
            members[i], members[index(end)] = members[index(end)], fold
            end += 1
    return end


@compiled
def search(
    factor: Floats,
    starts: Ints,
    parents: Ints,
    priority: Ints,
    forced: int,
    rows: int,
    max_terms: int,
    left_out: Floats,
    bounds: Ints,
    single: bool,
) -> tuple[Floats, Ints, Floats, Ints, Ints]:
    """Run forward selection in every fold. `left_out` is used up.

    Returns the held-out residuals (k by left-out row) and each fold's last pick, which is REFIT
    where its residuals are not to be used. Then, of meaning where there is one fold: the
    factor as rotated, the columns in order of entry, and the rank for each k (0 past the end).
    """
    height, width = factor.shape
    terms, count = len(parents), len(bounds) - 1
    sizes = starts[1:] - starts[:-1]
    widest = sizes.max()
    term_of, floor = np.zeros(width, np.int64), np.zeros(width)
    blocks, found, hierarchy = np.empty((terms, 3), np.int64), 0, False
    for i in range(height):
        for j in range(width):
            floor[j] += COLUMN_FLOOR * factor[i, j] ** 2
    for term in range(terms):
        hierarchy |= parents[term, 0] >= 0
        for j in range(starts[term], starts[term + 1]):
            term_of[j] = term
            floor[j] *= _FACTOR_FLOOR / COLUMN_FLOOR if sizes[term] > 1 else 1.0
    for size in range(2, widest + 1):
        for term in range(terms):
            if sizes[term] == size:
                blocks[found, 0], blocks[found, 1] = term, starts[term]
                blocks[found, 2] = starts[term + 1]
                found += 1
    blocks = blocks[:found]
    menu = Menu(starts, term_of, priority, blocks, floor)
    folds = Folds(
        bounds, left_out, left_out[: 0 if single else len(left_out)].copy(), np.ones(count), single
    )
    work = Workspace(
        np.empty((2, width)),
        np.empty(width),
        np.empty((2, width, widest)),
        np.empty((3, width)),
        np.empty(found, np.int64),
        np.empty((widest + 1, 4)),
    )

    depth = 2 + int(np.log2(count))
    factors = np.empty((depth, height, width))
    tables = np.zeros((depth, WITHIN + widest - 1, width))
    entries = np.zeros((depth, terms), np.int64)
    stack = np.zeros((depth, 5), np.int64)  # members from, members to, step, top, first
    members, picks = np.arange(count), np.full(count, _UNDECIDED)
    residuals = np.empty((max_terms + 1, len(left_out)))
    pivots, ranks = np.empty(height, np.int64), np.zeros(max_terms + 1, np.int64)

    _copy(factor, factors[0], 0, 0)
    measure(factors[0], tables[0], 0, 0, floor)
    _offer(starts, parents, entries[0], tables[0])
    for i in range(height):
        add_within(factor, tables[0], i, blocks, 1.0)
    stack[0, 1] = count
    _walk(
        menu, folds, work, parents, hierarchy, forced, rows,
        factors, tables, entries, stack, members, picks, residuals, pivots, ranks,
    )  # fmt: skip
    return residuals, picks, factors[0], pivots[: ranks.max()], ranks


@inlined
def _walk(
    menu: Menu,
    folds: Folds,
    work: Workspace,
    parents: Ints,
    hierarchy: bool,
    forced: int,
    rows: int,
    factors: Floats,
    tables: Floats,
    entries: Ints,
    stack: Ints,
    members: Ints,
    picks: Ints,
    residuals: Floats,
    pivots: Ints,
    ranks: Ints,
) -> None:
    level, response = 0, factors.shape[2] - 1
    while level >= 0:
        factor, sums, entered = factors[level], tables[level], entries[level]
        low, high, step = stack[level, 0], stack[level, 1], stack[level, 2]
        top, first = stack[level, 3], stack[level, 4]
        k = step - forced + 1  # terms in the model once this step is taken
        if k == len(residuals):
            level -= 1
            continue

        if k > 0:
            survey(menu, sums, first, entered, work)
        leader = NO_TERM
        for i in range(index(low), index(high)):
            fold = members[i]
            if picks[index(fold)] == _UNDECIDED and k > 0:
                df = rows - top - (folds.bounds[index(fold + 1)] - folds.bounds[index(fold)])
                picks[fold], leader = choose(menu, folds, fold, sums, first, df, leader, work)
            elif picks[index(fold)] == _UNDECIDED:
                picks[fold] = step

        middle = _gather(members, low, high, picks)
        if middle < high:
            for i in range(5):
                stack[level + 1, i] = stack[level, i]
            front = middle - low <= high - middle
            stack[level + front, 1] = stack[level + (not front), 0] = middle
            _copy(factor, factors[level + 1], top, first)
            _copy(sums, tables[level + 1], 0, 0)
            for i in range(len(entered)):
                entries[level + 1, i] = entered[i]
            level += 1
            continue

        term = picks[members[low]]
        if term < 0:
            for i in range(low, high if term == NO_TERM else low):
                for later in range(k, len(residuals)):
                    record(folds, members[i], later, residuals)
            level -= 1
            continue

        for i in range(index(low), index(high)):
            picks[index(members[i])] = _UNDECIDED
        for column in range(menu.starts[term], menu.starts[term + 1]):
            if sums[MEASURED, column] > 0.0:
                pivot(factor, top, first, column)
                for i in range(index(low), index(high)):
                    if not advance(folds, members[i], factor, top, first, column, work.training):
                        picks[members[i]] = REFIT
                project_out(factor, sums, top, first, column, menu.floor, menu.blocks)
                pivots[top] = column
                top += 1
        entered[term] = 1
        if hierarchy:
            _offer(menu.starts, parents, entered, sums)
        # A factor's columns are kept up together, so `first` moves by whole terms.
        while first < response and entered[menu.term_of[first]]:
            first += 1
        if k >= 0:
            ranks[k] = top
            for i in range(index(low), index(high)):
                record(folds, members[i], k, residuals)
        stack[level, 2], stack[level, 3], stack[level, 4] = step + 1, top, first


@compiled
def solve_steps(factor: Floats, pivots: Ints, ranks: Ints) -> Floats:
    """Least-squares coefficients of every column, a row for each of the ranks."""
    coefficients = np.zeros((len(ranks), factor.shape[1] - 1))
    triangle, solution = np.empty((len(pivots), len(pivots))), np.empty(len(pivots))
    for i in range(len(pivots)):
        for j in range(i, len(pivots)):
            triangle[i, j] = factor[i, pivots[j]]
    for k in range(len(ranks)):
        for i in range(ranks[k] - 1, -1, -1):
            value = factor[i, -1]
            for j in range(index(i + 1), index(ranks[k])):
                value -= triangle[i, j] * solution[j]
            solution[i] = coefficients[k, pivots[i]] = value / triangle[i, i]
    return coefficients
