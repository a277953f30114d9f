"""Vector arithmetic for what runs on every step, where numpy's calls cost more than they save."""

from collections.abc import Iterable
from typing import NamedTuple

from simrig_core.transforms import Quaternion, Vector

Load = tuple[Vector, Vector]
"""A point, and the force that acts there."""


class Plane(NamedTuple):
    """A surface of the water. A point `p` is `level - up . p` metres under it."""

    up: Vector
    """It is a unit vector only on flat water."""
    level: float


class Axes(NamedTuple):
    """A body's axes, as unit vectors in the world."""

    x: Vector
    y: Vector
    z: Vector

    @classmethod
    def of(cls, rotation: Quaternion) -> "Axes":
        """Return those of a body that is turned so."""
        x, y, z, w = rotation
        return cls(
            (1 - 2 * (y * y + z * z), 2 * (x * y + z * w), 2 * (x * z - y * w)),
            (2 * (x * y - z * w), 1 - 2 * (x * x + z * z), 2 * (y * z + x * w)),
            (2 * (x * z + y * w), 2 * (y * z - x * w), 1 - 2 * (x * x + y * y)),
        )

    def to_body(self, vector: Vector) -> Vector:
        """Return a vector of the world along these axes."""
        (x, y, z), ((a, b, c), (d, e, f), (g, h, i)) = vector, self
        return (a * x + b * y + c * z, d * x + e * y + f * z, g * x + h * y + i * z)

    def to_world(self, vector: Vector) -> Vector:
        """Undo `to_body`."""
        (x, y, z), ((a, b, c), (d, e, f), (g, h, i)) = vector, self
        return (a * x + d * y + g * z, b * x + e * y + h * z, c * x + f * y + i * z)


def dot(a: Vector, b: Vector) -> float:
    """Return the scalar product."""
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vector, b: Vector) -> Vector:
    """Return the vector product."""
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def plus(a: Vector, b: Vector) -> Vector:
    """Return the sum."""
    return (a[0] + b[0], a[1] + b[1], a[2] + b[2])


def minus(a: Vector, b: Vector) -> Vector:
    """Return the difference."""
    return (a[0] - b[0], a[1] - b[1], a[2] - b[2])


def times(factor: float, a: Vector) -> Vector:
    """Return a multiple."""
    return (factor * a[0], factor * a[1], factor * a[2])


def resultant(loads: Iterable[Load]) -> tuple[Vector, Vector]:
    """Return the sum of the forces, and of their torques about the origin."""
    force_x = force_y = force_z = torque_x = torque_y = torque_z = 0.0
    for (x, y, z), (along_x, along_y, along_z) in loads:
        force_x += along_x
        force_y += along_y
        force_z += along_z
        torque_x += y * along_z - z * along_y
        torque_y += z * along_x - x * along_z
        torque_z += x * along_y - y * along_x
    return (force_x, force_y, force_z), (torque_x, torque_y, torque_z)
