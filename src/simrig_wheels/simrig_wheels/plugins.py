"""The base of a robot whose drive is one of Gazebo's plugins."""

import math

from simrig_core.xml_reader import Element
from simrig_description.classic.drives import systems_named
from simrig_description.elements import error_at, number_in, place, switch_in, text_in
from simrig_description.robot import Robot
from simrig_wheels.base import Base, Mechanics
from simrig_wheels.chassis import Chassis, Limit, Wheel
from simrig_wheels.layout import Layout

CORNERS = {
    "front_left": (1, -1),
    "front_right": (-1, 1),
    "back_left": (1, 1),
    "back_right": (-1, -1),
}
"""Of a mecanum base: each wheel's side, and its roller."""


def base_of_plugin(robot: Robot) -> Base | None:
    """Return that of the robot's first drive. Raises InputError if its settings are unusable."""
    if not robot.drives:
        return None
    drive, model = robot.drives[0], robot.source
    plugin = reporter = systems_named(model, drive.system)[0]
    if switch_in(plugin, "steering_only"):  # It takes an angle, and no Twist.
        return None
    if drive.has_odometry_publisher:
        publishers = systems_named(model, "OdometryPublisher")
        reporter = next(p for p in publishers if text_in(p, "odom_topic") == drive.odometry_topic)
    chassis = _chassis(drive.system, plugin, Layout(robot))
    mechanics = Mechanics(
        chassis,
        gz_topic="" if drive.is_approximate else drive.gz_command_topic,
        odometry_rate=max(number_in(reporter, "odom_publish_frequency", 50), 0) or 1000,
    )
    if drive.has_odometry_publisher or not chassis.wheels:
        is_flat = number_in(reporter, "dimensions", 2) == 2
        mechanics = mechanics._replace(odometry="plane" if is_flat else "space")
    replaces: tuple[str, ...] = ()
    if drive.is_approximate:
        top = number_in(plugin, "max_velocity", math.inf)
        mechanics = mechanics._replace(limits=(Limit(-top, top), Limit(), Limit()))
        replaces = (drive.system, *("OdometryPublisher",) * drive.has_odometry_publisher)
    return Base(
        mechanics,
        (drive.command_topic,),
        drive.odometry_topic,
        drive.odometry_frame.removeprefix(robot.frame_prefix),
        drive.base_frame.removeprefix(robot.frame_prefix),
        moves_sideways=drive.moves_sideways,
        has_tf=drive.has_tf,
        is_odometry_bridged=drive.has_odometry_publisher and not drive.is_approximate,
        replaces=replaces,
    )


def _chassis(system: str, plugin: Element, layout: Layout) -> Chassis:
    def joints(*tags: str) -> list[str]:
        names = [text_in(each, ".") for tag in tags for each in plugin.iterfind(f"{tag}_joint")]
        if not names:
            raise error_at(plugin, f"{system} needs a <{tags[0]}_joint>")
        return [layout.joint(name, place(plugin)).name for name in names]

    def length(tag: str, default: float) -> float:
        if not (value := number_in(plugin, tag, default)):
            raise error_at(plugin, f"the drive's {tag.replace('_', ' ')} must not be 0")
        return value

    if system in ("TrackedVehicle", "VelocityControl"):
        return Chassis()
    radius = length("wheel_radius", 0.2)
    if system == "AckermannSteering":
        track, pins = (
            number_in(plugin, "wheel_separation", 1),
            number_in(plugin, "kingpin_width", 0),
        )
        return layout.steered(
            joints("left", "right"),
            joints("left_steering", "right_steering"),
            (radius, track, length("wheel_base", 1.0), pins),
            place(plugin),
            limit=number_in(plugin, "steering_limit", 0.5),
        )
    lever, sides = length("wheel_separation", 1.0) / 2, {"left": (1, 0), "right": (-1, 0)}
    if system == "MecanumDrive":
        lever, sides = lever + length("wheelbase", 1.0) / 2, CORNERS
    return Chassis(
        [
            Wheel(name, radius, side * lever, roller)
            for tag, (side, roller) in sides.items()
            for name in joints(tag)
        ]
    )
