"""The columns in use with their lags, or as changes from one time to the next."""

from dataclasses import replace

import numpy as np

from ..notes import Note
from ..phrases import counted
from ..settings import Settings
from .in_use import InUse
from .lags import Lags
from .outcome import Outcome
from .past import Past
from .roles import RowPlan
from .rows import complete_rows
from .variables import (
    Variable,
)


def with_lags(
    rows: InUse, plan: RowPlan, settings: Settings, outcome: Outcome | None, notes: list[Note]
) -> tuple[InUse, Lags]:
    """With lags among the predictors, and without the rows that are too early to have them."""
    count = len(rows.positions)
    if rows.times:
        placed = complete_rows([*filter(None, (rows.groups, rows.times))])[0]
        rows = rows.take(placed[rows.times.values[placed].argsort(kind="stable")])
    clock = (plan.time, *plan.within_year)
    numbers = [each for each in rows.predictors if not (each.is_date or each.name in clock)]
    past = Past.of(rows.response, numbers, rows.groups, rows.times, plan.within_year)
    lags = Lags.of(past, settings.lags, replace(settings, difference=False).predicted, outcome)
    lagged, has_past = lags.of_the_past()
    early = counted(count - int(has_past.sum()), "row")
    notes.append(Note("lags", f"The lags leave out {early}, for lack of earlier ones."))
    rows = replace(rows, predictors=[*rows.predictors, *lagged])
    return rows.take(np.flatnonzero(has_past)), lags


def differenced(rows: InUse, past: Past) -> InUse:
    """Each number's change since the row before, within its group. Factors stay as they are."""
    later = np.flatnonzero(past.previous >= 0)

    def change(variable: Variable) -> Variable:
        if variable.levels is not None:
            return variable.take(later)
        return replace(
            variable,
            values=variable.values[later] - variable.values[past.previous[later]],
            is_change=True,
        )

    predictors = [change(variable) for variable in rows.predictors]
    return replace(rows.take(later), response=change(rows.response), predictors=predictors)
