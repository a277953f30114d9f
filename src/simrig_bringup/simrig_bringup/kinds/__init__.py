"""The kinds of robot. None sees another, and none edits the world.

A kind is a module with `Keys`, a dataclass of its arguments, and `describe(entry, keys, site)`,
which returns a Part.
"""

import importlib
from collections.abc import Callable
from typing import Any, Protocol, cast

from simrig_bringup.options import CameraOptions
from simrig_bringup.parts import Entry, Part, Site
from simrig_core.arguments import Argument, arguments_of

MODULES = {"robot": "robot", "puppet": "robot", "boat": "boat", "walker": "walker", "tug": "tug"}


class Kind(Protocol):
    """What such a module has."""

    Keys: type[Any]
    describe: Callable[[Entry, Any, Site], Part]


def kind_named(name: str) -> Kind:
    """Return a kind. Its module is imported only now, as some are slow to load."""
    return cast(Kind, importlib.import_module(f"{__name__}.{MODULES[name]}"))


def keys_of(kind: str) -> tuple[Argument, ...]:
    """Return all that a robot of this kind can be given."""
    return arguments_of(kind_named(kind).Keys, CameraOptions)


def shared_keys_of(kind: str) -> tuple[Argument, ...]:
    """Return those of its keys that it takes from the run, unless it has its own."""
    return tuple(each for each in keys_of(kind) if each.is_shared)
