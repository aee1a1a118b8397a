"""How the rows hang together in one column, looked at by itself."""

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..sample.columns import describe_column
from .copies import copy_codes, counts_rows, may_hold_copies
from .scan import QuickFit, Scan
from .scanned import ScannedColumn, scan_columns


def column_scan(frame: pd.DataFrame, values: Floats, rows: Ints) -> Scan:
    """For these values, which stand in these rows beside the frame's columns."""
    order = values.argsort(kind="stable")
    columns = scan_columns(frame, rows[order])
    others = [each.name for each in columns if _tells_rows_apart(frame, each)]
    centred = values[order] - values.mean()
    fit = QuickFit(np.empty((len(rows), 0)), centred / (np.abs(centred).max() or 1.0))
    return Scan(columns, fit.residuals, rows[order], others, lambda _: fit, of_a_mean=True)


def column_copies(frame: pd.DataFrame, values: Floats, rows: Ints) -> Ints | None:
    if not may_hold_copies(values):
        return None
    columns = scan_columns(frame, rows)
    return copy_codes([values, *(c.values for c in columns if _tells_rows_apart(frame, c))])


def _tells_rows_apart(frame: pd.DataFrame, column: ScannedColumn) -> bool:
    """Copies often get a row number or an ID of their own. Dates tell real rows apart."""
    if column.is_time:
        return True
    return not (
        counts_rows(column.values, len(frame)) or describe_column(frame, column.name).left_out
    )
