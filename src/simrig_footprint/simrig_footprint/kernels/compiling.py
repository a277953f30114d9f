"""How the kernels are compiled. They allocate nothing, so reference counting is left out."""

import functools
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

from simrig_footprint.kernels.numba_import import event, numba

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_INNER_OPTIONS: dict[str, Any] = {**_OPTIONS, "no_cpython_wrapper": True}


@functools.cache
def _digest(folder: Path) -> int:
    """Return one of the kernels in a folder, and of those here, which they may call."""
    files = (file for each in (Path(__file__).parent, folder) for file in sorted(each.glob("*.py")))
    return zlib.crc32(b"".join(map(Path.read_bytes, files)))


def _compiled(function: F, **options: Any) -> F:
    compiled = numba.njit(**options)(function)
    # numba would compile it anew for each constant that a kernel passes to it.
    template = compiled.get_call_template
    compiled.get_call_template = lambda types, named: template(
        tuple(map(numba.types.unliteral, types)), named
    )
    return cast(F, compiled)


def kernel(function: F) -> F:
    """Compile a function that Python calls."""
    # numba's cache notices edits to the function's own file only, but is filed under this name.
    function.__qualname__ += f"_{_digest(Path(function.__code__.co_filename).parent):08x}"
    try:
        return _compiled(function, cache=True, nogil=True, **_OPTIONS)
    except RuntimeError:  # No folder for the cache can be written to.
        return _compiled(function, nogil=True, **_OPTIONS)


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
    return _compiled(function, forceinline=True, **_INNER_OPTIONS)


def shared(function: F) -> F:
    """Compile a function that only kernels call, once."""
    return _compiled(function, **_INNER_OPTIONS)


class _Announcer(event.Listener):
    def __init__(self, what: str, say: Callable[[str], object]) -> None:
        self._what, self._say, self._has_spoken = what, say, False

    def on_start(self, _: object) -> None:
        if not self._has_spoken:
            self._has_spoken = True
            self._say(f"compiling the {self._what}; later runs reuse it")

    def on_end(self, _: object) -> None:
        pass


def announce_compiling(what: str, say: Callable[[str], object]) -> AbstractContextManager[object]:
    """Return a context that explains the wait, once, if a kernel is not in the cache."""
    listening = event.install_listener("numba:compile", _Announcer(what, say))
    return cast(AbstractContextManager[object], listening)


@contextmanager
def compile_timer() -> Iterator[Callable[[], float]]:
    """Give a function for the seconds that compiling and loading kernels have taken since."""
    timer = event.TimingListener()
    with event.install_listener("numba:compiler_lock", timer):
        yield lambda: timer.duration if timer.done else 0.0
