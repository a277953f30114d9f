"""What a kind of robot is given, and what it answers with: plain data, that nothing changes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, TypedDict

from simrig_bringup.nodes import Node, Side
from simrig_bringup.options import CameraOptions
from simrig_core.arguments import COMMAND_LINE, Settings
from simrig_core.errors import Place
from simrig_core.names import in_namespace
from simrig_core.transforms import Quaternion, Transform, Vector
from simrig_core.xml_reader import Element
from simrig_description.bridge_config import BridgeEntry
from simrig_description.model.wiring import Camera
from simrig_description.robot import Robot
from simrig_marine.sea.weather import Weather


@dataclass(frozen=True)
class Entry:
    """One robot of a run, as it was asked for."""

    kind: str
    values: Settings
    name: str = ""
    """Of its model; empty for the one that its own files give."""
    namespace: str = ""
    """Of its topics and frames. Only the one robot of a version 1 file can have none."""
    place: Place = COMMAND_LINE
    robot: Robot | None = None
    """Its description, if that has been read with a world, or to see whether it is one."""
    is_placed: bool = False
    """Whether a world has put it where it is."""
    has_plain_names: bool = True
    """False where they would be the `/roboy/...` names of a robot with no namespace."""
    further_topics: Mapping[str, str] = field(default_factory=dict)
    """A second ROS name for some of its topics, which it gets unless another has that name."""


@dataclass(frozen=True)
class Site:
    """What a robot may know of the run."""

    world: Element
    """With its objects and walls, and with no robot. Only to be read."""
    folder: Path
    """A robot's generated files go into a folder of its name in this one."""
    has_map: bool
    is_localized_externally: bool = False
    """Whether a user's node gives `odom` its parent in TF."""
    weather: Weather = Weather()  # noqa: RUF009 (immutable)
    sea_seed: int = 0


class Wait(NamedTuple):
    """One condition of `ready`."""

    kind: Literal["message", "subscriber", "service", "port"]
    name: str
    """A full topic or service name, or `host:port`."""
    side: Side = "nodes"
    """That of the node that is waited for."""
    needs_steps: bool = False
    """Whether it cannot hold in a run that starts paused."""


class StartOdometry(NamedTuple):
    """What an odometry topic of Gazebo's would say before the first step."""

    topic: str
    frame: str
    child_frame: str
    pose: Transform


class Tools(TypedDict, total=False):
    """What the viewer may offer for a robot. Its `RobotOffer` has the same keys."""

    joint_command_topic: str
    passive_joints: Sequence[str]
    reach_topic: str
    hands: Sequence[Mapping[str, object]]
    look_joints: Mapping[str, str]
    position_topic: str
    force_topic: str
    hold_service: str
    held_topic: str
    root_offset: Vector
    root_rotation: Quaternion
    cmd_vel_topic: str
    cmd_vel_is_stamped: bool
    cmd_vel_limits: Mapping[str, float]
    is_submersible: bool
    dance: Mapping[str, str]
    footprint: Mapping[str, object]
    go_to: Mapping[str, object]


class Body(NamedTuple):
    """A robot as ROS sees it: its links are in TF, from the `joint_states` in its namespace."""

    urdf: str
    namespace: str
    tools: Tools
    joints: tuple[str, ...] = ()
    """Those that `passive_joints` may name."""
    gz_joint_states: str = ""
    """Gazebo's topic, if they come from there. It sends them at every step, which is costly."""
    repeats_joint_states: bool = False
    """Whether they come in a world that stands still too, so that TF can wait for a listener."""
    has_own_tf: bool = False
    """Whether its frames have no prefix, and are on a `tf` in its namespace."""

    @property
    def tf_remappings(self) -> dict[str, str]:
        """Those of a node that publishes its frames."""
        topics = ("tf", "tf_static") if self.has_own_tf else ()
        return {f"/{topic}": in_namespace(self.namespace, topic) for topic in topics}

    @property
    def description_topic(self) -> str:
        """Where its URDF is."""
        return in_namespace(self.namespace, "robot_description")

    @property
    def frame_prefix(self) -> str:
        """What stands before each of its frames' names."""
        return f"{self.namespace}/" if self.namespace else ""


@dataclass(frozen=True)
class Part:
    """What a robot, an object or a piece of simrig itself adds to a run."""

    model: Element | None = None
    place: Place = COMMAND_LINE
    hidden_models: tuple[Element, ...] = ()
    """Those that only its systems know of."""
    solid: Element | None = None
    """A flat model of its collision shapes, if `model` does not show them."""
    body: Body | None = None
    nodes: tuple[Node, ...] = ()
    waits: tuple[Wait, ...] = ()
    bridge: tuple[BridgeEntry, ...] = ()
    cameras: tuple[Camera, ...] = ()
    camera_options: CameraOptions | None = None
    noise: Mapping[str, Mapping[str, Mapping[str, object]]] = field(default_factory=dict)
    """In place of a sensor's `<noise>`: by its Gazebo topic, a `SensorNoise` for each it has."""
    odometry: tuple[StartOdometry, ...] = ()
    stock_systems: tuple[str, ...] = ()
    """Those that it needs in the world, such as `Imu`."""
    python_systems: tuple[str, ...] = ()
    """The kinds of those in its model. The run ends if one fails or never loads."""
    reset_services: tuple[str, ...] = ()
    """Further names for `/sim/reset`."""
    claims: frozenset[tuple[str, str]] = frozenset()
    """The topics that no other part may use, each after `ROS` or `Gazebo`."""
    further_topics: Mapping[str, str] = field(default_factory=dict)
    """As for an Entry."""
    geodetic_origin: Vector | None = None
    is_vessel: bool = False
    """Whether a world's own Buoyancy system must leave it alone."""
    buoyancy: tuple[str, float] | None = None
    """The link that the stock Buoyancy system is to lift after all, and the water's density."""
    surveys: Mapping[Path, Callable[[Element], str]] = field(default_factory=dict)
    """Files whose text depends on the finished world, in which each model is its `solid`."""
    controls: Mapping[str, object] = field(default_factory=dict)
    """How a script commands it, as JSON. `simrig.robot` and `simrig.drives` read the keys."""
    sea: Mapping[str, object] = field(default_factory=dict)
    """What a script and the viewer are told of the sea, by the part that serves it."""
    viewer_url: str = ""
    remarks: str = ""
    """Lines for its user to read."""
    ready_note: str = ""
    ready_lines: tuple[str, ...] = ()
    """Those that follow the `ready` line."""

    @property
    def name(self) -> str:
        """Its model's."""
        return "" if self.model is None else self.model.get("name", "")

    @property
    def shapes(self) -> Element | None:
        """A flat model that has its collision shapes."""
        return self.model if self.solid is None else self.solid
