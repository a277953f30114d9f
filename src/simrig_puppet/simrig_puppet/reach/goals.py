"""What is asked of the solver, and what it answers. Lengths are metres and angles radians."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from simrig_core.errors import InputError
from simrig_core.transforms import Quaternion, Transform, Vector, multiply
from simrig_puppet.body import JointInfo

NEAR = 1e-3
"""A link this far from its goal has reached it."""

ALIGNED = math.radians(0.5)
"""The same, for its rotation."""

_FARTHEST = 1e6


class Goal(NamedTuple):
    """Where a link is to be."""

    link: str
    position: Vector
    rotation: Quaternion | None = None
    """None for any."""

    def seen_from(self, parent_from_frame: Transform) -> "Goal":
        """Return a goal that is given in a frame, in that frame's parent."""
        rotation = self.rotation and multiply(parent_from_frame.rotation, self.rotation)
        return Goal(self.link, parent_from_frame.apply(self.position), rotation)


def checked_goal(link: str, position: Sequence[float], rotation: Sequence[float] | None) -> Goal:
    """Return the goal with its quaternion at length one, or raise InputError."""
    x, y, z = position
    if not all(abs(value) <= _FARTHEST for value in position):
        raise InputError(f"the position {x, y, z} is not finite, or more than {_FARTHEST:g} m away")
    if rotation is None:
        return Goal(link, (x, y, z))
    if not 1e-6 < (length := math.hypot(*rotation)) < math.inf:
        raise InputError(f"the rotation {tuple(rotation)} is no quaternion, such as (0, 0, 0, 1)")
    qx, qy, qz, qw = (value / length for value in rotation)
    return Goal(link, (x, y, z), (qx, qy, qz, qw))


def coming_pose(
    joints: Sequence[JointInfo], positions: Mapping[str, float], targets: Sequence[float]
) -> dict[str, float]:
    """Return where the joints will be once they have arrived, which is where a solve starts.

    A trunk that is still on its way would otherwise carry the link off its goal.
    """
    pairs = zip(joints, targets, strict=True)
    return {**positions, **{j.name: at for j, at in pairs if not (j.is_passive or j.leader)}}


@dataclass(frozen=True)
class Reach:
    """How near a link comes to its goal, once the joints have arrived. True if it gets there."""

    link: str
    distance: float
    """Metres that remain."""
    angle: float
    """Radians that remain; 0 if any rotation would do."""
    joints: dict[str, float]
    """The targets that the joints were given."""
    overlap: tuple[str, ...] = ()
    """Two links that were inside each other before, if no pose was found that parts them."""

    def __bool__(self) -> bool:
        return self.distance <= NEAR and self.angle <= ALIGNED and not self.overlap

    def __str__(self) -> str:
        if self:
            return f"{self.link} reaches its goal"
        turn = f" and {math.degrees(self.angle):.1f} degrees" if self.angle > ALIGNED else ""
        inside = f", with {' inside '.join(self.overlap)}" if self.overlap else ""
        miss = f"{self.distance:.4f} m{turn}{inside}"
        return f"{self.link} cannot reach its goal: it comes within {miss}"
