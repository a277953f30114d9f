"""Gazebo's Python bindings: Harmonic's own where installed, else the next release's.

conda-forge has only the newer transport and message bindings. They speak the same wire version.
Nothing that runs inside Gazebo may import this module: it aborts a process that has `gz.sim8`.

`Node.request()` holds the GIL, so it times out in a process that has a busy subscription.
A process either subscribes or makes requests.
"""

import importlib
import importlib.util
import re
from typing import Any

from simrig_core.errors import SimrigError

_RELEASES = (("gz.transport13", "gz.msgs10"), ("gz.transport14", "gz.msgs11"))


def _find() -> tuple[str, str]:
    if importlib.util.find_spec("gz"):
        for transport_name, messages_name in _RELEASES:
            if importlib.util.find_spec(transport_name) and importlib.util.find_spec(messages_name):
                return transport_name, messages_name
    raise SimrigError(
        "Gazebo's Python bindings are missing: install python3-gz-transport13 and python3-gz-msgs10"
    )


transport: Any
_TRANSPORT, _MESSAGES = _find()


def __getattr__(name: str) -> Any:
    """Load `transport` only for those who ask. A user's script needs the messages alone."""
    if name != "transport":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return importlib.import_module(_TRANSPORT)


def message_type(name: str, module: str | None = None) -> Any:
    """Return the class `gz.msgs.<name>`. `module` is its file where not the name in snake case."""
    module = module or re.sub(r"(?<=[a-z])(?=[A-Z])", "_", name).lower()
    return getattr(importlib.import_module(f"{_MESSAGES}.{module}_pb2"), name)
