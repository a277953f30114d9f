"""Where a frame is and how it moves, as the world node and Gazebo's systems both put it."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from simrig_core.transforms import Transform, Vector, rotate

_REST = (0.0, 0.0, 0.0)


class Motion(NamedTuple):
    """A child frame in its parent. Both velocities are along the parent's axes."""

    pose: Transform
    linear: Vector = _REST
    """Of the child's origin, in m/s."""
    angular: Vector = _REST
    """In rad/s."""

    @classmethod
    def from_plain(cls, plain: Sequence[Any]) -> "Motion":
        """Undo `plain`."""
        position, rotation, linear, angular = plain
        return cls(Transform(position, rotation), linear, angular)

    def plain(self) -> tuple[tuple[float, ...], ...]:
        """Return it as values that a channel can carry."""
        return (*self.pose, self.linear, self.angular)

    @property
    def is_at_rest(self) -> bool:
        """Whether both velocities are zero."""
        return not any((*self.linear, *self.angular))

    def velocity_at(self, point: Vector) -> Vector:
        """Return the velocity of a point that moves with the child, given in the parent."""
        x, y, z = (a - b for a, b in zip(point, self.pose.position, strict=True))
        p, q, r = self.angular
        return _sum(self.linear, (q * z - r * y, r * x - p * z, p * y - q * x))

    def carry(self, inner: "Motion") -> "Motion":
        """Return `inner`, which is as seen from the child, as seen from the parent."""
        pose, turn = self.pose @ inner.pose, self.pose.rotation
        linear = _sum(self.velocity_at(pose.position), rotate(turn, inner.linear))
        return Motion(pose, linear, _sum(self.angular, rotate(turn, inner.angular)))


def _sum(a: Vector, b: Vector) -> Vector:
    return (a[0] + b[0], a[1] + b[1], a[2] + b[2])
