"""What the system inside Gazebo tells its node: the model's parts, and their state."""

from typing import NamedTuple

KIND = "puppet"

PLAY = 1e-5
"""How far beyond its limits a motor's hard stops lie. A servo that touches one sticks to it."""


class Rating(NamedTuple):
    """What a motor can do. Units are those of its joint: rad and N m, or m and N."""

    lower: float
    upper: float
    effort: float
    top_speed: float
    """It may be infinite."""
    speed: float
    acceleration: float
    """With `speed`, how it goes to a position that it is given without a time."""
    damping: float = 0.0
    friction: float = 0.0
    stiffness: float = 0.0
    spring_rest: float = 0.0


class JointInfo(NamedTuple):
    """A revolute, continuous or prismatic joint. Limits are radians or metres, or infinite."""

    name: str
    lower: float
    upper: float
    is_passive: bool = False
    """Left to the robot's own controllers."""
    leader: str = ""
    """The joint that this one mimics, if any."""
    is_motor: bool = False
    """Moved by a force, where the others are posed."""
    is_endless: bool = False
    """Whether it turns, and has no limits."""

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
    efforts: list[float]
    """NaN for a joint with no motor, and empty if none has one."""
    setpoints: list[tuple[float, float, float]]
    """The position, velocity and acceleration that each joint is told to have."""
    link_poses: list[tuple[float, ...]]
    """x, y, z, qx, qy, qz, qw in the world frame."""
