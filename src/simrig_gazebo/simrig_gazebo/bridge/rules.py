"""Rules that say once, for both directions, how a ROS message's fields match a Gazebo message's.

Where a rule takes a ROS name and a Gazebo name, the second defaults to the first.
"""

import importlib
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, NamedTuple

from simrig_core.errors import unknown_choice


class Rule(NamedTuple):
    """Two functions that fill in one message from the other. Both take (ros, gz)."""

    to_ros: Callable[[Any, Any], None]
    to_gz: Callable[[Any, Any], None]


def ros_class(type_name: str) -> Any:
    """Return the class of a type such as `std_msgs/msg/Bool`."""
    module, _, name = type_name.replace("/", ".").rpartition(".")
    return getattr(importlib.import_module(module), name)


def all_of(*rules: Rule) -> Rule:
    """Apply several rules, in order."""

    def to_ros(ros: Any, gz: Any) -> None:
        for rule in rules:
            rule.to_ros(ros, gz)

    def to_gz(ros: Any, gz: Any) -> None:
        for rule in rules:
            rule.to_gz(ros, gz)

    return Rule(to_ros, to_gz)


def scalars(*same: str, **gz_names: str) -> Rule:
    """Copy single values: those named alike, and `ros_name="gz_name"`."""
    pairs = [*zip(same, same, strict=True), *gz_names.items()]

    def to_ros(ros: Any, gz: Any) -> None:
        for ros_name, gz_name in pairs:
            setattr(ros, ros_name, getattr(gz, gz_name))

    def to_gz(ros: Any, gz: Any) -> None:
        for ros_name, gz_name in pairs:
            setattr(gz, gz_name, getattr(ros, ros_name))

    return Rule(to_ros, to_gz)


def inside(rule: Rule, ros_path: str, gz_path: str | None = None) -> Rule:
    """Apply a rule to a part of each message. A path has dots; an empty one is the whole."""
    ros_part, gz_part = _getter(ros_path), _getter(ros_path if gz_path is None else gz_path)
    return Rule(
        lambda ros, gz: rule.to_ros(ros_part(ros), gz_part(gz)),
        lambda ros, gz: rule.to_gz(ros_part(ros), gz_part(gz)),
    )


def values(ros_name: str, gz_path: str | None = None, *, size: int | None = None) -> Rule:
    """Copy an array. Where ROS fixes its `size`, a Gazebo array of another size is left out."""
    gz_values = attrgetter(gz_path or ros_name)

    def to_ros(ros: Any, gz: Any) -> None:
        if size in (None, len(found := gz_values(gz))):
            setattr(ros, ros_name, list(found))

    return Rule(to_ros, lambda ros, gz: gz_values(gz).extend(getattr(ros, ros_name)))


def each(rule: Rule, item_type: str, ros_name: str, gz_name: str | None = None) -> Rule:
    """Apply a rule to every item of a list of messages, whose ROS type is `item_type`."""
    gz_items = attrgetter(gz_name or ros_name)

    def to_ros(ros: Any, gz: Any) -> None:
        item_class, items = ros_class(item_type), getattr(ros, ros_name)
        for gz_item in gz_items(gz):
            items.append(item_class())
            rule.to_ros(items[-1], gz_item)

    def to_gz(ros: Any, gz: Any) -> None:
        for item in getattr(ros, ros_name):
            rule.to_gz(item, gz_items(gz).add())

    return Rule(to_ros, to_gz)


def choice(ros_name: str, gz_name: str, ros_values: Sequence[object]) -> Rule:
    """Copy an enumeration. `ros_values` lists ROS's values in the order of Gazebo's numbers."""

    def to_gz(ros: Any, gz: Any) -> None:
        value = getattr(ros, ros_name)
        if value not in ros_values:
            raise unknown_choice(ros_name, value, map(str, ros_values))
        setattr(gz, gz_name, ros_values.index(value))

    return Rule(lambda ros, gz: setattr(ros, ros_name, ros_values[getattr(gz, gz_name)]), to_gz)


def header_frame(key: str) -> Rule:
    """Copy the ROS field `key` from and to the entry of that name in a Gazebo header."""

    def to_ros(ros: Any, gz_header: Any) -> None:
        for entry in gz_header.data:
            if entry.key == key and entry.value:
                setattr(ros, key, ros_frame(entry.value[0]))

    return Rule(to_ros, lambda ros, gz: gz.data.add(key=key, value=[getattr(ros, key)]))


def ros_frame(scoped_name: str) -> str:
    """Return Gazebo's `model::link` as TF spells it."""
    return scoped_name.replace("::", "/")


def _getter(path: str) -> Callable[[Any], Any]:
    return attrgetter(path) if path else lambda message: message
