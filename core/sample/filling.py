"""What a row's other predictors say about a gap in one of them. The response is never seen.

The predictors, with a column for each level of a factor, are given one mean and covariance by the
EM algorithm. A gap then takes its linear prediction from the rest of its row. Unlike the column's
mean, that leaves a linear model's coefficients unbiased where predictors are correlated.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ..arrays import Bools, Floats, Ints
from .variables import Variable

_MOST_ROWS = 5000  # that the covariance is learned from
_MOST_WORK = 4e9  # multiplications in one round; beyond it, the columns are taken as unrelated
_ROUNDS, _SETTLED = 10, 0.01
_SPARE_ROWS = 10  # whole ones beyond the columns, before an identity is believed
_PIECE = 2**21  # numbers in a temporary array


@dataclass(frozen=True, eq=False)
class _Scale:
    """Between a predictor's values and its standardised columns."""

    centre: Floats
    spread: Floats
    low: float
    high: float
    is_factor: bool

    @classmethod
    def of(cls, variable: Variable) -> Self:
        seen = variable.observed[~np.isnan(variable.observed)]
        low, high = float(seen.min()), float(seen.max())
        if variable.levels is None:
            spread = ((seen - low) / (high - low)).std() * (high - low)
            return cls(np.array([seen.mean()]), np.array([spread]), low, high, False)
        shares = np.bincount(seen.astype(np.int64)) / len(seen)
        return cls(shares, np.sqrt(np.maximum(shares * (1 - shares), 1e-12)), low, high, True)

    def columns(self, values: Floats) -> Floats:
        """A wild value in a new row counts as the end of the range, so it spoils no other."""
        x = values[:, None].clip(self.low, self.high)
        if self.is_factor:
            x = np.where(np.isnan(x), np.nan, x == np.arange(len(self.centre)))
        return np.asarray((x - self.centre) / self.spread, float)

    def values(self, columns: Floats) -> Floats:
        """The likeliest level, or a number within the range seen, where functions are defined."""
        x = columns * self.spread + self.centre
        if self.is_factor:
            return np.asarray(x.argmax(axis=1), float)
        return x[:, 0].clip(self.low, self.high)


@dataclass(frozen=True, eq=False)
class Filler:
    """It learns from the values observed in these variables, when it is first needed."""

    variables: Mapping[str, Variable]

    def filled(self, given: Mapping[str, Floats]) -> dict[str, Floats]:
        """Any of the predictors on any rows, with a value in place of each NaN."""
        rows = _rows_with_gaps(given)
        if not len(rows):
            return dict(given)
        result = {name: values.copy() for name, values in given.items()}
        z, places = self.columns({name: values[rows] for name, values in given.items()})
        mean, precision = self._law(given)
        z = mean + _expected(z - mean, precision)[0]
        for name, values in result.items():
            gaps = np.isnan(values[rows])
            values[rows[gaps]] = self._scales[name].values(z[:, places[name]][gaps])
        if given.keys() == self.variables.keys() and self._identities is not None:
            self._mend_identities(given, result, rows, *self._identities)
        return result

    def unknown(self, given: Mapping[str, Floats], slopes: Mapping[str, Floats]) -> Floats:
        """For each row, the variance that its gaps leave in Σ slope × standardised column."""
        rows, variance = _rows_with_gaps(given), np.zeros(len(next(iter(given.values()))))
        if not len(rows):
            return variance
        z, places = self.columns({name: values[rows] for name, values in given.items()})
        along, precision = np.zeros(z.shape[1]), self._law(given)[1]
        for name, values in slopes.items():
            along[places[name]] = values
        if precision is None:
            variance[rows] = np.isnan(z) @ along**2
            return variance
        for some, gaps, covariance in _conditionals(np.isnan(z), precision):
            variance[rows[some]] = np.einsum("ri,rij,rj->r", along[gaps], covariance, along[gaps])
        return variance

    def columns(self, given: Mapping[str, Floats]) -> tuple[Floats, dict[str, slice]]:
        """Standardised, and where each predictor's are."""
        parts = [self._scales[name].columns(values) for name, values in given.items()]
        return np.hstack(parts), self._places(given)

    @property
    def uses_other_predictors(self) -> bool:
        """False where the table is too wide for that, so that the mean stands in."""
        return self._moments is not None

    @cached_property
    def _scales(self) -> dict[str, _Scale]:
        return {name: _Scale.of(variable) for name, variable in self.variables.items()}

    def _places(self, names: Iterable[str]) -> dict[str, slice]:
        places, start = {}, 0
        for name in names:
            places[name] = slice(start, start := start + len(self._scales[name].centre))
        return places

    def _law(self, names: Iterable[str]) -> tuple[Floats | float, Floats | None]:
        """The mean and the inverse covariance of these predictors' columns."""
        if self._moments is None:
            return 0.0, None
        (mean, covariance), places = self._moments, self._places(self.variables)
        kept = np.r_[tuple(places[name] for name in names)]
        return mean[kept], np.linalg.inv(covariance[np.ix_(kept, kept)])

    def _mend_identities(
        self,
        given: Mapping[str, Floats],
        filled: dict[str, Floats],
        rows: Ints,
        mean: Floats,
        null: Floats,
    ) -> None:
        """Move the filled numbers as little as will keep a redundant column redundant.

        Otherwise it would differ from its twin by a hair in a few rows, and the huge coefficient
        that fits those rows would wreck the next prediction with a gap.
        """
        z, places = self.columns({name: filled[name][rows] for name in self.variables})
        z, free = z - mean, np.zeros(z.shape, bool)
        numbers = [name for name in self.variables if not self._scales[name].is_factor]
        for name in numbers:
            free[:, places[name].start] = np.isnan(given[name][rows])
        for some, gaps, inverse in _conditionals(free, null @ null.T + 1e-6 * np.eye(len(null))):
            for _ in range(3):  # each round leaves a millionth
                pull = np.take_along_axis(z[some] @ null @ null.T, gaps, 1)
                z[some[:, None], gaps] -= np.einsum("rij,rj->ri", inverse, pull)
        z += mean
        for name in numbers:
            gaps = free[:, places[name].start]
            filled[name][rows[gaps]] = self._scales[name].values(z[:, places[name]][gaps])

    @cached_property
    def _identities(self) -> tuple[Floats, Floats] | None:
        """The whole rows' mean, and the directions in which they do not vary at all."""
        if self._moments is None:
            return None
        z = self._learning_columns
        z = z[~np.isnan(z).any(axis=1)]
        if len(np.unique(z @ np.sqrt(np.arange(2, z.shape[1] + 2)))) < z.shape[1] + _SPARE_ROWS:
            return None
        mean = z.mean(axis=0)
        variances, directions = np.linalg.eigh((z - mean).T @ (z - mean) / len(z))
        null = directions[:, variances < 1e-11]
        factors = sum(scale.is_factor for scale in self._scales.values())  # levels sum to 1
        return (mean, null) if null.shape[1] > factors else None

    @cached_property
    def _learning_columns(self) -> Floats:
        rows = self._learning_rows()
        return self.columns({name: each.observed[rows] for name, each in self.variables.items()})[0]

    @cached_property
    def _moments(self) -> tuple[Floats, Floats] | None:
        if sum(len(scale.centre) for scale in self._scales.values()) ** 3 > _MOST_WORK:
            return None
        z = self._learning_columns
        (count, width), missing = z.shape, np.isnan(z)
        work = count * width**2 + width**3 + (missing.sum(axis=1) ** 3.0).sum()
        if work > _MOST_WORK:
            return None
        # As if there were more rows in which nothing is related, or noise would be filled in.
        prior = len(self.variables) / 2
        mean, filled, left = np.zeros(width), np.nan_to_num(z), np.diag(missing.sum(axis=0) * 1.0)
        covariance = np.eye(width)
        for rounds_left in reversed(range(min(int(_MOST_WORK / work) + 1, _ROUNDS))):
            shift = filled.mean(axis=0)
            filled, mean, before = filled - shift, mean + shift, covariance
            covariance = (filled.T @ filled + left + prior * np.eye(width)) / (count + prior)
            if not (rounds_left and missing.any()) or np.abs(covariance - before).max() < _SETTLED:
                break
            filled, left = _expected(z - mean, np.linalg.inv(covariance))
        return mean, covariance

    def _learning_rows(self) -> Ints:
        """Evenly spaced in an order of the predictors' own: the sample's follows the response."""
        count = len(next(iter(self.variables.values())).values)
        if count <= _MOST_ROWS:
            return np.arange(count)
        key, rng = np.zeros(count), np.random.default_rng(0)
        for name, variable in self.variables.items():
            scale, x = self._scales[name], np.nan_to_num(variable.observed, nan=0.0)
            if scale.is_factor:
                x = scale.centre[x.astype(np.int64)]
            else:
                x = (x - scale.centre) / scale.spread
            key += np.where(np.isnan(variable.observed), np.pi, x) * rng.uniform(1, 2)
        return key.argsort()[np.linspace(0, count - 1, _MOST_ROWS).astype(np.int64)]


def _rows_with_gaps(given: Mapping[str, Floats]) -> Ints:
    return np.flatnonzero(np.any([np.isnan(values) for values in given.values()], axis=0))


def _expected(z: Floats, precision: Floats | None) -> tuple[Floats, Floats]:
    """Centred rows with their gaps filled, and the covariance left in the gaps, summed."""
    filled = np.nan_to_num(z)
    if precision is None:
        return filled, np.empty(0)
    pull, width = filled @ precision, len(precision)
    left = np.zeros(width**2)
    for rows, gaps, covariance in _conditionals(np.isnan(z), precision):
        cells = rows[:, None], gaps
        filled[cells] = -np.einsum("rij,rj->ri", covariance, pull[cells])
        pairs = gaps[:, :, None] * width + gaps[:, None, :]
        left += np.bincount(pairs.ravel(), covariance.ravel(), width**2)
    return filled, left.reshape(width, width)


def _conditionals(missing: Bools, precision: Floats) -> Iterator[tuple[Ints, Ints, Floats]]:
    """Rows with equally many gaps, the columns of those, and their covariance given the rest."""
    counts = missing.sum(axis=1)
    for count in np.unique(counts[counts > 0]).tolist():
        alike = np.flatnonzero(counts == count)
        for rows in np.array_split(alike, min(len(alike) * count**2 // _PIECE + 1, len(alike))):
            gaps = np.nonzero(missing[rows])[1].reshape(-1, count)
            covariance = np.linalg.inv(precision[gaps[:, :, None], gaps[:, None, :]])
            yield rows, gaps, np.asarray(covariance, float)
