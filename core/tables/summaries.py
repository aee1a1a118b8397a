"""Rows whose numbers are sums or statistics of other rows.

Each search proposes a row and the rows that it may sum up. The evidence for it is minus the log
of the chance that an ordinary row would agree so closely, added over the columns. It must exceed
the log of the number of proposals by `_MARGIN`, as some of many will agree by luck.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from .table import Floats, Mask, Rows

_MARGIN = 7.0  # one table in a thousand, were the columns independent
_MISS = 2.0  # what a cell that does not agree takes from the evidence
_LONGEST_BLOCK = 12  # summary rows above or below one table
_LONGEST_RUN = 2000  # rows to one subtotal
_LARGEST = 14  # rows among which every set is tried as the aggregates
_NONE = np.zeros(0, np.intp)


@dataclass(frozen=True, eq=False)
class _Numbers:
    values: Floats  # rows by columns, NaN in gaps
    hints: Floats  # the evidence of each row's label
    steps: Floats  # each column's last digit: 0.01 for 3.25

    def take(self, rows: Rows | slice) -> Self:
        return type(self)(self.values[rows], self.hints[rows], self.steps)

    @cached_property
    def filled(self) -> Floats:
        """With 0 in the gaps."""
        gaps = np.isnan(self.values)
        return np.where(gaps, 0, self.values) if gaps.any() else self.values


def find_summaries(values: Floats, hints: Floats) -> Mask:
    """Which rows sum up others. `hints` is the evidence that each row's label adds."""
    found = np.zeros(len(values), bool)
    # A counter's middle row is the mean of the others, whatever the table holds.
    counters = [len(values) > 8 and np.ptp(np.diff(column[:5000])) < 1e-9 for column in values.T]
    # Nor is the copy of a column more evidence.
    distinct = {c[:50].tobytes(): at for at, c in enumerate(values.T) if not counters[at]}
    values = values.T[list(distinct.values())].T
    if not values.size:
        return found
    digits = _last_digits(values[:: max(1, len(values) // 100)])
    steps = np.array([np.sort(d[d > 0])[(d > 0).sum() // 4] if d.any() else 1 for d in digits.T])
    whole = numbers = _Numbers(values, hints, steps)

    def leave_out(search: Callable[[_Numbers], Rows]) -> bool:
        nonlocal numbers
        rows = search(numbers) if len(numbers.values) > 3 else _NONE
        if len(rows):
            found[np.flatnonzero(~found)[rows]] = True
            numbers = whole.take(np.flatnonzero(~found))
        return bool(len(rows))

    with np.errstate(all="ignore"):
        leave_out(_at_the_ends)
        if leave_out(_below_runs) or leave_out(_above_runs):
            leave_out(_at_the_ends)
        leave_out(_aggregates)
        leave_out(_lone_mean)
    return found


def _at_the_ends(numbers: _Numbers) -> Rows:
    """Blocks of statistics above and below the rows that they describe."""
    count = len(numbers.values)
    best, most = _NONE, 0.0
    for top, bottom in _likely_blocks(numbers):
        block = np.r_[:top, count - bottom : count]
        inner, rows = numbers.take(slice(top, count - bottom)), numbers.values[block]
        evidence = _evidence(rows, inner)
        explained = evidence > -np.inf
        evidence = np.where(explained, evidence + numbers.hints[block], 0)
        if evidence.max() < np.log(4 * _LONGEST_BLOCK) + _MARGIN:
            continue
        # A row of some other statistic goes too, but not one that was added after the total.
        low, high = np.fmin.reduce(inner.values), np.fmax.reduce(inner.values)
        unlike = ((rows < low) | (rows > high)).sum(axis=1) > (~np.isnan(rows)).sum(axis=1) / 2
        at_edge = np.isin(block, [top - 1, count - bottom])
        sure = explained | unlike | (numbers.hints[block] > 0)
        between = np.r_[
            np.logical_or.accumulate(sure[:top]), np.logical_or.accumulate(sure[top:][::-1])[::-1]
        ]
        if (score := evidence.clip(0).sum() - _MISS * (~explained).sum()) > most and (
            (explained | unlike)[at_edge].all()
        ):
            best, most = block[between], score
    return best


def _likely_blocks(numbers: _Numbers) -> list[tuple[int, int]]:
    """The rows above and below, where one of them is near a sum, mean or deviation of the rest."""
    values, count = numbers.values, len(numbers.values)
    longest = min(_LONGEST_BLOCK, count // 2)
    sizes = [(top, bottom) for top in range(longest + 1) for bottom in range(longest + 1)]
    tops, bottoms = np.array(
        [s for s in sizes[1:] if min(s) <= 2 and sum(s) <= min(longest, count - 3)]
    ).T
    ends = np.r_[:longest, count - longest : count]
    in_block = (ends < tops[:, None]) | (ends >= count - bottoms[:, None])
    filled, rows = numbers.filled, values[ends]
    n = count - np.isnan(values).sum(axis=0) - in_block @ (~np.isnan(rows) * 1.0)
    total = filled.sum(axis=0) - in_block @ filled[ends]
    squares = np.einsum("ij,ij->j", filled, filled) - in_block @ filled[ends] ** 2
    spread = np.sqrt((squares - total**2 / n) / (n - 1))
    rounding = _rounding(rows)
    near = np.zeros((len(tops), *rows.shape), bool)
    for statistic, scale in ((total, total), (total / n, spread), (spread, spread)):
        near |= np.abs(rows - statistic[:, None]) <= rounding + 1e-3 * np.abs(scale)[:, None]
    agrees = (near.sum(axis=2) >= (~np.isnan(rows)).sum(axis=1).clip(1) / 2) & in_block
    hinted = in_block @ (numbers.hints[ends] > 0) * 1 > 0
    labelled = ~(in_block & (numbers.hints[ends] == 0)).any(axis=1)
    # Checking a block takes a pass over the table, so a long one gets only the likeliest.
    order = np.lexsort((tops + bottoms, ~hinted, -agrees.sum(axis=1), ~labelled))
    order = order[(agrees.any(axis=1) | labelled)[order]][: max(4, 100_000 // count)]
    return list(zip(tops[order].tolist(), bottoms[order].tolist(), strict=True))


def _below_runs(numbers: _Numbers) -> Rows:
    """Subtotals or means, each of the rows since the last one."""
    rows, evidence = _chain(numbers, only=2)
    # Summed groups fill the table, but for a grand total. Short of that, only sure sums will do.
    if len(rows) > 1 and len(numbers.values) - rows[-1] <= 4 and evidence.sum() > _MARGIN:
        return rows
    rows, evidence = _chain(numbers, only=1) if len(rows) else (rows, evidence)
    return rows[np.logical_and.accumulate(evidence > 2 * _MARGIN)]


def _above_runs(numbers: _Numbers) -> Rows:
    return len(numbers.values) - 1 - _below_runs(numbers.take(slice(None, None, -1)))


def _chain(numbers: _Numbers, only: int) -> tuple[Rows, Floats]:
    rows: list[int] = []
    evidence, start, longest = [], 0, _LONGEST_RUN
    while link := _first_link(numbers.take(slice(start, start + longest)), only, bool(rows)):
        rows.append(start + link[0])
        evidence.append(link[1])
        start = rows[-1] + 1
        longest = min(_LONGEST_RUN, max(200, 20 * start // len(rows)))
    return np.array(rows, np.intp), np.array(evidence)


def _first_link(numbers: _Numbers, only: int, continues: bool) -> tuple[int, float] | None:
    """The first row that sums up all before it, and the evidence less the number of tries."""
    rows, present = numbers.values[1:], ~np.isnan(numbers.values)
    if continues and len(rows) and (numbers.filled[0] == numbers.filled[1]).all():
        return (1, 0.0) if numbers.hints[1] > numbers.hints[0] else None  # a group of one row
    sums = numbers.filled.cumsum(axis=0)[:-1]
    errors = np.fmin(np.abs(rows - sums), np.abs(rows - sums / present.cumsum(axis=0)[:-1]))
    needed = present[1:].sum(axis=1).clip(1) / 2
    likely = np.flatnonzero((errors <= 0.05 * np.abs(rows)).sum(axis=1) >= needed)
    likely = likely[(likely > 0) & numbers.filled[1:][likely].any(axis=1)]
    close = errors[likely] <= _rounding(rows[likely]) + 1e-3 * np.abs(rows[likely])
    for at in likely[close.sum(axis=1) >= needed[likely]][:10] + 1:
        evidence = _evidence(numbers.values[at : at + 1], numbers.take(slice(at)), only)[0]
        if (evidence := evidence + numbers.hints[at] - np.log(at + 1)) > _MISS:
            return int(at), float(evidence)
    return None


def _aggregates(numbers: _Numbers) -> Rows:
    """A grand total in any place, and the large rows that it does not count, such as regions."""
    values, count = numbers.filled, len(numbers.values)
    amounts = np.abs(values)
    per_amount = 1 / amounts.sum(axis=0).clip(1e-300)
    size = amounts @ per_amount / len(per_amount)
    total = int(size.argmax())
    if size[total] < 0.02:
        return _NONE
    lead = int((amounts[total] * per_amount).argmax())
    others = np.delete(np.arange(count), total)
    column, excess = values[:, lead], values[others, lead].sum() - values[total, lead]
    by_size = others[np.argsort(-size[others], kind="stable")]
    largest = by_size[: min(_LARGEST, count // 3)]
    sums = np.zeros(1)
    for row in largest:
        sums = np.r_[sums, sums + column[row]]
    room = _rounding(column[total : total + 1])[0] + numbers.steps[lead] * np.sqrt(count) / 2
    sets = [(_NONE, count)] if abs(excess) <= room + 1e-3 * abs(column[total]) else []
    for order in (by_size, others, others[::-1]):
        misses = np.abs(column[order[: count // 2]].cumsum() - excess)
        sets += [(order[: at + 1], 3 * count) for at in np.flatnonzero(misses <= room)[:3]]
    misses = np.abs(sums - excess)
    for bits in sorted(np.flatnonzero(misses <= room), key=lambda at: misses[at])[:20]:
        sets.append((largest[bits >> np.arange(len(largest)) & 1 == 1], count * len(sums)))
    for rows, tries in sets:
        parts = np.setdiff1d(others, rows)
        if len(rows) and size[rows].min() <= np.median(size[parts]):
            continue
        evidence = _evidence(numbers.values[total : total + 1], numbers.take(parts), only=1)[0]
        if evidence + numbers.hints[total] > np.log(tries) + _MARGIN:
            return np.append(rows, total)
    return _NONE


def _lone_mean(numbers: _Numbers) -> Rows:
    """The mean of all other rows, in any place, as sorting by name leaves it."""
    values, count = numbers.filled, len(numbers.values)
    means = values.sum(axis=0) / (count - np.isnan(numbers.values).sum(axis=0))
    room = numbers.steps + 1e-3 * np.abs(means)
    near = (np.abs(numbers.values - means) <= room).sum(axis=1)
    row = int((near + numbers.hints / 100).argmax())
    if near[row] < max(2, len(means) / 2):
        return _NONE
    others = numbers.take(np.delete(np.arange(count), row))
    evidence = _evidence(numbers.values[row : row + 1], others, only=2)[0] + numbers.hints[row]
    return np.array([row]) if evidence > np.log(count) + 2 * _MARGIN else _NONE


def _evidence(rows: Floats, data: _Numbers, only: int | None = None) -> Floats:
    """For each row, that its cells are one statistic of the data; -inf unless most of them are.

    `only` keeps to the first so many statistics: the sum, then the mean. A row may mix those two.
    """
    total = agreeing = np.zeros((len(rows), 1))
    for cells, column, step in zip(rows.T, data.values.T, data.steps, strict=True):
        present = np.sort(column[~np.isnan(column)])
        expected, scales = _statistics(present, only)
        errors = np.abs(cells[:, None] - expected)
        # A total of unrounded parts strays from the sum of the parts as they are written.
        agrees = errors <= _rounding(cells)[:, None] + 1e-3 * np.abs(scales)
        grain = np.minimum(_last_digits(cells), step)[:, None]
        reach = np.maximum(errors, grain / 2)
        # Where values crowd together, more of them come as close than the spread would suggest.
        as_close = present.searchsorted(expected + reach) - present.searchsorted(expected - reach)
        chance = np.maximum(2 * reach / np.abs(scales), (as_close - 1) / len(present))
        evidence = -np.log(chance).clip(-12, 0)
        # No ordinary row dwarfs all others; but where one does, its twin is close to the sum.
        size = np.abs(cells) / np.abs(present).max(initial=0)
        evidence[:, 0] += np.log1p(len(present)) * (size > 2)
        evidence[np.abs(size - 1) < 0.05, 0] = 0
        # A value that the column holds anyway is no coincidence.
        evidence[(cells[:, None] == present).any(axis=1) | (cells == 0)] = 0
        evidence = np.where(agrees, np.nan_to_num(evidence), -_MISS)
        evidence[:, 0], agrees[:, 0] = evidence[:, :2].max(axis=1), agrees[:, :2].any(axis=1)
        total = total + np.where(np.isnan(cells)[:, None], 0, evidence)
        agreeing = agreeing + agrees
    half = (~np.isnan(rows)).sum(axis=1, keepdims=True) / 2
    most = (agreeing > half) | ((agreeing == half) & (total > _MARGIN))
    return np.asarray(np.where(most, total, -np.inf).max(axis=1))


def _statistics(column: Floats, only: int | None) -> tuple[Floats, Floats]:
    """The usual summaries, and the width within which each would fall by chance."""
    count, total = len(column), column.sum()
    if only == 1:
        return np.array([total]), np.array([total])
    if count < 2:
        column = np.full(2, np.nan)
    mean, spread = column.mean(), column.std(ddof=1)
    low, *quartiles, high = np.quantile(column, [0, 0.25, 0.5, 0.75, 1])
    width = 2 * min(spread, quartiles[2] - quartiles[0] or spread)
    sizes = [spread, column.std(), spread / np.sqrt(count), spread**2, count]
    places = [*quartiles, low, high]
    expected, scales = [total, mean, *sizes, *places], [total, width, *sizes, *[width] * 5]
    return np.array(expected[:only]), np.array(scales[:only])


def _last_digits(values: Floats) -> Floats:
    """The place of each value's last digit: 0.01 for 3.25, 100 for 1,200; 0 for 0 and gaps."""
    places = np.zeros(values.shape)
    with np.errstate(all="ignore"):
        size = np.abs(values)
        first = 10.0 ** np.floor(np.log10(size))
        for digits in range(11, -1, -1):
            place = first / 10.0**digits
            exact = np.abs(size - np.round(size / place) * place) <= 1e-13 * size
            places = np.where(exact | (digits == 11), place, places)
    return np.nan_to_num(places, posinf=0)


def _rounding(values: Floats) -> Floats:
    """How far rounding may have moved each value."""
    return np.asarray(
        np.minimum(0.5001 * np.minimum(_last_digits(values), 1), 0.05 * np.abs(values))
    )
