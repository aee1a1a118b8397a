"""Rows of totals and averages, which would otherwise count as observations."""

from collections.abc import Callable

import numpy as np

from ..phrases import quoted
from .grid import Grid
from .layout import Placement
from .spellings import matches
from .summaries import find_summaries
from .table import Floats, Mask, ReadError

_TOTAL = (
    r"(?:grand |sub-? ?|overall |column )?(?:totals?|totale|totaal|totalt|sum|summe|suma|somme"
    r"|soma|gesamt|insgesamt|gesamtergebnis|итого|Итого|ИТОГО|всего|Всего|合计|合計|總計|总计)"
)
_STATISTIC = (
    r"mean|average|avg|mittelwert|durchschnitt|moyenne|media|média|promedio|overall|all|median"
    r"|sd|s\.d|std?\.? ?dev|std|standard deviation|se|sem|standard error|var|variance"
    r"|min|minimum|max|maximum|n|count"
)
_WORLD = r"world|all countries|welt|monde|mundo|mondo"
_LABEL = rf"(?i)^(?:{_WORLD}|{_TOTAL}(?:[ :(].*)?|.* totals?|(?:{_STATISTIC})[.:]?)$"
_NAMED, _UNLABELLED = 12.0, 4.0  # the evidence of such a label, and of none where rows have one
_MOST_COLUMNS, _MOST_CELLS = 8, 300_000  # to look at; a long table's sums have digits enough


def find_totals(grid: Grid, layout: Placement, numbers: Callable[[int], Floats]) -> Mask:
    """Which of the layout's rows sum up others, given a way to read a column's numbers.

    The numbers decide. A label only lowers the evidence needed, as "Average" or "Max" can be data.
    """
    rows = layout.rows
    if len(rows) < 3 or not len(layout.numeric):
        return np.zeros(len(rows), bool)
    first = layout.columns[0]
    labelled = np.isnan(numbers(first)) if first in layout.numeric else np.ones(len(rows), bool)
    labelled[labelled] = matches(grid.first_cells(rows[labelled]), _LABEL)
    labels = [label.casefold() for label in grid.first_cells(rows[labelled]).to_pylist()]
    _, which, uses = np.unique(labels, return_inverse=True, return_counts=True)
    lone = labelled.copy()
    lone[labelled] = uses[which] == 1
    has_label = grid.filled[:, first][rows]
    hints = _UNLABELLED * ((~has_label & (has_label.mean() > 0.7)) | (labelled & ~lone))
    hints[lone] = _NAMED

    most = min(_MOST_COLUMNS, max(4, _MOST_CELLS // len(rows)))
    order = np.argsort(~grid.filled[rows[-1], layout.numeric], kind="stable")
    values = np.array([numbers(column) for column in layout.numeric[order][:most]]).T
    values[np.abs(values) > 1e100] = np.nan
    totals = find_summaries(values, hints)

    # A closing total that no longer adds up, as after rows were deleted, is still no observation.
    closing = np.flatnonzero(np.logical_and.accumulate((labelled | totals)[::-1])[::-1] & lone)
    among_numbers = np.isin(grid.first_filled[rows[closing]], layout.numeric)
    totals[closing] |= among_numbers | matches(
        grid.first_cells(rows[closing]), rf"(?i)^{_TOTAL}:?$"
    )
    for at in np.flatnonzero(lone & ~totals):
        label = grid.first_cells(rows[at : at + 1])
        is_largest = values[at] > np.fmax.reduce(np.delete(values, at, axis=0))
        if matches(label, rf"(?i)^(?:{_WORLD})$").all() and is_largest.mean() >= 0.5:
            raise ReadError(
                f"Row {rows[at] + 1} ({quoted(label[0].as_py())}) looks like a total, but the "
                "other rows do not add up to it, so some of them may be regions. Delete the rows "
                "that sum up others, or give the last row of data to keep them all.",
                "last_row",
            )
    return totals if (~totals).sum() > 1 else np.zeros(len(rows), bool)
