"""A robot's drive as plain data, whichever kind of file it came from."""

import json
from collections.abc import Sequence
from typing import Literal, NamedTuple

from simrig_wheels.chassis import Chassis, Limit, Pivot, Wheel

KIND = "wheels"


class Mechanics(NamedTuple):
    """What the system inside Gazebo needs. With no wheels and no topic, the base slides."""

    chassis: Chassis = Chassis()
    gz_topic: str = ""
    """Where a stock system takes the command, if one of those moves the base."""
    limits: tuple[Limit, ...] = (Limit(),) * 3
    timeout: float = 0.0
    """Simulated seconds after which a topic's command lapses; 0 is never."""
    odometry: Literal["wheels", "commands", "plane", "space"] = "wheels"
    """What it is reckoned from. The last two are the true pose, in two dimensions or in three."""
    odometry_rate: float = 50.0
    start_turns: Sequence[float] = ()
    """The wheels' first positions; empty if all are zero."""

    def text(self) -> str:
        """Return it as JSON."""
        return json.dumps(self)

    @classmethod
    def from_text(cls, text: str) -> "Mechanics":
        """Undo `text`."""
        (wheels, pivots), gz_topic, limits, *rest = json.loads(text)
        chassis = Chassis([Wheel(*each) for each in wheels], [Pivot(*each) for each in pivots])
        return cls(chassis, gz_topic, tuple(Limit(*each) for each in limits), *rest)


class Base(NamedTuple):
    """Topics are full names, and frames have no prefix."""

    mechanics: Mechanics
    command_topics: tuple[str, ...]
    """Empty if gz_ros2_control serves the topics, so that simrig only watches the wheels."""
    odometry_topic: str
    odometry_frame: str
    base_frame: str
    moves_sideways: bool = False
    is_stamped: bool = False
    """Whether the first command topic's own type is TwistStamped."""
    has_tf: bool = True
    """False if its file leaves `odom` in TF to another node, such as a filter."""
    is_odometry_bridged: bool = False
    """Whether a stock system publishes the odometry."""
    variances: tuple[float, ...] = (0.0,) * 12
    """The diagonals of the odometry's covariances: the pose's, and then the twist's."""
    replaces: tuple[str, ...] = ()
    """The stock systems that are to be taken out of the model."""

    @property
    def joints(self) -> list[str]:
        """Those that it moves."""
        wheels, pivots = self.mechanics.chassis
        return [*(wheel.joint for wheel in wheels), *(pivot.joint for pivot in pivots)]

    @property
    def slides(self) -> bool:
        """Whether it is pushed, as neither wheels nor a stock system move it."""
        return not (self.mechanics.chassis.wheels or self.mechanics.gz_topic)
