"""The one way in which the kernel's functions are compiled, and where their machine code is kept.

Compiling takes some seconds, so it is done as the package is built: see `__main__.py`. Where that
code does not suit the processor, Python or Numba, the first call compiles afresh.
"""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import caching
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])

ENTRY_POINTS: list[tuple[Any, str]] = []  # each with the types of its arguments

_OPTIONS: dict[str, Any] = {
    # Sums may be reordered, which lets them vectorise; infinities keep their meaning.
    "fastmath": {"reassoc", "contract", "nsz"},
    "error_model": "numpy",
    "no_cfunc_wrapper": True,
}

_HERE = Path(__file__).parent
# Numba's disk cache records the module's name (`core` in a checkout, `samplecheck.core` once
# installed) and notices edits only in a function's own file. The stamp covers both.
_SOURCES = b"".join(path.read_bytes() for path in sorted(_HERE.glob("*.py")))
_STAMP = zlib.crc32(__name__.encode() + _SOURCES)


class _BesideSource(caching.InTreeCacheLocator):
    """Unlike Numba's own, it reads a folder that cannot be written, and ignores files' dates."""

    @classmethod
    def from_function(cls, function: Any, file: str) -> "_BesideSource":
        return cls(function, file)

    def get_cache_path(self) -> str:
        return str(_HERE / "machine_code")

    def get_source_stamp(self) -> int:
        return _STAMP


class _Shipped(caching.FunctionCache):
    class _impl_class(caching.CompileResultCacheImpl):
        _locator_classes = [_BesideSource]  # noqa: RUF012


class _Caches(caching.NullCache):
    """The package's own, then the user's. With neither to write to, each process compiles."""

    def __init__(self, function: Any) -> None:
        self._function, self._shipped = function, _Shipped(function)

    def _each(self) -> Any:
        yield self._shipped
        with suppress(RuntimeError):  # Numba finds no folder that it may write to
            yield caching.FunctionCache(self._function)

    def load_overload(self, signature: Any, context: Any) -> Any:
        for cache in self._each():
            with suppress(OSError):
                if found := cache.load_overload(signature, context):
                    return found
        return None

    def save_overload(self, signature: Any, result: Any) -> None:
        for cache in self._each():
            with suppress(OSError):
                cache.save_overload(signature, result)
                return


def compiled(arguments: str) -> Callable[[Function], Function]:
    """An entry point with these types: kept on disk, and run without the interpreter lock."""

    def decorate(function: Function) -> Function:
        function.__qualname__ += f"_{_STAMP:08x}"
        entry: Any = numba.njit(nogil=True, **_OPTIONS)(function)
        entry._cache = _Caches(function)
        ENTRY_POINTS.append((entry, f"({arguments},)"))
        return cast(Function, entry)

    return decorate


def inlined(function: Function) -> Function:
    """A part of an entry point. It allocates nothing, so it counts no references."""
    return register_jitable(forceinline=True, _nrt=False, **_OPTIONS)(function)


def called(function: Function) -> Function:
    """The same for a large part that runs once, which would take as long again to inline."""
    return register_jitable(_nrt=False, **_OPTIONS)(function)


def allocating(function: Function) -> Function:
    """A part of an entry point that makes an array."""
    return register_jitable(**_OPTIONS)(function)
