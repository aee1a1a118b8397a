"""How long work reports back, and how a caller stops it."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Progress = Callable[[str, float], None]
"""Called about every 0.1 s with a stage name and that stage's share done. Raise in it to stop."""


def silent(stage: str, done: float) -> None:
    """Report progress to nobody."""


_QUIET = 0.25  # seconds without a report, after which `pulse` repeats the last


class _Listener:
    def __init__(self, progress: Progress, stage: str) -> None:
        self._progress, self.last, self.at = progress, (stage, 0.0), time.monotonic()

    def __call__(self, stage: str, done: float) -> None:
        self._progress(stage, done)
        self.last, self.at = (stage, done), time.monotonic()


_listener: ContextVar[_Listener | None] = ContextVar("listener", default=None)


@contextmanager
def pulsing(progress: Progress, stage: str) -> Iterator[Progress]:
    """Report through what this gives, and `pulse` will fill the silences. `stage` is the first."""
    token = _listener.set(listener := _Listener(progress, stage))
    try:
        yield listener
    finally:
        _listener.reset(token)


def pulse() -> None:
    """A chance to be stopped, for work that lies too deep to know how far along it is."""
    if (listener := _listener.get()) and time.monotonic() - listener.at > _QUIET:
        listener(*listener.last)
