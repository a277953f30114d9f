"""`simrig pose`: poses the running robot, puts a link of it at a place, or lists its joints."""

import argparse
import math
import re
import sys
import time
from collections.abc import Mapping
from typing import Any

from geometry_msgs.msg import PoseStamped
from sensor_msgs.msg import JointState
from simrig_msgs.srv import Reach
from std_msgs.msg import String

from simrig_core.errors import Faults, InputError, SimrigError, unknown_choice
from simrig_core.names import ros_name
from simrig_core.transforms import Transform
from simrig_core.values import parse_angle, parse_number
from simrig_core.waiting import WaitTimeoutError, wait_until
from simrig_core.xml_reader import parse_xml
from simrig_description.model.kinematics import Joint, urdf_tree
from simrig_puppet.arrival import Arrival
from simrig_puppet.commands import index_by_name
from simrig_ros import qos
from simrig_ros.client import Client, Listener
from simrig_ros.conversions import to_pose, to_seconds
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


def _options(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="simrig pose", description=__doc__)
    add = parser.add_argument
    add("targets", nargs="*", metavar="JOINT=VALUE", help="radians, or as in -30deg")
    add("--robot", help="the robot's namespace, where several are running")
    add("--link", help="a link to put at a place")
    add("--to", nargs=3, metavar=("X", "Y", "Z"), help="that place, in metres")
    add("--rpy", nargs=3, metavar=("ROLL", "PITCH", "YAW"), help="its rotation; by default, any")
    add("--frame", help="that of --to and --rpy: world (the default), or one of the robot's")
    # argparse takes -90deg and -1e-3 for options, unless they have a space.
    words = [f" {word}" if re.match(r"-[\d.]", word) else word for word in argv]
    options = parser.parse_intermixed_args(words)
    if options.link or options.to or options.rpy or options.frame:
        if not (options.link and options.to):
            raise InputError("give both a link and its place, as in --link hand --to 0.3 0 0.9")
        if options.targets:
            raise InputError("give either JOINT=VALUE or --link, not both")
    return options


def _goal(options: argparse.Namespace) -> dict[str, Any]:
    """Return the fields of a request to reach."""
    position = [parse_number(word.strip(), "--to (metres)") for word in options.to]
    rpy = [parse_angle(word.strip(), "--rpy") for word in options.rpy or "000"]
    pose = PoseStamped(pose=to_pose(Transform.from_xyz_rpy(position, rpy)))
    pose.header.frame_id = options.frame or "world"
    return {"link": options.link, "pose": pose, "position_only": not options.rpy}


def main(argv: list[str]) -> int:
    """Send one command, and return once `/joint_states` shows it."""
    options = _options(argv)
    goal, miss = _goal(options) if options.link else None, ""
    keep_log_off_stdout()
    with Client() as ros:
        namespace = _find_namespace(ros, options.robot)
        states = ros.listen(f"{namespace}/joint_states", JointState, keep=1000)
        urdf = ros.listen(f"{namespace}/robot_description", String, qos.LATCHED).latest().data
        positions = _positions(states.latest())
        _, joints = urdf_tree(parse_xml(urdf, "robot_description"))
        joints = [joint for joint in joints if joint.name in positions]
        if goal:
            answer = ros.call(f"{namespace}/reach", Reach, **goal)
            if not answer.joint_names:
                raise InputError(answer.message)
            targets = dict(zip(answer.joint_names, answer.positions, strict=True))
            miss = "" if answer.success else answer.message
        elif targets := parse_targets(options.targets, joints):
            command = JointState(name=list(targets), position=list(targets.values()))
            ros.publish(namespace + _COMMANDS, command)
        if targets:
            joints = [joint for joint in joints if joint.name in targets]
            positions = _await_arrival(states, joints, targets)
    print(table(joints, positions))
    if miss:
        raise SimrigError(miss)
    return 0


def _positions(state: JointState) -> dict[str, float]:
    return dict(zip(state.name, state.position, strict=False))


def _await_arrival(
    states: Listener, joints: list[Joint], targets: dict[str, float]
) -> dict[str, float]:
    """Return the positions once they are at the targets, however long the joints take."""
    arrival, stamp, seen = Arrival(targets), -1.0, states.count - 1

    def has_moved_on() -> bool:
        nonlocal seen, stamp
        before, count = stamp, states.count
        for state in states.messages[seen - count :] if count > seen else ():
            if targets.keys() <= (positions := _positions(state)).keys():
                stamp = to_seconds(state.header.stamp)
                arrival.see(positions, stamp, time.monotonic())
        seen = count
        return arrival.has_ended or stamp != before

    try:
        while not arrival.has_ended:
            wait_until(has_moved_on, "the joints", PATIENCE)
    except WaitTimeoutError:
        raise SimrigError(
            "the robot did not take the pose: the run is paused, or has ended"
        ) from None
    if short := [joint for joint in joints if joint.name in arrival.short()]:
        stalls = (
            f"{j.name} stalls at {_show(j, arrival.positions[j.name])}, "
            f"short of {_show(j, targets[j.name])}"
            for j in short
        )
        raise SimrigError(
            f"the robot did not take the pose: {'; '.join(stalls)}. Such a joint is blocked, "
            "too weak or passive, or something else, such as a dance, commands it too"
        )
    return dict(arrival.positions)
