"""Reading the keys of one mapping, so that a fault in one key does not hide those of the others."""

import math
from collections.abc import Callable, Collection
from typing import TypeVar

from simrig_core.errors import Faults, Place
from simrig_core.names import check_name
from simrig_core.transforms import Transform, Vector
from simrig_core.values import parse_angle
from simrig_core.yaml_reader import Value

T = TypeVar("T")
Default = TypeVar("Default")

ZERO: Vector = (0.0, 0.0, 0.0)
JOINT_KINDS = ("fixed", "continuous")
LARGEST = 1e6
"""No length, mass or force of a vehicle is larger, and products of such numbers stay finite."""
SMALLEST = 1e-6


class Fields:
    """A mapping's keys. Each fault is recorded, and the faulty key reads as if it were absent."""

    def __init__(
        self, value: Value, faults: Faults, keys: Collection[str], required: Collection[str] = ()
    ) -> None:
        """Record the keys that are not among `keys`, and those of `required` that are missing."""
        self.place = value.place
        self.values = value.content if isinstance(value.content, dict) else {}
        self._faults = faults
        with faults.gather():
            value.mapping(keys, required=required)

    def get(self, key: str, read: Callable[[Value], T], default: Default) -> T | Default:
        """Return what `read` makes of a key's value."""
        if key in self.values:
            with self._faults.gather():
                return read(self.values[key])
        return default

    def items(self, key: str) -> list[Value]:
        """Return the items of a key's list."""
        return self.get(key, Value.items, [])

    def place_of(self, key: str) -> Place:
        """Return where a key stands, or else where the mapping does."""
        return self.values[key].place if key in self.values else self.place

    def pose(self) -> Transform:
        """Return the pose in the keys `xyz` and `rpy`."""
        return Transform.from_xyz_rpy(self.get("xyz", vector, ZERO), self.get("rpy", angles, ZERO))


def name(value: Value) -> str:
    """Return a value that `check_name` accepts."""
    return check_name(value.text(), value.place)


def number(value: Value) -> float:
    """Return a number of a size that a vehicle can have."""
    return _bounded(value, value.number())


def positive(value: Value) -> float:
    """Return a size, a rate or the like."""
    value.number(above=0)
    return _bounded(value, value.number(at_least=SMALLEST))


def count(value: Value, most: int) -> int:
    """Return a whole number from 1 to `most`."""
    if value.integer(at_least=1) > most:
        raise value.error(f"{value.name} must be at most {most}, not {value.text():.60}")
    return value.integer()


def vector(value: Value) -> Vector:
    """Return three numbers."""
    x, y, z = (_bounded(value, each) for each in value.numbers(3))
    return (x, y, z)


def size(value: Value) -> Vector:
    """Return a box's length, width and height."""
    if min(sides := vector(value)) < SMALLEST:
        raise value.error(f"{value.name} must be a length, width and height above 0, not {sides}")
    return sides


def lag(value: Value) -> float:
    """Return the time constant of a thrust, in seconds."""
    if (seconds := value.number(at_least=0)) > 5:
        raise value.error(f"{value.name} must be at most 5 s, not {seconds:g}")
    return seconds


def angles(value: Value) -> Vector:
    """Return three angles in radians, each typed as `0.5` or `30deg`."""
    words = value.numerals()
    if len(words) != 3:
        raise value.error(f"{value.name} must be 3 angles, not {len(words)}")
    roll, pitch, yaw = (parse_angle(word, value.name, value.place) for word in words)
    return (roll, pitch, yaw)


def direction(value: Value) -> Vector:
    """Return a unit vector, from one of any length."""
    x, y, z = vector(value)
    length = math.hypot(x, y, z)
    if length < SMALLEST:
        raise value.error(f"{value.name} must point somewhere, but is zero")
    return (x / length, y / length, z / length)


def joint_kind(value: Value) -> str:
    """Return `fixed` or `continuous`."""
    return value.choice(JOINT_KINDS)


def version(value: Value) -> int:
    """Return the version of a file's format, which must be one that this release reads."""
    if value.integer(at_least=1) > 1:
        raise value.error(f"version {value.text():.20} needs a newer simrig; this one reads 1")
    return 1


def _bounded(value: Value, found: float) -> float:
    if abs(found) > LARGEST:
        raise value.error(f"{value.name} must be within +-{LARGEST:g}, not {found:g}")
    return found
