"""A dance for a puppet."""

import contextlib
from collections.abc import Iterable
from pathlib import Path

from simrig_bringup.arguments import Argument
from simrig_bringup.installed import find_file, shipped
from simrig_bringup.plan import Plan, in_namespace
from simrig_core.errors import InputError
from simrig_dance.dance_file import read_dance
from simrig_dance.fit import check_joints, check_limits
from simrig_description.model.kinematics import Joint

ARGUMENTS = (
    Argument("dance", "false", "a shipped dance, a dance file, true (the one that fits) or false"),
)

_FOLDER = "config/dances"


def add_dance(
    plan: Plan,
    joints: Iterable[Joint],
    *,
    command_topic: str = "/roboy/middleware/JointCommand",
    namespace: str = "",
) -> None:
    """Play the dance that `dance` names on a robot whose commandable joints these are.

    With `dance:=false`, a shipped dance that fits the robot waits for `/dance/start`.
    """
    joints, wanted = list(joints), plan.settings["dance"]
    word = "false" if wanted.is_null else wanted.text().lower()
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
        return
    parameters = {"file": path, "command_topic": command_topic, "autostart": word != "false"}
    plan.add_node("simrig_dance", "dance", parameters, namespace=namespace, side="sim")
    names = {
        "start_service": in_namespace(namespace, "dance/start"),
        "stop_service": in_namespace(namespace, "dance/stop"),
        "running_topic": in_namespace(namespace, "dance/running"),
    }
    plan.wait_for("service", names["start_service"], side="sim")
    plan.viewer.setdefault("dance", names)


def _shipped_dance_for(joints: list[Joint]) -> Path | None:
    for path in sorted(shipped(_FOLDER).glob("*.yaml")):
        dance = read_dance(path)
        with contextlib.suppress(InputError):
            check_joints(dance, joints)
            return path
    return None
