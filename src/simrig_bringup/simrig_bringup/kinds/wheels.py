"""A robot's drive, from a plugin or from ros2_control, and the frames above a robot that moves."""

from collections.abc import Collection
from dataclasses import replace

from simrig_bringup.nodes import Node
from simrig_bringup.parts import Part, Site, StartOdometry, Tools, Wait
from simrig_core.errors import InputError
from simrig_core.transforms import Transform
from simrig_description.control import Control, Controller
from simrig_description.elements import place
from simrig_description.report import Report
from simrig_description.robot import Robot
from simrig_navigator.vehicle import Vehicle
from simrig_wheels.base import KIND, Base
from simrig_wheels.controllers import base_of_controller, is_drive, unused_parameters
from simrig_wheels.layout import Layout
from simrig_wheels.model import fit_base
from simrig_wheels.plugins import base_of_plugin

DRIVE_SPEED = 0.5
"""m/s, that the viewer's Drive tool and the navigator ask of a robot's own drive."""

_FIXED_FRAMES = ("world", "map")


class Drivetrain:
    """The one drive that a robot may have."""

    def __init__(self, robot: Robot, is_held: bool, report: Report) -> None:
        """Take the robot's first drive plugin, if it has one."""
        self._robot, self._is_held, self._report = robot, is_held, report
        self._base: Base | None = None
        try:
            self._base = base_of_plugin(robot)
        except InputError as error:
            self._give_up(error)

    def _give_up(self, error: InputError) -> None:
        problem = f"the drive has no odom in TF, and scripts cannot use it: {error.problem}"
        self._report.add(True, error.place or place(self._robot.source), problem)

    def stand_in(self, controller: Controller, control: Control) -> list[str]:
        """Take a controller as the drive, and return its topics; or raise InputError."""
        if self._base:
            raise InputError(f"the robot has a drive already, on {self._base.command_topics[0]}")
        self._base = base = base_of_controller(self._robot, controller, control)
        if unused := unused_parameters(controller):
            problem = f"the stand-in for {controller.name} does not use {', '.join(unused)}"
            self._report.add(True, controller.place, problem)
        return [*base.command_topics, base.odometry_topic]

    def accompany(self, control: Control) -> None:
        """Give a drive that gz_ros2_control itself runs what it lacks: castors, and `world`."""
        if not self._base and (controller := next(filter(is_drive, control.controllers), None)):
            try:
                base = base_of_controller(self._robot, controller, control)
            except InputError as error:
                self._give_up(error)
            else:
                mechanics = base.mechanics._replace(odometry="wheels")
                self._base = base._replace(mechanics=mechanics, command_topics=())

    def own_joints(self) -> set[str]:
        """Return those that it moves, unless the robot is held."""
        return set(self._base.joints) if self._base and not self._is_held else set()

    def rolling_joints(self) -> set[str]:
        """Return those that must be passive too, or they would be brakes."""
        if self._is_held or not self._base or self._base.slides:
            return set()
        return Layout(self._robot).rolling_joints(self._base.joints)

    def vehicle(self) -> Vehicle | None:
        """Return how a navigator may drive it, if simrig has its commands and it is free."""
        if not (self._base and self._base.command_topics) or self._is_held:
            return None
        chassis, (forward, _, turn) = self._base.mechanics.chassis, self._base.mechanics.limits
        return Vehicle(
            KIND,
            speed=min(DRIVE_SPEED, forward.highest),
            reverse_speed=max(min(0.6 * DRIVE_SPEED, -forward.lowest), 0.0),
            turn_rate=min(1.0, turn.highest, -turn.lowest),
            turning_radius=chassis.turning_radius,
            axle=Layout(self._robot).axle(chassis),
        )

    def fit(self, part: Part, passive: Collection[str], rate: float, site: Site) -> Part:
        """Return the robot's part with its drive. `rate` is TF's, in a simulated second."""
        robot, base = self._robot, self._base
        if not (base and part.body and part.model is not None):
            return part
        if base.odometry_frame in _FIXED_FRAMES and base.mechanics.odometry != "space":
            base = base._replace(mechanics=base.mechanics._replace(odometry="plane"))
        commands, odometry = base.command_topics, base.odometry_topic
        is_free = not self._is_held or (bool(passive) and all(j in passive for j in base.joints))
        change = fit_base(part.model, robot, base, rate=rate, acts=is_free and bool(commands))
        nodes = map(_without_tf, part.nodes) if _has_odom(robot, base) else part.nodes
        part = replace(
            part,
            nodes=(*nodes, _node(robot, base, site)),
            python_systems=(*part.python_systems, KIND),
            remarks=part.remarks + f"  note: {change}\n" * bool(change),
        )
        if not (commands and part.body):
            return part
        served = {*commands, *(() if base.is_odometry_bridged else (odometry,))}
        axes = ("forward", "turn", *("sideways",) * base.moves_sideways)
        remarks = f"  Its drive takes Twist and TwistStamped on {' and '.join(commands)},"
        remarks += f" and gives {odometry}.\n"
        remarks += "  It is held; hold:=false lets its drive move it.\n" * self._is_held
        frame, child = (robot.frame_prefix + f for f in (base.odometry_frame, base.base_frame))
        start = StartOdometry(odometry, frame, child, robot.pose)
        return replace(
            part,
            body=part.body._replace(tools=part.body.tools | (_tools(base) if is_free else Tools())),
            waits=(*part.waits, Wait("subscriber", commands[0], "sim")),
            bridge=tuple(each for each in part.bridge if each.ros_topic not in served),
            odometry=(start,) * base.is_odometry_bridged,
            claims=part.claims | {("ROS", topic) for topic in served},
            controls={
                **part.controls,
                "drive": {"system": KIND, "axes": axes, "is_held": not is_free},
            },
            remarks=part.remarks + remarks,
        )


def _tools(base: Base) -> Tools:
    forward, sideways, turn = (limit.highest for limit in base.mechanics.limits)
    limits = {
        "linear": min(DRIVE_SPEED, forward),
        "angular": min(1.0, turn),
        "lateral": min(DRIVE_SPEED, sideways) * base.moves_sideways,
    }
    tools = Tools(cmd_vel_topic=base.command_topics[0], cmd_vel_limits=limits)
    return tools | Tools(cmd_vel_is_stamped=True) if base.is_stamped else tools


def _node(robot: Robot, base: Base, site: Site) -> Node:
    poses, prefix = Layout(robot).poses, robot.frame_prefix
    is_fixed = base.odometry_frame in _FIXED_FRAMES
    # With `external`, a file that gives `odom` to a filter is taken at its word.
    edges = ["odom"] * base.has_tf if site.is_localized_externally else ["world", "odom"]
    if base.has_tf and not base.command_topics:  # The real controller publishes that edge.
        edges.remove("odom")
    edges += ["base"] * (base.base_frame not in poses)
    root = poses.get(base.base_frame, robot.root_offset).inverse() @ robot.root_offset
    is_source = bool(base.command_topics) and not base.is_odometry_bridged
    parameters = {
        "model": robot.name,
        "command_topics": list(base.command_topics),
        "stamped": base.is_stamped,
        "odometry_topics": [base.odometry_topic] * is_source,
        "variances": [float(each) for each in base.variances],
        "odom_frame": base.odometry_frame if is_fixed else prefix + base.odometry_frame,
        "base_frame": prefix + base.base_frame,
        "root_frame": prefix + robot.root_link,
        "root_pose": [float(each) for each in (*root.position, *root.rotation)],
        "edges": edges if _has_odom(robot, base) else [],
    }
    return Node("simrig_wheels", "drive", parameters, namespace=robot.namespace, side="sim")


def _has_odom(robot: Robot, base: Base) -> bool:
    """Whether the odometry's frame is one that TF does not have anyway."""
    taken = (*_FIXED_FRAMES, robot.root_link, *(joint.child for joint in robot.joints))
    return base.odometry_frame not in taken


def _without_tf(node: Node) -> Node:
    """Keep the puppet's node from giving the root link a second parent."""
    if node.program != "simrig_puppet/puppet":
        return node
    return replace(node, parameters={**node.parameters, "root_frame": ""})


def true_frames(prefix: str, site: Site, pose: Transform | None = None) -> dict[str, object]:
    """Return the parameters of a node's `TrueFrames`. `pose` is that of `odom` in the world."""
    pose = pose or Transform()
    return {
        "odom_frame": f"{prefix}odom",
        "odom_pose": [float(each) for each in (*pose.position, pose.rpy[2])],
        "external_localization": site.is_localized_externally,
    }
