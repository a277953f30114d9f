"""How the kernels are compiled. They allocate nothing, so reference counting is left out."""

import zlib
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, TypeVar, cast

from simrig_footprint.kernels.numba_import import event, numba

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INNER_OPTIONS: dict[str, Any] = {**_OPTIONS, "no_cpython_wrapper": True}
_SOURCES = zlib.crc32(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py")))))


def kernel(function: F) -> F:
    """Compile a function that Python calls."""
    # numba's cache notices edits to the function's own file only, but is filed under this name.
    function.__qualname__ += f"_{_SOURCES:08x}"
    try:
        return cast(F, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
    except RuntimeError:  # No folder for the cache can be written to.
        return cast(F, numba.njit(nogil=True, **_OPTIONS)(function))


def undispatched(compiled: F) -> F:
    """Return a kernel for arguments whose types never change, which it then need not work out.

    That takes numba several times as long as checking one pose does.
    """
    entry: Any = None

    def call(*arguments: object) -> Any:
        nonlocal entry
        entry = entry or cast(Any, compiled).compile(tuple(map(numba.typeof, arguments)))
        return entry(*arguments)

    return cast(F, call)


def inlined(function: F) -> F:
    """Compile a function that only kernels call, into each of them."""
    return cast(F, numba.njit(forceinline=True, **_INNER_OPTIONS)(function))


def shared(function: F) -> F:
    """Compile a function that only kernels call, once."""
    return cast(F, numba.njit(**_INNER_OPTIONS)(function))


class _Announcer(event.Listener):
    def __init__(self, say: Callable[[str], object]) -> None:
        self._say, self._has_spoken = say, False

    def on_start(self, _: object) -> None:
        if not self._has_spoken:
            self._has_spoken = True
            self._say("compiling the checker; later runs reuse it")

    def on_end(self, _: object) -> None:
        pass


def announce_compiling(say: Callable[[str], object]) -> AbstractContextManager[object]:
    """Return a context that explains the wait, once, if a kernel is not in the cache."""
    listening = event.install_listener("numba:compile", _Announcer(say))
    return cast(AbstractContextManager[object], listening)
