"""Keeping a tug's contact sensors working through resets and pauses. Runs inside Gazebo.

Gazebo Harmonic has two faults here.

- A reset restarts the Contact system, which finds only sensors that are new. A copy of a sensor is
  new, has the same topic, and goes at the next reset.
- While any shape has a *record* of its contacts, for a sensor to read, the physics goes through the
  last step's contacts in every iteration. In a pause that crashes, once a model that had one has
  been removed. So the records are put aside for as long as a pause lasts.

Python's bindings can do neither, so this calls the C++ methods that they leave out.
"""

import ctypes
from functools import cache
from typing import Any

from simrig_core.errors import SimrigError
from simrig_gazebo.components import component_type
from simrig_systems.gazebo import sim
from simrig_systems.transport import cpp_string

_LIBRARY, _PREFIX = "libgz-sim8.so.8", "_ZN2gz3sim2v822EntityComponentManager"
_ID, _POINTER, _BOOL = ctypes.c_uint64, ctypes.c_void_p, ctypes.c_bool
_STRING = "RKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"

# Each is a method's symbol, and the types of its result and its arguments.
_CLONE = (f"5CloneEmm{_STRING}b", _ID, _ID, _ID, _POINTER, _BOOL)
_FIND = ("23ComponentImplementationEmm", _POINTER, _ID, _ID)
_REMOVE = ("15RemoveComponentEmRKm", _BOOL, _ID, _POINTER)
_CREATE = (
    "29CreateComponentImplementationEmmPKNS1_10components13BaseComponentE",
    *(_BOOL, _ID, _ID, _POINTER),
)

_RECORD, _SENSOR_MARK = (_ID(component_type(name)) for name in ("ContactSensorData", "Sensor"))


class ContactSensors:
    """Those of a model that has no other sensors."""

    def __init__(self, model: Any, ecm: Any) -> None:
        """Take a `gz.sim.Model`, as it is loaded."""
        links = [link for link in map(sim.Link, model.links(ecm)) if link.sensors(ecm)]
        self._links_of = {sensor: link.entity() for link in links for sensor in link.sensors(ecm)}
        self._shapes = [shape for link in links for shape in link.collisions(ecm)]
        self._aside: dict[int, int] = {}
        """By shape, the address of its record. Gazebo keeps a removed one until a reset."""
        self._are_dead = self._has_stepped = False

    def note_reset(self) -> None:
        """Take in that the world has been reset, which has destroyed the records."""
        self._aside.clear()
        self._are_dead = True

    def prepare(self, is_paused: bool, ecm: Any) -> None:
        """Call this in each `pre_update`. After a reset, restarted systems come later in it."""
        if is_paused:
            # The physics would never again look at a record that went before it had seen it.
            for shape in self._shapes if self._has_stepped else ():
                if record := _call(_FIND, ecm, shape, _RECORD):
                    self._aside[shape] = record
                    _call(_REMOVE, ecm, shape, ctypes.byref(_RECORD))
            return
        self._has_stepped = True
        while self._aside:
            shape, record = self._aside.popitem()
            _call(_CREATE, ecm, shape, _RECORD, record)
        if self._are_dead:
            self._are_dead = False
            for sensor, link in self._links_of.items():
                copy = _call(_CLONE, ecm, sensor, link, cpp_string(b""), True)
                # Unmarked, it stays out of Gazebo's scene. That never forgets a sensor, and would
                # miss a model that gets the same number after a reset.
                if not _call(_REMOVE, ecm, copy, ctypes.byref(_SENSOR_MARK)):
                    raise SimrigError(f"Gazebo did not copy {sim.Sensor(sensor).name(ecm)!r}")


def _call(method: tuple[Any, ...], ecm: Any, *arguments: Any) -> Any:
    # pybind11 keeps the C++ object's address right behind the Python object's header.
    return _function(*method)(_POINTER.from_address(id(ecm) + object.__basicsize__), *arguments)


@cache
def _function(symbol: str, result: Any, *arguments: Any) -> Any:
    prototype = ctypes.PYFUNCTYPE(result, _POINTER, *arguments)
    return prototype((_PREFIX + symbol, ctypes.CDLL(_LIBRARY)))
