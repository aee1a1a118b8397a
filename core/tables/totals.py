"""Rows of totals and averages, which would otherwise count as observations."""

import re
from collections.abc import Callable

import numpy as np

from .grid import Grid
from .layout import Placement
from .numbers import Convention, read_numbers
from .spellings import matches
from .table import Floats, Mask

_TOTAL = (
    r"(?:grand |sub-? ?|overall |column )?(?:totals?|totale|totaal|totalt|sum|summe|suma|somme"
    r"|soma|gesamt|insgesamt|gesamtergebnis|итого|Итого|ИТОГО|всего|Всего|合计|合計|總計|总计)"
)
_STATISTICS: dict[str, Callable[[Floats], object]] = {
    r"mean|average|avg|mittelwert|durchschnitt|moyenne|media|média|promedio|overall|all": np.mean,
    r"median": np.median,
    r"sd|s\.d|std|stdev|std\.? ?dev|standard deviation": lambda x: np.std(x, ddof=1),
    r"se|sem|standard error": lambda x: np.std(x, ddof=1) / np.sqrt(len(x)),
    r"var|variance": lambda x: np.var(x, ddof=1),
    r"min|minimum": np.min,
    r"max|maximum": np.max,
    r"n|count": len,
}
_ANY_TOTAL = rf"(?i)^(?:{_TOTAL}(?:[ :(].*)?|.* totals?)$"
_ANY_LABEL = rf"{_ANY_TOTAL}|^(?:{'|'.join(_STATISTICS)})[.:]?$"
_MOST_SUMMARIES = 12  # under one table


def find_totals(grid: Grid, layout: Placement, convention: Convention) -> Mask:
    """Which of the layout's rows sum up others.

    A label alone is not enough where it could be data, as "Average" or "Max" can: the numbers
    must be that statistic of the rows above.
    """
    rows = layout.rows
    totals = np.zeros(len(rows), bool)
    if len(rows) < 3 or not len(layout.numeric):
        return totals
    starts = grid.first_cells(rows)
    labelled = matches(starts, _ANY_LABEL)

    def numbers(column: int) -> Floats:
        cells, stored = grid.column(rows, column), grid.stored_numbers(rows, column)
        values = read_numbers(cells, convention, stored).values
        return np.where(np.abs(values) < 1e100, values, np.nan)

    columns = layout.numeric[np.argsort(~grid.filled[rows[-1], layout.numeric], kind="stable")][:6]
    if not labelled.any():  # one column is enough to clear most tables
        first = numbers(columns[0])
        if abs(first[-1] - np.nansum(first[:-1])) > 1e-9 * abs(first[-1]):
            return totals
    values = np.column_stack([numbers(column) for column in columns])
    data = values[~labelled]
    end = len(rows) - int(np.argmin(np.r_[labelled[::-1], False]))  # where the last labels start

    previous = 0
    subtotals = np.flatnonzero(matches(starts, _ANY_TOTAL))
    for at in subtotals[:2000]:
        totals[at] = at - previous > 1 and _agrees(values[at], values[previous:at], np.sum)
        previous = at + 1

    in_data = {s.casefold() for s in starts[:end].filter((labelled & ~totals)[:end]).to_pylist()}
    for at in range(max(end, len(rows) - _MOST_SUMMARIES, 2), len(rows)):
        label = starts[at].as_py().casefold()
        statistic = next(
            (f for words, f in _STATISTICS.items() if re.fullmatch(rf"({words})[.:]?", label)),
            np.sum,
        )
        among_numbers = grid.first_filled[rows[at]] in layout.numeric
        plain_total = bool(re.fullmatch(rf"{_TOTAL}:?", label)) and label not in in_data
        agrees = label not in in_data and _agrees(values[at], data, statistic)
        totals[at] |= among_numbers or plain_total or agrees

    if not labelled[-1]:
        unlabelled = not grid.filled[rows[-1], layout.columns].all()
        totals[-1] = _is_bare_total(values[-1], values[:-1][~totals[:-1]], unlabelled)
    return totals


def _agrees(row: Floats, above: Floats, statistic: Callable[[Floats], object]) -> bool:
    """Whether most of the row's numbers are this statistic of their columns, up to rounding."""
    agreeing = []
    for value, column in zip(row, above.T, strict=True):
        present = column[~np.isnan(column)]
        if not np.isnan(value) and len(present) > 1:
            decimals = len(np.format_float_positional(value, trim="-").partition(".")[2])
            rounding = min(0.5001 * 10.0**-decimals, 0.05 * abs(value))
            expected = float(statistic(present))  # type: ignore[arg-type]
            agreeing.append(abs(value - expected) <= max(rounding, 1e-3 * abs(value)))
    return bool(agreeing) and sum(agreeing) > len(agreeing) / 2


def _is_bare_total(row: Floats, above: Floats, unlabelled: bool) -> bool:
    """A last row whose numbers are exactly the sums of varied columns, whatever its label."""
    present = ~np.isnan(row)
    if len(above) < 4 or not present.any():
        return False
    if not np.allclose(row[present], np.nansum(above[:, present], axis=0), rtol=1e-9, atol=0):
        return False
    # A few small whole numbers add up by chance; so do the doublings 1, 1, 2, 4, 8.
    varied = [len(np.unique(column[~np.isnan(column)])) >= 4 for column in above.T[present]]
    beyond = np.abs(row[present]) > 2 * np.nanmax(np.abs(above[:, present]), axis=0, initial=0)
    return bool((varied & beyond).sum() >= (1 if unlabelled or len(above) >= 12 else 2))
