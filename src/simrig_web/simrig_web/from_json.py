"""Builds ROS messages from clients' JSON.

rclpy does not check what is put in a field, and its C code aborts the process on some misfits.
Every value is therefore checked here.
"""

import base64
import math
from collections.abc import Callable
from typing import Any

from simrig_core.errors import InputError, unknown_choice
from simrig_ros.interfaces import HEADER, TIMES, Field, fields_of, type_name
from simrig_web.requests import is_text, misfit

Now = Callable[[], tuple[int, int]]
"""Returns the time as seconds and nanoseconds."""

_LARGEST = {"float": 3.4028235e38, "double": 1.7976931348623157e308}
_RANGES = {
    **{f"int{bits}": range(-(2 ** (bits - 1)), 2 ** (bits - 1)) for bits in (8, 16, 32, 64)},
    **{f"uint{bits}": range(2**bits) for bits in (8, 16, 32, 64)},
    "octet": range(256),
}
_ROS1_TIME_KEYS = {"secs": "sec", "nsecs": "nanosec"}


def to_message(kind: Any, values: object, path: str, now: Now) -> Any:
    """Return a message with these values. Missing fields keep their defaults.

    Args:
        kind: The message class.
        values: An object, or a list of the fields' values in order.
        path: Names the values in errors.
        now: Gives the stamp of a top-level header that has none, and of a time written "now".
    """
    fields = fields_of(kind)
    if isinstance(values, list) and len(values) <= len(fields):
        values = dict(zip(fields, values, strict=False))
    if (
        isinstance(values, dict)
        and "header" in fields
        and fields["header"].base == "std_msgs/Header"
    ):
        header = values.get("header", {})
        if isinstance(header, dict) and header.get("stamp") is None:
            values = {**values, "header": {**header, "stamp": "now"}}
    return _message(kind, values, path, now)


def _message(kind: Any, values: object, path: str, now: Now) -> Any:
    name = type_name(kind)
    if values == "now" and name == TIMES[0]:
        values = dict(zip(("sec", "nanosec"), now(), strict=True))
    if not isinstance(values, dict):
        raise misfit(path, f"an object ({name})", values)
    if name in TIMES:
        values = {_ROS1_TIME_KEYS.get(key, key): value for key, value in values.items()}
    elif name == HEADER:
        # roslibpy's Header sends null for what it was not given.
        values = {key: value for key, value in values.items() if key != "seq" and value is not None}
    message, fields = kind(), fields_of(kind)
    for key, value in values.items():
        if key not in fields:
            raise InputError(f"{path}: {unknown_choice('field', key, fields)}")
        convert = _array if fields[key].is_array else _item
        setattr(message, key, convert(fields[key], value, f"{path}.{key}", now))
    return message


def _array(field: Field, values: object, path: str, now: Now) -> Any:
    if isinstance(values, str) and field.base in ("uint8", "octet"):
        try:
            values = base64.b64decode(values, validate=True)
        except ValueError:
            raise misfit(path, "base64 or a list", values) from None
    if not isinstance(values, list | bytes):
        raise misfit(path, "a list", values)
    if field.length not in (None, len(values)):
        raise InputError(f"{path} must have {field.length} items, not {len(values)}")
    if field.most_items is not None and len(values) > field.most_items:
        raise InputError(f"{path} must have at most {field.most_items} items, not {len(values)}")
    if isinstance(values, bytes) and field.base == "uint8" and field.length is None:
        return values
    if _are_plain_numbers(field.base, values):
        return list(values)
    return [_item(field, value, f"{path}[{index}]", now) for index, value in enumerate(values)]


def _are_plain_numbers(base: str, values: Any) -> bool:
    """Spare a map or a picture that comes as a list a million calls, while other clients wait."""
    types = set(map(type, values))
    if types == {int} and base in _RANGES and base != "octet":
        return min(values) in _RANGES[base] and max(values) in _RANGES[base]
    return types == {float} and base in _LARGEST and max(map(abs, values)) <= _LARGEST[base]


def _item(field: Field, value: Any, path: str, now: Now) -> Any:
    if field.message:
        return _message(field.message, value, path, now)
    if field.base in _LARGEST:
        if value is None:  # As JSON spells NaN.
            return math.nan
        if type(value) not in (int, float) or _LARGEST[field.base] < abs(value) < math.inf:
            raise misfit(path, f"a number that fits a {field.base}", value)
        return float(value)
    if field.base in _RANGES:
        valid = _RANGES[field.base]
        number = int(value) if type(value) is float and value.is_integer() else value
        if type(number) is not int or number not in valid:
            raise misfit(path, f"a whole number from {valid[0]} to {valid[-1]}", value)
        return bytes([number]) if field.base == "octet" else number
    if field.base == "boolean":
        if not isinstance(value, bool):
            raise misfit(path, "true or false", value)
        return value
    if field.base not in ("string", "wstring"):
        raise InputError(f"{path} is a {field.base}, which is not supported")
    if not is_text(value):
        raise misfit(path, "a string of valid Unicode with no NUL", value)
    length = len(value.encode()) if field.base == "string" else len(value.encode("utf-16le")) // 2
    if field.most_characters is not None and length > field.most_characters:
        raise misfit(path, f"a string of length {field.most_characters} at most", value)
    return value
