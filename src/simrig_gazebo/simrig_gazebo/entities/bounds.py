"""How far away and how fast a model may be put. Each check raises RefusalError."""

import math

from simrig_core.transforms import Transform
from simrig_gazebo.entities.refusal import RefusalError
from simrig_systems.motion import Motion

FARTHEST = 1e5
"""Metres. Gazebo's collision detector aborts when a shape is very far away."""

MOST_SPEED = 100.0
MOST_SPIN = 50.0
"""In m/s and rad/s."""

_QUATERNION_SLACK = 0.05
"""Lets one pass that was typed with a digit or two, such as 0.7 and 0.7."""


def checked_pose(pose: Transform) -> Transform:
    """Return the pose, with a quaternion of length 1."""
    position, rotation = pose
    if not math.hypot(*position) <= FARTHEST:
        raise RefusalError("INVALID_POSE", f"a position must be within {FARTHEST:g} m: {position}")
    if not abs((length := math.hypot(*rotation)) - 1) <= _QUATERNION_SLACK:
        raise RefusalError("INVALID_POSE", f"a quaternion must have length 1, not {length:g}")
    x, y, z, w = (part / length for part in rotation)
    return Transform(position, (x, y, z, w))


def checked_motion(motion: Motion) -> Motion:
    """Return the motion, with its pose checked."""
    pose = checked_pose(motion.pose)
    if not (math.hypot(*motion.linear) <= MOST_SPEED and math.hypot(*motion.angular) <= MOST_SPIN):
        problem = f"a twist may be up to {MOST_SPEED:g} m/s and {MOST_SPIN:g} rad/s"
        raise RefusalError("RESULT_OPERATION_FAILED", problem)
    return motion._replace(pose=pose)
