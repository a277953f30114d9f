"""The kinds of robot. None sees another, and none edits the world.

A kind is a module with `Keys`, a dataclass of its arguments, and `describe(entry, keys, site)`,
which returns a Part.
"""

import importlib
from collections.abc import Callable
from typing import Any, Protocol, cast

from simrig_bringup.parts import Entry, Part, Site

MODULES = {"robot": "robot", "puppet": "robot", "boat": "boat", "walker": "walker", "tug": "tug"}


class Kind(Protocol):
    """What such a module has."""

    Keys: type[Any]
    describe: Callable[[Entry, Any, Site], Part]


def kind_named(name: str) -> Kind:
    """Return a kind. Its module is imported only now, as some are slow to load."""
    return cast(Kind, importlib.import_module(f"{__name__}.{MODULES[name]}"))
