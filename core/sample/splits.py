"""Ways to divide the rows into a part to fit on and a part to test on, keeping units whole."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ..arrays import Bools
from .units import Units

PARTS = 5  # the paper tests on, or leaves out, a fifth


@dataclass(frozen=True, eq=False)
class Split:
    train: Bools
    test: Bools


def testing_on(test: Bools, gap: int = 0) -> Split:
    """Train on all the rows that are more than `gap` rows away from a test row."""
    if not gap:
        return Split(~test, test)
    seen = np.pad(test, (gap + 1, gap)).cumsum()
    return Split(seen[2 * gap + 1 :] == seen[: len(test)], test)


def fifths(units: Units, rng: np.random.Generator) -> list[Split]:
    """Test on each of five random parts in turn. In a series the parts are stretches of time."""
    if units.later_only:
        inner = rng.permutation(units.bounds[2:-1])[: PARTS - 1]
        cuts = np.r_[units.unscored, np.sort(inner), units.bounds[-1]]
        return [_from_the_past(units, start, end) for start, end in pairwise(cuts)]
    if units.structure == "serial":
        rows = int(units.bounds[-1])
        part = np.roll(np.arange(rows) * PARTS // rows, rng.integers(rows))
    else:
        part = rng.permutation(np.arange(units.count) % PARTS).repeat(units.sizes)
    return [testing_on(part == i, units.gap) for i in range(part.max() + 1)]


def _from_the_past(units: Units, start: int, end: int) -> Split:
    rows = np.arange(units.bounds[-1])
    return Split(rows < start, (rows >= start) & (rows < end))


def repeated_fifths(units: Units, rng: np.random.Generator) -> Iterator[Split]:
    while True:
        yield from fifths(units, rng)


def holdout(units: Units, rng: np.random.Generator) -> Split:
    """Algorithm 1's two parts: a random fifth is tested on, or the last fifth of a series."""
    rows = int(units.bounds[-1])
    if units.later_only:
        starts = units.bounds[1:-1]
        return _from_the_past(units, starts[np.abs(starts - rows + rows / PARTS).argmin()], rows)
    if units.structure == "serial":
        return testing_on(np.arange(rows) >= rows - max(1, rows // PARTS), units.gap)
    return fifths(units, rng)[0]


def each_unit(units: Units, most: int | None = None) -> Iterator[Split]:
    """Test on each unit in turn or, where they number over `most`, on so many sets of them."""
    parts = min(most or units.count, units.count)
    if parts == units.count:
        return (testing_on_unit(units, unit) for unit in range(parts))
    codes = units.codes % parts
    return (testing_on(codes == part, units.gap) for part in range(parts))


def testing_on_unit(units: Units, unit: int) -> Split:
    if units.later_only and unit:
        return _from_the_past(units, *units.bounds[unit : unit + 2])
    return testing_on(units.codes == unit, units.gap)


def smallest_training(units: Units) -> int:
    """About how many rows the smallest training set of any of the three algorithms has."""
    rows = int(units.bounds[-1])
    return rows - max(-(-rows // PARTS), units.largest) - 2 * units.gap
