"""The effective size of a column whose rows were given no group, time or strata."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..arrays import Ints
from ..phrases import named
from ..rows.find import find_plan
from ..rows.of_column import column_copies, column_scan
from ..sample.ordering import dated_within_year
from ..sample.roles import RowPlan
from ..sample.rows import alone_where_missing
from .clusters import cluster_size
from .copies import copies_size
from .observations import Observations
from .result import EffectiveSize
from .series_size import series_size
from .weights import weighted_mean_size

_FILE_ORDER = (
    "With no time column, the order of the file was taken as time. If the rows are not in time "
    "order, this figure does not apply."
)
_NEIGHBOURS = (
    "Neighbouring rows of the file are alike in this column, whatever put them in that order, so "
    "they count for less than independent ones."
)


def undeclared_size(
    beside: pd.DataFrame,
    observed: Observations,
    rows: Ints,
    weighted: bool,
    find_copies: bool,
    file_order: bool | None,
) -> EffectiveSize:
    """`beside` holds the table's other columns, in which the values stand at `rows`."""
    copies = column_copies(beside, observed.values, rows) if find_copies and not weighted else None
    plan = RowPlan(in_file_order=bool(file_order))
    if file_order is None:
        distinct = slice(None) if copies is None else np.unique(copies, return_index=True)[1]
        scan = column_scan(beside, observed.values[distinct], rows[distinct])
        plan, _ = find_plan(beside, scan, find_copies)
    if plan.group:
        result = _in_groups(observed, beside[plan.group].iloc[rows], plan.group)
    elif plan.time:
        times = dated_within_year(beside, plan.time, plan.within_year)[rows]
        result = series_size(observed, times, plan.time, beside[plan.time].dtype.kind == "M")
        said = f"The rows are taken as a series in {named([plan.time, *plan.within_year])}."
        result = replace(result, notes=(said, *result.notes))
    elif copies is not None:
        plan, result = RowPlan(drop_copies=True, found=True), copies_size(observed, copies)
    elif plan.sets is not None:
        result = _in_groups(observed, pd.Series(plan.sets[rows]), None)
    elif plan.in_file_order and (plan.found or file_order or not weighted):
        said = _NEIGHBOURS if plan.found and len(beside.columns) else _FILE_ORDER
        result = series_size(observed, rows.astype(float) + 1).noting([said])
    else:
        plan, result = RowPlan(), weighted_mean_size(observed) if weighted else _in_full(observed)
    return replace(result, plan=plan)


def _in_groups(
    observed: Observations, labels: "pd.Series[float]", name: str | None
) -> EffectiveSize:
    """A row without a group stands alone. Near-copies have no name."""
    codes, levels = pd.factorize(labels)
    names = (*map(str, levels), *["(missing)"] * int((codes < 0).sum()))
    result = cluster_size(observed, alone_where_missing(codes), names, name or "set of near-copies")
    said = (
        f'Rows with the same "{name}" are taken as a group, and the groups as a sample of others '
        "like them. If they are all the groups that matter, name that column as the strata."
        if name
        else f"The rows are near-copies of {len(levels):,} distinct cases."
    )
    return replace(result, notes=(said, *result.notes))


def _in_full(observed: Observations) -> EffectiveSize:
    error = observed.standard_error(observed.n)
    return EffectiveSize(
        observed.n,
        observed.n,
        "independent",
        "The rows are taken as independent",
        column=observed.name,
        mean=observed.mean,
        naive_se=error,
        standard_error=error,
    )
