"""The topics and frames of one tug."""

from dataclasses import dataclass

from simrig_core.names import in_namespace

ROOT_LINK = "base_link"
WORLD_FRAME = "world"


@dataclass(frozen=True)
class Names:
    """Full names, from a model's name and its namespace. The default is the corridor's tug."""

    model: str = "tug"
    namespace: str = ""
    """Without outer slashes."""

    def topic(self, name: str) -> str:
        """Return the full name of a topic or service in the namespace, such as the checker's."""
        return in_namespace(self.namespace, name)

    def _own(self, name: str) -> str:
        return f"/{self.namespace or self.model}/{name}"

    @property
    def frame_prefix(self) -> str:
        """What stands before each link's name in TF."""
        return f"{self.namespace}/" if self.namespace else ""

    @property
    def root_frame(self) -> str:
        """On the floor, midway between the tug's wheels."""
        return self.frame_prefix + ROOT_LINK

    @property
    def command(self) -> str:
        """A person's geometry_msgs/Twist, to the driver."""
        return self.topic("cmd_vel")

    @property
    def odometry(self) -> str:
        """The true pose in the world, in Gazebo and in ROS."""
        return self.topic("odom")

    @property
    def outcome(self) -> str:
        """How the route ended."""
        return self._own("outcome")

    @property
    def drive(self) -> str:
        """The Twist that the wheels obey."""
        return self._own("drive")

    @property
    def wheel_odometry(self) -> str:
        """The pose by the wheels' turns."""
        return self._own("wheel_odom")

    @property
    def gz_contacts(self) -> str:
        """What the bodies touch."""
        return self._own("contacts")

    @property
    def gz_joints(self) -> str:
        """The joints' states at every physics step, from the model file that other worlds use."""
        return self._own("joint_states")
