"""What the system inside Gazebo tells its node: the model's parts, and their state."""

from typing import NamedTuple

KIND = "puppet"


class JointInfo(NamedTuple):
    """A revolute, continuous or prismatic joint. Limits are radians or metres, or infinite."""

    name: str
    lower: float
    upper: float
    is_passive: bool = False
    """Left to the robot's own controllers."""
    leader: str = ""
    """The joint that this one mimics, if any."""

    def clamp(self, position: float) -> float:
        """Return the nearest position within the limits."""
        return min(max(position, self.lower), self.upper)


class Body(NamedTuple):
    """A model, as Gazebo has it."""

    joints: list[JointInfo]
    links: list[str]
    """The root link comes first."""
    mass: float
    is_anchored: bool
    """Whether it is fixed to the world."""


class State(NamedTuple):
    """The model at one moment, in the order of its Body's joints and links."""

    time: float
    """Simulated seconds."""
    is_held: bool
    positions: list[float]
    velocities: list[float]
    link_poses: list[tuple[float, ...]]
    """x, y, z, qx, qy, qz, qw in the world frame."""
