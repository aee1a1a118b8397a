"""Pieces of the sentences that users read."""

from collections.abc import Sequence

import numpy as np

from .arrays import Ints


def quoted(text: object, length: int = 60) -> str:
    """A user's name or value, on one line and cut to a readable length."""
    line = " ".join(str(text).split())
    return f'"{line if len(line) <= length else line[: length - 1] + "…"}"'


def listed(items: Sequence[str], most: int = 6) -> str:
    shown = [*items[:most], f"{len(items) - most:,} more"] if len(items) > most else list(items)
    return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def named(names: Sequence[str], most: int = 6) -> str:
    """Users' names for a sentence: "a", "b" and 3 more."""
    return listed([quoted(name) for name in names], most)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def within_tolerance(tolerance: float, error: str = "squared error", these: str = "these") -> str:
    """Ends "Enough means…"."""
    return (
        f"that {error} is within {tolerance * 100:g}% of the best that {these} candidates allow, "
        f"and that the model captures at least {100 - tolerance * 100:g}% of what they can explain"
    )


def row_numbers(rows: Ints) -> str:
    """Rows of a grid as the file counts them: "row 3", "rows 1 to 4 and 9"."""
    breaks = np.flatnonzero(np.diff(rows) != 1)
    firsts, lasts = rows[np.r_[0, breaks + 1]] + 1, rows[np.r_[breaks, -1]] + 1
    runs = [f"{a}" if a == b else f"{a} to {b}" for a, b in zip(firsts, lasts, strict=True)]
    return f"{'row' if len(rows) == 1 else 'rows'} {listed(runs)}"
