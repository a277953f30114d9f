"""Drives: Classic's become Harmonic's, and each gets its topics and frames."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from simrig_core.transforms import Vector
from simrig_core.xml_reader import Element, add_element
from simrig_description.bridge_config import BridgeEntry, Direction
from simrig_description.classic.settings import ClassicPlugin
from simrig_description.elements import (
    by_name,
    mark_like,
    pose_of,
    remove,
    set_text,
    text_in,
)
from simrig_description.model.shapes import bounds_of, link_corners
from simrig_description.model.wiring import Drive, Wiring
from simrig_description.systems import stock_system

SYSTEMS = ("DiffDrive", "AckermannSteering", "MecanumDrive", "TrackedVehicle", "VelocityControl")
"""Those of Harmonic that take a Twist."""

_Settings = list[tuple[str, object]]


def systems_named(model: Element, system: str) -> list[Element]:
    """Return a model's plugins that load a stock system, such as `DiffDrive`."""
    return [p for p in model.iterfind("plugin") if p.get("name", "").endswith(f"::{system}")]


def bridge_drive(plugin: Element, wiring: Wiring, *, is_approximate: bool = False) -> str:
    """Bridge the command and the odometry of one of SYSTEMS, and return the command's topic."""
    system = plugin.get("name", "").rpartition("::")[2]
    command = gz_command = wiring.topic(text_in(plugin, "topic", "cmd_vel"))
    odometry = wiring.topic(text_in(plugin, "odom_topic", "odom"))
    publishers = [
        each
        for each in systems_named(wiring.model, "OdometryPublisher")
        if wiring.topic(text_in(each, "odom_topic", "odom" * (system == "VelocityControl")))
        == odometry
    ]
    if system == "VelocityControl":
        # It has no odometry, and often moves what is no robot: that keeps its topic in Gazebo.
        gz_command = text_in(plugin, "topic", f"/model/{wiring.model.get('name')}/cmd_vel")
    else:
        set_text(plugin, "topic", command)
    source, tags = plugin, ("frame_id", "child_frame_id")
    if publishers:
        source, tags = publishers[0], ("odom_frame", "robot_base_frame")
        if system != "VelocityControl":
            set_text(plugin, "odom_topic", wheels := f"{odometry}/wheels")
            text = f"{odometry} is the OdometryPublisher's; this drive's goes to Gazebo's {wheels}"
            wiring.report.note(plugin, text)
    frames = [
        wiring.frame_prefix
        + text_in(source, tag, name).strip("/").removeprefix(wiring.frame_prefix)
        for tag, name in zip(tags, ("odom", wiring.main_link), strict=True)
    ]
    twist = ("geometry_msgs/msg/Twist", "gz.msgs.Twist")
    wiring.bridge.append(BridgeEntry(command, gz_command, *twist, Direction.ROS_TO_GZ))
    if publishers or system != "VelocityControl":
        for tag, value in zip(("odom_topic", *tags), (odometry, *frames), strict=True):
            set_text(source, tag, value)
        wiring.to_ros(odometry, odometry, "nav_msgs/Odometry", "Odometry")
    wiring.drives.append(
        Drive(
            command,
            odometry,
            frames[0],
            frames[1],
            moves_sideways=system in ("MecanumDrive", "VelocityControl"),
            system=system,
            gz_command_topic=gz_command,
            has_odometry_publisher=bool(publishers),
            is_approximate=is_approximate,
        )
    )
    return command


def convert_drive(classic: ClassicPlugin, wiring: Wiring) -> None:
    """Replace a plugin whose library is one of CLASSIC_DRIVES."""
    system, read = CLASSIC_DRIVES[classic.library.lower().replace("_", "")]
    remove(classic.element)
    try:
        settings = read(classic, wiring)
    except _MissingJointError as error:
        wiring.report.warn(classic.element, f"this drive is left out: it has no joint {error}")
        return
    wiring.driven_joints += [str(name) for tag, name in settings if tag.endswith("joint")]
    command = wiring.topic(classic.topic(classic.text("commandTopic", default="cmd_vel")))
    odometry = wiring.topic(classic.topic(classic.text("odometryTopic", default="odom")))
    rate = classic.number("publishRate", "odometryRate", "updateRate") or 50
    reporting: _Settings = [("odom_publish_frequency", rate), ("odom_topic", odometry)]
    frames = classic.text("odometryFrame"), classic.text("robotBaseFrame")
    settings.append(("topic", command))
    if system == "VelocityControl":
        reporting += zip(("odom_frame", "robot_base_frame"), frames, strict=True)
        _add("OdometryPublisher", reporting, classic, wiring)
        settings.append(("odom_topic", odometry))  # For `bridge_drive` to find that publisher.
    else:
        settings += [*reporting, *zip(("frame_id", "child_frame_id"), frames, strict=True)]
    plugin = _add(system, settings, classic, wiring)
    bridge_drive(plugin, wiring, is_approximate=system != "DiffDrive")
    if classic.text("publishOdomTF", "broadcastTF").lower() in ("false", "0"):
        wiring.drives[-1] = replace(wiring.drives[-1], has_tf=False)
    outcome = f"is now gz::sim::systems::{system}, on {command}"
    wiring.report.converted(classic.element, outcome, classic.unread())
    if system == "AckermannSteering":
        text = f"angular.z on {command} is now a turn in rad/s; Classic took a steering angle"
        wiring.report.warn(classic.element, text)


def _add(
    system: str, settings: Iterable[tuple[str, object]], classic: ClassicPlugin, wiring: Wiring
) -> Element:
    wiring.model.append(plugin := mark_like(stock_system(system), classic.element))
    for tag, value in settings:
        add_element(plugin, tag, value)
    return plugin


class _MissingJointError(Exception):
    """A plugin names a joint that the model lacks."""


def _differential(classic: ClassicPlugin, _wiring: Wiring) -> _Settings:
    joints = [
        (f"{side}_joint", name)
        for side in ("left", "right")
        for name in classic.all_of(f"{side}Joint", f"{side}FrontJoint", f"{side}RearJoint")
    ]
    return [
        *joints,
        ("wheel_separation", classic.number("wheelSeparation", default=0.34)),
        ("wheel_radius", classic.number("wheelDiameter", default=0.15) / 2),
    ]


def _ackermann(classic: ClassicPlugin, wiring: Wiring) -> _Settings:
    """Classic takes the car's measures from its model, and drives the rear wheels."""
    keys = ("rear_left", "rear_right", "left_steering", "right_steering")
    names = [classic.text(f"{key}_joint", default=f"{key}_joint") for key in keys]
    links = [_moved_link(name, wiring) for name in names]
    left, right, left_pin, right_pin = (pose_of(link).position for link in links)
    classic.text("front_left_joint", "front_right_joint")  # They only roll along.
    top_speed = classic.number("maxSpeed", default=20)
    return [
        *zip((f"{key.removeprefix('rear_')}_joint" for key in keys), names, strict=True),
        ("wheel_separation", abs(left[1] - right[1])),
        ("kingpin_width", abs(left_pin[1] - right_pin[1])),
        ("wheel_radius", _radius(links[0])),
        *_steering(left_pin, left, classic.number("maxSteer", default=0.6)),
        ("min_velocity", -top_speed),
        ("max_velocity", top_speed),
    ]


def _tricycle(classic: ClassicPlugin, wiring: Wiring) -> _Settings:
    """Both sides of a car of no width are the one wheel, which is steered and driven."""
    wheel = classic.text("actuatedWheelJoint", default="front_wheel_joint")
    steering = classic.text("steeringJoint", default="front_steering_joint")
    rear = classic.text("encoderWheelLeftJoint", default="left_wheel_joint")
    front, _, back = (_moved_link(name, wiring) for name in (wheel, steering, rear))
    return [
        *((f"{side}_joint", wheel) for side in ("left", "right")),
        *((f"{side}_steering_joint", steering) for side in ("left", "right")),
        ("wheel_separation", 0.0),
        ("kingpin_width", 0.0),
        ("wheel_radius", classic.number("actuatedWheelDiameter") / 2 or _radius(front)),
        *_steering(pose_of(front).position, pose_of(back).position, 1.5707),
    ]


def _steering(steered: Vector, fixed: Vector, limit: float) -> _Settings:
    # With Harmonic's own gain of 1, the wheels take seconds to turn.
    return [("wheel_base", steered[0] - fixed[0]), ("steering_limit", limit), ("steer_p_gain", 10)]


def _moved_link(joint: str, wiring: Wiring) -> Element:
    joints, links = by_name(wiring.model, "joint"), by_name(wiring.model, "link")
    if joint not in joints or (child := text_in(joints[joint], "child")) not in links:
        raise _MissingJointError(repr(joint))
    return links[child]


def _radius(wheel: Element) -> float:
    """Return a wheel's radius: of its three extents, two are its diameter."""
    low, high = bounds_of(link_corners(wheel) or [(0.0, 0.0, 0.0)])
    return sorted(b - a for a, b in zip(low, high, strict=True))[1] / 2


CLASSIC_DRIVES: dict[str, tuple[str, Callable[[ClassicPlugin, Wiring], _Settings]]] = {
    "gazeborosdiffdrive": ("DiffDrive", _differential),
    "gazeborosskidsteerdrive": ("DiffDrive", _differential),
    "gazeborosackermanndrive": ("AckermannSteering", _ackermann),
    "gazeborostricycledrive": ("AckermannSteering", _tricycle),
    "gazeborosplanarmove": ("VelocityControl", lambda *_: []),
}
"""By a library's name in lower case and without `_`: its counterpart, and that one's settings."""
