"""Finds installed message, service and action types by name, and describes their fields."""

import importlib
import re
from functools import cache
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ament_index_python import get_package_share_directory, get_resource, has_resource
from rosidl_parser import definition

from simrig_core.errors import InputError

Folder = Literal["msg", "srv", "action"]

TIMES = ("builtin_interfaces/msg/Time", "builtin_interfaces/msg/Duration")
HEADER = "std_msgs/msg/Header"
FEEDBACK_SUFFIX = "_FeedbackMessage"
"""Makes the type of an action's feedback topic from that of the action."""

CODES = {
    "boolean": "?",
    "octet": "B",
    "uint8": "B",
    "int8": "b",
    "uint16": "H",
    "int16": "h",
    "uint32": "I",
    "int32": "i",
    "uint64": "Q",
    "int64": "q",
    "float": "f",
    "double": "d",
}
"""The letter that `struct` has for each IDL type of a fixed size."""

_KINDS = {"msg": "message", "srv": "service", "action": "action"}
_TYPE_NAME = re.compile(r"/?([a-z][a-z0-9_]*)/(?:(msg|srv|action)/)?([A-Z][A-Za-z0-9]*)")


class Field(NamedTuple):
    """One field of a message."""

    name: str
    base: str
    """An IDL type (`double`, `uint8`, `string`), or a message's name as `package/Type`."""
    message: Any
    """The class of a nested message, or None."""
    is_array: bool
    length: int | None
    """Of a fixed array."""
    most_items: int | None
    most_characters: int | None


def find_type(spelling: str, folder: Folder) -> Any:
    """Return the class for `package/msg/Type` or `package/Type`.

    Only what the ament index lists as an interface is ever imported.
    """
    kind = _KINDS[folder]
    if folder == "msg" and "/action/" in spelling and spelling.endswith(FEEDBACK_SUFFIX):
        return find_type(spelling.removesuffix(FEEDBACK_SUFFIX), "action").Impl.FeedbackMessage
    match = _TYPE_NAME.fullmatch(spelling)
    if not match or match[2] not in (None, folder):
        raise InputError(f"{spelling!r} names no {kind} type: write package/{folder}/Type")
    package, _, name = match.groups()
    if has_resource("rosidl_interfaces", package):
        files = get_resource("rosidl_interfaces", package)[0].split()
        if f"{folder}/{name}.idl" in files:
            try:
                return getattr(importlib.import_module(f"{package}.{folder}"), name)
            except ImportError as error:
                raise InputError(f"{spelling} has no Python support here: {error}") from None
    raise InputError(f"the {kind} type {spelling!r} is not installed")


def is_ros1_spelling(spelling: str) -> bool:
    """Whether a type is named as in ROS 1, with no `msg` or `srv` in the middle."""
    return spelling.strip("/").count("/") == 1


@cache
def type_name(kind: Any) -> str:
    """Return a class's name as the ROS graph spells it."""
    package, folder, *_ = kind.__module__.split(".")
    return f"{package}/{folder}/{kind.__name__}"


def short_name(kind: Any) -> str:
    """Return a class's name as `.msg` files spell it."""
    return f"{kind.__module__.partition('.')[0]}/{kind.__name__}"


@cache
def fields_of(kind: Any) -> dict[str, Field]:
    """Return a message class's fields by name, in order."""
    slots = zip(kind.get_fields_and_field_types(), kind.SLOT_TYPES, strict=False)
    return {name: _field(kind, name, slot) for name, slot in slots}


def _field(owner: Any, name: str, slot: Any) -> Field:
    is_array = isinstance(slot, definition.AbstractNestedType)
    item = slot.value_type if is_array else slot
    message = None
    if isinstance(item, definition.NamespacedType):
        # An action's goal, result and feedback are only in the module of the action itself.
        is_part = item.namespaces[-1] == "action"
        module = owner.__module__ if is_part else ".".join(item.namespaces)
        message = getattr(importlib.import_module(module), item.name)
        base = short_name(message)
    elif isinstance(item, definition.AbstractGenericString):
        base = "wstring" if isinstance(item, definition.AbstractWString) else "string"
    else:
        base = item.typename
    return Field(
        name,
        base,
        message,
        is_array,
        length=getattr(slot, "size", None),
        most_items=getattr(slot, "maximum_size", None) if is_array else None,
        most_characters=getattr(item, "maximum_size", None),
    )


def with_nested(kind: Any) -> list[Any]:
    """Return a message class and every class within it, once each."""
    nested = (with_nested(field.message) for field in fields_of(kind).values() if field.message)
    return list(dict.fromkeys([kind, *(each for group in nested for each in group)]))


@cache
def full_definition(kind: Any) -> str:
    """Return the text of a message's `.msg` file and of those within it, as bags store it."""

    def source(part: Any) -> str:
        package, name = short_name(part).split("/")
        path = Path(get_package_share_directory(package), "msg", f"{name}.msg")
        return path.read_text(encoding="utf-8")

    others = (f"MSG: {short_name(part)}\n{source(part)}" for part in with_nested(kind)[1:])
    return f"\n{'=' * 80}\n".join([source(kind), *others])
