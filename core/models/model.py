"""A fitted model in the file's units, which predicts any rows."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from numbers import Real
from statistics import NormalDist
from typing import Any, Self

import numpy as np
import pandas as pd

from ..arrays import Floats, Ints
from ..errors import InputError
from ..family import Family
from ..rows.trends import trends
from ..sample.encoder import Encoder, RowNotes
from ..sample.lags import Lags
from ..sample.new_rows import with_gaps
from ..sample.outcome import Outcome
from ..sample.past import Continuation
from ..sample.prepare import named_table
from ..sample.sample import Sample
from ..sample.terms import Term
from ..sample.variables import read_response
from .final import LogOddsError
from .misses import Misses
from .stepwise import BUILDS_ON, predict_stepwise
from .widening import Widening

_SKIPPED = 1.5  # times the longest step in the fitted series


@dataclass(frozen=True, eq=False)
class Model:
    """prediction = intercept + Σ coefficient × what its name says."""

    encoder: Encoder
    family: Family
    intercept: float
    coefficients: dict[str, float]
    misses: Misses
    residuals: Floats  # of the fitted rows
    lags: Lags | None
    never_negative: bool  # the response, in the fitted rows
    figures: int  # to print, so that rounding moves no prediction noticeably
    outcome: Outcome | None = None  # of a yes/no response
    log_odds_error: Callable[[], LogOddsError] | None = None  # worked out when first wanted

    @classmethod
    def of(
        cls, sample: Sample, terms: Ints, columns: Ints, coefficients: Floats, misses: Misses
    ) -> Self:
        """From the numbers of its terms and columns in the design, and coefficients for all."""
        design, labels = sample.design, sample.labels
        values = design.unscaled(coefficients)
        named = {labels[column - 1]: float(values[column]) for column in columns[1:]}
        largest = abs(values[0]) + np.abs(values[1:]) @ (np.abs(design.centre) + design.scale)[1:-1]
        left = design.family.residuals(coefficients, design.columns)
        error = max(left @ left, 1e-8 * design.y @ design.y) * design.error_unit / design.rows
        figures = math.ceil(math.log10(max(100 * largest / math.sqrt(error), 1e3))) + 1
        residuals = left / design.root_weights * design.scale[-1]
        encoder = sample.encoder(sample.terms_at(terms)).following(trends(sample))
        return cls(
            encoder,
            design.family,
            float(values[0]),
            named,
            misses,
            residuals,
            sample.lags,
            bool((sample.past.response if sample.past else sample.response).min() >= 0),
            min(figures, 15),
        )

    @property
    def terms(self) -> tuple[Term, ...]:
        """Forced ones first, then in order of entry."""
        return self.encoder.terms

    @property
    def _slopes(self) -> Floats:
        labels = (name for term in self.terms for name in term.labels)
        return np.array([self.coefficients.get(name, 0.0) for name in labels])

    @cached_property
    def _widening(self) -> Widening:
        return Widening(self.encoder, self._slopes, self.residuals)

    def to_dict(self) -> dict[str, Any]:
        return {"intercept": self.intercept, "coefficients": self.coefficients}

    def predict(self, frame: pd.DataFrame, level: float = 0.9) -> pd.DataFrame:
        """`prediction`, `low`, `high` and `note` on the frame's index, in the response's units."""
        if not (isinstance(level, Real) and 0 < level < 1):
            raise InputError(f"The level must lie between 0 and 1, such as 0.9, not {level}.")
        settings, at_once = self.encoder.settings, partial(self._at_once, level=level)
        frame = named_table(frame)
        frame = with_gaps(frame, self.encoder, self.lags, notes := RowNotes(len(frame)))
        if self.lags is None:
            table = at_once(frame)
        else:
            table = predict_stepwise(self.lags, at_once, frame, self.coefficients, settings)
        said = [f"{a} {b}".strip() for a, b in zip(notes.texts, table["note"], strict=True)]
        return table.assign(note=pd.array(said, "str"))

    def _at_once(self, frame: pd.DataFrame, level: float) -> pd.DataFrame:
        settings, past = self.encoder.settings, self.encoder.past
        notes, series, known = RowNotes(len(frame)), None, np.full(len(frame), np.nan)
        if past:
            if settings.response in frame.columns and frame[settings.response].notna().any():
                known = read_response(frame, settings).values
            series = past.continued_by(frame, known)
        given = self.encoder.read(frame, notes, series)
        x = self.encoder.columns(given, notes)
        centre = self.intercept + x @ self._slopes
        spread = self._widening.of(given, len(frame))
        if past and series:
            centre, spread = _levels(centre, spread, np.append(past.response, known), series, notes)
        misses = self.misses.over(self._widening.on_fitted_rows)
        values = centre[:, None] + spread[:, None] * (0, *misses.interval(level))
        if self.log_odds_error:  # the interval is that of the chance, not of the outcome
            labels = pd.Index([label for term in self.terms for label in term.labels])
            error = self.log_odds_error().at(
                x[:, labels.get_indexer(pd.Index(list(self.coefficients)))]
            )
            error = np.sqrt(error**2 + self._widening.variance(given, len(frame)))
            reach = NormalDist().inv_cdf((1 + level) / 2)
            values = self.family.mean(centre[:, None] + error[:, None] * (0, -reach, reach))
        if settings.log_response:
            with np.errstate(over="ignore"):
                values = np.maximum(np.exp(values) - settings.plus_one, 0)
        if self.never_negative:
            notes.add(values[:, 0] < 0, "It is below 0, as no fitted value was: try the log.")
        table = pd.DataFrame(values, index=frame.index, columns=["prediction", "low", "high"])
        return table.assign(note=pd.array(notes.texts, "str"))


def _levels(
    changes: Floats, spread: Floats, known: Floats, series: Continuation, notes: RowNotes
) -> tuple[Floats, Floats]:
    """Each change added to the level before, and the spread of the changes in that sum."""
    start = len(known) - len(changes)
    levels, ahead = np.append(known, np.nan), np.zeros(len(known) + 1)
    predicted, steps = np.empty_like(changes), np.empty_like(changes)
    for row in series.order:
        before = series.previous[row]
        predicted[row], steps[row] = levels[before] + changes[row], ahead[before] + spread[row] ** 2
        if np.isnan(levels[start + row]):
            levels[start + row], ahead[start + row] = predicted[row], steps[row]
    unknown = np.isnan(predicted)
    notes.add(unknown, "No earlier value of the response is known to add the change to.")
    notes.add(
        ~unknown & (steps > spread**2),
        BUILDS_ON,
    )
    notes.add(series.steps > _SKIPPED, "Times were skipped before it, and count as one step.")
    return predicted, np.sqrt(steps)
