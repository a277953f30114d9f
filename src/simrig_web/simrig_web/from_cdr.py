"""Reads a serialized ROS message straight into the plain data that clients are sent.

Going through rclpy's message objects would copy a camera frame three times, and takes several
times as long for a message of many small parts, such as TF.
"""

import struct
from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

from simrig_core.errors import InputError
from simrig_ros.cdr import Reader
from simrig_ros.interfaces import CODES, HEADER, TIMES, Field, fields_of, type_name

# The Roboy Unity client takes the pixels from the fifth key, whatever its name.
_ROS1_IMAGE_ORDER = ("encoding", "height", "header", "step", "data", "width", "is_bigendian")


class Style(NamedTuple):
    """What a wire format makes of arrays."""

    blob: Callable[[memoryview], Any]
    """For an array of uint8."""
    numbers: Callable[[str, memoryview], Any]
    """For one of other numbers, given their `struct` code and their little-endian bytes."""


class _Cursor(Reader):
    def __init__(self, cdr: bytes, style: Style) -> None:
        super().__init__(cdr)
        self.style = style


_Read = Callable[[_Cursor], Any]


def read_cdr(cdr: bytes, kind: Any, style: Style, *, ros1: bool) -> dict[str, Any]:
    """Return a message's fields. `ros1` adds ROS 1's header fields, and orders an Image's keys."""
    try:
        values: dict[str, Any] = _message_reader(kind, ros1)(_Cursor(cdr, style))
    except (struct.error, IndexError):
        raise InputError(f"a message does not fit the {type_name(kind)} installed here") from None
    return values


@cache
def _message_reader(kind: Any, ros1: bool) -> _Read:
    steps = [(key, _field_reader(field, ros1)) for key, field in fields_of(kind).items()]

    def read(cursor: _Cursor) -> dict[str, Any]:
        if not steps:
            cursor.number("B")  # IDL has no empty structure, so ROS puts in a byte.
        return {key: step(cursor) for key, step in steps}

    adapt = _ROS1_FORMS.get(type_name(kind)) if ros1 else None
    return (lambda cursor: adapt(read(cursor))) if adapt else read


_ROS1_FORMS: dict[str, Callable[[dict[str, Any]], dict[str, Any]]] = {
    **dict.fromkeys(TIMES, lambda time: {"secs": time["sec"], "nsecs": time["nanosec"], **time}),
    HEADER: lambda header: {"seq": 0, **header},
    "sensor_msgs/msg/Image": lambda image: {key: image[key] for key in _ROS1_IMAGE_ORDER},
}


def _field_reader(field: Field, ros1: bool) -> _Read:
    read_item = _item_reader(field, ros1)
    if not field.is_array:
        return read_item
    code = CODES.get(field.base, "")

    def read(cursor: _Cursor) -> Any:
        count = field.length or cursor.number("I")
        if field.base == "uint8":
            return cursor.style.blob(cursor.block(code, count))
        if code in ("", "?", "B"):
            return [read_item(cursor) for _ in range(count)]
        return cursor.style.numbers(code, cursor.block(code, count))

    return read


def _item_reader(field: Field, ros1: bool) -> _Read:
    if field.message:
        return _message_reader(field.message, ros1)
    if code := CODES.get(field.base):
        return lambda cursor: cursor.number(code)
    if field.base not in ("string", "wstring"):
        raise InputError(f"{field.name} is a {field.base}, which is not supported")
    return _Cursor.string if field.base == "string" else _Cursor.wide_string
