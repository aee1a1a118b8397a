"""The one way in which the kernel's functions are compiled."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# Numba's disk cache records the module's name (`core` in a checkout, `samplecheck.core` once
# installed) and notices edits only in a function's own file. The stamp covers both.
_SOURCES = b"".join(path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py")))
_STAMP = zlib.crc32(__name__.encode() + _SOURCES)


def _compile(function: Function, **options: Any) -> Function:
    function.__qualname__ += f"_{_STAMP:08x}"
    # Sums may be reordered, which lets them vectorise; infinities keep their meaning.
    jit = numba.njit(fastmath={"reassoc", "contract", "nsz"}, error_model="numpy", **options)
    return cast(Function, jit(function))


def compiled(function: Function) -> Function:
    """An entry point: cached on disk, and run without the interpreter lock."""
    return _compile(function, cache=True, nogil=True)


def inlined(function: Function) -> Function:
    """A part of an entry point. It allocates nothing, so it counts no references."""
    return _compile(function, forceinline=True, _nrt=False, no_cpython_wrapper=True)
