"""What a script reads, and checking what it gives. Units are metres, radians and seconds."""

import math
import numbers
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from simrig_core.arguments import COMMAND_LINE
from simrig_core.errors import InputError
from simrig_core.transforms import to_rpy
from simrig_core.yaml_reader import Value

Floats = NDArray[np.float64]
Numbers = Sequence[float] | Floats


class Pose(NamedTuple):
    """A frame in the world."""

    position: Floats
    rotation: Floats
    """A quaternion: x, y, z, w."""

    @property
    def rpy(self) -> Floats:
        """The rotation as roll, pitch and yaw, about the world's x, y and z in that order."""
        x, y, z, w = self.rotation.tolist()
        return np.array(to_rpy((x, y, z, w)))


class Velocity(NamedTuple):
    """That of a frame's origin, and its rate of turn, both along the world's axes."""

    linear: Floats
    angular: Floats


class Joint(NamedTuple):
    """One joint's state."""

    position: float
    velocity: float
    effort: float = math.nan
    """What its motor gives, in N m or N. Not a number for a joint that has none."""


def number(value: Any, what: str) -> float:
    """Return a finite number, or raise InputError."""
    if isinstance(value, numbers.Real) and math.isfinite(value):
        return float(value)
    raise InputError(f"{what} must be a finite number, not {value!r:.60}")


def numbers_by_name(values: Any) -> dict[str, float]:
    """Return a dict of finite numbers, or raise InputError. None is an empty one."""
    if not isinstance(values, Mapping | None):
        raise InputError(f"a command is a dict of names and numbers, not {values!r:.60}")
    return {name: number(value, repr(name)) for name, value in (values or {}).items()}


def vector(values: Any, what: str, size: int = 3) -> tuple[float, ...]:
    """Return so many finite numbers, or raise InputError."""
    if not isinstance(values, Iterable) or len(items := tuple(values)) != size:
        raise InputError(f"{what} must be {size} numbers, not {values!r:.60}")
    return tuple(number(item, f"each of {what}") for item in items)


def as_typed(value: Any, name: str) -> str:
    """Return a Python value as it would be typed after `name:=`."""
    if isinstance(value, bool | np.bool_):
        return str(value).lower()
    if isinstance(value, str | numbers.Real):
        return str(value)
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Iterable) and not isinstance(value, Mapping | bytes):
        return ",".join(as_typed(each, name) for each in value)
    raise InputError(f"{name} must be a text, number, switch, path or list, not {value!r:.60}")


def as_key(value: Any, name: str) -> Value:
    """Return a Python value as if it stood under a key of a scenario file."""
    if isinstance(value, list | tuple | np.ndarray):
        return Value([as_key(each, name) for each in value], COMMAND_LINE, name)
    return Value(as_typed(value, name), COMMAND_LINE, name)
