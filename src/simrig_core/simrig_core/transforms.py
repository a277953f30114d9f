"""Rigid transforms on plain tuples, which for single poses are several times faster than arrays.

Lengths are metres and angles radians. Quaternions are (x, y, z, w), as in ROS. Roll, pitch and yaw
turn about the fixed x, y and z axes in that order, as in URDF and SDF.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

Vector = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]


def multiply(a: Quaternion, b: Quaternion) -> Quaternion:
    """Return the rotation that applies `b` first and then `a`."""
    ax, ay, az, aw = a
    bx, by, bz, bw = b
    return (
        aw * bx + ax * bw + ay * bz - az * by,
        aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw,
        aw * bw - ax * bx - ay * by - az * bz,
    )


def conjugate(rotation: Quaternion) -> Quaternion:
    """Return the opposite rotation."""
    x, y, z, w = rotation
    return (-x, -y, -z, w)


def rotate(rotation: Quaternion, vector: Sequence[float]) -> Vector:
    """Return the vector turned by a unit quaternion."""
    x, y, z, w = rotation
    vx, vy, vz = vector
    tx, ty, tz = 2 * (y * vz - z * vy), 2 * (z * vx - x * vz), 2 * (x * vy - y * vx)
    return (
        vx + w * tx + y * tz - z * ty,
        vy + w * ty + z * tx - x * tz,
        vz + w * tz + x * ty - y * tx,
    )


def about_axis(axis: Sequence[float], angle: float) -> Quaternion:
    """Return the rotation by `angle` about an axis of any non-zero length."""
    scale = math.sin(angle / 2) / math.hypot(*axis)
    return (axis[0] * scale, axis[1] * scale, axis[2] * scale, math.cos(angle / 2))


def from_rpy(roll: float, pitch: float, yaw: float) -> Quaternion:
    """Return the rotation with this roll, pitch and yaw."""
    tilt = multiply(about_axis((0, 1, 0), pitch), about_axis((1, 0, 0), roll))
    return multiply(about_axis((0, 0, 1), yaw), tilt)


def to_rpy(rotation: Quaternion) -> Vector:
    """Return roll, pitch and yaw. At a pitch of 90 degrees, where the other two merge, yaw is 0."""
    x, y, z, w = rotation
    # The half-angle form keeps its precision beside that pitch, where asin loses half the digits.
    above, below = math.hypot(w + y, z - x), math.hypot(w - y, z + x)
    pitch = 2 * math.atan2(above, below) - math.pi / 2
    half_sum, half_difference = math.atan2(z + x, w - y), math.atan2(z - x, w + y)
    if below < 1e-9:
        half_sum = -half_difference
    elif above < 1e-9:
        half_difference = -half_sum
    roll, yaw = half_sum - half_difference, half_sum + half_difference
    return (math.remainder(roll, math.tau), pitch, math.remainder(yaw, math.tau))


class Transform(NamedTuple):
    """The pose of a child frame in its parent. `a_from_b @ b_from_c` gives `a_from_c`."""

    position: Vector = (0.0, 0.0, 0.0)
    rotation: Quaternion = (0.0, 0.0, 0.0, 1.0)

    @classmethod
    def from_xyz_rpy(cls, xyz: Sequence[float], rpy: Sequence[float] = (0, 0, 0)) -> "Transform":
        """Return the transform that URDF's `origin` or SDF's `pose` describes."""
        return cls((xyz[0], xyz[1], xyz[2]), from_rpy(*rpy))

    @property
    def rpy(self) -> Vector:
        """Roll, pitch and yaw."""
        return to_rpy(self.rotation)

    def apply(self, point: Sequence[float]) -> Vector:
        """Return a point of the child frame in the parent frame."""
        x, y, z = rotate(self.rotation, point)
        return (x + self.position[0], y + self.position[1], z + self.position[2])

    def inverse(self) -> "Transform":
        """Return the pose of the parent in the child frame."""
        opposite = conjugate(self.rotation)
        x, y, z = rotate(opposite, self.position)
        return Transform((-x, -y, -z), opposite)

    def __matmul__(self, other: "Transform") -> "Transform":
        """Return `other`, which is given in this transform's child frame, in its parent frame."""
        return Transform(self.apply(other.position), multiply(self.rotation, other.rotation))
