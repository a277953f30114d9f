"""Mass, centre of mass and inertia of parts, alone and together."""

from collections.abc import Sequence
from typing import NamedTuple

from simrig_core.transforms import Transform, Vector, rotate

Matrix = tuple[Vector, Vector, Vector]

AXES: Matrix = ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))


class Inertial(NamedTuple):
    """A rigid body, as URDF gives it."""

    mass: float
    pose: Transform
    """The centre of mass, and the axes of `inertia`."""
    inertia: Matrix

    def moment_about(self, point: Vector, axis: int) -> float:
        """Return the moment of inertia about a line through `point` along x, y or z (0, 1, 2)."""
        along = rotate(self.pose.inverse().rotation, AXES[axis])
        own = sum(along[i] * self.inertia[i][j] * along[j] for i in range(3) for j in range(3))
        offsets = [self.pose.position[i] - point[i] for i in range(3) if i != axis]
        return own + self.mass * (offsets[0] ** 2 + offsets[1] ** 2)


class MassProperties(NamedTuple):
    """A whole vehicle, in its root frame."""

    total: float
    centre: Vector
    moments: Vector
    """About the x, y and z axes through the centre, in kg m^2."""


def combine(bodies: Sequence[Inertial]) -> MassProperties:
    """Return the properties of bodies that are posed in one frame."""
    total = sum(body.mass for body in bodies)
    x, y, z = (sum(body.mass * body.pose.position[i] for body in bodies) / total for i in range(3))
    roll, pitch, yaw = (sum(body.moment_about((x, y, z), i) for body in bodies) for i in range(3))
    return MassProperties(total, (x, y, z), (roll, pitch, yaw))
