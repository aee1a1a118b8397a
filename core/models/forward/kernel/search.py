"""The walk over the tree of choices that the folds make.

Folds stay together in one node for as long as they choose alike. Where they part, the node is
copied for the smaller party, so the stack of nodes is never deeper than log2(folds).
"""

import numpy as np

from ....arrays import Floats, Ints
from .choice import NO_TERM, REFIT, Menu, Workspace, choose, survey
from .compiled import allocating, called, compiled, inlined
from .folds import GONE, Folds, advance, record
from .node import MEASURED, OFFERED, WITHIN, add_within, index, measure, pivot, project_out

_UNDECIDED = -3

# A column adds no rank once this share of its sum of squares is all that is left. NIST's Filip
# keeps 2e-18. A factor's columns are compared through their cross-products, which resolve less.
COLUMN_FLOOR = 1e-22
_FACTOR_FLOOR = 1e-9
_ROUNDING = 1e-14  # of a value, once it has been weighted


# Numba compiles its allocators anew for each type and number of axes, so two serve for all.
@allocating
def _floats(layers: int, height: int, width: int) -> Floats:
    return np.empty((layers, height, width))


@allocating
def _ints(height: int, width: int) -> Ints:
    zeros = np.empty((height, width), np.int64)
    for i in range(height):
        for j in range(width):
            zeros[i, j] = 0
    return zeros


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


@compiled("f8[:, ::1], i8[::1], i8[:, ::1], i8[::1], i8, i8, i8, f8[:, ::1], i8[::1], b1, f8[::1]")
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
    gone: Floats,
) -> tuple[Floats, Ints, Floats, Ints, Ints, float]:
    """Run forward selection in every fold. `left_out` is used up.

    Returns the held-out residuals (k by left-out row) and each fold's last pick, which is REFIT
    where its residuals are not to be used. Then, of meaning where there is one fold: the
    factor as rotated, the columns in order of entry, and the rank for each k. Last, about how
    many multiplications it took.
    """
    height, width = factor.shape
    terms, count = len(parents), len(bounds) - 1
    widest, found, hierarchy = 1, 0, False
    term_of, floor, blocks = _ints(1, width)[0], _floats(1, 1, width)[0, 0], _ints(terms, 3)
    for j in range(width):
        floor[j] = 0.0
    for i in range(height):
        for j in range(width):
            floor[j] += COLUMN_FLOOR * factor[i, j] * factor[i, j]
    for term in range(terms):
        size = starts[term + 1] - starts[term]
        widest = max(widest, size)
        hierarchy |= parents[term, 0] >= 0
        for j in range(starts[term], starts[term + 1]):
            term_of[j] = term
            floor[j] *= _FACTOR_FLOOR / COLUMN_FLOOR if size > 1 else 1.0
    for size in range(2, widest + 1):
        for term in range(terms):
            if starts[term + 1] - starts[term] == size:
                blocks[found, 0], blocks[found, 1] = term, starts[term]
                blocks[found, 2] = starts[term + 1]
                found += 1
    blocks = blocks[:found]
    menu = Menu(starts, term_of, priority, blocks, floor)

    held_out = _floats(1, 0 if single else len(left_out), width)[0]
    _copy(left_out[: len(held_out)], held_out, 0, 0)
    inflation, by_fold = _floats(1, 1, count)[0, 0], _ints(3, count)
    members, picks, lost = by_fold[0], by_fold[1], by_fold[2]
    for fold in range(count):
        inflation[fold], members[fold], picks[fold] = 1.0, fold, _UNDECIDED
    folds = Folds(bounds, left_out, held_out, inflation, single, lost, gone)
    lines = _floats(1, 6, width)[0]
    work = Workspace(
        lines[:2],
        lines[2],
        _floats(2, width, widest),
        lines[3:],
        _ints(1, found)[0],
        _floats(2, widest + 1, 4),
    )

    depth = 1
    while count >> depth:
        depth += 1
    factors, tables = _floats(depth, height, width), _floats(depth, WITHIN + widest - 1, width)
    for i in range(tables.shape[1]):
        for j in range(width):
            tables[0, i, j] = 0.0
    entries = _ints(depth, terms)
    stack = _ints(depth, 5)  # members from, members to, step, top, first
    residuals = _floats(1, max_terms + 1, len(left_out))[0]
    pivots, ranks = _ints(1, height)[0], _ints(1, max_terms + 1)[0]

    _copy(factor, factors[0], 0, 0)
    measure(factors[0], tables[0], 0, 0, floor)
    _offer(starts, parents, entries[0], tables[0])
    for i in range(height):
        add_within(factor, tables[0], i, blocks, 1.0)
    stack[0, 1] = count
    spent = _walk(
        menu, folds, work, parents, hierarchy, forced, rows,
        factors, tables, entries, stack, members, picks, residuals, pivots, ranks,
    )  # fmt: skip
    steps = 0
    while steps < max_terms and ranks[steps + 1]:
        steps += 1
    return residuals, picks, factors[0], pivots[: ranks[steps]], ranks[: steps + 1], spent


@called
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
) -> float:
    level, response = 0, factors.shape[2] - 1
    size, pairs = len(folds.z) / len(members), 0.0  # rows in a fold; of columns within a factor
    for block in range(len(menu.blocks)):
        width = menu.blocks[block, 2] - menu.blocks[block, 1]
        pairs += width * width / 2
    for_factors = pairs * (1.0 if folds.single else size + work.lower.shape[2] / 3)
    spent: float = factors.shape[1] * (4.0 * response + pairs / 2)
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
        leader = first if first < response else NO_TERM  # next in the whole sample's order
        for i in range(index(low), index(high)):
            fold = members[i]
            if picks[index(fold)] == _UNDECIDED and k > 0:
                df = rows - top - (folds.bounds[index(fold + 1)] - folds.bounds[index(fold)])
                df += folds.lost[index(fold)]
                picks[fold], leader = choose(menu, folds, fold, sums, first, df, leader, work)
                spent += for_factors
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
            spent += 2.0 * (len(factor) - top) * (response - first)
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
                passes = 2 * pivot(factor, top, first, column) + 2 * size * (high - low) + 4
                spent += passes * (response - first) + pairs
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
    return spent


@compiled("f8[:, ::1], i8[::1]")
def shares_gone(columns: Floats, place: Ints) -> Floats:
    """`Folds.gone` for these columns of a design: GONE for those that take just two values."""
    gone: Floats = _floats(1, 1, len(place))[0, 0]
    for j in range(len(place)):
        gone[j] = GONE
        one = other = columns[0, place[j]] / columns[0, 0]
        for i in range(len(columns)):
            value, root = columns[i, place[j]], columns[i, 0]
            close = _ROUNDING * abs(value)
            if abs(value - one * root) > close and abs(value - other * root) > close:
                if one != other:
                    gone[j] = -1.0
                    break
                other = value / root
    return gone


@compiled("f8[:, ::1], i8[::1], i8[::1], f8[:, ::1]")
def solve_steps(factor: Floats, pivots: Ints, ranks: Ints, coefficients: Floats) -> None:
    """Write the least-squares coefficients of the pivots into a row for each of the ranks."""
    triangle = _floats(1, len(pivots) + 1, len(pivots))[0]
    solution = triangle[-1]
    for i in range(len(pivots)):
        for j in range(i, len(pivots)):
            triangle[i, j] = factor[i, pivots[j]]
    for k in range(len(ranks)):
        for i in range(ranks[k] - 1, -1, -1):
            value = factor[i, -1]
            for j in range(index(i + 1), index(ranks[k])):
                value -= triangle[i, j] * solution[j]
            solution[i] = coefficients[k, pivots[i]] = value / triangle[i, i]
