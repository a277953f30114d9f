"""Gazebo's topics, from inside its process, where its Python bindings would crash it.

A message that is published here has reached Gazebo's own systems when the call returns, and a
subscription counts at once. No other process can promise either, and lockstep needs both.

This calls the gz-transport that Gazebo has loaded, through its C interface. That interface ends a
message at its first zero byte, so publishing alone takes the C++ functions behind it.
"""

import ctypes
from collections.abc import Callable
from functools import cache
from typing import Any

from simrig_core.errors import SimrigError

_LIBRARY = "libgz-transport13.so.13"
_PREFIX, _STRING = "_ZN2gz9transport3v13", "RKNSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE"
_MAKE_OPTIONS = f"{_PREFIX}23AdvertiseMessageOptionsC1Ev"
_ADVERTISE = f"{_PREFIX}4Node9AdvertiseE{_STRING}SA_RKNS1_23AdvertiseMessageOptionsE"
_PUBLISH_RAW = f"{_PREFIX}4Node9Publisher10PublishRawE{_STRING}SB_"

_POINTER = ctypes.c_void_p
_CALLBACK = ctypes.CFUNCTYPE(None, _POINTER, ctypes.c_size_t, _POINTER, _POINTER)


class _String(ctypes.Structure):
    """A `const std::string`."""

    _fields_ = (("data", ctypes.c_char_p), ("size", ctypes.c_size_t), ("room", ctypes.c_char * 16))


class _Object(ctypes.Structure):
    """Room for a Publisher or its options, each of which is a few pointers."""

    _fields_ = (("words", _POINTER * 16),)


def cpp_string(data: bytes) -> Any:
    """Return an argument for a `const std::string &`."""
    return ctypes.byref(_String(data, len(data)))


@cache
def _function(name: str, result: Any, count: int) -> Any:
    """Return a function of the library that takes so many pointers."""
    return ctypes.CFUNCTYPE(result, *[_POINTER] * count)((name, ctypes.CDLL(_LIBRARY)))


def _new_node() -> Any:
    return _POINTER(_function("gzTransportNodeCreate", _POINTER, 1)(None))


@cache
def _publisher(topic: str, kind: str) -> _Object:
    """Return a publisher, which lasts as long as the process."""
    _function(_MAKE_OPTIONS, None, 1)(options := ctypes.byref(_Object()))
    node = _POINTER.from_address(_new_node().value)  # The C handle begins with the C++ node.
    names = cpp_string(topic.encode()), cpp_string(kind.encode())
    publisher: _Object = _function(_ADVERTISE, _Object, 4)(node, *names, options)
    return publisher


def publish(topic: str, kind: str, data: bytes) -> None:
    """Send a serialized message of a type such as `gz.msgs.Twist`."""
    publisher = ctypes.byref(_publisher(topic, kind))
    if not _function(_PUBLISH_RAW, ctypes.c_bool, 3)(
        publisher, cpp_string(data), cpp_string(kind.encode())
    ):
        raise SimrigError(f"Gazebo refuses a {kind} on {topic!r}")


_listening: set["Subscription"] = set()
_closed: list["Subscription"] = []
"""Gazebo may have queued a message for their callbacks, which must therefore last."""


class Subscription:
    """Hands over a topic's serialized messages, until it is closed.

    Those that Gazebo's own systems publish come in one thread, in their order across all topics.
    """

    def __init__(self, topic: str, on_message: Callable[[bytes], None]) -> None:
        self._callback = _CALLBACK(lambda data, size, *_: on_message(ctypes.string_at(data, size)))
        self._node = _new_node()
        subscribe = _function("gzTransportSubscribe", ctypes.c_int, 4)
        if subscribe(self._node, topic.encode(), self._callback, None):
            raise SimrigError(f"Gazebo refuses the topic name {topic!r}")
        _listening.add(self)

    def close(self) -> None:
        """Stop listening. A message that is under way may still come."""
        if self in _listening:
            _listening.remove(self)
            _closed.append(self)
            _function("gzTransportNodeDestroy", None, 1)(ctypes.byref(self._node))


def close_all() -> None:
    """Close every subscription, as Gazebo ends: a callback needs the interpreter."""
    for subscription in list(_listening):
        subscription.close()
