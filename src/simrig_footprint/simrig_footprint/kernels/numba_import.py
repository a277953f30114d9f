"""numba, imported so that it works beside any release of coverage.

If numba can import coverage it subclasses one of its types, and so crashes beside a release before
7.6.1, such as Ubuntu 24.04's. Every ROS install has that one, for colcon.
"""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

__all__ = ["event", "numba"]


@contextmanager
def _hidden(name: str) -> Iterator[None]:
    """Make importing a module fail for the time being."""
    modules: dict[str, Any] = sys.modules
    loaded, modules[name] = modules.get(name), None
    try:
        yield
    finally:
        del modules[name]
        if loaded:
            modules[name] = loaded


# All that numba loses is its report of which lines it compiled.
with _hidden("coverage"):
    import numba
    from numba.core import event
