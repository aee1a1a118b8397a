"""How long work reports back, and how a caller stops it."""

from collections.abc import Callable

Progress = Callable[[str, float], None]
"""Called about every 0.1 s with a stage name and that stage's share done. Raise in it to stop."""


def silent(stage: str, done: float) -> None:
    """Report progress to nobody."""
