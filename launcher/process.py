"""Ending without a traceback: on Ctrl-C, a closed pipe or a full disk."""

import os
import signal
import sys
from collections.abc import Callable
from typing import Any

INTERRUPTED, PIPE_CLOSED = 130, 141  # as a shell reports those signals


def exit_status(work: Callable[[], int]) -> int:
    """Run the work, and see its output on its way."""
    pressed = False

    def on_ctrl_c(*_: object) -> None:
        nonlocal pressed
        pressed = True
        raise KeyboardInterrupt

    def on_unraisable(event: Any) -> None:
        if pressed:  # inside a callback, which would print it and carry on
            os._exit(INTERRUPTED)
        hook(event)

    hook, sys.unraisablehook = sys.unraisablehook, on_unraisable
    handler = signal.signal(signal.SIGINT, on_ctrl_c)
    try:
        status = work()
        sys.stdout.flush()
    except BaseException as error:
        # Libraries wrap an interrupt in errors of their own, such as ImportError.
        if pressed or isinstance(error, KeyboardInterrupt):
            return INTERRUPTED
        if not isinstance(error, OSError):
            raise
        return _report(error)
    finally:
        sys.unraisablehook = hook
        signal.signal(signal.SIGINT, handler)
    return status


def _report(error: OSError) -> int:
    try:
        sys.stdout.flush()
    except OSError:  # Python would try again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    if isinstance(error, BrokenPipeError):
        return PIPE_CLOSED
    print(f"samplecheck: {error}", file=sys.stderr)
    return 1
