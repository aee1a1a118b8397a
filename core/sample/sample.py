"""A table made ready for regression."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import pandas as pd

from ..arrays import Bools, Floats, Ints
from ..models.procedure import Procedure
from ..models.procedures import PROCEDURES
from ..notes import Note
from ..settings import Settings
from ..tables.origin import file_row
from .design import Design
from .encoder import Encoder
from .filling import Filler
from .lags import Lags
from .outcome import Outcome
from .past import Past
from .roles import RowPlan
from .terms import Term
from .units import Units
from .variables import Variable


@dataclass(frozen=True, eq=False)
class Sample:
    """The rows in use, in working order: every array here has one entry for each."""

    settings: Settings
    plan: RowPlan
    design: Design
    units: Units
    terms: tuple[Term, ...]  # forced ones first; the design's term t is terms[t − 1]
    variables: dict[str, Variable]  # the predictors' values
    filler: Filler  # of their gaps
    response: Floats  # as modelled: logged and differenced where asked
    outcome: Outcome | None  # of a yes/no response, whose event is 1 in `response`
    weights: Floats | None
    groups: Variable | None
    times: Floats | None
    strata: Ints | None  # of a survey: one for each unit, numbered from 0
    time_unit: str  # what `times` count, where that is known: "year", "second", …
    past: Past | None  # the rows before their changes were taken
    lags: Lags | None
    test_rows: Bools | None
    positions: Ints  # where each row stands in the frame
    source: pd.DataFrame  # the frame without its columns: it still knows its file's row numbers
    lost_rows: dict[str, Ints]  # column: positions in the frame of the rows that it cost
    left_out: dict[str, str]  # column: why it is no candidate
    wanting_rows: tuple[Variable, ...]  # those of them that more rows would let in, as factors
    missing_codes: tuple[tuple[str, float], ...]  # those typed and those found
    notes: tuple[Note, ...]

    @property
    def rows(self) -> int:
        return self.design.rows

    @property
    def procedure(self) -> Procedure[Any]:
        return PROCEDURES[self.settings.procedure]

    @property
    def smallest_coefficient(self) -> float | None:
        """The smallest effect that matters. For a yes/no response it is given as an odds ratio."""
        effect = self.settings.smallest_effect
        return abs(math.log(effect)) or None if effect and self.outcome else effect

    @property
    def rows_read(self) -> int:
        return len(self.source)

    @property
    def forced(self) -> tuple[Term, ...]:
        return self.terms[: self.design.layout.forced - 1]

    @property
    def labels(self) -> list[str]:
        """A name for each of the design's columns between the intercept and the response."""
        return [label for term in self.terms for label in term.labels]

    @property
    def response_name(self) -> str:
        return self.settings.predicted

    def encoder(self, terms: Sequence[Term]) -> Encoder:
        """What makes these terms' columns from any rows."""
        settings = replace(self.settings, missing_codes=self.missing_codes)
        return Encoder.of(terms, self.variables, self.weights, settings, self.past)

    def file_row(self, position: int) -> int:
        """The number that the file gives to the frame's row at this position."""
        return file_row(self.source, position)

    def terms_at(self, numbers: Ints) -> tuple[Term, ...]:
        """The terms that have these numbers in the design."""
        return tuple(self.terms[number - 1] for number in numbers)
