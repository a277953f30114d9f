"""The base of a robot whose drive is one of ros2_control's controllers."""

import math
from collections.abc import Callable

from simrig_core.errors import InputError
from simrig_description.control import Control, Controller
from simrig_description.robot import Robot
from simrig_wheels.base import Base, Mechanics
from simrig_wheels.chassis import Chassis, Limit, Wheel
from simrig_wheels.layout import Layout
from simrig_wheels.plugins import CORNERS

_AXES = ("linear.x", "linear.y", "angular.z")
_UNUSED = ("jerk", "base_frame_offset", "traction.", "reduce_wheel_speed", "tf_frame_prefix")
"""Parts of the names of those parameters that would change the motion or the frames, and do not."""


def is_drive(controller: Controller) -> bool:
    """Whether it moves a base."""
    return controller.type.rpartition("/")[2] in _READERS


def base_of_controller(robot: Robot, controller: Controller, control: Control) -> Base:
    """Return that of a controller that `is_drive`. Raises InputError for a bad parameter."""
    read = _READERS[controller.type.rpartition("/")[2]]
    chassis = read(controller, Layout(robot))
    joints = [wheel.joint for wheel in chassis.wheels]
    if twice := next((name for name in joints if joints.count(name) > 1), None):
        raise InputError(f"{controller.name} names the joint {twice!r} twice", controller.place)
    # The controllers that can be chained have other names for the same things.
    is_chainable = read not in (_differential, _tricycle)
    commands = [control.topic(controller, "reference" if is_chainable else "cmd_vel")]
    if not controller.switch("use_stamped_vel", True):  # Before Jazzy, that moved the topic.
        name = "reference" if is_chainable else "cmd_vel"
        commands.append(control.topic(controller, f"{name}_unstamped"))
    if is_chainable:
        # With 0 the real one obeys for one cycle, which no topic could keep up.
        timeout = controller.number("reference_timeout", 0.0 if read is _mecanum else 1.0) or 0.5
    elif read is _tricycle:
        timeout = controller.number("cmd_vel_timeout", 500) / 1000
    else:
        timeout = controller.number("cmd_vel_timeout", 0.5)
    mechanics = Mechanics(
        chassis,
        limits=tuple(_limit(controller, axis) for axis in _AXES),
        timeout=max(timeout, 0.0),
        odometry="commands" if controller.switch("open_loop", False) else "wheels",
        odometry_rate=_positive(controller, "publish_rate", default=50.0),
        start_turns=[control.initial_positions.get(wheel.joint, 0.0) for wheel in chassis.wheels],
    )
    return Base(
        mechanics,
        tuple(dict.fromkeys(commands)),
        control.topic(controller, "odometry" if is_chainable else "odom"),
        controller.text("odom_frame_id", "odom").strip("/"),
        controller.text("base_frame_id", "base_link").strip("/"),
        moves_sideways=read is _mecanum,
        is_stamped=True,
        has_tf=controller.switch("enable_odom_tf", read is not _tricycle),
        variances=(*_variances(controller, "pose"), *_variances(controller, "twist")),
    )


def unused_parameters(controller: Controller) -> list[str]:
    """Return those that a drive's real controller would obey, and its stand-in does not."""
    return [
        name
        for name, value in controller.parameters.items()
        if any(part in name for part in _UNUSED) and not name.endswith(("_limits", "_enable"))
        if value.text().lower().strip("0.") not in ("", "nan", "false")
    ]


def _variances(controller: Controller, part: str) -> tuple[float, ...]:
    given = controller.parameters.get(f"{part}_covariance_diagonal")
    return given.numbers(6) if given else (0.0,) * 6


def _limit(controller: Controller, axis: str) -> Limit:
    def bound(kind: str, name: str, default: float) -> float:
        is_on = controller.switch(f"{axis}.has_{kind}_limits", True)
        value = controller.number(f"{axis}.{name}", default) if is_on else default
        return math.copysign(value, default)

    top = bound("velocity", "max_velocity", math.inf)
    up = bound("acceleration", "max_acceleration", math.inf)
    down = bound("acceleration", "min_acceleration", -up)
    back = bound("acceleration", "max_acceleration_reverse", down)
    return Limit(
        bound("velocity", "min_velocity", -top),
        top,
        (bound("acceleration", "max_deceleration", back), up),
        (back, bound("acceleration", "max_deceleration_reverse", up)),
    )


def _positive(controller: Controller, *names: str, default: float = 0.0) -> float:
    """Return the first of these parameters that is not zero. Releases name them differently."""
    value = next(filter(None, (controller.number(name, 0.0) for name in names)), default)
    if value <= 0:
        problem = f"{names[0]} of {controller.name} must be above 0, not {value:g}"
        raise InputError(problem, controller.place)
    return value


def _joints(controller: Controller, layout: Layout, *names: str) -> list[str]:
    """Return the joints of the first of these parameters that is given."""
    for name in filter(controller.parameters.__contains__, names):
        is_list = name.endswith("names")
        if joints := controller.words(name) if is_list else [controller.text(name)]:
            return [layout.joint(joint, controller.parameters[name].place).name for joint in joints]
    raise InputError(f"{controller.name} needs the parameter {names[0]}", controller.place)


def _differential(controller: Controller, layout: Layout) -> Chassis:
    def scaled(name: str, multiplier: str) -> float:
        return _positive(controller, name) * _positive(controller, multiplier, default=1.0)

    lever = scaled("wheel_separation", "wheel_separation_multiplier") / 2
    return Chassis(
        [
            Wheel(joint, scaled("wheel_radius", f"{side}_wheel_radius_multiplier"), y)
            for side, y in (("left", lever), ("right", -lever))
            for joint in _joints(controller, layout, f"{side}_wheel_names")
        ]
    )


def _mecanum(controller: Controller, layout: Layout) -> Chassis:
    """Husarion's controller of the same name has the second spelling of each parameter."""
    radius = _positive(controller, "kinematics.wheels_radius", "wheel_radius")
    halves = sum(controller.number(f"wheel_separation_{axis}", 0.0) for axis in "xy") / 2
    key = "kinematics.sum_of_robot_center_projection_on_X_Y_axis"
    lever, wheels = _positive(controller, key, default=halves), []
    for corner, (side, roller) in CORNERS.items():
        wheel = f"{corner.replace('back', 'rear')}_wheel"
        (joint,) = _joints(controller, layout, f"{wheel}_command_joint_name", f"{wheel}_name")
        wheels.append(Wheel(joint, radius, side * lever, roller))
    return Chassis(wheels)


def _steered(controller: Controller, layout: Layout) -> Chassis:
    is_front = controller.switch("front_steering", True)
    steers, drives = ("front", "rear") if is_front else ("rear", "front")
    radii = (
        f"{axle}_{word}_radius" for axle in ("traction", drives) for word in ("wheels", "wheel")
    )
    tracks = ("traction_track_width", f"{drives}_wheel_track", "wheel_track")
    pivot_tracks = ("steering_track_width", f"{steers}_wheel_track")
    track, pivot_track = (
        max(controller.number(name, 0.0) for name in names) for names in (tracks, pivot_tracks)
    )
    return layout.steered(
        _joints(controller, layout, "traction_joints_names", f"{drives}_wheels_names"),
        _joints(controller, layout, "steering_joints_names", f"{steers}_wheels_names"),
        (_positive(controller, *radii), track, _positive(controller, "wheelbase"), pivot_track),
        controller.place,
    )


def _tricycle(controller: Controller, layout: Layout) -> Chassis:
    return layout.steered(
        _joints(controller, layout, "traction_joint_name"),
        _joints(controller, layout, "steering_joint_name"),
        (_positive(controller, "wheel_radius"), 0.0, _positive(controller, "wheelbase"), 0.0),
        controller.place,
        limit=controller.number("steering.max_position", math.inf),
        rate=controller.number("steering.max_velocity", math.inf),
    )


_READERS: dict[str, Callable[[Controller, Layout], Chassis]] = {
    "DiffDriveController": _differential,
    "MecanumDriveController": _mecanum,
    "AckermannSteeringController": _steered,
    "BicycleSteeringController": _steered,
    "TricycleSteeringController": _steered,
    "TricycleController": _tricycle,
}
