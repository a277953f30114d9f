"""`simrig pose`: poses the running robot, or lists its joints."""

import argparse
import math
import sys
from collections.abc import Mapping

from sensor_msgs.msg import JointState
from std_msgs.msg import String

from simrig_core.errors import Faults, InputError, SimrigError, unknown_choice
from simrig_core.names import ros_name
from simrig_core.values import parse_angle, parse_number
from simrig_core.waiting import WaitTimeoutError, wait_until
from simrig_core.xml_reader import parse_xml
from simrig_description.model.kinematics import Joint, urdf_tree
from simrig_puppet.commands import index_by_name
from simrig_ros import qos
from simrig_ros.client import Client
from simrig_ros.dds import keep_log_off_stdout

PATIENCE = 10.0
"""Wall-clock seconds to wait for the robot."""

_COMMANDS = "/joint_commands"


def parse_targets(words: list[str], joints: list[Joint]) -> dict[str, float]:
    """Return positions within the limits, from words such as `knee=-30deg`."""
    index, faults = index_by_name([joint.name for joint in joints]), Faults()
    targets: dict[str, float] = {}
    for word in words:
        with faults.gather():
            name, equals, text = word.rpartition("=")
            if not equals:
                raise InputError(f"cannot use {word!r}: write JOINT=VALUE, as in neck_3=-30deg")
            if name not in index:
                raise unknown_choice("joint", name, (joint.name for joint in joints))
            joint = joints[index[name]]
            if joint.mimic:
                raise InputError(f"{joint.name} follows {joint.mimic.joint}; pose that joint")
            if joint.name in targets:
                raise InputError(f"{joint.name} is given twice")
            is_sliding = joint.type == "prismatic"
            wanted = (
                parse_number(text, f"{name} (metres)") if is_sliding else parse_angle(text, name)
            )
            targets[joint.name] = min(max(wanted, joint.lower), joint.upper)
            if abs(targets[joint.name] - wanted) > 1e-4:
                limits = f"{_show(joint, joint.lower)} and {_show(joint, joint.upper)}"
                print(f"warning: {word} is clamped, as the limits are {limits}", file=sys.stderr)
    faults.raise_any()
    return targets


def table(joints: list[Joint], positions: Mapping[str, float]) -> str:
    """Return a line for each joint, with its limits and position."""
    rows = [("joint", "type", "lower", "upper", "position")]
    for joint in joints:
        kind = f"follows {joint.mimic.joint}" if joint.mimic else joint.type
        values = (joint.lower, joint.upper, positions[joint.name])
        lower, upper, position = (_show(joint, value) for value in values)
        rows.append((joint.name, kind, lower, upper, position))
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def _show(joint: Joint, value: float) -> str:
    if math.isinf(value):
        return "none"
    if joint.type == "prismatic":
        return f"{value:z.4f} m"
    return f"{value:z.4f} ({math.degrees(value):z.1f}deg)"


def _find_namespace(ros: Client, robot: str | None) -> str:
    """Return the namespace of the robot of this name, or of the only one."""

    def namespaces() -> list[str]:
        topics = [name for name, _ in ros.node.get_topic_names_and_types()]
        heard = [t for t in topics if t.endswith(_COMMANDS) and ros.node.count_subscribers(t)]
        return [topic.removesuffix(_COMMANDS) for topic in heard]

    wanted = None if robot is None else "/" + "/".join(map(ros_name, robot.strip("/").split("/")))
    try:
        wait_until(lambda: wanted in namespaces() if wanted else namespaces(), "a robot", PATIENCE)
    except WaitTimeoutError:
        if robot and namespaces():
            raise unknown_choice("robot", robot, filter(None, namespaces())) from None
        raise SimrigError(
            "no robot takes joint commands here. Start one with ./simrig up, "
            "and use the same ROS_DOMAIN_ID for both"
        ) from None
    found = namespaces()
    if not wanted and len(found) > 1:
        names = ", ".join(sorted(name.strip("/") for name in found))
        raise InputError(f"several robots are running; choose with --robot: {names}")
    return wanted or found[0]


def main(argv: list[str]) -> int:
    """Send one command, and return once `/joint_states` shows it."""
    parser = argparse.ArgumentParser(prog="simrig pose", description=__doc__)
    parser.add_argument(
        "targets", nargs="*", metavar="JOINT=VALUE", help="radians, or as in -30deg"
    )
    parser.add_argument("--robot", help="the robot's namespace, where several are running")
    options = parser.parse_intermixed_args(argv)
    keep_log_off_stdout()
    with Client() as ros:
        namespace = _find_namespace(ros, options.robot)
        states = ros.listen(f"{namespace}/joint_states", JointState, keep=1000)
        urdf = ros.listen(f"{namespace}/robot_description", String, qos.LATCHED).latest().data
        positions = _positions(states.latest())
        _, joints = urdf_tree(parse_xml(urdf, "robot_description"))
        joints = [joint for joint in joints if joint.name in positions]
        if targets := parse_targets(options.targets, joints):
            command = JointState(name=list(targets), position=list(targets.values()))
            ros.publish(namespace + _COMMANDS, command)
            try:
                positions = wait_until(lambda: _arrival(states.messages, targets), "it", PATIENCE)
            except WaitTimeoutError:
                raise SimrigError(
                    "the robot did not take the pose: a joint is passive, or something else, "
                    "such as a dance, commands it too"
                ) from None
            joints = [joint for joint in joints if joint.name in targets]
    print(table(joints, positions))
    return 0


def _positions(state: JointState) -> dict[str, float]:
    return dict(zip(state.name, state.position, strict=False))


def _arrival(states: list[JointState], targets: Mapping[str, float]) -> dict[str, float] | None:
    """Return the positions of the newest state that is at the targets."""
    for positions in map(_positions, reversed(states)):
        if all(abs(positions.get(name, math.inf) - goal) < 1e-3 for name, goal in targets.items()):
            return positions
    return None
