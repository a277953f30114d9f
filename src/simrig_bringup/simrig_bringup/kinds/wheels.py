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
from simrig_wheels.base import KIND, Base
from simrig_wheels.controllers import base_of_controller, unused_parameters
from simrig_wheels.layout import Layout
from simrig_wheels.model import fit_base
from simrig_wheels.plugins import base_of_plugin

DRIVE_SPEED = 0.5
"""m/s, that the viewer's Drive tool asks of a robot's own drive."""

_FIXED_FRAMES = ("world", "map")


class Drivetrain:
    """The one drive that a robot may have.

    Attributes:
        base: That drive; None if it has none.
    """

    def __init__(self, robot: Robot, report: Report) -> None:
        """Take the robot's first drive plugin, if it has one."""
        self._robot, self._report = robot, report
        self.base: Base | None = None
        try:
            self.base = base_of_plugin(robot)
        except InputError as error:
            problem = f"the drive has no odom in TF, and scripts cannot use it: {error.problem}"
            report.add(True, error.place or place(robot.source), problem)

    def stand_in(self, controller: Controller, control: Control) -> list[str] | None:
        """Take a controller as the drive, and return its topics; or None if it is no drive.

        Raises InputError if it is one that cannot be used.
        """
        if not (base := base_of_controller(self._robot, controller, control)):
            return None
        if self.base:
            raise InputError(f"the robot has a drive already, on {self.base.command_topics[0]}")
        self.base = base
        if unused := unused_parameters(controller):
            problem = f"{controller.name} does not use: {', '.join(unused)}"
            self._report.add(True, controller.place, problem)
        return [*base.command_topics, base.odometry_topic]

    def free_joints(self) -> set[str]:
        """Return those that must be passive for it to drive: its own, and what rolls along."""
        if not self.base:
            return set()
        driven, mechanics = self.base.joints, self.base.mechanics
        if not (driven or mechanics.gz_topic):  # It slides.
            return set()
        return {*driven, *Layout(self._robot).rolling_joints(driven)}

    def fit(
        self, part: Part, passive: Collection[str], is_held: bool, rate: float, site: Site
    ) -> Part:
        """Return the robot's part with its drive. `rate` is TF's, in a simulated second."""
        robot, base = self._robot, self.base
        if not (base and part.body and part.model is not None):
            return part
        if base.odometry_frame in _FIXED_FRAMES and base.mechanics.odometry != "space":
            base = base._replace(mechanics=base.mechanics._replace(odometry="plane"))
        acts = not is_held or (bool(passive) and all(j in passive for j in base.joints))
        change = fit_base(part.model, robot, base, rate=rate, acts=acts)
        node = _node(robot, base, site)
        commands, odometry = base.command_topics, base.odometry_topic
        served = {*commands, *(() if base.is_odometry_bridged else (odometry,))}
        axes = ("forward", "turn", *("sideways",) * base.moves_sideways)
        remarks = (
            f"  {robot.name}'s drive takes Twist and TwistStamped on {' and '.join(commands)}\n"
        )
        remarks += f"  note: {change}\n" * bool(change)
        remarks += "  It is held; hold:=false lets its drive move it.\n" * is_held
        frame, child = (
            robot.frame_prefix + name for name in (base.odometry_frame, base.base_frame)
        )
        return replace(
            part,
            body=part.body._replace(tools=part.body.tools | (_tools(base) if acts else Tools())),
            nodes=(*(map(_without_tf, part.nodes) if _has_odom(robot, base) else part.nodes), node),
            waits=(*part.waits, Wait("subscriber", commands[0], "sim")),
            bridge=tuple(each for each in part.bridge if each.ros_topic not in served),
            odometry=(StartOdometry(odometry, frame, child, robot.pose),)
            * base.is_odometry_bridged,
            python_systems=(*part.python_systems, KIND),
            claims=part.claims | {("ROS", topic) for topic in served},
            controls={
                **part.controls,
                "drive": {"system": KIND, "axes": axes, "is_held": not acts},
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
    edges += ["base"] * (base.base_frame not in poses)
    root = poses.get(base.base_frame, robot.root_offset).inverse() @ robot.root_offset
    parameters = {
        "model": robot.name,
        "command_topics": list(base.command_topics),
        "stamped": base.is_stamped,
        "odometry_topics": [] if base.is_odometry_bridged else [base.odometry_topic],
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
