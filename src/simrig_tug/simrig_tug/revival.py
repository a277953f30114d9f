"""Bringing a model's contact sensors back after a reset. Runs inside Gazebo.

A reset restarts Gazebo Harmonic's Contact system, which finds only sensors that are new. A copy of
a sensor is new, has the same topic, and goes at the next reset. Python's bindings cannot copy an
entity, so this calls the C++ method that they leave out.
"""

import ctypes
from functools import cache
from typing import Any

from simrig_core.errors import SimrigError
from simrig_systems.gazebo import sim

_LIBRARY = "libgz-sim8.so.8"
_CLONE = (
    "_ZN2gz3sim2v822EntityComponentManager5CloneEmm"
    "RKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEb"
)
_ENTITY, _POINTER = ctypes.c_uint64, ctypes.c_void_p


class _String(ctypes.Structure):
    """A `const std::string`."""

    _fields_ = (("data", ctypes.c_char_p), ("size", ctypes.c_size_t), ("room", ctypes.c_char * 16))


@cache
def _clone() -> Any:
    """Return `Clone(ecm, entity, parent, name, may_rename)`."""
    prototype = ctypes.PYFUNCTYPE(_ENTITY, _POINTER, _ENTITY, _ENTITY, _POINTER, ctypes.c_bool)
    return prototype((_CLONE, ctypes.CDLL(_LIBRARY)))


def revive_sensors(model: Any, ecm: Any) -> None:
    """Copy each sensor of a model that has only contact sensors.

    Call it in the first `pre_update` after a reset. A sensor is new for one iteration, and the
    restarted systems come after all others in it.
    """
    # pybind11 keeps the C++ object's address right behind the Python object's header.
    manager = _POINTER.from_address(id(ecm) + object.__basicsize__)
    for link in model.links(ecm):
        for sensor in sim.Link(link).sensors(ecm):
            if not _clone()(manager, sensor, link, ctypes.byref(_String(b"", 0)), True):
                raise SimrigError(f"Gazebo did not copy the sensor {sim.Sensor(sensor).name(ecm)}")
