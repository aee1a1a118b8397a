"""How much further a prediction misses on a row that has gaps."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..arrays import Floats
from ..sample.encoder import Encoder
from ..sample.gaps import completed

_RATIOS = np.exp(np.linspace(-12, 20, 161))
_DOUBT = 0.5  # in the log of the variance that the gaps are expected to add
_MOST_ROWS = 20_000


@dataclass(frozen=True, eq=False)
class Widening:
    """Squared error is the noise's, plus the variance that the row's gaps leave in the prediction.

    The fitted rows say how much of that variance is real: none, where a gap means "has none".
    """

    encoder: Encoder
    slopes: Floats  # of the encoder's columns
    residuals: Floats  # of the fitted rows, unweighted

    def of(self, given: Mapping[str, Floats], rows: int) -> Floats:
        """The typical error of each row over that of a row with no gap."""
        return (
            np.sqrt(1 + self._ratio * self._unknown(given)) if self._any(given) else np.ones(rows)
        )

    def variance(self, given: Mapping[str, Floats], rows: int) -> Floats:
        """Of the prediction that the missing values would have given."""
        return self._unknown(given) * self._unit**2 if self._any(given) else np.zeros(rows)

    def _any(self, given: Mapping[str, Floats]) -> bool:
        return any(np.isnan(given[name]).any() for name in self.encoder.inputs)

    @cached_property
    def on_fitted_rows(self) -> Floats:
        return self.of(self._observed, len(self.residuals))

    @property
    def _observed(self) -> dict[str, Floats]:
        return {name: each.observed for name, each in self.encoder.filler.variables.items()}

    def _unknown(self, given: Mapping[str, Floats]) -> Floats:
        straight, bent = self._parts
        variance = self.encoder.filler.unknown(given, straight)
        for name, part in bent.items():
            variance += np.isnan(given[name]) * part
        return variance

    @cached_property
    def _parts(self) -> tuple[dict[str, Floats], dict[str, float]]:
        """The prediction as a linear function of its inputs, and the variance that bends add."""
        encoder, rows = self.encoder, slice(None, None, len(self.residuals) // _MOST_ROWS + 1)
        observed = {name: values[rows] for name, values in self._observed.items()}
        variables = completed(encoder.filler, observed)
        straight: dict[str, Floats] = {}
        bent: dict[str, float] = {}
        ends = np.cumsum([len(term.labels) for term in encoder.terms])
        for term, slopes in zip(encoder.terms, np.split(self.slopes, ends[:-1]), strict=True):
            if term.function == "missing":
                continue
            z, places = encoder.filler.columns({name: observed[name] for name in term.sources})
            seen = ~np.isnan(z).any(axis=1)
            if seen.sum() < 2:
                continue
            z, part = z[seen] - z[seen].mean(axis=0), (slopes @ term.values(variables))[seen]
            part = (part - part.mean()) / self._unit
            line = np.linalg.lstsq(z, part, rcond=1e-9)[0]
            for name in term.sources:
                straight[name] = straight.get(name, 0.0) + line[places[name]]
                bent[name] = bent.get(name, 0.0) + float((part - z @ line).var())
        return straight, bent

    @cached_property
    def _unit(self) -> float:
        return float(np.abs(self.residuals).mean()) or 1.0

    @cached_property
    def _ratio(self) -> float:
        """Of the gaps' part to the noise's, per unit of `_unknown`: the likeliest near theory."""
        step = len(self.residuals) // _MOST_ROWS + 1
        unknown = self._unknown({name: values[::step] for name, values in self._observed.items()})
        squares = (self.residuals[::step] / self._unit) ** 2

        def deviance(ratio: float) -> float:
            shape = 1 + ratio * unknown
            noise = max(float((squares / shape).mean()), 1e-12)
            fit = len(shape) * np.log(noise) + np.log(shape).sum()
            return float(fit + (np.log(ratio * noise) / _DOUBT) ** 2)

        return float(min(_RATIOS.tolist(), key=deviance))
