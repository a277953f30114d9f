"""Every topic of a vehicle, named once. The plugins, the bridge and the driver all read these."""

from collections.abc import Iterable
from typing import NamedTuple

from simrig_composer.catalogue import Part
from simrig_composer.config import Config, Entry, read_topic
from simrig_core.errors import Faults, InputError, Place
from simrig_core.yaml_reader import Value
from simrig_description.bridge_config import BridgeEntry, Direction, parse_entry

CLOCK = BridgeEntry(
    "/clock", "/clock", "rosgraph_msgs/msg/Clock", "gz.msgs.Clock", Direction.GZ_TO_ROS
)

_TYPES = {
    "thrust": ("std_msgs/msg/Float64", "gz.msgs.Double"),
    "range": ("sensor_msgs/msg/LaserScan", "gz.msgs.LaserScan"),
    "scan": ("sensor_msgs/msg/LaserScan", "gz.msgs.LaserScan"),
    "image": ("sensor_msgs/msg/Image", "gz.msgs.Image"),
    "camera_info": ("sensor_msgs/msg/CameraInfo", "gz.msgs.CameraInfo"),
    "data": ("sensor_msgs/msg/Imu", "gz.msgs.IMU"),
    "fix": ("sensor_msgs/msg/NavSatFix", "gz.msgs.NavSat"),
    "depth": ("std_msgs/msg/Float64", "gz.msgs.Double"),
    "pressure": ("sensor_msgs/msg/FluidPressure", "gz.msgs.FluidPressure"),
    "joint_states": ("sensor_msgs/msg/JointState", "gz.msgs.Model"),
    "odom": ("nav_msgs/msg/Odometry", "gz.msgs.Odometry"),
}
SENSOR_SUFFIXES = {
    "echosounder": ("range",),
    "lidar": ("scan",),
    "camera": ("image", "camera_info"),
    "imu": ("data",),
    "gps": ("fix",),
    "depth": ("depth", "pressure"),
}


class Fitting(NamedTuple):
    """All that a part's topics depend on."""

    name: str
    part: Part
    spins: bool
    entry: Entry | None
    place: Place


class PartTopics(NamedTuple):
    """One fitted part's topics."""

    bridged: dict[str, BridgeEntry]
    """By suffix: `thrust`, `range` and so on."""
    command: str | None
    """For a propeller, the ROS topic that takes -1 to 1."""


class Claim(NamedTuple):
    """Somebody's use of a topic."""

    side: str
    topic: str
    owner: str
    place: Place


class Topics(NamedTuple):
    """A vehicle's topics."""

    parts: dict[str, PartTopics]
    joint_states: BridgeEntry
    odometry: BridgeEntry
    cmd_vel: str
    extra: tuple[BridgeEntry, ...]
    claims: tuple[Claim, ...]
    """The topics that no other vehicle in the same world may use."""

    @property
    def bridge(self) -> list[BridgeEntry]:
        """The entries of the bridge's file."""
        of_parts = [entry for part in self.parts.values() for entry in part.bridged.values()]
        return [CLOCK, self.joint_states, self.odometry, *of_parts, *self.extra]


def name_topics(config: Config, fittings: Iterable[Fitting], faults: Faults) -> Topics:
    """Return the topics, and record each that is invalid or has two owners."""
    namespace, top = f"/{config.name}", config.source.place
    joint_states, odometry = (
        BridgeEntry(f"{namespace}/{end}", f"{namespace}/{end}", *_TYPES[end], Direction.GZ_TO_ROS)
        for end in ("joint_states", "odom")
    )
    cmd_vel = f"{namespace}/cmd_vel"
    claims = [
        Claim("ROS", cmd_vel, config.name, top),
        *_claims([joint_states, odometry], config.name, top),
    ]
    parts = {}
    renamed: list[Claim] = []  # Checked last, so that a clash is reported where it was caused.
    for fitting in fittings:
        with faults.gather():
            parts[fitting.name] = topics = _part_topics(fitting, namespace)
            owner = f"{fitting.name} of {config.name}"
            group = renamed if fitting.entry and fitting.entry.has_overrides else claims
            group += _claims(topics.bridged.values(), owner, fitting.place)
            if topics.command:
                group.append(Claim("ROS", topics.command, owner, fitting.place))
    claims += renamed
    # An extra entry may show a part's Gazebo topic under a second ROS name.
    extras = [
        Claim("ROS", _absolute(entry.ros_topic), "extra_bridge_topics", place)
        for entry, place in config.extra_bridge_topics
    ]
    check_claims([*_claims([CLOCK], "the clock", top), *claims, *extras], faults)
    extra = tuple(entry for entry, _ in config.extra_bridge_topics)
    return Topics(parts, joint_states, odometry, cmd_vel, extra, tuple(claims))


def check_claims(claims: Iterable[Claim], faults: Faults) -> None:
    """Record one fault for each pair of owners that share a topic."""
    owners: dict[tuple[str, str], Claim] = {}
    reported = set()
    for claim in claims:
        first = owners.setdefault((claim.side, claim.topic), claim)
        if first is not claim and (first.owner, claim.owner) not in reported:
            reported.add((first.owner, claim.owner))
            problem = (
                f"{first.owner} ({first.place}) and {claim.owner} are both on the {claim.side} "
                f"topic {claim.topic}; give one of them another topic"
            )
            faults.add(InputError(problem, claim.place))


def _claims(entries: Iterable[BridgeEntry], owner: str, place: Place) -> list[Claim]:
    return [
        Claim(side, _absolute(topic), owner, place)
        for entry in entries
        for side, topic in (("ROS", entry.ros_topic), ("Gazebo", entry.gz_topic))
    ]


def _absolute(topic: str, namespace: str = "") -> str:
    return topic if topic.startswith("/") else f"{namespace}/{topic}"


def _part_topics(fitting: Fitting, namespace: str) -> PartTopics:
    name, part, spins, entry, place = fitting
    is_driven = spins and part.drive is not None
    suffixes = ["thrust"] * is_driven + list(
        SENSOR_SUFFIXES[part.sensor.kind] if part.sensor else ()
    )
    if entry and not suffixes and entry.has_overrides:
        raise InputError(f"{name} ({part.type}) has no topic to rename or bridge", place)
    ros_base = _absolute((entry and entry.ros_topic) or name, namespace)
    gz_base = _absolute((entry and entry.gz_topic) or name, namespace)
    bridged = {}
    for suffix in suffixes:
        # A lazy sensor is not rendered until somebody listens.
        generated = BridgeEntry(
            f"{ros_base}/{suffix}",
            f"{gz_base}/{suffix}",
            *_TYPES[suffix],
            direction=Direction.ROS_TO_GZ if suffix == "thrust" else Direction.GZ_TO_ROS,
            lazy=suffix != "thrust",
        )
        bridged[suffix] = _merged(generated, entry.bridge, place) if entry else generated
    return PartTopics(bridged, f"{ros_base}/cmd" if is_driven else None)


def _merged(generated: BridgeEntry, overrides: dict[str, Value], place: Place) -> BridgeEntry:
    """Return an entry with native bridge keys laid over it. The plugin follows the result."""
    keys = {
        "ros_type_name": generated.ros_type,
        "gz_type_name": generated.gz_type,
        "direction": str(generated.direction),
        "lazy": str(generated.lazy),
    }
    if "topic_name" not in overrides:
        keys |= {"ros_topic_name": generated.ros_topic, "gz_topic_name": generated.gz_topic}
    values = {key: Value(text, place, key) for key, text in keys.items()}
    merged = parse_entry(Value(values | overrides, place, "bridge"))
    for key in ("topic_name", "ros_topic_name", "gz_topic_name"):
        if key in overrides and not read_topic(overrides[key]).startswith("/"):
            raise overrides[key].error(f"{key} must start with /; `topic` takes a relative name")
    if merged.gz_type != generated.gz_type:
        raise overrides["gz_type_name"].error(
            f"Gazebo has {generated.gz_type} on this topic, not {merged.gz_type}"
        )
    if merged.direction not in (generated.direction, Direction.BIDIRECTIONAL):
        raise overrides["direction"].error(
            f"nothing would cross; valid: {generated.direction}, {Direction.BIDIRECTIONAL}"
        )
    return merged
