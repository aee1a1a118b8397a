"""The columns in use, and which of their rows are kept."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..arrays import Floats, Ints
from ..notes import Note
from ..settings import Settings
from .gaps import comparable, marked
from .lost import unlike_rows
from .roles import RowPlan
from .rows import complete_rows, first_of_each, shuffled, standard_order, working_order
from .variables import (
    Variable,
)


@dataclass(frozen=True, eq=False)
class InUse:
    """The columns in use, so that rows are dropped and ordered in all of them together."""

    positions: Ints
    response: Variable
    predictors: list[Variable]
    weights: Variable | None
    groups: Variable | None
    times: Variable | None
    strata: Variable | None

    @property
    def roles(self) -> list[Variable]:
        return [*filter(None, (self.weights, self.groups, self.times, self.strata))]

    @property
    def others(self) -> list[Variable]:
        return [*self.predictors, *self.roles]

    def take(self, rows: Ints) -> Self:
        return type(self)(
            self.positions[rows],
            self.response.take(rows),
            [variable.take(rows) for variable in self.predictors],
            *(
                role and role.take(rows)
                for role in (self.weights, self.groups, self.times, self.strata)
            ),
        )


def values_of(variable: Variable | None) -> Floats | None:
    return None if variable is None else variable.values


def rows_in_use(
    rows: InUse, plan: RowPlan, settings: Settings, notes: list[Note]
) -> tuple[InUse, dict[str, Ints]]:
    """The usable rows with some weight, in working order, and which column cost the others."""
    essential = [rows.response, *rows.roles]
    kept, lost = complete_rows(essential + rows.predictors * (settings.gaps == "drop"))
    lost = {name: rows.positions[places] for name, places in lost.items()}
    if lost:
        worst = sorted(lost, key=lambda name: -len(lost[name]))
        costs = ", ".join(f'"{name}" in {len(lost[name]):,}' for name in worst[:6])
        count = len(rows.positions) - len(kept)
        text = (
            f"{count:,} of {len(rows.positions):,} rows {'is' if count == 1 else 'are'} left out "
            f"for a missing value: {costs}{', and others' * (len(worst) > 6)}."
        )
        notes.append(Note("rows lost", text, columns=tuple(worst)))
        notes += unlike_rows(rows.response, rows.predictors, kept, complete_rows(essential)[0])
    if rows.weights and len(zero := kept[rows.weights.values[kept] == 0]):
        name = rows.weights.name
        lost[name] = np.union1d(lost.get(name, zero[:0]), rows.positions[zero])
        kept = np.setdiff1d(kept, zero)
        text = f'A weight of 0 in "{name}" leaves out {len(zero):,} of the rows.'
        notes.append(Note("zero weight", text, columns=(name,)))
    if len(kept) < len(rows.positions):
        rows = rows.take(kept)
    if plan.drop_copies:
        compared = [*rows.predictors, *filter(None, [rows.weights])]
        rows = rows.take(first_of_each(rows.response.values, comparable(compared)))
    standard = standard_order(rows.response.values, map(marked, rows.others))
    if plan.serial:  # rows of the same time must not stay in order of the response
        standard = shuffled(standard)
    return rows.take(working_order(plan, standard, rows.groups, values_of(rows.times))), lost
