"""Holds a base by tying it to a vast, weightless mass. Runs inside Gazebo.

The joints then bear what they would on a base that is welded to the world. But Gazebo can neither
undo such a weld nor move its model.
"""

import ctypes
from typing import Any

from simrig_systems import raw_ecm
from simrig_systems.gazebo import sim

_WELD = b"fixed"


class _DetachableJoint(ctypes.Structure):
    """The component, as far as copying it reads it."""

    _fields_ = (
        ("methods", ctypes.c_void_p),
        ("parent", ctypes.c_uint64),
        ("child", ctypes.c_uint64),
        ("type", ctypes.c_char_p),
        ("type_size", ctypes.c_size_t),
    )


class Ballast:
    """The model of this name, which has one link."""

    def __init__(self, name: str, root: Any) -> None:
        """`root` is the `gz.sim.Link` to be held."""
        self._name, self._root = name, root.entity()
        self._joint: int | None = None

    def forget(self) -> None:
        """Take in that a reset has untied it."""
        self._joint = None

    def tie(self, ecm: Any) -> None:
        """Hold the base from the next step on."""
        if self._joint is None:
            world = sim.World(sim.world_entity(ecm))
            (link,) = sim.Model(world.model_by_name(ecm, self._name)).links(ecm)
            methods = ctypes.addressof(raw_ecm.methods_of("DetachableJoint"))
            joint = _DetachableJoint(methods, self._root, link, _WELD, len(_WELD))
            self._joint = raw_ecm.create_entity(ecm)
            raw_ecm.create_component(ecm, self._joint, "DetachableJoint", ctypes.byref(joint))

    def untie(self, ecm: Any) -> None:
        """Let go, at the end of this iteration."""
        if self._joint is not None:
            raw_ecm.remove_entity(ecm, self._joint)
            self._joint = None
