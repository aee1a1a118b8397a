"""Compile the kernel now, so that no check has to. Building the wheel runs this."""

from numba.core.sigutils import normalize_signature

from . import search  # noqa: F401
from .compiled import ENTRY_POINTS

for entry, arguments in ENTRY_POINTS:
    entry.compile(normalize_signature(arguments)[0])  # as a call would look it up
