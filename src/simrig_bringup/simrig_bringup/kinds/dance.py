"""The dance of a robot of the kind `robot`."""

import contextlib
from pathlib import Path

from simrig_bringup.installed import find_file, shipped
from simrig_bringup.nodes import Node
from simrig_bringup.parts import Part, Tools, Wait
from simrig_core.errors import InputError
from simrig_core.names import in_namespace
from simrig_core.xml_reader import Element, add_element
from simrig_core.yaml_reader import Value
from simrig_dance.dance import KIND, Dance
from simrig_dance.dance_file import read_dance
from simrig_dance.fit import Dancer, check_joints
from simrig_description.model.kinematics import Joint
from simrig_description.robot import Robot
from simrig_description.systems import add_python_system
from simrig_puppet.body import KIND as PUPPET

_FOLDER = "config/dances"


def dancer(wanted: Value, robot: Robot, model: Element) -> tuple[Part, Tools]:
    """Give the model a dance, and return its node. With `false`, a shipped one that fits waits."""
    joints = [joint for joint in robot.movable_joints if not joint.mimic]
    word, namespace = wanted.text().lower(), robot.namespace
    if word in ("true", "false"):
        if not (found := _shipped_dance_for(joints)):
            if word == "true":
                raise wanted.error("no shipped dance fits this robot's joints; give dance:=FILE")
            return Part(), Tools()
        path, dance = found
    else:
        path = find_file(wanted, _FOLDER, ".yaml")
        dance = read_dance(path)
    # People cannot mend a shipped dance, so the puppet clamps it to their robot's limits.
    fit = Dancer(joints, robot.is_fixed_to_world, clamps=path.parent == shipped(_FOLDER))
    fit.check(dance)
    topic, autostart = in_namespace(namespace, "roboy/middleware/JointCommand"), word != "false"
    parameters = {"file": path, "command_topic": topic, "autostart": autostart, "model": robot.name}
    parameters["dancer"] = fit.text()
    system = add_python_system(model, "simrig_dance.system")
    for setting in {"moves": dance.text(), "autostart": autostart, "dancer": PUPPET}.items():
        add_element(system, *setting)
    names = {
        "start_service": in_namespace(namespace, "dance/start"),
        "stop_service": in_namespace(namespace, "dance/stop"),
        "running_topic": in_namespace(namespace, "dance/running"),
    }
    node = Node("simrig_dance", "dance", parameters, namespace=namespace, side="sim")
    wait = Wait("service", names["start_service"], "sim")
    return Part(nodes=(node,), waits=(wait,), python_systems=(KIND,)), Tools(dance=names)


def _shipped_dance_for(joints: list[Joint]) -> tuple[Path, Dance] | None:
    for path in sorted(shipped(_FOLDER).glob("*.yaml")):
        dance = read_dance(path)
        with contextlib.suppress(InputError):
            check_joints(dance, joints)
            return path, dance
    return None
