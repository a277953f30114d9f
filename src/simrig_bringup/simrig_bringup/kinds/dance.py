"""The dance of a robot of the kind `robot`."""

import contextlib
from pathlib import Path

from simrig_bringup.installed import find_file, shipped
from simrig_bringup.nodes import Node
from simrig_bringup.parts import Part, Tools, Wait
from simrig_core.errors import InputError
from simrig_core.names import in_namespace
from simrig_core.yaml_reader import Value
from simrig_dance.dance_file import read_dance
from simrig_dance.fit import check_joints, check_limits
from simrig_description.model.kinematics import Joint
from simrig_description.robot import Robot

_FOLDER = "config/dances"


def dancer(wanted: Value, robot: Robot) -> tuple[Part, Tools]:
    """Return the node that plays a dance. With `false`, a shipped one that fits waits to start."""
    joints = [joint for joint in robot.movable_joints if not joint.mimic]
    word, namespace = wanted.text().lower(), robot.namespace
    if word in ("true", "false"):
        path = _shipped_dance_for(joints)
        if path is None and word == "true":
            raise wanted.error("no shipped dance fits this robot's joints; give dance:=FILE")
    else:
        path = find_file(wanted, _FOLDER, ".yaml")
        dance = read_dance(path)
        check_joints(dance, joints)
        # People cannot mend a shipped dance, so the puppet clamps it to their robot's limits.
        if path.parent != shipped(_FOLDER):
            check_limits(dance, joints)
    if path is None:
        return Part(), Tools()
    topic = in_namespace(namespace, "roboy/middleware/JointCommand")
    parameters = {"file": path, "command_topic": topic, "autostart": word != "false"}
    names = {
        "start_service": in_namespace(namespace, "dance/start"),
        "stop_service": in_namespace(namespace, "dance/stop"),
        "running_topic": in_namespace(namespace, "dance/running"),
    }
    node = Node("simrig_dance", "dance", parameters, namespace=namespace, side="sim")
    wait = Wait("service", names["start_service"], "sim")
    return Part(nodes=(node,), waits=(wait,)), Tools(dance=names)


def _shipped_dance_for(joints: list[Joint]) -> Path | None:
    for path in sorted(shipped(_FOLDER).glob("*.yaml")):
        dance = read_dance(path)
        with contextlib.suppress(InputError):
            check_joints(dance, joints)
            return path
    return None
