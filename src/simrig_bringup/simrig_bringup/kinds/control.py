"""A robot's controllers: its own, and those that stand in for ros2_control's."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from simrig_bringup.kinds.wheels import Drivetrain
from simrig_core.errors import InputError, unknown_choice
from simrig_core.names import in_namespace
from simrig_description.control import Control, Controller
from simrig_description.model.kinematics import Joint, with_direct_mimics
from simrig_description.report import Report
from simrig_description.robot import Robot
from simrig_puppet.controllers.specs import ForwardSpec, GripperSpec, Spec, TrajectorySpec
from simrig_wheels.controllers import is_drive

_GRIPPER_WORDS = ("gripper", "finger")
_INTERFACES = ("position", "velocity", "effort")
_NOT_HONOURED = {
    "interpolation_method": "splines",
    "allow_integration_in_goal_trajectories": "false",
    "constraints.decelerate_on_cancel": "false",
}
"""Parameters of a trajectory controller, each with the one value that the stand-in has."""


@dataclass
class StandIns:
    """What serves a robot's ros2_control controllers."""

    specs: list[Spec] = field(default_factory=list)
    joints: set[str] = field(default_factory=set)
    """Those that they command."""
    left_alone: set[str] = field(default_factory=set)
    """The joints that gz_ros2_control itself commands."""


def is_gripper_name(joint: str) -> bool:
    """Whether a joint's name says that it belongs to a gripper."""
    return any(word in joint.lower() for word in _GRIPPER_WORDS)


def own_controllers(robot: Robot, passive: Collection[str], gripper: str | None) -> Iterator[Spec]:
    """Yield the actions that every robot has. `gripper` names that joint, if the user has."""
    joints = [j for j in robot.movable_joints if not (j.mimic or j.name in passive)]
    names = [joint.name for joint in joints]
    if gripper and gripper not in names:
        raise unknown_choice("gripper joint", gripper, names)
    if joints:
        action = in_namespace(robot.namespace, "follow_joint_trajectory")
        yield TrajectorySpec(action=action, joints=names, takes_some_joints=True)
    named = [j for j in joints if is_gripper_name(j.name)]
    match [joints[names.index(gripper)]] if gripper else named:
        case [joint]:
            yield GripperSpec(
                action=in_namespace(robot.namespace, "gripper_cmd"),
                joint=joint.name,
                tolerance=1e-4 if joint.type == "prismatic" else 1e-3,
                may_stall=True,
                stall_time=0.1,
            )


def unpowered(robot: Robot, control: Control) -> set[str]:
    """Return the joints that the tags only watch, such as a cart's pendulum."""
    watched = {name for name, commands in control.joints.items() if not commands}
    return {j.name for j in robot.movable_joints if j.name in watched and not j.mimic}


def add_mimics(robot: Robot, control: Control) -> None:
    """Give the robot the mimic rules that only its `<ros2_control>` tags have."""
    ruled = (replace(j, mimic=j.mimic or control.mimics.get(j.name)) for j in robot.joints)
    robot.joints = tuple(with_direct_mimics(list(ruled)))
    robot.movable_joints = tuple(joint for joint in robot.joints if joint.is_movable)


def stand_in(
    robot: Robot, control: Control, passive: Collection[str], drive: Drivetrain, report: Report
) -> StandIns:
    """Return what serves the controllers, and report on each. A base's goes to `drive`."""
    joints = {joint.name: joint for joint in robot.movable_joints}
    if control.is_native:
        left = {name for name, commands in control.joints.items() if commands and name in joints}
        left |= {
            name for name, joint in joints.items() if joint.mimic and joint.mimic.joint in left
        }
        report.add(
            False, control.place, f"gz_ros2_control has the joints {', '.join(sorted(left))}"
        )
        drive.accompany(control)
        return StandIns(left_alone=left)
    if not control.controllers:
        problem = (
            "ros2_control has no controllers to stand in for; name their YAML in controllers:="
        )
        report.add(True, control.place, problem)
    found = StandIns()
    # A drive comes first, since it takes its wheels from any other controller.
    for controller in sorted(control.controllers, key=is_drive, reverse=True):
        title, kind = f"{controller.name} ({controller.type})", controller.type.rpartition("/")[2]
        if kind == "JointStateBroadcaster":
            states = in_namespace(robot.namespace, "joint_states")
            report.add(False, controller.place, f"simrig stands in for {title}, on {states}")
            continue
        try:
            if is_drive(controller):
                topics = drive.stand_in(controller, control)
            else:
                spec, names, topics = _stand_in_for(kind)(controller, control)
                _check_joints(names, joints, {*passive, *drive.own_joints()})
                found.specs.append(spec)
                found.joints.update(names)
        except InputError as error:
            problem = f"nothing stands in for {title}: {error.problem}"
            report.add(True, error.place or controller.place, problem)
            continue
        report.add(False, controller.place, f"simrig stands in for {title}, on {', '.join(topics)}")
        for name, only in _NOT_HONOURED.items():
            if controller.text(name, only).lower() != only:
                problem = f"{name} of {controller.name} is taken to be {only}"
                report.add(True, controller.parameters[name].place, problem)
    return found


_StandIn = tuple[Spec, list[str], list[str]]
"""A controller, its joints, and the topics and actions that command it."""


def _stand_in_for(kind: str) -> Callable[[Controller, Control], _StandIn]:
    if kind.endswith("JointTrajectoryController"):
        return _trajectory
    if kind == "GripperActionController":
        return _gripper
    if kind == "ForwardCommandController" or kind.startswith("JointGroup"):
        return _forward
    raise InputError("simrig has trajectory, forward command, gripper and drive controllers")


def _trajectory(controller: Controller, control: Control) -> _StandIn:
    joints = controller.words("joints")
    spec = TrajectorySpec(
        action=control.topic(controller, "follow_joint_trajectory"),
        topic=control.topic(controller, "joint_trajectory"),
        state_topic=control.topic(controller, "controller_state"),
        joints=joints,
        takes_some_joints=controller.switch("allow_partial_joints_goal", False),
        may_end_moving=controller.switch("allow_nonzero_velocity_at_trajectory_end", False),
        path_tolerances={j: controller.number(f"constraints.{j}.trajectory", 0) for j in joints},
        goal_tolerances={j: controller.number(f"constraints.{j}.goal", 0) for j in joints},
        **_numbers(
            controller,
            stopped_speed="constraints.stopped_velocity_tolerance",
            goal_time="constraints.goal_time",
        ),
    )
    return spec, joints, [spec.action, spec.topic]


def _gripper(controller: Controller, control: Control) -> _StandIn:
    spec = GripperSpec(
        action=control.topic(controller, "gripper_cmd"),
        joint=controller.text("joint"),
        is_parallel=controller.type.startswith("parallel"),
        may_stall=controller.switch("allow_stalling", False),
        **_numbers(
            controller,
            tolerance="goal_tolerance",
            stall_speed="stall_velocity_threshold",
            stall_time="stall_timeout",
            effort="max_effort",
            speed="max_velocity",
        ),
    )
    return spec, [spec.joint], [spec.action]


def _forward(controller: Controller, control: Control) -> _StandIn:
    implied = next((each for each in _INTERFACES if each in controller.type.lower()), "")
    if (interface := implied or controller.text("interface_name")) not in _INTERFACES:
        raise unknown_choice("interface_name", interface, _INTERFACES)
    topic, joints = control.topic(controller, "commands"), controller.words("joints")
    return ForwardSpec(topic=topic, joints=joints, interface=interface), joints, [topic]


def _numbers(controller: Controller, **parameters: str) -> dict[str, Any]:
    """Return those of a spec's fields whose parameters are given."""
    given = {key: name for key, name in parameters.items() if name in controller.parameters}
    return {key: max(0.0, controller.number(name, 0.0)) for key, name in given.items()}


def _check_joints(names: Sequence[str], joints: dict[str, Joint], passive: Collection[str]) -> None:
    if not any(names):
        raise InputError("it names no joint")
    for name in names:
        if name not in joints:
            raise unknown_choice("joint", name, joints)
        if name in passive:
            raise InputError(f"the joint {name!r} is passive")
        if (rule := joints[name].mimic) and rule.joint not in names:
            raise InputError(f"the joint {name!r} follows {rule.joint!r}")
