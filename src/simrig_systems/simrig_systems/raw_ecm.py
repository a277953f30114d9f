"""What Python's bindings of the entity-component manager lack. Runs inside Gazebo."""

import ctypes
from functools import cache
from typing import Any

from simrig_systems.transport import cpp_string

_LIBRARY, _PREFIX = "libgz-sim8.so.8", "_ZN2gz3sim2v822EntityComponentManager"
_ID, _POINTER, _BOOL = ctypes.c_uint64, ctypes.c_void_p, ctypes.c_bool


@cache
def component_type(name: str) -> int:
    """Return a component's type id, which is the 64-bit FNV-1a hash of its registered name."""
    digest = 0xCBF29CE484222325
    for byte in f"gz_sim_components.{name}".encode():
        digest = (digest ^ byte) * 0x100000001B3 % 2**64
    return digest


def create_entity(ecm: Any) -> int:
    """Return a new entity with no components."""
    return int(_call(("12CreateEntityEv", _ID), ecm))


def clone_entity(ecm: Any, entity: int, parent: int) -> int:
    """Return a new entity with copies of this one's components, under another name."""
    symbol = "5CloneEmmRKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEEb"
    method = (symbol, _ID, _ID, _ID, _POINTER, _BOOL)
    return int(_call(method, ecm, entity, parent, cpp_string(b""), True))


def remove_entity(ecm: Any, entity: int) -> None:
    """Have an entity removed at the end of this iteration."""
    _call(("19RequestRemoveEntityEmb", None, _ID, _BOOL), ecm, entity, False)


def find_component(ecm: Any, entity: int, name: str) -> int | None:
    """Return a component's address. Its data follows the pointer to its virtual methods."""
    method = ("23ComponentImplementationEmm", _POINTER, _ID, _ID)
    address: int | None = _call(method, ecm, entity, component_type(name))
    return address


def create_component(ecm: Any, entity: int, name: str, original: Any) -> None:
    """Give an entity a copy of the component at an address."""
    symbol = "29CreateComponentImplementationEmmPKNS1_10components13BaseComponentE"
    _call((symbol, _BOOL, _ID, _ID, _POINTER), ecm, entity, component_type(name), original)


@cache
def methods_of(name: str) -> Any:
    """Return the virtual methods for an original that is made here. Copying calls only TypeId."""
    method = ctypes.CFUNCTYPE(_ID, _POINTER)
    # Before it stand two destructors, Serialize and Deserialize.
    return (method * 5)(*[method()] * 4, method(lambda _: component_type(name)))


def remove_component(ecm: Any, entity: int, name: str) -> bool:
    """Return whether the entity had it."""
    kind = ctypes.byref(_ID(component_type(name)))
    return bool(_call(("15RemoveComponentEmRKm", _BOOL, _ID, _POINTER), ecm, entity, kind))


def message_in(ecm: Any, entity: int, name: str, most_bytes: int) -> bytes:
    """Return a component's protobuf message, serialized and padded with zeros."""
    room = ctypes.create_string_buffer(most_bytes)
    if address := find_component(ecm, entity, name):
        symbol = "_ZNK6google8protobuf11MessageLite16SerializeToArrayEPvi"
        serialize = _function(symbol, _BOOL, _POINTER, ctypes.c_int)
        serialize(address + ctypes.sizeof(_POINTER), room, most_bytes)
    return room.raw


def contacts_of(ecm: Any, shape: int) -> bytes:
    """Return the gz.msgs.Contacts that a sensor's shape had in the last step. Empty for none."""
    if not (address := find_component(ecm, shape, "ContactSensorData")):
        return b""
    size_of = _function("_ZNK2gz4msgs8Contacts12ByteSizeLongEv", ctypes.c_size_t)
    size = size_of(address + ctypes.sizeof(_POINTER))
    return message_in(ecm, shape, "ContactSensorData", size) if size else b""


def _call(method: tuple[Any, ...], ecm: Any, *arguments: Any) -> Any:
    """Call a method, given as its symbol and the types of its result and its arguments."""
    # pybind11 keeps the C++ object's address right behind the Python object's header.
    this = _POINTER.from_address(id(ecm) + object.__basicsize__)
    return _function(_PREFIX + method[0], *method[1:])(this, *arguments)


@cache
def _function(symbol: str, result: Any, *arguments: Any) -> Any:
    return ctypes.PYFUNCTYPE(result, _POINTER, *arguments)((symbol, ctypes.CDLL(_LIBRARY)))
