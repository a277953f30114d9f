"""How a model meets ROS: its topics, the frames of its sensors, and the systems that it needs."""

from dataclasses import dataclass, field

from simrig_core.names import ros_name
from simrig_core.transforms import Transform, Vector
from simrig_core.xml_reader import Element
from simrig_description.bridge_config import BridgeEntry, Direction
from simrig_description.elements import attribute, child, unused_name
from simrig_description.model.kinematics import Joint
from simrig_description.report import Report


@dataclass(frozen=True)
class Camera:
    """One image stream. Topics are full names, and the frame has the robot's prefix."""

    name: str
    gz_image_topic: str
    gz_info_topic: str
    image_topic: str
    info_topic: str
    frame: str
    max_rate: float = 0.0
    """Most frames a simulated second; 0 is the sensor's own rate."""
    baseline: float = 0.0
    """Metres to the right of a stereo pair's first camera."""
    depth_info_topic: str = ""
    """For the calibration of the depth image that comes with the colours, if there is one."""


@dataclass(frozen=True)
class Drive:
    """A plugin of the model's own that takes a Twist. Topics and frames are as for a Camera."""

    command_topic: str
    odometry_topic: str
    odometry_frame: str
    base_frame: str
    moves_sideways: bool


@dataclass
class Wiring:
    """Gathered while one flat model's sensors and plugins are converted."""

    model: Element
    namespace: str
    report: Report
    cameras: list[Camera] = field(default_factory=list)
    bridge: list[BridgeEntry] = field(default_factory=list)
    systems: dict[str, None] = field(default_factory=dict)
    """The world's stock systems that the model needs, in order."""
    frames: dict[str, Joint] = field(default_factory=dict)
    """TF frames that are no links, each with the joint that welds it to one."""
    drives: list[Drive] = field(default_factory=list)
    driven_joints: list[str] = field(default_factory=list)
    """Joints that a controller of the model's own moves."""
    geodetic_origin: Vector | None = None
    """Latitude and longitude in degrees, and height in metres, if a GPS plugin gives them."""
    topics: set[str] = field(default_factory=set)
    """Those that sensors have claimed."""

    @property
    def frame_prefix(self) -> str:
        """What stands before each frame's name in TF."""
        return f"{self.namespace}/" if self.namespace else ""

    @property
    def main_link(self) -> str:
        """The link that stands for the model where a plugin names none."""
        return self.model.get("canonical_link") or attribute(child(self.model, "link"))

    def topic(self, name: str) -> str:
        """Return a topic's full name in the robot's namespace, spelled as ROS allows."""
        parts = [ros_name(part) for part in name.split("/") if part]
        prefix = self.namespace.split("/") if self.namespace else []
        return "/" + "/".join(parts if parts[: len(prefix)] == prefix else [*prefix, *parts])

    def default_topic(self, name: str) -> str:
        """Return the topic for a part that names none."""
        return self.topic(f"{self.namespace or attribute(self.model)}/{name}")

    def claim(self, topic: str, asker: Element) -> str:
        """Return the topic, or another one if another sensor has it already."""
        free = unused_name(topic, self.topics)
        if free != topic:
            self.report.warn(asker, f"another sensor publishes {topic}; this one takes {free}")
        self.topics.add(free)
        return free

    def has_frame(self, name: str) -> bool:
        """Whether TF will have a frame of this name."""
        links = self.model.iterfind("link")
        return name == "world" or name in self.frames or any(e.get("name") == name for e in links)

    def frame(self, name: str, link: str, pose: Transform) -> str:
        """Return a frame's name in TF. If the model lacks it, it is made at `pose` in `link`."""
        name = name.strip("/").removeprefix(self.frame_prefix)
        if not self.has_frame(name):
            taken = {joint.get("name", "") for joint in self.model.iterfind("joint")}
            self.frames[name] = Joint(
                unused_name(f"{name}_fixed", taken), "fixed", link, name, pose
            )
        return name if name == "world" else self.frame_prefix + name

    def new_frame(self, name: str, link: str, pose: Transform) -> str:
        """Make a frame, under another name if this one is taken."""
        taken = {*self.frames, *(each.get("name", "") for each in self.model.iterfind("link"))}
        return self.frame(unused_name(name, taken), link, pose)

    def to_ros(
        self, ros_topic: str, gz_topic: str, ros_type: str, gz_type: str, frame: str | None = None
    ) -> None:
        """Bridge a topic from Gazebo."""
        self.bridge.append(entry_to_ros(ros_topic, gz_topic, ros_type, gz_type, frame))


def entry_to_ros(
    ros_topic: str, gz_topic: str, ros_type: str, gz_type: str, frame: str | None = None
) -> BridgeEntry:
    """Return the entry for types such as `sensor_msgs/Imu` and `IMU`. Rendered ones are lazy."""
    return BridgeEntry(
        ros_topic,
        gz_topic,
        ros_type.replace("/", "/msg/"),
        f"gz.msgs.{gz_type}",
        Direction.GZ_TO_ROS,
        lazy=gz_type in ("Image", "PointCloudPacked", "CameraInfo"),
        frame_id=frame,
    )
