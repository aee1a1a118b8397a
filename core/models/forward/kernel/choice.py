"""Which term each fold of a node takes next."""

import math
from typing import NamedTuple

from ....arrays import Floats, Ints
from .compiled import inlined
from .f_test import log_p_value
from .folds import GONE, SINGULAR, Folds, training_sums
from .node import CROSS, MEASURED, OFFERED, SQUARE, WITHIN, index, signed

NO_TERM = -1  # nothing left adds rank
REFIT = -2  # near singular: see folds.SINGULAR

_TIE = 1e-9  # gains this close are equal, and the term listed first wins
_NEVER = 1e250


class Menu(NamedTuple):
    """The terms on offer. Term t is columns starts[t] to starts[t + 1]."""

    starts: Ints
    term_of: Ints  # for each column
    priority: Ints  # for each term, its place in the user's list
    blocks: Ints  # (term, start, end) of each term with several columns, the narrowest first
    floor: Floats  # the sum of squares at which a column adds no rank


class Workspace(NamedTuple):
    training: Floats  # two rows: one fold's squares and products
    bar: Floats  # for each column, what its gain is divided by at the most
    lower: Floats  # Cholesky factors of the blocks, a row for each column: the node's, a fold's
    solved: Floats  # the products with the response under those factors; a third row for scratch
    widths: Ints  # rank that each block adds
    # By rank lost, 0 or 1, and by width: lowest share seen in this node, its log p, highest, its.
    brackets: Floats


@inlined
def _solve_block(lower: Floats, values: Floats, start: int, end: int) -> float:
    """Forward substitution in place; the result's squared length. Diagonals are reciprocals."""
    total = 0.0
    for j in range(index(start), index(end)):
        value = values[j]
        for i in range(j - index(start)):
            value -= lower[j, i] * values[index(start) + i]
        value *= lower[j, j - index(start)]
        values[j] = value
        total += value * value
    return total


@inlined
def _factor_block(lower: Floats, start: int, end: int, floor: Floats) -> int:
    """Cholesky in place, passing over columns that add no rank. Returns the rank."""
    rank = 0
    for j in range(index(start), index(end)):
        own = j - index(start)
        square = lower[j, own]
        for i in range(own):
            value = lower[j, i]
            for earlier in range(i):
                value -= lower[j, earlier] * lower[index(start) + i, earlier]
            value *= lower[index(start) + i, i]
            lower[j, i] = value
            square -= value * value
        rank += square > floor[j]
        lower[j, own] = 1.0 / math.sqrt(square) if square > floor[j] else 0.0
    return rank


@inlined
def _load_block(sums: Floats, start: int, end: int, lower: Floats) -> None:
    for j in range(start, end):
        lower[j, j - start] = sums[SQUARE, j]
        for i in range(start, j):
            lower[j, i - start] = sums[WITHIN + j - i - 1, j]


@inlined
def survey(menu: Menu, sums: Floats, first: int, entered: Ints, work: Workspace) -> None:
    """Do once what all the folds of a node need in order to choose."""
    for j in range(index(first), index(sums.shape[1])):
        offered = (sums[OFFERED, j] > 0.0) & (sums[MEASURED, j] > 0.0)
        work.bar[j] = sums[SQUARE, j] * (1.0 - SINGULAR) if offered else _NEVER
    for block in range(len(menu.blocks)):
        start, end = menu.blocks[block, 1], menu.blocks[block, 2]
        work.widths[block] = 0
        if not entered[menu.blocks[block, 0]] and end > first:
            _load_block(sums, start, end, work.lower[0])
            work.widths[block] = _factor_block(work.lower[0], start, end, menu.floor)
            for j in range(start, end):
                work.solved[0, j] = sums[CROSS, j]
            _solve_block(work.lower[0], work.solved[0], start, end)
    if len(menu.blocks):
        for lost in range(2):
            for width in range(work.brackets.shape[1]):
                work.brackets[lost, width, 0], work.brackets[lost, width, 2] = 2.0, -1.0


@inlined
def _beats(gain: float, priority: int, best: float, best_priority: int) -> bool:
    return gain > best * (1 + _TIE) or (gain >= best * (1 - _TIE) and priority < best_priority)


@inlined
def _best_column(
    menu: Menu, folds: Folds, fold: int, sums: Floats, first: int, leader: int, work: Workspace
) -> tuple[int, float]:
    """The one-column term that gains most, and its gain. `leader` is a guess at it."""
    end = index(sums.shape[1] - 1)
    if folds.single and leader >= 0 and work.bar[leader] < _NEVER:
        # Usually the leader wins again, which one pass without a division can confirm.
        z, row, at = folds.z, index(fold), index(leader)
        inflation = folds.inflation[row]
        held_out = inflation * z[row, end]
        square = sums[SQUARE, at] - inflation * z[row, at] * z[row, at]
        if square > SINGULAR * sums[SQUARE, at]:
            cross = sums[CROSS, at] - z[row, at] * held_out
            gain, rivals = cross * cross / square, 0
            for j in range(index(first), end):
                cross = sums[CROSS, j] - z[row, j] * held_out
                room = work.bar[j] - inflation * z[row, j] * z[row, j]
                rivals += cross * cross >= gain * room
            if rivals == 1:
                return leader, gain
    training_sums(folds, fold, sums, first, work.training)
    best, best_gain, best_priority = NO_TERM, -1.0, 0
    for j in range(index(first), end):
        if work.bar[j] < _NEVER:
            square, cross = work.training[SQUARE, j], work.training[CROSS, j]
            if square <= SINGULAR * sums[SQUARE, j]:
                if abs(square) > folds.gone[j] * sums[SQUARE, j]:
                    return REFIT, 0.0
            elif cross * cross >= best_gain * (1 - _TIE) * square:
                gain, priority = cross * cross / square, menu.priority[menu.term_of[j]]
                if _beats(gain, priority, best_gain, best_priority):
                    best, best_gain, best_priority = signed(j), gain, priority
    return best, best_gain


@inlined
def _block_gain(
    menu: Menu, folds: Folds, fold: int, sums: Floats, block: int, work: Workspace
) -> tuple[float, int]:
    """What a factor gains in this fold, and the rank that it adds: REFIT where near singular."""
    start, end, z, v = menu.blocks[block, 1], menu.blocks[block, 2], folds.z, folds.v
    if folds.single:  # a rank-one correction to the node's solution (Sherman–Morrison)
        own, inflation = work.solved[1], folds.inflation[fold]
        for j in range(index(start), index(end)):
            own[j] = z[index(fold), j]
        kept = 1.0 - inflation * _solve_block(work.lower[0], own, start, end)
        held_out, gain, along = inflation * z[fold, -1], 0.0, 0.0
        if abs(kept) <= GONE:  # the factor fits this row exactly: that part of its gain goes
            for j in range(index(start), index(end)):
                gain += work.solved[0, j] * work.solved[0, j]
            return max(gain - held_out * z[fold, -1], 0.0), work.widths[block] - 1
        for j in range(index(start), index(end)):
            cross = work.solved[0, j] - own[j] * held_out
            gain += cross * cross
            along += cross * own[j]
        gain += inflation * along * along / kept
        return gain, work.widths[block] if kept > SINGULAR else REFIT
    lower, floor = work.lower[1], work.solved[2]
    _load_block(sums, start, end, lower)
    for j in range(start, end):
        inverse = work.lower[0, j, j - start]
        floor[j] = GONE / (inverse * inverse) if inverse else _NEVER
        work.solved[1, j] = work.training[CROSS, j]
        for row in range(index(folds.bounds[fold]), index(folds.bounds[fold + 1])):
            for i in range(index(j - start + 1)):
                lower[j, i] -= z[row, j] * v[row, index(start) + i]
    width = _factor_block(lower, start, end, floor)
    for j in range(start, end):
        if lower[j, j - start] * lower[j, j - start] * floor[j] > GONE / SINGULAR:
            width = REFIT
    return _solve_block(lower, work.solved[1], start, end), width


@inlined
def _bracket(brackets: Floats, share: float, width: int, df: int) -> None:
    if share < brackets[width, 0] or share > brackets[width, 2]:
        log_p = log_p_value(share, width, df - width)
        if share < brackets[width, 0]:
            brackets[width, 0], brackets[width, 1] = share, log_p
        if share > brackets[width, 2]:
            brackets[width, 2], brackets[width, 3] = share, log_p


@inlined
def _more_significant(
    share: float, width: int, other_share: float, other_width: int, df: int, brackets: Floats
) -> bool:
    """Compare terms of unequal width by their F tests.

    The folds of a node are much alike, so the p values at the extremes seen so far usually
    settle it without a new one.
    """
    if (share <= other_share) == (width > other_width):
        return width < other_width
    _bracket(brackets, share, width, df)
    _bracket(brackets, other_share, other_width, df)
    if brackets[width, 1] < brackets[other_width, 3]:
        return True
    if brackets[width, 3] > brackets[other_width, 1]:
        return False
    log_p = log_p_value(share, width, df - width)
    return log_p < log_p_value(other_share, other_width, df - other_width)


@inlined
def choose(
    menu: Menu,
    folds: Folds,
    fold: int,
    sums: Floats,
    first: int,
    df: int,
    leader: int,
    work: Workspace,
) -> tuple[int, int]:
    """The fold's next term, and its best single column. A term must leave one of the `df` over."""
    if df < 2:
        return NO_TERM, leader
    column, best_gain = _best_column(menu, folds, fold, sums, first, leader, work)
    if column == REFIT:
        return REFIT, leader
    best, best_width = (menu.term_of[column] if column >= 0 else NO_TERM), signed(1)
    if not len(menu.blocks):
        return best, column
    if folds.single:
        rss = sums[SQUARE, -1] - folds.inflation[fold] * folds.z[fold, -1] * folds.z[fold, -1]
    else:
        rss = work.training[SQUARE, -1]
    brackets = work.brackets[folds.lost[fold] if folds.single else 0]
    size = folds.bounds[fold + 1] - folds.bounds[fold]
    # Gains settle it within a run of equally wide factors, so only its winner needs an F test.
    rival, rival_gain, rival_width = signed(NO_TERM), -1.0, signed(0)
    for block in range(len(menu.blocks) + 1):
        term, gain, width = NO_TERM, 0.0, 0
        if block < len(menu.blocks):
            if not 0 < work.widths[block] < df + size:
                continue
            term = menu.blocks[block, 0]
            gain, width = _block_gain(menu, folds, fold, sums, block, work)
            if width == REFIT:
                return REFIT, column
            if not 0 < width < df:
                continue
        if width == rival_width:
            if _beats(gain, menu.priority[term], rival_gain, menu.priority[rival]):
                rival, rival_gain = term, gain
            continue
        if best == NO_TERM or rival == NO_TERM:
            wins = rival != NO_TERM
        elif rival_width == best_width:
            wins = _beats(rival_gain, menu.priority[rival], best_gain, menu.priority[best])
        else:
            if not folds.single:  # folds differ in size, so one's p values say nothing of another's
                brackets[rival_width, 0] = brackets[best_width, 0] = 2.0
                brackets[rival_width, 2] = brackets[best_width, 2] = -1.0
            whole = max(rss, rival_gain, best_gain, 1e-300)
            wins = _more_significant(
                rival_gain / whole, rival_width, best_gain / whole, best_width, df, brackets
            )
        if wins:
            best, best_gain, best_width = rival, rival_gain, rival_width
        rival, rival_gain, rival_width = term, gain, width
    return best, column
