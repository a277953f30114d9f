"""Where something starts, as people type it."""

from typing import NamedTuple

from simrig_core.transforms import Transform, Vector
from simrig_core.values import parse_angle, parse_number
from simrig_core.yaml_reader import Value

FARTHEST = 1e6
"""Metres. Far beyond this, Gazebo's collision detector aborts."""


class Placing(NamedTuple):
    """A pose in the world, of which the height and the rotation may be left open."""

    x: float
    y: float
    z: float | None = None
    rpy: Vector | None = None

    def pose(self, z: float = 0.0, rpy: Vector = (0.0, 0.0, 0.0)) -> Transform:
        """Return the pose, with these in the place of what is open."""
        height = z if self.z is None else self.z
        return Transform.from_xyz_rpy((self.x, self.y, height), self.rpy or rpy)


def read_placing(value: Value) -> Placing:
    """Return `x,y`, `x,y,z` or `x,y,z,roll,pitch,yaw`, in metres and radians or `deg`."""
    words, name = value.numerals(), value.name
    if len(words) not in (2, 3, 6):
        typed = ",".join(words)
        raise value.error(f"{name} must be x,y or x,y,z or x,y,z,roll,pitch,yaw, not {typed!r:.60}")
    x, y, *z = (parse_number(word, f"each value of {name}", value.place) for word in words[:3])
    if max(map(abs, (x, y, *z))) > FARTHEST:
        raise value.error(f"{name} must be within {FARTHEST:g} m of the origin")
    rpy = [parse_angle(word, f"each angle of {name}", value.place) for word in words[3:]]
    return Placing(x, y, z[0] if z else None, (rpy[0], rpy[1], rpy[2]) if rpy else None)
